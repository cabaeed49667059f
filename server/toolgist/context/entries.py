"""Canonical messages, with their `data_json` read and their text made fit to send."""

import json
import math
from collections.abc import Sequence
from typing import Any

from attrs import frozen

from toolgist.core.request import as_object
from toolgist.text.compact import compact_json
from toolgist.text.decode import valid
from toolgist.text.notices import NO_OUTPUT
from toolgist_protocol import Json, Message

__all__ = ["Call", "Entry", "MessageError", "Result", "Text", "compact", "read_entries"]


class MessageError(ValueError):
    """A message that is not canonical. The text names it."""


@frozen
class Text:
    role: str
    text: str


@frozen(eq=False)
class Call:
    """Compared by identity, as `Result` is: some models give every call the same id."""

    id: str
    name: str
    arguments_json: str = "{}"
    """Always that of an object."""

    @property
    def arguments(self) -> Json:
        arguments: Json = json.loads(self.arguments_json)
        return arguments


@frozen(eq=False)
class Result:
    call_id: str
    name: str
    output: str
    """As it was given, where `text` is what can be sent."""
    failed: bool
    headline: str
    data: Json

    @property
    def text(self) -> str:
        return _sendable(self.output) if self.output.strip() else NO_OUTPUT


Entry = Text | Call | Result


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


def _entry(message: Message) -> Entry:
    try:
        data = _loads(message.data_json or "null")
    except (ValueError, RecursionError) as error:
        raise MessageError(f"is not JSON: {error}") from None
    if message.kind not in ("tool_call", "tool_result"):
        return Text(message.kind, _sendable(message.content))
    if not isinstance(data, dict):
        raise MessageError(f"must hold an object, for a {message.kind}")
    call_id = _required(data, "tool_call_id")
    if message.kind == "tool_call":
        return Call(call_id, _required(data, "name"), _arguments_json(data.get("arguments")))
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
    )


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
