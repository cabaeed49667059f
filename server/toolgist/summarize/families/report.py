"""What a family makes of its tool's output."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from attrs import field, frozen

from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import Problem
from toolgist.text.lines import count_of

__all__ = ["Report", "add_counts", "describe_tests", "sections", "test_report"]

_COUNT = re.compile(r"(?<!\d)(\d{1,12}) ([a-z]+(?: passed| failed)?)")
_ORDER = ("failed", "errors", "passed", "skipped")


@frozen(kw_only=True)
class Report:
    name: str
    headline: str
    failing: bool
    """Whether the tool itself says that something is wrong."""
    problems: Sequence[Problem] = ()
    data: Mapping[str, Any] = field(factory=dict)
    quotes: Sequence[int] = ()
    """Lines to show besides the problems', such as the totals."""
    run: range = range(0)
    """The lines of a test run, in which anything but `problems` is the tests' own chatter."""
    accounted: bool = False
    """`problems` holds every failure that the tool counted."""
    stopped_early: bool = False
    """Some tests were never run."""
    warnings_fail: bool = False
    """Its warnings are enough to fail the run."""


def test_report(
    name: str,
    counts: Mapping[str, int],
    problems: Sequence[Problem],
    run: range,
    quotes: Sequence[int],
    headline: str = "",
) -> Report:
    """`counts` is empty where the run ended before it gave any."""
    failures = counts.get("failed", 0) + counts.get("errors", 0)
    found = sum(problem.severity == "error" for problem in problems)
    unfinished = f"{name} gave no totals" + (f"; {found} failed before it ended" if found else "")
    return Report(
        name=name,
        headline=headline or (describe_tests(counts) if counts else unfinished),
        failing=bool(failures or found),
        problems=problems,
        data={"passed": 0, "failed": 0, **counts} if counts else {},
        quotes=quotes,
        run=run,
        accounted=bool(counts) and found >= failures,
    )


def describe_tests(counts: Mapping[str, int]) -> str:
    keys = [*_ORDER, *(key for key in counts if key not in _ORDER)]
    parts = [
        count_of(counts[key], key[:-1]) if key in ("errors", "warnings") else f"{counts[key]} {key}"
        for key in keys
        if counts.get(key)
    ]
    return ", ".join(parts) or "no tests ran"


def add_counts(texts: Iterable[str], names: Mapping[str, str]) -> dict[str, int]:
    """Sums phrases such as `2 failing`, under the keys that `names` gives their words."""
    counts: dict[str, int] = {}
    for text in texts:
        for number, word in _COUNT.findall(text):
            if key := names.get(word):
                counts[key] = counts.get(key, 0) + int(number)
    return counts


def sections(
    transcript: Transcript, part: range, heading: re.Pattern[str], end: re.Pattern[str]
) -> Iterator[tuple[int, re.Match[str], range]]:
    """Each line that matches `heading`, and its body: up to the next, or a match of `end`."""
    headings = transcript.matches(heading, part)
    limits = [index for index, _ in headings[1:]] + [part.stop]
    for (index, match), limit in zip(headings, limits, strict=False):
        ends = (
            at
            for at in range(index + 1, limit)
            if end.match(transcript.lines[at]) or not transcript.follows(at)
        )
        yield index, match, range(index + 1, next(ends, limit))
