"""OpenAI's Chat Completions format, which most other providers and local servers take too."""

from collections.abc import Sequence

from toolgist.context.entries import Piece, Response, ToolUse, WrittenCall
from toolgist.context.turns import Ids, Turn, plain_name
from toolgist.text.notices import notice
from toolgist_protocol import Attachment, Json, SerializeMessagesResult, ToolDescription

__all__ = ["IMAGE_TYPES", "data_url", "read", "serialize", "tools"]

IMAGE_TYPES = frozenset({"image/png", "image/jpeg", "image/gif", "image/webp"})

_MAX_ID_CHARS = 40
_WHOLE = ("tool_calls", "function_call", "stop", "tool_call", "tool_use", "end_turn", "eos")
"""The last four are compatible endpoints' words. Some of those give no reason at all."""
_STATE = ("reasoning_content", "reasoning", "reasoning_details", "extra_content")
"""Where compatible endpoints keep reasoning. Some refuse a reply's other fields in a request."""


def tools(described: Sequence[ToolDescription]) -> list[Json]:
    functions = (
        {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
        for tool in described
    )
    return [{"type": "function", "function": function} for function in functions]


def read(reply: Json) -> Response:
    choice = reply["choices"][0]
    message = choice["message"]
    text = content = message.get("content") or message.get("refusal") or ""
    if isinstance(content, list):
        text = "".join(chunk["text"] for chunk in content if chunk["type"] == "text")
    said = {"content": content or None, **_only(message, *_STATE)}
    pieces = [Piece(said, text)]
    for call in message.get("tool_calls") or ():
        kind, key = ("custom", "input") if call.get("custom") else ("function", "arguments")
        found = WrittenCall(call.get("id"), call[kind]["name"], call[kind].get(key))
        pieces.append(Piece(_only(call, kind, *_STATE), call=found))
    reason = choice.get("finish_reason")
    if message.get("refusal") and message.get("tool_calls"):
        reason = "refusal"
    return Response(pieces, reason, is_whole=not reason or reason.lower() in _WHOLE)


def serialize(turns: Sequence[Turn]) -> SerializeMessagesResult:
    # Any alphabet is accepted, and some compatible endpoints need their own ids back.
    ids = Ids(_MAX_ID_CHARS, plain=False)
    messages: list[Json] = []
    for turn in turns:
        message: Json = {"role": turn.role, "content": None}
        results: list[Json] = []
        images: list[Json] = []
        for part, exchange in turn.parts("openai", {"content": turn.text}):
            if exchange is None:
                message |= part
                continue
            key = ids.claim(exchange.call.id)
            message.setdefault("tool_calls", []).append(_call(part, key, exchange.call))
            results.append({"role": "tool", "tool_call_id": key, "content": exchange.output})
            for image in exchange.images:
                label = notice(f"an image from the tool call {key}, not from the user")
                images.append({"type": "text", "text": label})
                images.append({"type": "image_url", "image_url": {"url": data_url(image)}})
        messages += [message, *results]
        if images:  # A tool's message can hold only text.
            messages.append({"role": "user", "content": images})
    _fill_in_reasoning(messages)
    return SerializeMessagesResult(messages=messages, system=None)


def data_url(image: Attachment) -> str:
    return f"data:{image.mime_type};base64,{image.data}"


def _call(part: Json, call_id: str, call: ToolUse) -> Json:
    if "custom" in part:
        return {**part, "id": call_id, "type": "custom"}
    arguments = call.arguments_text(part.get("function", {}).get("arguments"))
    function = {"name": plain_name(call.name), "arguments": arguments}
    return {**part, "id": call_id, "type": "function", "function": function}


def _fill_in_reasoning(messages: Sequence[Json]) -> None:
    """DeepSeek, once it reasons, wants the field in every turn with calls, whoever made it."""
    if any("reasoning_content" in message for message in messages):
        for message in messages:
            if "tool_calls" in message:
                message.setdefault("reasoning_content", "")


def _only(value: Json, *keys: str) -> Json:
    return {key: value[key] for key in keys if value.get(key) is not None}
