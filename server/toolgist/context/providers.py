"""`listTools`, `serializeMessages` and `parseReply`, in the format that was asked for."""

import hashlib
import logging
from collections.abc import Mapping, Sequence
from typing import Protocol

from attrs import evolve

from toolgist.context.entries import (
    MessageError,
    Part,
    Reply,
    Response,
    checksum,
    compact,
    read_entries,
)
from toolgist.context.formats import anthropic, gemini, openai, openai_responses
from toolgist.context.turns import Turn, arrange, plain_name, with_images
from toolgist.core.request import as_object
from toolgist.text.clip import clip
from toolgist.text.decode import encode, valid
from toolgist.text.lines import one_line
from toolgist.text.notices import notice
from toolgist_protocol import (
    Json,
    ListToolsResult,
    Message,
    ParseReplyParams,
    ParseReplyResult,
    Provider,
    SerializeMessagesParams,
    SerializeMessagesResult,
    ToolCall,
    ToolDescription,
    to_wire,
)

__all__ = ["list_tools", "parse_reply", "serialize_messages"]

logger = logging.getLogger(__name__)

_MAX_ERROR_CHARS = 500
_MAX_REASON_CHARS = 60


class Format(Protocol):
    IMAGE_TYPES: frozenset[str]

    def tools(self, described: Sequence[ToolDescription]) -> list[Json]: ...
    def read(self, reply: Json) -> Response: ...
    def serialize(self, turns: Sequence[Turn]) -> SerializeMessagesResult: ...


_FORMATS: Mapping[Provider, Format] = {
    "openai": openai,
    "openai-responses": openai_responses,
    "anthropic": anthropic,
    "gemini": gemini,
}


def list_tools(tools: Sequence[ToolDescription], provider: Provider | None) -> ListToolsResult:
    if provider is None:
        return ListToolsResult(tools=[*tools])
    # Another package's tool could have such a name, and it would fail every request.
    refused = [tool.name for tool in tools if plain_name(tool.name) != tool.name]
    if refused:
        logger.warning("left out, as %s takes no such name: %s", provider, ", ".join(refused))
    kept = [tool for tool in tools if tool.name not in refused]
    return ListToolsResult(tools=[*_FORMATS[provider].tools(kept)])


def serialize_messages(params: SerializeMessagesParams) -> SerializeMessagesResult:
    chosen = _FORMATS[params.format]
    types = chosen.IMAGE_TYPES if params.images else frozenset()
    turns = arrange(read_entries(params.messages))
    return chosen.serialize([with_images(it, types) for it in turns if it.is_for(params.format)])


def parse_reply(params: ParseReplyParams) -> ParseReplyResult:
    reply = as_object(params.reply)
    if not isinstance(reply, dict):
        raise MessageError("reply must be the provider's whole response, as a JSON object")
    if error := reply.get("error"):
        said = error.get("message", error) if isinstance(error, dict) else error
        raise MessageError(f"reply is the provider's error: {clip(str(said), _MAX_ERROR_CHARS)}")
    try:
        return _parsed(params.format, _FORMATS[params.format].read(reply))
    except (LookupError, TypeError, AttributeError) as error:
        why = f"it lacks {error}" if isinstance(error, KeyError) else "a field is empty or mistyped"
        raise MessageError(f"reply is not a whole {params.format} response: {why}") from None


def _parsed(provider: Provider, response: Response) -> ParseReplyResult:
    text = valid("".join(piece.text for piece in response.pieces))
    digest = hashlib.sha256(encode(repr(response))).hexdigest()[:16]
    parts: list[Part] = []
    calls: list[ToolCall] = []
    for piece in response.pieces:
        call_id = None
        if written := piece.call:
            call_id = valid(written.id or f"call_{digest}_{len(calls)}")
            arguments = as_object(written.arguments)
            calls.append(
                ToolCall(tool_call_id=call_id, tool=valid(written.name), arguments=arguments)
            )
        parts.append(Part(piece.value, call_id, bool(piece.text), piece.is_server_side))
    state = {"reply": to_wire(Reply(provider, parts, checksum(text)))}
    messages = [Message(kind="assistant", content=text, data_json=compact(state))]
    for call in calls:
        data = {"tool_call_id": call.tool_call_id, "name": call.tool, "arguments": call.arguments}
        messages.append(Message(kind="tool_call", data_json=compact(data)))
    if not response.is_whole:
        calls = [evolve(call, arguments=_not_to_run(response.stop_reason)) for call in calls]
    return ParseReplyResult(
        messages=messages,
        text=text,
        calls=calls,
        stop_reason=response.stop_reason,
        paused=response.is_paused,
    )


def _not_to_run(stop_reason: str | None) -> str:
    """Stands in for a call's arguments, so that no tool can run it, and its result says why.

    An SDK repairs the JSON of a call that was cut off, so the rest can look like a whole call.
    """
    reason = clip(one_line(valid(str(stop_reason or "no stop reason"))), _MAX_REASON_CHARS)
    return notice(
        f"not run: your reply was cut off or refused ({reason}), so its calls may be incomplete."
        " If one is still needed, make it again, in smaller steps if it was long"
    )
