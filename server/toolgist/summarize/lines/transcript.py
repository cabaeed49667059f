"""An output as the selector reads it: prefixes peeled, and each line judged once, on demand."""

import re
import string
from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from toolgist.core.subject import Excerpt
from toolgist.core.summary import Row
from toolgist.summarize.lines.kinds import Kind, kind_above_a_snippet, kind_of
from toolgist.summarize.lines.prefixes import peel
from toolgist.summarize.lines.words import find_alarm, hinted_lines

__all__ = ["Transcript", "tidy"]

# No judgement of a line depends on its digits, but for whether they are zero.
_SAME_DIGITS = bytes.maketrans(b"23456789", b"11111111")
_WORD_BYTES = (string.ascii_letters + string.digits + " \t_./\\-").encode()
_FIRST_WORD = re.compile(r"[A-Za-z]+")
_MARKED_STATEMENT = re.compile(r"> {2,11}[^\s\d]")
"""Its indent is the source's own."""
_CARETS = re.compile(r"[ |│~-]*+(?:\^|(?<=~~))")
_ALIGNED_CHARS = 120
_ROUTINE_USES = 6
_PADDING = re.compile(r"""("[^"]*"|'[^']*'|`[^`]*`)|(?<=\S) {3,}|([-=_.*!~^─━⎯┈#])\2{5,}""")
_SILENT = (Kind.BLANK, Kind.NOISE)


class Transcript:
    """Lines are named by their index in `lines`; only `row` knows their numbers."""

    def __init__(self, output: Excerpt) -> None:
        self.output = output
        self.lines, self._labels = peel(output.lines)
        self.annotated = {i for i, label in self._labels.items() if label == "##[error]"}
        """The lines that a CI service marks as errors."""
        self._kinds: dict[int, Kind] = {}
        self._kinds_by_text: dict[bytes, Kind] = {}

    def kind(self, index: int) -> Kind:
        if (kind := self._kinds.get(index)) is None:
            key = self.wording(index)
            if (kind := self._kinds_by_text.get(key)) is None:
                kind = self._kinds_by_text[key] = kind_of(self.lines[index])
            below = self.lines[index + 1] if index + 1 < len(self.lines) else ""
            kind = kind_above_a_snippet(self.lines[index], below) or kind
            if index in self.annotated and kind not in (*_SILENT, Kind.ECHO, Kind.TITLE):
                kind = Kind.ERROR
            self._kinds[index] = kind
        return kind

    def wording(self, index: int) -> bytes:
        """The same for lines that differ only in their digits, none of them zero."""
        return self.lines[index].encode(errors="replace").translate(_SAME_DIGITS)

    def take_for_title(self, index: int) -> None:
        """Overrules `kind`, for a line that other lines show to be a failure's title."""
        self._kinds[index] = Kind.TITLE
        insort(self._hinted, index)

    def label(self, index: int) -> str:
        return self._labels.get(index, "")

    def hinted(self, part: range) -> list[int]:
        """The lines of `part` that could start a problem."""
        hinted = self._hinted
        return hinted[bisect_left(hinted, part.start) : bisect_left(hinted, part.stop)]

    def indent(self, index: int) -> int:
        line = self.lines[index]
        margin = line[: len(line) - len(line.lstrip())]
        return len(margin) + 3 * margin.count("\t")

    def follows(self, index: int) -> bool:
        """Whether the line before it in the output is held too."""
        numbers = self.output.numbers
        return index > 0 and numbers[index] == numbers[index - 1] + 1

    def shape(self, index: int) -> tuple[str, bytes]:
        """What lines from one print statement share: their first word and their punctuation."""
        return self._shapes[index]

    def is_routine(self, index: int) -> bool:
        """Whether it is one of a run of lines of a common shape."""
        shapes = self._shapes
        near = shapes[max(0, index - 2) : index + 3]
        return self.uses(index) >= _ROUTINE_USES and near.count(shapes[index]) > 1

    def uses(self, index: int) -> int:
        return self._shape_uses[self._shapes[index]]

    def spoken(self, indexes: Iterable[int]) -> Iterator[int]:
        """Those that are neither blank nor noise."""
        return (index for index in indexes if self.lines[index] and self.kind(index) not in _SILENT)

    def matches(
        self, pattern: re.Pattern[str], indexes: Iterable[int]
    ) -> list[tuple[int, re.Match[str]]]:
        lines, match = self.lines, pattern.match
        return [(index, found) for index in indexes if (found := match(lines[index]))]

    def row(self, index: int, *, labelled: bool = True) -> Row:
        label = self.label(index) if labelled or index in self.annotated else ""
        text = label.lstrip() + self.lines[index]
        text = text if self._lines_up(index) else tidy(text)
        alarm = find_alarm(text) if len(text) > _ALIGNED_CHARS else None
        return Row(text, self.output.numbers[index], alarm or 0)

    def _lines_up(self, index: int) -> bool:
        """Whether it is a row of carets or the source above one, and short enough to keep so."""
        pair = self.lines[index : index + 2]
        return len(pair[0]) <= _ALIGNED_CHARS and any(map(_CARETS.match, pair))

    @cached_property
    def _hinted(self) -> list[int]:
        return sorted({*hinted_lines(self.lines), *self.annotated})

    @cached_property
    def _shapes(self) -> list[tuple[str, bytes]]:
        return [
            (
                word[0] if (word := _FIRST_WORD.search(line)) else "",
                line.encode(errors="replace").translate(None, _WORD_BYTES)[:6],
            )
            for line in self.lines
        ]

    @cached_property
    def _shape_uses(self) -> Counter[tuple[str, bytes]]:
        return Counter(self._shapes)


def tidy(text: str) -> str:
    """Without the padding that aligns columns. Spaces in quotes and diffs may be the point."""
    text = text.removeprefix("##[group]")
    body = text.lstrip()
    if body.removeprefix("E").lstrip()[:1] in ("+", "-", "?") and not body.startswith("---"):
        return text
    if _MARKED_STATEMENT.match(text):
        return text
    body = _PADDING.sub(lambda match: match[1] or (match[2] * 3 if match[2] else "  "), body)
    return text[: min(len(text) - len(text.lstrip()), 8)] + body
