"""How the caller wants a result shown."""

import json
import os
import shlex
from collections.abc import Mapping
from typing import Any

from attrs import frozen

from toolgist.catalog import main_name
from toolgist.settings import Settings
from toolgist.text.clip import clip
from toolgist.text.decode import valid
from toolgist.text.lines import one_line
from toolgist.text.terminal import clean
from toolgist_protocol import ExecuteToolParams, FormatResultParams, Mode

__all__ = ["Request", "as_object"]

_MAX_NAME_CHARS = 200


@frozen(kw_only=True)
class Request:
    called_as: str
    tool_call_id: str
    given_arguments: Any
    command: str
    """The command line that the arguments hold, if any."""
    mode: Mode
    budget: int
    intent: str
    tokenizer: str | None

    @classmethod
    def of(cls, params: ExecuteToolParams | FormatResultParams, settings: Settings) -> "Request":
        name = clip(one_line(clean(valid(params.tool), redraws=False)), _MAX_NAME_CHARS)
        arguments = as_object(params.arguments)
        return cls(
            called_as=name,
            tool_call_id=valid(params.tool_call_id or f"call_{os.urandom(8).hex()}"),
            given_arguments=arguments,
            command=_command(arguments) if isinstance(arguments, dict) else "",
            mode=params.mode or settings.mode,
            budget=settings.budget(name, params.max_chars),
            intent=valid((params.intent or "")[:_MAX_NAME_CHARS]),
            tokenizer=settings.tokenizer,
        )

    @property
    def tool(self) -> str:
        return main_name(self.called_as)

    @property
    def arguments(self) -> Mapping[str, Any]:
        return self.given_arguments if isinstance(self.given_arguments, dict) else {}


def as_object(given: Any) -> Any:
    """The arguments as a dict where they are one, or the JSON text of one; else as they came."""
    if isinstance(given, str):
        try:
            parsed = json.loads(given or "{}")
        except (ValueError, RecursionError):
            return given
        return parsed if isinstance(parsed, dict) else given
    return {} if given in (None, []) else given  # Lua has one empty table for both.


def _command(arguments: Mapping[str, Any]) -> str:
    command = arguments.get("command") or arguments.get("cmd")
    if isinstance(command, list) and all(isinstance(word, str) for word in command):
        command = shlex.join(command)
    return valid(command) if isinstance(command, str) else ""
