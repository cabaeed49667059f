"""Anthropic's Messages format."""

import itertools
from collections.abc import Iterator, Sequence

from attrs import evolve

from toolgist.context.entries import Piece, Reply, Response, WrittenCall, as_sent
from toolgist.context.turns import Exchange, Ids, Turn, plain_name
from toolgist_protocol import Json, SerializeMessagesResult, ToolDescription

__all__ = ["IMAGE_TYPES", "read", "serialize", "tools", "without_thinking"]

IMAGE_TYPES = frozenset({"image/png", "image/jpeg", "image/gif", "image/webp"})

_MAX_ID_CHARS = 64
_THINKING = ("thinking", "redacted_thinking")


def tools(described: Sequence[ToolDescription]) -> list[Json]:
    return [
        {"name": tool.name, "description": tool.description, "input_schema": tool.input_schema}
        for tool in described
    ]


def read(reply: Json) -> Response:
    pieces = []
    for block in map(as_sent, reply["content"]):
        if block["type"] == "tool_use":
            call = WrittenCall(block.get("id"), block["name"], block.get("input"))
            pieces.append(Piece(block, call=call))
        elif block["type"] != "text":
            pieces.append(Piece(block, is_server_side=block["type"] not in _THINKING))
        elif block["text"].strip():  # Claude writes blank blocks, but refuses to be sent one.
            pieces.append(Piece(block, block["text"]))
    reason = reply.get("stop_reason")
    is_paused = reason in ("pause_turn", "compaction")
    return Response(pieces, reason, reason in ("tool_use", "end_turn"), is_paused)


def without_thinking(reply: Reply) -> Reply:
    """`reply` as it can be sent after a change to an earlier message, which voids its thinking."""
    if reply.format != "anthropic":
        return reply
    kept = [part for part in reply.parts if part.value.get("type") not in _THINKING]
    return evolve(reply, parts=kept)


def serialize(turns: Sequence[Turn]) -> SerializeMessagesResult:
    blocks = list(_blocks([turn for turn in turns if turn.role != "system"]))
    if blocks and blocks[-1][0] == "assistant" and "text" in (last := blocks[-1][1]):
        last["text"] = last["text"].rstrip()  # It is refused if it ends in white space.
    messages = [
        {"role": role, "content": _content([block for _, block in group])}
        for role, group in itertools.groupby(blocks, key=lambda item: item[0])
    ]
    system = "\n\n".join(turn.text for turn in turns if turn.role == "system")
    return SerializeMessagesResult(messages=messages, system=system or None)


def _blocks(turns: Sequence[Turn]) -> Iterator[tuple[str, Json]]:
    """Each block of content, with its role."""
    ids = Ids(_MAX_ID_CHARS, plain=True)
    for turn in turns:
        results = []
        for block, exchange in turn.parts("anthropic", {"type": "text", "text": turn.text}):
            if exchange:
                call, key = exchange.call, ids.claim(exchange.call.id)
                use = {"id": key, "name": plain_name(call.name), "input": call.arguments}
                block = {**block, "type": "tool_use", **use}
                results.append(("user", _result(key, exchange)))
            yield turn.role, block
        yield from results


def _result(call_id: str, exchange: Exchange) -> Json:
    images = [
        {"type": "image", "source": {"type": "base64", "media_type": it.mime_type, "data": it.data}}
        for it in exchange.images
    ]
    return {
        "type": "tool_result",
        "tool_use_id": call_id,
        "content": _content([{"type": "text", "text": exchange.output}, *images]),
        "is_error": exchange.failed,
    }


def _content(blocks: list[Json]) -> str | list[Json]:
    is_plain = len(blocks) == 1 and blocks[0].keys() == {"type", "text"}
    return str(blocks[0]["text"]) if is_plain else blocks
