"""Gemini's generateContent format."""

import re
from collections.abc import Sequence
from typing import Any

from toolgist.context.entries import Piece, Response, WrittenCall, as_sent
from toolgist.context.turns import NO_TEXT, Exchange, Turn, plain_name
from toolgist_protocol import Json, SerializeMessagesResult, ToolDescription

__all__ = ["IMAGE_TYPES", "read", "serialize", "tools"]

IMAGE_TYPES = frozenset({"image/png", "image/jpeg", "image/webp"})

_TEXT_KEYS = {"text", "thought", "thoughtSignature"}
_NO_SIGNATURE = "skip_thought_signature_validator"
"""What Google says to send with a call that Gemini did not make."""


def tools(described: Sequence[ToolDescription]) -> list[Json]:
    declarations = [
        {"name": it.name, "description": it.description, "parametersJsonSchema": it.input_schema}
        for it in described
    ]
    return [{"functionDeclarations": declarations}] if declarations else []


def read(reply: Json) -> Response:
    reply = _camel_case(reply)
    if blocked := reply.get("promptFeedback", {}).get("blockReason"):
        return Response([], blocked, is_whole=False)
    candidate = reply["candidates"][0]
    pieces = []
    for part in candidate.get("content", {}).get("parts", ()):
        if call := part.get("functionCall"):
            written = WrittenCall(call.get("id"), call["name"], call.get("args"))
            pieces.append(Piece(part, call=written))
        elif any(part.values()):  # An empty text is refused, unless it has a signature.
            text = "" if part.get("thought") else part.get("text", "")
            pieces.append(Piece(part, text, is_server_side=not part.keys() <= _TEXT_KEYS))
    reason = candidate.get("finishReason")
    return Response(pieces, reason, is_whole=reason == "STOP")


def serialize(turns: Sequence[Turn]) -> SerializeMessagesResult:
    contents: list[Json] = []
    for turn in (turn for turn in turns if turn.role != "system"):
        parts: list[Json] = []
        results: list[Json] = []
        for part, exchange in turn.parts("gemini", {"text": turn.text}):
            if exchange:
                call = {"name": plain_name(exchange.call.name), "args": exchange.call.arguments}
                part = {**part, "functionCall": {**part.get("functionCall", {}), **call}}
                if not results and not turn.is_from("gemini"):
                    part["thoughtSignature"] = _NO_SIGNATURE
                results.append(_result(part["functionCall"], exchange))
            parts.append(part)
        role = "model" if turn.role == "assistant" else "user"
        # A call must be in a turn that comes right after the user's, or after results.
        if role == "model" and not contents:
            contents.append({"role": "user", "parts": [{"text": NO_TEXT}]})
        if role == "model" and contents[-1]["role"] == "model":
            parts = contents.pop()["parts"] + parts
        contents.append({"role": role, "parts": parts})
        if results:
            contents.append({"role": "user", "parts": results})
    system = "\n\n".join(turn.text for turn in turns if turn.role == "system")
    return SerializeMessagesResult(messages=contents, system=system or None)


def _result(call: Json, exchange: Exchange) -> Json:
    images = [{"inlineData": {"mimeType": it.mime_type, "data": it.data}} for it in exchange.images]
    response = {
        "id": call.get("id"),
        "name": call["name"],
        "response": {"error" if exchange.failed else "output": exchange.output},
        "parts": images or None,
    }
    return {"functionResponse": as_sent(response)}


def _camel_case(value: Any) -> Any:
    """The reply in the API's own spelling, which the Python SDK's dump turns into snake case."""
    if isinstance(value, list):
        return [_camel_case(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        re.sub(r"_(\w)", lambda letter: letter[1].upper(), key): (
            item if key in ("args", "response") else _camel_case(item)
        )
        for key, item in as_sent(value).items()
    }
