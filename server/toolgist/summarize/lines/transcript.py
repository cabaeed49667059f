"""An output as the selector reads it: prefixes peeled, and each line judged once, on demand."""

import re
import string
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from toolgist.core.subject import Excerpt
from toolgist.core.summary import Row
from toolgist.summarize.lines.kinds import Kind, kind_above_a_snippet, kind_of
from toolgist.summarize.lines.prefixes import peel
from toolgist.summarize.lines.words import find_alarm, hinted_lines
from toolgist.text.lines import indent_of

__all__ = ["Transcript", "punctuation", "tidy"]

# No judgement of a line depends on its digits, but for whether they are zero.
_SAME_DIGITS = bytes.maketrans(b"23456789", b"11111111")
_WORD_BYTES = (string.ascii_letters + string.digits + " \t_./\\-").encode()
_FIRST_WORD = re.compile(rb"[^A-Za-z\n]*+([A-Za-z]*+).*+\n")
_MARKED_STATEMENT = re.compile(r"> {2,11}[^\s\d]")
"""Its indent is the source's own."""
_CARETS = re.compile(r"[ |│~-]*+(?:\^|(?<=~~))")
_RULED = re.compile(r"([-=_*!~─━⎯])\1{5}")
_CLOCK_OR_BAR = re.compile(r"\d[.:]\d|%\|")
"""A label that does not say who printed the line."""
_ALIGNED_CHARS = 120
_ROUTINE_USES, _SAMPLED_LINES, _FEW_TEXTS = 6, 200, 0.05
_PADDING = re.compile(r"""("[^"]*"|'[^']*'|`[^`]*`)|(?<=\S) {3,}|([-=_.*!~^─━⎯┈#])\2{5,}""")
_SILENT = (Kind.BLANK, Kind.NOISE)
_SAY_ENOUGH = (Kind.ECHO, Kind.TITLE, Kind.REMARK)


class Transcript:
    """Lines are named by their index in `lines`; only `row` knows their numbers."""

    def __init__(self, output: Excerpt, check: Callable[[], None] = lambda: None) -> None:
        """`check` is called often, and raises once the work is no longer wanted."""
        self.output, self.check = output, check
        self.lines, self._labels = peel(output.lines)
        self.annotated = {i for i, label in self._labels.items() if label == "##[error]"}
        """The lines that a CI service marks as errors."""
        self._kinds: dict[int, Kind] = {}
        self._kinds_by_text: dict[bytes, Kind] = {}

    def kind(self, index: int) -> Kind:
        if (kind := self._kinds.get(index)) is None:
            self.check()
            key = self.wording(index)
            if (kind := self._kinds_by_text.get(key)) is None:
                kind = self._kinds_by_text[key] = kind_of(self.lines[index])
            below = self.lines[index + 1] if index + 1 < len(self.lines) else ""
            kind = kind_above_a_snippet(self.lines[index], below) or kind
            # A CI service also marks any line that starts with a place, such as a Go test's log.
            if index in self.annotated and kind not in (*_SILENT, *_SAY_ENOUGH):
                kind = Kind.ERROR
            self._kinds[index] = kind
        return kind

    def wording(self, index: int) -> bytes:
        """The same for lines that differ only in their digits, none of them zero."""
        return self.lines[index].encode(errors="replace").translate(_SAME_DIGITS)

    def label(self, index: int) -> str:
        return self._labels.get(index, "")

    def hinted(self, part: range) -> list[int]:
        """The lines of `part` that could start a problem."""
        hinted = self._hinted
        return hinted[bisect_left(hinted, part.start) : bisect_left(hinted, part.stop)]

    def indent(self, index: int) -> int:
        return indent_of(self.lines[index])

    def follows(self, index: int) -> bool:
        """Whether the line before it in the output is held too."""
        numbers = self.output.numbers
        return index > 0 and numbers[index] == numbers[index - 1] + 1

    def shape(self, index: int) -> bytes:
        """What lines from one print statement share: their first word and their punctuation."""
        return self._shapes[index]

    def is_routine(self, index: int) -> bool:
        """Whether it is one of a run of lines of a common shape."""
        shapes = self._shapes
        near = shapes[max(0, index - 2) : index + 3]
        return self.uses(index) >= _ROUTINE_USES and near.count(shapes[index]) > 1

    def uses(self, index: int) -> int:
        return self._shape_uses[self._shapes[index]]

    def meaningful(self, indexes: Iterable[int]) -> Iterator[int]:
        """Those that are neither blank nor noise."""
        return (index for index in indexes if self.lines[index] and self.kind(index) not in _SILENT)

    def matches(
        self, pattern: str | re.Pattern[str], indexes: Iterable[int]
    ) -> list[tuple[int, re.Match[str]]]:
        """A pattern given as text is compiled only for an output that it is tried on."""
        self.check()
        lines, match = self.lines, re.compile(pattern).match
        return [(index, found) for index in indexes if (found := match(lines[index]))]

    def row(self, index: int, *, labelled: bool = True) -> Row:
        label = self.label(index) if labelled or index in self.annotated else ""
        label = "" if _CLOCK_OR_BAR.search(label) else label
        text = label.lstrip() + self.lines[index]
        text = text.removeprefix("##[group]") if self._may_be_source(index) else tidy(text)
        alarm = find_alarm(text) if len(text) > _ALIGNED_CHARS else None
        return Row(text, self.output.numbers[index], alarm or 0)

    def _may_be_source(self, index: int) -> bool:
        """Only a line that is known to be a tool's own words may lose its padding."""
        text, kind = self.lines[index], self.kind(index)
        if kind in (Kind.TEXT, Kind.TROUBLE, Kind.SOURCE):
            return not _RULED.match(text)
        under_a_frame = index and self.kind(index - 1) in (Kind.FRAME, Kind.LIBRARY)
        if under_a_frame and kind is not Kind.FRAME and self.indent(index) > self.indent(index - 1):
            return True
        pair = self.lines[index : index + 2]
        return len(text) <= _ALIGNED_CHARS and any(map(_CARETS.match, pair))

    @cached_property
    def data(self) -> bytes:
        """All the lines, for work that is faster in one pass."""
        return "\n".join(self.lines).encode(errors="replace")

    @cached_property
    def _hinted(self) -> list[int]:
        return sorted({*hinted_lines(self.data), *self.annotated})

    @cached_property
    def _shapes(self) -> list[bytes]:
        words = _FIRST_WORD.findall(self.data + b"\n")
        pairs = zip(words, punctuation(self.data), strict=True)
        shapes = [word + marks[:6] for word, marks in pairs]
        # Where a few texts recur with other figures, one other word makes a line unusual.
        sample = "\n".join(self.lines[:: max(1, len(self.lines) // _SAMPLED_LINES)])
        sampled = _without_digits(sample.encode(errors="replace"))
        if len(set(sampled)) > len(sampled) * _FEW_TEXTS:
            return shapes
        uses = Counter(texts := _without_digits(self.data))
        return [s if uses[t] >= _ROUTINE_USES else t for s, t in zip(shapes, texts, strict=True)]

    @cached_property
    def _shape_uses(self) -> Counter[bytes]:
        return Counter(self._shapes)


def punctuation(data: bytes) -> list[bytes]:
    """Of each line, less that of names and paths."""
    return data.translate(None, _WORD_BYTES).split(b"\n")


def _without_digits(data: bytes) -> list[bytes]:
    return data.translate(None, b"0123456789").split(b"\n")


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
