"""Arguments of other agents' tools that take more than a new name to become ours."""

import re
import shlex
from collections.abc import Callable, Mapping
from typing import Any

from toolgist.tools.arguments import Borrowed, argument, coerce

__all__ = [
    "END_LINE",
    "LINE_RANGE",
    "ONE_SIDED_CONTEXT",
    "RESULT_IDS",
    "TIMEOUTS",
    "command_line",
    "context_argument",
    "negation_of",
    "one_glob",
    "only",
    "seconds",
]

_UNITS = {"ms": 0.001, "s": 1, "sec": 1, "seconds": 1, "m": 60, "min": 60, "h": 3600}
_SURELY_SECONDS = 1000
_SURELY_MILLISECONDS = 10_000
_ROUND_MILLISECONDS = 500
"""1800 and 86400 are round numbers only as seconds."""

Values = Mapping[str, Any]


def only(*harmless: object, otherwise: str) -> Borrowed:
    """For an argument that may ask for what the tool does anyway."""

    def translate(value: Any, _: Values) -> Values:
        if str(value).lower() not in (str(item).lower() for item in harmless):
            raise ValueError(f"cannot be honoured: {otherwise}")
        return {}

    return Borrowed(translate)


def negation_of(name: str) -> Borrowed:
    return Borrowed(lambda value, _: {name: not coerce(value, bool)})


def seconds(value: Any) -> Any:
    """`"30s"` and `"2 min"`."""
    match = isinstance(value, str) and re.fullmatch(r"(\d+(?:\.\d+)?) ?([a-z]+)", value.strip())
    return float(match[1]) * _UNITS[match[2]] if match and match[2] in _UNITS else value


def command_line(value: Any) -> Any:
    """A program and its arguments, given as a list."""
    return _joined(value, _quoted_words)


def one_glob(value: Any) -> Any:
    return _joined(value, lambda globs: globs[0] if len(globs) == 1 else f"{{{','.join(globs)}}}")


def context_argument() -> Any:
    description = "Lines to show before and after each match"
    return argument(description, default=0, aliases=["C", "context_lines"], minimum=0)


def _joined(value: Any, join: Callable[[list[str]], str]) -> Any:
    is_words = isinstance(value, list) and value and all(isinstance(item, str) for item in value)
    return join(value) if is_words else value


def _quoted_words(words: list[str]) -> str:
    if " " in words[0] or {"|", "&&", "||", ";", ">", ">>", "<", "2>&1"}.intersection(words):
        raise ValueError("must be one string, since it holds shell syntax")
    return shlex.join(words)


def _timeout(value: Any, _: Values) -> Values:
    """Some agents count it in seconds and others in milliseconds."""
    if (with_unit := seconds(value)) is not value:
        return {"timeout_seconds": with_unit}
    number = coerce(value, float)
    if number < _SURELY_SECONDS or number % _ROUND_MILLISECONDS:
        return {"timeout_seconds": number}
    if number < _SURELY_MILLISECONDS:
        raise ValueError("could be seconds or milliseconds; give `timeout_seconds`")
    return {"timeout_seconds": number / 1000}


def _end_line(value: Any, values: Values) -> Values:
    first, last = values.get("offset") or 1, coerce(value, int)
    if last == -1:
        return {} if "offset" in values else {"offset": first}
    if last < first:
        raise ValueError(f"ends before line {first}, where it starts")
    return {"limit": last - first + 1}


def _line_range(value: Any, _: Values) -> Values:
    if not isinstance(value, list) or len(value) != 2:
        raise ValueError("must be the first and the last line")
    start = {"offset": coerce(value[0], int)}
    return {**start, **_end_line(value[1], start)}


def _one_sided_context(value: Any, values: Values) -> Values:
    return {"context": max(coerce(value, int), values.get("context", 0))}


RESULT_IDS = ("result_id", "output_id", "shell_id", "bash_id", "task_id")
TIMEOUTS = {
    "timeout": Borrowed(_timeout),
    "timeout_ms": Borrowed(lambda value, _: {"timeout_seconds": coerce(value, float) / 1000}),
}
END_LINE = Borrowed(_end_line)
LINE_RANGE = Borrowed(_line_range)
ONE_SIDED_CONTEXT = dict.fromkeys(
    ("A", "B", "after_context", "before_context"), Borrowed(_one_sided_context, replaces=True)
)
