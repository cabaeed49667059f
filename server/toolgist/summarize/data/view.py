"""Text that was asked for as it is, such as a file. It is cut, but never reworded or respaced."""

import bisect
import functools
import heapq
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from toolgist.core.subject import Excerpt, Subject
from toolgist.core.summary import DescribeGap, Evidence, Gap, Room, Row, Summary
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.lines.source import DEFINITION
from toolgist.summarize.renderings import quote
from toolgist.summarize.usual import Usual
from toolgist.text.clip import clip
from toolgist.text.lines import count_of
from toolgist.text.purpose import Step

__all__ = ["around", "failed_cases", "file_lines", "odd_in_data", "odd_lines", "summarize_view"]

_COMPLAINT = re.compile(r"(?:cat|sed|head|tail|nl|awk|[ef]?grep|rg|\S*sh|fatal): ")
_NUMBERED = re.compile(r" *(\d{1,9})\t")
_HEADING = re.compile(r"#{2,4} (?P<name>.+)")
_COMMENT = ("# ", "//", "/*", "* ", "*/")
_DOCSTRING = '"""'
_LONG_COMMENT_LINES, _KEPT_OF_A_COMMENT = 10, 2
_FAILED_CASE = re.compile(
    r"<testcase\b[^<>]*+(?<!/>)>\s*+<(?:failure|error)\b(?:[^<>]*+(?<=/)>|[^<>]*+>[^<]{0,600})"
)
_INTENDED_PLACES, _LINES_ROUND_INTENDED = 3, 4
_MAX_COMPLAINTS = 5
_ODD_SHARE = 0.5
_READ_LINES = 10_000
"""A longer file was hardly written by hand."""
_MAX_FAILED_CASES, _LINES_A_CASE = 50, 8
_MAX_PLACES, _MAX_REACH = 100, 100
_MAX_NAMED, _MAX_NAME_CHARS, _ALL_NAMES_CHARS = 20, 60, 400
_MIN_GAP_FOR_NAMES = 20
_MAX_PATH_CHARS = 200


def summarize_view(subject: Subject, step: Step | None) -> Summary:
    """`step` says which lines of which file these are, if that is known."""
    output = subject.output
    complaints = _complaints(output)
    scores = interest(subject.intent, output.lines)
    intended = heapq.nlargest(_INTENDED_PLACES, scores, key=scores.__getitem__)
    in_file = _FileLines(output, step).describe if step else _file_of_a_diff(output)
    return Summary(
        count_of(output.total_lines, "line"),
        [
            *(Evidence([quote(output, index)]) for index in complaints),
            *around(output, intended, _LINES_ROUND_INTENDED),
        ],
        ranked=functools.partial(odd_lines, subject),
        noise=(),
        minor=_long_comments(output) if len(output.lines) <= _READ_LINES else (),
        telling=[output.lines[index] for index in complaints] or output.lines[-2:],
        in_file=None if complaints else in_file,
        name="view",
    )


def odd_in_data(subject: Subject) -> Usual | None:
    """For text that is the same line or block over and over, but for a few.

    Source code reads better in passages, however alike its lines are.
    """
    lines = subject.output.lines
    # A failure is explained by its errors, and this would double the time for a long one.
    if (subject.failed and len(lines) > _READ_LINES) or any(map(DEFINITION.match, lines)):
        return None
    usual = Usual(lines, subject.check)
    return usual if usual.is_uniform and usual.odd else None


def odd_lines(subject: Subject, room: Room) -> Iterator[Evidence]:
    if usual := odd_in_data(subject):
        pieces = usual.evidence(functools.partial(quote, subject.output), is_whole=False)
        yield from room.within(_ODD_SHARE, pieces)


def file_lines(output: Excerpt, step: Step) -> DescribeGap | None:
    """For `Summary.in_file`, where the file is a log or data and so defines nothing."""
    if step.lines and len(step.lines) == 1 and step.lines[0].start == 1:
        return None  # Each of a log's many marks would give the same numbers twice.
    places = _FileLines(output, step)
    return None if _complaints(output) else lambda first, last: Gap(places.place(first, last))


def _file_of_a_diff(output: Excerpt) -> DescribeGap:
    """For `Summary.in_file` of a diff that is only cut, whose gaps may hide a file's header."""
    pairs = zip(output.numbers, output.lines, strict=True)
    headers = [
        (number, line) for number, line in pairs if line.startswith("diff -") and output.complete
    ]

    def describe(first: int, last: int) -> Gap:
        at = bisect.bisect(headers, (last + 2,)) - 1
        if at < 0 or not first <= headers[at][0] <= last < output.total_lines:
            return Gap()
        return Gap(f"then in {clip(headers[at][1].rpartition(' ')[2], _MAX_PATH_CHARS)}")

    return describe


def _complaints(output: Excerpt) -> list[int]:
    """Such as that a file is missing. They put the lines out of step with the file's."""
    indexes = range(len(output.lines))
    ends = [*indexes[: _READ_LINES // 2], *indexes[_READ_LINES // 2 :][-_READ_LINES // 2 :]]
    return [index for index in ends if _COMPLAINT.match(output.lines[index])][:_MAX_COMPLAINTS]


def _long_comments(output: Excerpt) -> set[int]:
    """The lines of licences, docstrings and the like, but for the first of each."""
    blocks: list[list[int]] = []
    previous, in_docstring, has_seen_one = "", False, False
    for number, line in zip(output.numbers, output.lines, strict=True):
        text = _unnumbered(line).strip()
        has_quotes = text.count(_DOCSTRING) == 1
        opens = has_quotes and text.lstrip("r").startswith(_DOCSTRING) and previous.endswith(":")
        if in_docstring:
            in_docstring = not has_quotes
            blocks[-1] += [number] if in_docstring else []
        elif opens:
            in_docstring = True
            blocks.append([number])
        elif text == _DOCSTRING and not has_seen_one:  # The view starts within a docstring.
            blocks = [[*range(1 - _KEPT_OF_A_COMMENT, number)]]
        elif f"{text} ".startswith(_COMMENT) and not line.startswith("* "):
            if not blocks or blocks[-1][-1] != number - 1:
                blocks.append([])
            blocks[-1].append(number)
        previous, has_seen_one = text or previous, has_seen_one or has_quotes
    long = (block for block in blocks if len(block) >= _LONG_COMMENT_LINES)
    return {number for block in long for number in block[_KEPT_OF_A_COMMENT:]}


def _unnumbered(line: str) -> str:
    return line[numbered.end() :] if (numbered := _NUMBERED.match(line)) else line


def around(output: Excerpt, indexes: Iterable[int], reach: int = _MAX_REACH) -> list[Evidence]:
    """Those lines, and then the others outwards from them."""
    distances: dict[int, float] = {}
    for centre in list(indexes)[:_MAX_PLACES]:
        for index in range(max(0, centre - reach), min(len(output.lines), centre + reach + 1)):
            distance = max(index - centre, 1.5 * (centre - index))
            distances[index] = min(distance, distances.get(index, distance))
    return [Evidence([quote(output, index)], -far) for index, far in distances.items()]


def failed_cases(output: Excerpt) -> Iterator[Evidence]:
    """The failures in a JUnit report. It is often one long line, so they stand above the rest."""
    for found, _ in zip(
        _FAILED_CASE.finditer(output.text or ""), range(_MAX_FAILED_CASES), strict=False
    ):
        lines = re.sub(r">(?=<(?:failure|error))", ">\n", found[0]).split("\n")
        yield Evidence([Row(line) for line in lines if line.strip()][:_LINES_A_CASE], 100, -1)


class _FileLines:
    def __init__(self, output: Excerpt, step: Step) -> None:
        self._output, self._step = output, step
        lengths = [len(span) for span in step.lines or ()]
        self._ends = [sum(lengths[: count + 1]) for count in range(len(lengths))]

    def place(self, first: int, last: int) -> str:
        """Which lines of the file a gap stands for."""
        name = clip(self._step.path.rpartition("/")[2], _MAX_NAME_CHARS) or "the file"
        if self._step.is_tail:
            past = self._output.total_lines + 1
            return f"lines {past - first} to {past - last} from the end of {name}"
        spans = [f"{a}-{b}" if a != b else f"{a}" for a, b in self._spans(first, last)]
        return (
            f"{'lines' if last > first else 'line'} {', '.join(spans)} of {name}" if spans else ""
        )

    def describe(self, first: int, last: int) -> Gap:
        """Their place, and a row that names what they define."""
        place = self.place(first, last)
        start, stop = (bisect.bisect(self._definitions, (n,)) for n in (first, last + 1))
        if self._step.is_tail or start == stop or last - first < _MIN_GAP_FOR_NAMES:
            return Gap(place)
        inside = self._definitions[start : min(stop, start + 10 * _MAX_NAMED)]
        outermost = heapq.nsmallest(_MAX_NAMED, inside, key=lambda each: each[1])
        lengths = itertools.accumulate(len(label) + 2 for _, _, label in outermost)
        named = sorted(outermost[: bisect.bisect([*lengths], _ALL_NAMES_CHARS)])
        names = [label for _, _, label in named] + (["…"] if stop - start > len(named) else [])
        return Gap(place, f"[among them: {', '.join(names)}]")

    def _spans(self, first: int, last: int) -> Iterator[tuple[int, int]]:
        if not self._step.lines:  # `nl` and `cat -n` print the numbers.
            ends = [_NUMBERED.match(self._output.line(number) or "") for number in (first, last)]
            if ends[0] and ends[1] and int(ends[1][1]) - int(ends[0][1]) == last - first:
                yield int(ends[0][1]), int(ends[1][1])
            return
        for span, end in zip(self._step.lines, self._ends, strict=True):
            before = end - len(span)
            if part := span[max(0, first - 1 - before) : max(0, last - before)]:
                yield part[0], part[-1]

    @functools.cached_property
    def _definitions(self) -> Sequence[tuple[int, int, str]]:
        """For each, its output line, its indentation, and its name with its line in the file."""
        definitions = []
        pattern = _HEADING if self._step.path.endswith(".md") else DEFINITION
        for number, line in zip(self._output.numbers, self._output.lines, strict=True):
            text = _unnumbered(line)
            if found := pattern.match(text):
                at = "".join(f" {first}" for first, _ in self._spans(number, number))
                indent = len(text) - len(text.lstrip(" \t#"))
                definitions.append((number, indent, clip(found["name"], _MAX_NAME_CHARS) + at))
        return definitions
