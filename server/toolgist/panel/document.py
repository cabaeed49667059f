"""The panel's text: all of a range of an output, or its start, its evidence and its end.

A gap's link opens a range that is laid out the same way, so every byte is a few clicks away.
"""

import bisect
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from attrs import frozen

from toolgist.store.output import Output
from toolgist.store.reader import Reader
from toolgist.text.decode import decode
from toolgist.text.lines import line_count, split_lines
from toolgist.text.notices import notice

__all__ = [
    "WHOLE_BYTES",
    "Document",
    "Gap",
    "Selection",
    "Stretch",
    "lay_out",
    "selection_of",
    "selection_uri",
]

# In the name, because editors re-encode a query, and show the name on the tab.
_IN_NAME = re.compile(r"\.(lines|bytes)-(\d{1,18})-(\d{1,18})\.\w+(?:[?#]|$)", re.ASCII)
WHOLE_BYTES = 5_000_000
_EDGE_BYTES = 1 << 18
_EVIDENCE_BYTES = 2 << 20
_EVIDENCE_EDGE_BYTES = 1 << 14
_CONTEXT_BYTES = 1 << 11
_LINK_BYTES = 4_000_000
"""Less than `WHOLE_BYTES` by more than a cut can move, so that such a link opens whole."""
_MAX_LINKS_PER_GAP = 16
_REACH_BYTES = 1 << 16
"""How far a cut moves to be at the start of a line."""
_ESCAPE_BYTES = 64
_PIECE_BYTES = 1 << 17

Span = tuple[int, int]  # Byte offsets, the second exclusive.


@frozen
class Selection:
    """Inclusive, and counted from 1. Bytes serve where a line is too long to open at once."""

    unit: Literal["lines", "bytes"]
    first: int
    last: int


def selection_of(uri: str) -> Selection | None:
    match = _IN_NAME.search(uri)
    if match is None:
        return None
    return Selection("lines" if match[1] == "lines" else "bytes", int(match[2]), int(match[3]))


def selection_uri(result_uri: str, selection: Selection) -> str:
    stem, _, extension = result_uri.rpartition(".")
    return f"{stem}.{selection.unit}-{selection.first}-{selection.last}.{extension}"


@frozen(kw_only=True)
class Stretch:
    """Consecutive lines of the output. The first and the last may be parts of lines."""

    row: int
    lines: range
    raw: str | None
    """Its text with the escape sequences, if it has any."""


@frozen(kw_only=True)
class Gap:
    """A row that stands for what is left out there."""

    row: int
    text: str
    selection: Selection


@frozen
class Document:
    text: str
    stretches: Sequence[Stretch]
    gaps: Sequence[Gap]

    def rows(self) -> list[str]:
        """Not kept, since a list of short lines takes many times the memory of their text."""
        return split_lines(self.text)

    def row_of(self, line: int) -> int | None:
        return next((rows.start for rows in self.rows_of(line, line)), None)

    def line_of(self, row: int) -> int:
        """The output's line that a row shows. For a gap, it is a line near it."""
        count = bisect.bisect_right(self.stretches, row, key=lambda stretch: stretch.row)
        stretch = self.stretches[max(count - 1, 0)]
        return stretch.lines.start + row - stretch.row

    def rows_of(self, first: int, last: int) -> Iterator[range]:
        """The rows that show the lines from `first` to `last`: one range between any two gaps."""
        for stretch in self.stretches:
            start, stop = max(first, stretch.lines.start), min(last + 1, stretch.lines.stop)
            if start < stop:
                shift = stretch.row - stretch.lines.start
                yield range(start + shift, stop + shift)


def lay_out(
    reader: Reader, selection: Selection | None, evidence: Iterable[tuple[int, int]]
) -> Document:
    """`evidence` is ranges of lines, the most wanted first."""
    output = reader.output
    start, end = _span(output, selection)
    shown = [(start, end)] if end - start <= WHOLE_BYTES else _excerpt(output, start, end, evidence)
    texts: list[str] = []
    stretches: list[Stretch] = []
    gaps: list[Gap] = []
    row, reached = 0, start
    for span_start, span_end in shown:
        for hidden in _divided(output, reached, span_start):
            gaps.append(_gap(output, row, *hidden))
            texts.append(gaps[-1].text + "\n")
            row += 1
        data = output.read(span_start, span_end - span_start)
        text = "".join(_rendered(reader, span_start, data))
        if span_end < end and not text.endswith("\n"):
            text += "\n"
        count = line_count(text)
        line = output.line_at(span_start)
        raw = decode(data, reader.renderer.fallback_encoding) if b"\x1b" in data else None
        stretches.append(Stretch(row=row, lines=range(line, line + count), raw=raw))
        texts.append(text)
        row, reached = row + count, span_end
    return Document("".join(texts), stretches, gaps)


def _rendered(reader: Reader, offset: int, data: bytes) -> Iterator[str]:
    """In pieces, since other threads wait while a pattern runs."""
    start = 0
    while start < len(data):
        end = data.find(b"\n", start + _PIECE_BYTES) + 1 or len(data)
        yield reader.render(offset + start, data[start:end])
        start = end


def _span(output: Output, selection: Selection | None) -> Span:
    if selection is None:
        return 0, output.size
    if selection.unit == "lines":
        start, end = output.offset_of(selection.first), output.offset_of(selection.last + 1)
    else:
        start, end = min(max(selection.first - 1, 0), output.size), min(selection.last, output.size)
    return start, max(start, end)


def _excerpt(
    output: Output, start: int, end: int, evidence: Iterable[tuple[int, int]]
) -> list[Span]:
    spans = [(start, _cut(output, start + _EDGE_BYTES)), (_cut(output, end - _EDGE_BYTES), end)]
    room = _EVIDENCE_BYTES
    for first, last in _around(output, evidence):
        first, last = max(start, first), min(end, last)
        if first < last and room > 0:
            spans.append((first, last))
            room -= last - first
    merged: list[Span] = []
    for first, last in sorted(spans):
        if merged and first <= merged[-1][1] + _CONTEXT_BYTES:
            merged[-1] = (merged[-1][0], max(last, merged[-1][1]))
        else:
            merged.append((first, last))
    return merged


def _around(output: Output, evidence: Iterable[tuple[int, int]]) -> Iterator[Span]:
    for first, last in evidence:
        start, end = output.offset_of(first), output.offset_of(last + 1)
        before, after = _cut(output, start - _CONTEXT_BYTES), _cut(output, end + _CONTEXT_BYTES)
        if end - start <= 2 * _EVIDENCE_EDGE_BYTES:
            yield before, after
        else:
            yield before, _cut(output, start + _EVIDENCE_EDGE_BYTES, floor=start + 1)
            yield _cut(output, end - _EVIDENCE_EDGE_BYTES), after


def _divided(output: Output, start: int, end: int) -> list[Span]:
    count = min(math.ceil((end - start) / _LINK_BYTES), _MAX_LINKS_PER_GAP)
    cuts = [_cut(output, start + (end - start) * step // count) for step in range(1, count)]
    return list(itertools.pairwise([start, *cuts, end])) if count else []


def _cut(output: Output, offset: int, floor: int = 0) -> int:
    """The start of the line at `offset`; in a long one, a place inside no character or escape."""
    if not 0 < offset < output.size:
        return max(0, min(offset, output.size))
    base = max(floor, offset - _REACH_BYTES)
    data, at = output.read(base, offset + 1 - base), offset - base
    if (newline := data.rfind(b"\n", 0, at)) >= 0 or base == 0:
        return base + newline + 1
    if (escape := data.rfind(b"\x1b", max(0, at - _ESCAPE_BYTES))) >= 0:
        return base + escape
    for _ in range(3):
        if data[at] & 0xC0 == 0x80 or data[at - 1 : at + 1] == b"\r\n":
            at -= 1
    return base + at


def _gap(output: Output, row: int, start: int, end: int) -> Gap:
    first, last = output.line_at(start), output.line_at(end - 1)
    lines = f"line {first}" if first == last else f"lines {first}-{last}"
    if all(output.read(edge - 1, 1) == b"\n" for edge in (start, end)):
        selection, what = Selection("lines", first, last), lines
    else:
        selection, what = Selection("bytes", start + 1, end), f"bytes {start + 1}-{end}, in {lines}"
    size = end - start
    amount = f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{math.ceil(size / 1e3)} kB"
    return Gap(row=row, text=notice(f"open {what} ({amount})"), selection=selection)
