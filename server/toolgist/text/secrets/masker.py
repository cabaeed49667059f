"""Replaces each secret with a mask."""

import functools
import re
from collections.abc import Iterable, Iterator
from typing import Any

import re2

from toolgist.text.notices import MASK
from toolgist.text.secrets.assignments import ASSIGNMENTS
from toolgist.text.secrets.private_keys import PRIVATE_KEYS, open_key
from toolgist.text.secrets.rule import LINE_PREFIX, Span, line_before
from toolgist.text.secrets.shapes import SHAPES
from toolgist.text.terminal import strip_escapes

__all__ = ["AFTER", "Masker", "scan"]

_RULES = (*SHAPES, ASSIGNMENTS, PRIVATE_KEYS)
AFTER = "\0"
"""In a known value, it ends the text that must stand before the secret for it to be masked.

Such a secret must also end a word. A newline as that text stands for the start of any line.
"""
_MASK = MASK.encode()
_MIN_LINE_CHARS = 8
"""Of a value with several lines, shorter ones are punctuation."""
_LINE_CONTEXT_BYTES, _PREFIX_BYTES = 4096, 200
_CONTEXT_LINES = 3
"""With the current one. A .netrc entry or a `name` and `value` pair spans that many."""
_MAX_PASSES = 4


class Masker:
    """Knows secrets by their form, and `values` wherever they occur."""

    def __init__(self, values: Iterable[str] = ()) -> None:
        self._values = frozenset(part for value in values for part in _parts(value))
        self._encoded = [_encode(value).rpartition(AFTER.encode()) for value in self._values]

    def including(self, values: Iterable[str]) -> "Masker":
        """A masker that also knows `values`, which a tool found to be secret from their file."""
        return Masker([*self._values, *values])

    def mask(self, text: str, before: bytes = b"") -> str:
        """`before` is what precedes `text` in its output, for a secret that began there."""
        lead = _lead(before) if before else b""
        data = given = _encode(text)
        # A mask can uncover a secret that was joined to the one it replaces.
        for _ in range(_MAX_PASSES):
            whole = lead + data
            spans = list(self.spans(whole))
            if not spans or (masked := _masked(whole, spans, len(lead))) == data:
                break
            data = masked
        return text if data is given else data.decode(errors="surrogatepass")

    def spans(self, data: bytes) -> Iterator[Span]:
        """Where the secrets are: in no order, and perhaps overlapping."""
        yield from scan(data)
        for lead, _, value in self._encoded:
            whole, end = lead.lstrip(b"\n") + value, 0
            while value and (start := data.find(whole, end)) >= 0:
                end = start + len(whole)
                is_placed = lead != b"\n" or _starts_line(data, start)
                if not lead or (is_placed and not data[end : end + 1].isalnum()):
                    yield end - len(value), end

    def occurs_in(self, text: str) -> bool:
        """Whether the text holds any of the known values, wherever it stands."""
        return any(value.rpartition(AFTER)[2] in text for value in self._values)


def scan(data: bytes) -> Iterator[Span]:
    """Finds secrets by their form, in one pass where there are none. Spans may overlap."""
    for index in _any_rule().Match(data) or ():
        places = (match.span(match.lastindex or 0) for match in _pattern(index).finditer(data))
        yield from _RULES[index].secrets(data, places)


@functools.cache
def _any_rule() -> Any:
    patterns = re2.Set.SearchSet(_options())
    for rule in _RULES:
        patterns.Add(rule.pattern.encode())
    patterns.Compile()
    return patterns


@functools.cache
def _pattern(index: int) -> Any:
    return re2.compile(_RULES[index].pattern.encode(), _options())


def _options() -> Any:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    options.log_errors = False
    return options


def _starts_line(data: bytes, at: int) -> bool:
    return bool(re.fullmatch(LINE_PREFIX.encode(), line_before(data, at, _PREFIX_BYTES)))


def _parts(value: str) -> list[str]:
    """A value is known line by line, since a page or a match may hold any one of them."""
    if AFTER in value:
        return [value.replace("\r", "")]
    lines = [line.strip() for line in value.strip().split("\n")]
    if len(lines) > 1:
        lines = [line for line in lines if len(line) >= _MIN_LINE_CHARS and "-----" not in line]
    return [line for line in lines if line not in MASK]


def _lead(before: bytes) -> bytes:
    """As much of `before` as a secret may have started in: a private key, or the last lines."""
    start = open_key(before)
    if start is None:
        lines = before[-_LINE_CONTEXT_BYTES:].rsplit(b"\n", _CONTEXT_LINES)[-_CONTEXT_LINES:]
        start = len(before) - len(b"\n".join(lines))
    return strip_escapes(before[start:].decode("latin-1")).encode("latin-1")


def _masked(data: bytes, spans: list[Span], position: int) -> bytes:
    """`data` from `position` on, with one mask for each run of spans that overlap or touch."""
    parts: list[bytes] = []
    for start, end in sorted(spans):
        # A span that ends within an earlier mask takes in all of it, or would leave half behind.
        straddled = data.find(_MASK, max(0, end - len(_MASK) + 1), end + len(_MASK) - 1)
        end = end if straddled < 0 else straddled + len(_MASK)
        if end > position:
            if start > position or not parts:
                parts += data[position:start], _MASK
            position = end
    return b"".join([*parts, data[position:]])


def _encode(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
