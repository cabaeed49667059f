"""JSON in and out: orjson for speed, and the standard library for what orjson refuses."""

import itertools
import json
import os
import re
from collections.abc import Callable, Iterator
from typing import Any

import orjson

from toolgist.text.decode import encode
from toolgist_protocol.methods import FORMAT_RESULT

__all__ = ["MAX_DEPTH", "LargeOutput", "TooDeepError", "dumps", "load_message", "loads"]

MAX_DEPTH = 200
_MAX_DIGITS = 640
"""The least that `sys.set_int_max_str_digits` allows."""
_LEADING_ID = re.compile(
    rb'\s*\{(?:\s*"\w+"\s*:\s*"[^"\\]*"\s*,)*?\s*"id"\s*:\s*(-?\d{1,18}|"[\w-]*")'
)
_PIECE_BYTES = 1 << 20
_MIN_PIECES = 4
_LONGEST_CHARACTER = len(r"\ud83d\ude00")
_OUTPUT_START = re.compile(rb'"output"\s*:\s*"')


class TooDeepError(ValueError):
    def __init__(self, request_id: Any) -> None:
        super().__init__(f"the message is nested deeper than the limit of {MAX_DEPTH}")
        self.request_id = request_id


def loads(body: bytes | bytearray) -> Any:
    """Raises `ValueError` for what is not JSON in UTF-8."""
    try:
        message = orjson.loads(body)
        if isinstance(message, dict) and isinstance(message.get("id"), float):
            message = _loads_exactly(body)  # An id of more than 64 bits has to come back the same.
    except orjson.JSONDecodeError:
        message = _loads_exactly(body)
    if _is_too_deep(message):
        raise TooDeepError(message.get("id") if isinstance(message, dict) else None)
    return message


def dumps(message: Any, default: Callable[[Any], Any]) -> bytes:
    try:
        return orjson.dumps(message, default)
    except TypeError:
        return json.dumps(message, default=default, separators=(",", ":")).encode()


def _loads_exactly(body: bytes | bytearray) -> Any:
    try:
        return json.loads(body.decode(), parse_constant=_refuse, parse_int=_integer)
    except RecursionError:
        leading = _LEADING_ID.match(body[:1024])
        raise TooDeepError(json.loads(leading[1]) if leading else None) from None


def _integer(digits: str) -> int:
    """Python refuses one of thousands of digits; its start is as far out of any range."""
    return int(digits[:_MAX_DIGITS])


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not JSON")


def _is_too_deep(message: Any) -> bool:
    level = [message]
    for _ in range(MAX_DEPTH + 1):
        level = [value for value in level if isinstance(value, dict | list)]
        if not level:
            return False
        level = [
            item
            for value in level
            for item in (value.values() if isinstance(value, dict) else value)
        ]
    return True


class LargeOutput(str):
    """Stands in the params as an empty text. `chunks` gives the real one, once, in UTF-8."""

    __slots__ = ("chunks",)
    chunks: Iterator[bytes]


def load_message(body: bytearray, piece_bytes: int = _PIECE_BYTES) -> Any:
    """As `loads`, but a very large `output` of `formatResult` becomes a `LargeOutput`.

    Parsing it whole takes three times its size, and six if it holds a single emoji.
    """
    found = _OUTPUT_START.search(body) if len(body) > piece_bytes * _MIN_PIECES else None
    cuts = list(_cuts(body, found.end(), piece_bytes)) if found else []
    if len(cuts) <= _MIN_PIECES:
        return loads(body)
    # The rest is parsed with a mark in the pieces' place, which shows whose text they were.
    mark = os.urandom(16).hex()
    message = loads(body[: cuts[0]] + mark.encode() + body[cuts[-1] :])
    is_wanted = isinstance(message, dict) and message.get("method") == FORMAT_RESULT.name
    params = message.get("params") if is_wanted else None
    end = params.get("output") if isinstance(params, dict) else None
    if not (params and isinstance(end, str) and end.startswith(mark)):
        return loads(body)
    pieces = (_text(body, *span).encode() for span in itertools.pairwise(cuts))
    output = params["output"] = LargeOutput()
    output.chunks = itertools.chain(pieces, [encode(end.removeprefix(mark))])
    return message


def _cuts(body: bytearray, start: int, piece_bytes: int) -> Iterator[int]:
    """Places between which the bytes are a JSON string's content, up to the piece with its end."""
    cut: int | None = start
    while cut is not None:
        yield cut
        ends = range(cut + piece_bytes, min(cut + piece_bytes + _LONGEST_CHARACTER, len(body)))
        cut = next((end for end in ends if _is_text(body, cut, end)), None)


def _is_text(body: bytearray, start: int, end: int) -> bool:
    """orjson refuses half an escape, half a character and half a surrogate pair."""
    try:
        _text(body, start, end)
    except orjson.JSONDecodeError:
        return False
    return True


def _text(body: bytearray, start: int, end: int) -> str:
    text: str = orjson.loads(b'"' + body[start:end] + b'"')
    return text
