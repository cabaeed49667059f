"""Canonical messages and providers' replies, read and with their text made fit to send."""

import json
import keyword
import math
import zlib
from collections.abc import Sequence
from typing import Any, TypeVar

from attrs import field, frozen

from toolgist.core.request import as_object
from toolgist.text.compact import compact_json
from toolgist.text.decode import encode, valid
from toolgist.text.notices import NO_OUTPUT
from toolgist_protocol import Attachment, Json, Message, Provider
from toolgist_protocol.converter import WireError, from_wire

__all__ = [
    "Entry",
    "MessageError",
    "Part",
    "Piece",
    "Reply",
    "Response",
    "Result",
    "Text",
    "ToolUse",
    "WrittenCall",
    "as_sent",
    "checksum",
    "compact",
    "read_entries",
]

T = TypeVar("T")

_TEXT_AND_CALL_KEYS = {"type", "role", "status", "id", "call_id", "name", "text", "content"}
_TEXT_AND_CALL_KEYS |= {"function", "functionCall", "arguments", "input", "caller"}


class MessageError(ValueError):
    """A message or a reply that cannot be read. The text says which, and why."""


@frozen
class Part:
    """A block, item or part of a provider's reply."""

    value: Json
    call_id: str | None = None
    has_text: bool = False
    is_server_side: bool = False
    """The provider's own work, such as a search or a compaction, which it wants back even alone."""

    @property
    def state(self) -> Json:
        """What it holds besides the turn's text and calls."""
        if self.call_id is None and not self.has_text:
            return {key: item for key, item in self.value.items() if item is not None}
        return {key: item for key, item in self.value.items() if key not in _TEXT_AND_CALL_KEYS}


@frozen
class Reply:
    """An assistant's turn as its provider gave it, with the reasoning state that it wants back."""

    format: Provider
    parts: list[Part]
    checksum: int
    """Of the turn's text, which shows whether the host has changed it."""

    @property
    def call_ids(self) -> list[str]:
        return [part.call_id for part in self.parts if part.call_id is not None]


@frozen
class Text:
    role: str
    text: str
    reply: Reply | None = None


@frozen(eq=False)
class ToolUse:
    """Compared by identity, as `Result` is: some models give every call the same id."""

    id: str
    name: str
    arguments_json: str = "{}"
    """Always that of an object."""

    @property
    def arguments(self) -> Json:
        arguments: Json = json.loads(self.arguments_json)
        return arguments

    def arguments_text(self, written: object) -> str:
        """The JSON text that the model wrote, if it is valid and these are still its arguments."""
        is_same = isinstance(written, str) and written and as_object(written) == self.arguments
        return str(written) if is_same else self.arguments_json


@frozen(eq=False)
class Result:
    call_id: str
    name: str
    output: str
    """As it was given, where `text` is what can be sent."""
    failed: bool
    headline: str
    data: Json
    images: list[Attachment] = field(factory=list)

    @property
    def text(self) -> str:
        return _sendable(self.output) if self.output.strip() else NO_OUTPUT


Entry = Text | ToolUse | Result


def read_entries(messages: Sequence[Message]) -> list[Entry]:
    entries = []
    for index, message in enumerate(messages):
        try:
            entries.append(_entry(message))
        except MessageError as error:
            raise MessageError(f"messages[{index}].data_json {error}") from None
    return entries


def compact(value: Any) -> str:
    return valid(compact_json(value))


def checksum(text: str) -> int:
    return zlib.crc32(encode(_sendable(text)))


def _entry(message: Message) -> Entry:
    try:
        data = _loads(message.data_json or "null")
    except (ValueError, RecursionError) as error:
        raise MessageError(f"is not JSON: {error}") from None
    if message.kind not in ("tool_call", "tool_result"):
        has_reply = message.kind == "assistant" and isinstance(data, dict) and "reply" in data
        reply = _typed(data, "reply", Reply) if has_reply else None
        return Text(message.kind, _sendable(message.content), reply)
    if not isinstance(data, dict):
        raise MessageError(f"must hold an object, for a {message.kind}")
    call_id = _required(data, "tool_call_id")
    if message.kind == "tool_call":
        return ToolUse(call_id, _required(data, "name"), _arguments_json(data.get("arguments")))
    output = data.get("output")
    if output is None:
        output = data.get("error") or message.content
    return Result(
        call_id=call_id,
        name=name if isinstance(name := data.get("name"), str) else "",
        output=output if isinstance(output, str) else compact(output),
        failed=data.get("success", not data.get("error")) is False,
        headline=message.content,
        data=data,
        images=_typed(data, "attachments", list[Attachment]) if data.get("attachments") else [],
    )


def _typed(data: Json, key: str, cls: type[T]) -> T:
    try:
        return from_wire(_loads(compact(data[key])), cls)
    except WireError as error:
        raise MessageError(f"has a bad `{key}`: {error}") from None


def _required(data: Json, key: str) -> str:
    if not isinstance(value := data.get(key), str):
        raise MessageError(f"must have a string `{key}`")
    return valid(value)


def _arguments_json(given: Any) -> str:
    """What a model wrote is kept even if it is no object, so that its failed result makes sense."""
    arguments = as_object(given)
    text = compact(arguments if isinstance(arguments, dict) else {"invalid_arguments": given})
    return compact(_loads(text)) if isinstance(given, str) else text


def _loads(text: str) -> Any:
    """Python reads NaN and 1e999 as numbers that JSON cannot carry; here they become strings."""
    return json.loads(text, parse_constant=str, parse_float=_finite)


def _finite(text: str) -> float | str:
    return number if math.isfinite(number := float(text)) else text


def _sendable(text: str) -> str:
    return valid(text).replace("\0", "␀")


@frozen
class WrittenCall:
    id: str | None
    name: str
    arguments: Any


@frozen
class Piece:
    """A part of a reply as its format reads it. Reasoning has only a `value`."""

    value: Json
    text: str = ""
    call: WrittenCall | None = None
    is_server_side: bool = False


@frozen
class Response:
    pieces: list[Piece]
    stop_reason: str | None
    is_whole: bool
    """The model ended it by itself. A reason that is not known to mean so is taken not to."""
    is_paused: bool = False


def as_sent(value: Json) -> Json:
    """An SDK's dump has nulls for absent fields, and `from_` for `from`; a request may not."""
    return {
        key[:-1] if key.endswith("_") and keyword.iskeyword(key[:-1]) else key: item
        for key, item in value.items()
        if item is not None
    }
