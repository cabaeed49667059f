"""Params and results of the requests that build a model's context."""

import contextlib
import json
from collections.abc import Mapping
from typing import Any, Literal

from attrs import Factory, field, frozen

from toolgist_protocol.bounds import AtLeast
from toolgist_protocol.results import Message
from toolgist_protocol.wire import Json

__all__ = [
    "FitContextParams",
    "FitContextResult",
    "ListToolsParams",
    "ListToolsResult",
    "ParseReplyParams",
    "ParseReplyResult",
    "Provider",
    "SerializeMessagesParams",
    "SerializeMessagesResult",
    "ToolCall",
    "ToolDescription",
    "tool_call_message",
]

Provider = Literal["openai", "openai-responses", "anthropic", "gemini"]


@frozen(kw_only=True)
class ListToolsParams:
    format: Provider | None = None


@frozen(kw_only=True)
class ToolDescription:
    name: str
    description: str
    input_schema: Json
    read_only: bool


@frozen(kw_only=True)
class ListToolsResult:
    tools: list[ToolDescription | Json]  # The provider's own shape, when a format was asked for.


@frozen(kw_only=True)
class SerializeMessagesParams:
    messages: list[Message]
    format: Provider
    images: bool = True


@frozen(kw_only=True)
class SerializeMessagesResult:
    messages: list[Json]
    system: str | None


@frozen(kw_only=True)
class ParseReplyParams:
    format: Provider
    reply: Any


@frozen(kw_only=True)
class ToolCall:
    tool_call_id: str
    tool: str
    arguments: Any  # An object, or the model's text where that is not the JSON of one.


@frozen(kw_only=True)
class ParseReplyResult:
    messages: list[Message]
    text: str
    calls: list[ToolCall]
    stop_reason: str | None
    paused: bool = False


@frozen(kw_only=True)
class FitContextParams:
    messages: list[Message]
    max_tokens: int = field(default=12000, validator=AtLeast(0))
    compress_at: int = field(
        default=Factory(lambda self: min(10000, self.max_tokens), takes_self=True),
        validator=AtLeast(0),
    )


@frozen(kw_only=True)
class FitContextResult:
    messages: list[Message]
    tokens: int
    fits: bool


def tool_call_message(tool_call_id: str, name: str, arguments: Mapping[str, Any] | str) -> Message:
    """A model's call as a canonical message. `arguments` may be the JSON text that it wrote."""
    given: Any = dict(arguments) if isinstance(arguments, Mapping) else arguments
    if isinstance(given, str):
        with contextlib.suppress(ValueError, RecursionError):
            given = json.loads(given or "{}")
    data = {"tool_call_id": tool_call_id, "name": name, "arguments": given}
    return Message(kind="tool_call", data_json=json.dumps(data, ensure_ascii=False))
