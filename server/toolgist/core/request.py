"""How the caller wants a result shown."""

import json
import os
import re
import shlex
from collections.abc import Callable, Mapping
from typing import Any

from attrs import field, frozen

from toolgist.catalog import CATALOG, main_name
from toolgist.core.cancellation import Cancellation
from toolgist.core.errors import ToolError
from toolgist.settings import Settings
from toolgist.text.clip import clip
from toolgist.text.decode import valid
from toolgist.text.lines import one_line
from toolgist.text.purpose import is_view
from toolgist.text.terminal import clean
from toolgist_protocol import ExecuteToolParams, FormatResultParams, Mode
from toolgist_protocol.bounds import MIN_BUDGET

__all__ = ["Request", "as_object"]

_MAX_NAME_CHARS = 200
_BUDGET_KEYS = ("max_chars", "maxChars")
_INTENT_KEYS = ("intent", "description", "explanation")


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
    source: str = ""
    """Who asked, such as an agent's name; by default, `Workspace.source`."""
    recall: Callable[..., str] | None = None
    """Words the way to read more, from `read_output`'s arguments, for a model that lacks it."""
    result_id: str | None = None
    """For a result whose id the model already has."""
    conversation: str = ""
    """The agent's own id for the conversation that made the call."""
    compares: bool = True
    """Whether a run may be compared with the command's last one."""
    cancellation: Cancellation = field(factory=Cancellation)

    @classmethod
    def of(cls, params: ExecuteToolParams | FormatResultParams, settings: Settings) -> "Request":
        name = clip(one_line(clean(valid(params.tool), redraws=False)), _MAX_NAME_CHARS)
        arguments = as_object(params.arguments)
        given = arguments if isinstance(arguments, dict) else {}
        return cls(
            called_as=name,
            tool_call_id=valid(params.tool_call_id or f"call_{os.urandom(8).hex()}"),
            given_arguments=arguments,
            command=_command(given),
            mode=params.mode or settings.mode,
            budget=_budget(name, given, params.max_chars, settings),
            intent=valid((params.intent or _stated_intent(given))[:_MAX_NAME_CHARS]),
            tokenizer=settings.tokenizer,
        )

    @property
    def tool(self) -> str:
        return main_name(self.called_as)

    @property
    def arguments(self) -> Mapping[str, Any]:
        return self.given_arguments if isinstance(self.given_arguments, dict) else {}

    def tool_arguments(self) -> Any:
        """Those given, without the budget, which is not for the tool."""
        keys = [key for key in _BUDGET_KEYS if key in self.arguments and self.tool in CATALOG]
        if any(map(self.arguments.get, keys)) and not _asked_budget(self.tool, self.arguments):
            raise ToolError(f"{self.called_as}: `max_chars` must be a whole number of characters")
        own = {name: value for name, value in self.arguments.items() if name not in keys}
        return own if keys else self.given_arguments


def as_object(given: Any) -> Any:
    """The arguments as a dict where they are one, or the JSON text of one; else as they came."""
    if isinstance(given, str):
        try:
            parsed = json.loads(given or "{}")
        except (ValueError, RecursionError):
            return given
        return parsed if isinstance(parsed, dict) else given
    return {} if given in (None, []) else given  # Lua has one empty table for both.


def _stated_intent(arguments: Mapping[str, Any]) -> str:
    return next(
        (text for key in _INTENT_KEYS if isinstance(text := arguments.get(key), str) and text), ""
    )


def _budget(tool: str, given: Mapping[str, Any], max_chars: int | None, settings: Settings) -> int:
    """Under `roomy`, a command that only shows files has the room of the tool that reads them."""
    asked = max_chars or _asked_budget(tool, given)
    is_open = settings.profile == "roomy" and not asked and "bash" not in settings.limits
    if is_open and main_name(tool) == "bash" and is_view(_command(given)):
        return settings.budget("file_read")
    return settings.budget(tool, asked)


def _asked_budget(tool: str, arguments: Mapping[str, Any]) -> int | None:
    """Another package's tool may have a `max_chars` of its own, with another meaning."""
    asked = next(filter(None, map(arguments.get, _BUDGET_KEYS)), None)
    number = re.fullmatch(r" *([0-9]{1,18})(?:\.0*)? *", str(asked))
    return max(MIN_BUDGET, int(number[1])) if number and main_name(tool) in CATALOG else None


def _command(arguments: Mapping[str, Any]) -> str:
    command = arguments.get("command") or arguments.get("cmd")
    if isinstance(command, list) and all(isinstance(word, str) for word in command):
        command = shlex.join(command)
    return valid(command) if isinstance(command, str) else ""
