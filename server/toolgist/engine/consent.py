"""The question that a person is asked before a call whose permission is "ask".

It is for the person alone, so nothing that will run is masked, cleaned or cut.
"""

import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from toolgist.core.errors import ToolError
from toolgist.core.request import Request
from toolgist.core.tool import Context, Tool
from toolgist.text.clip import shorten

__all__ = ["Ask", "Question", "question_for"]

_WRITTEN_CHARS = 2000
"""Of each text that a write puts in a file. The diff has all of it."""
_DIFF_FILES = re.compile(
    r"(?m)^--- (?:a/)?(.*)\n\+\+\+ (?:b/)?(.*)$|^rename from (.*)\nrename to (.*)$"
)
_LONG_BLANK = re.compile(" {40,}")
"""It could push the rest of a command out of sight."""


class Question(NamedTuple):
    text: str
    diff: str | None = None


Ask = Callable[[Question], bool]
"""Whether the person allows it. May block, until the call is cancelled."""


def question_for(request: Request, tool: Tool[Any], arguments: Any, context: Context) -> Question:
    shown = [f"{name}={_json(value)}" for name, value in request.arguments.items()]
    diff, files = None, ""
    if tool.preview:
        try:
            diff = tool.preview(arguments, context)
        except (ToolError, OSError):  # The call will give the reason, if it is allowed.
            diff = None
        names = dict.fromkeys(name for pair in _DIFF_FILES.findall(diff or "") for name in pair)
        if listed := ", ".join(name for name in names if name not in ("", "/dev/null")):
            files = f" of {listed}"
            shown = [shorten(item, _WRITTEN_CHARS) for item in shown]
    listed = f": {', '.join(shown)}" if shown else ""
    text = f"Allow {tool.name}{files}{listed}?"
    return Question(text=_spelled_out(text), diff=diff)


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _spelled_out(text: str) -> str:
    """With an escape for each character that is invisible or that moves other text."""
    if not text.isprintable():
        text = "".join(one if one.isprintable() else json.dumps(one)[1:-1] for one in text)
    return _LONG_BLANK.sub(lambda blank: f" [{len(blank[0])} spaces] ", text)
