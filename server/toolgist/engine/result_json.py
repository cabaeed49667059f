"""Reads the text and the verdict from the `resultJson` of a `formatResult`."""

import json
import re
from typing import Any, NamedTuple, Self

import orjson

from toolgist.present.frame import join
from toolgist.text.compact import compact_json

__all__ = ["SHORT_ERROR_CHARS", "HostResult", "read_result_json"]

SHORT_ERROR_CHARS = 100
_VERDICT_KEYS = frozenset({"success", "error", "exit_code"})
_WHOLE_NUMBER = re.compile(r"\s*(-?\d{1,100})(?:\.0+)?\s*")


class HostResult(NamedTuple):
    text: str
    is_list: bool = False
    is_object: bool = False
    """The text is the object itself, not an output that it held."""
    failed: bool = False
    error: str | None = None
    exit_code: int | None = None


class _Spelled(float):
    """A number that is written back as it came: a float would round a price or an id."""

    __slots__ = ("spelling",)
    spelling: str

    def __new__(cls, spelling: str) -> Self:
        number = super().__new__(cls, spelling)
        number.spelling = spelling
        return number


def read_result_json(result_json: str) -> HostResult:
    try:
        value = json.loads(result_json.removeprefix("\ufeff"), parse_float=_Spelled)
        if isinstance(value, dict):
            return _read_object(value)
        if isinstance(value, list):
            return HostResult("\n".join(map(_as_text, value)), is_list=True)
        return HostResult("" if value is None else _as_text(value))
    except (ValueError, RecursionError):
        return HostResult(result_json)


def _read_object(value: dict[str, Any]) -> HostResult:
    code = _exit_code(value.get("exit_code"))
    given = value.get("error")
    error = _as_text(given) if given and given is not True else ""
    failed = bool(given or code) or value.get("success") is False
    # What does not go whole into the verdict line is kept as output.
    reason = _reason(value) or error
    is_said = reason == error and len(error) <= SHORT_ERROR_CHARS and "\n" not in error
    rest = "" if is_said else error
    holder = value if "output" in value else value.get("data")
    is_object = False
    if isinstance(holder, dict) and "output" in holder and value.keys() & _VERDICT_KEYS:
        parts = (holder["output"], holder.get("stderr"), rest)
        text = join(*(_as_text(part) for part in parts if part is not None))
    elif failed and value.keys() <= _VERDICT_KEYS:
        text = rest
    else:
        text, is_object = _as_text(value), True
    first_line = reason.strip().partition("\n")[0]
    return HostResult(
        text, is_object=is_object, failed=failed, error=first_line or None, exit_code=code
    )


def _reason(value: dict[str, Any]) -> str | None:
    """The `message` in an error that is an object, or beside one that is only `true`."""
    holder = value if value.get("error") is True else value.get("error")
    message = holder.get("message") if isinstance(holder, dict) else None
    return message if isinstance(message, str) else None


def _exit_code(value: Any) -> int | None:
    """A failure must not pass for a success because its code came as `"2"` or `2.0`."""
    whole = _WHOLE_NUMBER.fullmatch(str(value)) if isinstance(value, int | float | str) else None
    return int(whole[1]) if whole else None


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    try:
        return orjson.dumps(value, lambda number: orjson.Fragment(number.spelling)).decode()
    except TypeError:  # Lone surrogates, very large integers, deep nesting.
        return compact_json(value)
