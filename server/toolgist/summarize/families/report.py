"""What a family makes of its tool's output: a test run, or a list of diagnostics."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from attrs import field, frozen

from toolgist.summarize.lines.kinds import Kind
from toolgist.summarize.lines.places import Place, find_place
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import RunProblem, diagnostic_weight, distinct
from toolgist.summarize.problems.segment import block_end
from toolgist.text.lines import count_of

__all__ = [
    "Report",
    "add_counts",
    "describe_tests",
    "diagnostic",
    "diagnostics_report",
    "place_pattern",
    "read_diagnostics",
    "sections",
    "test_report",
]

_COUNT = re.compile(r"(?<!\d)(\d{1,12}) ([a-z]+(?: passed| failed)?)")
_ORDER = ("failed", "errors", "passed", "skipped")


@frozen(kw_only=True)
class Report:
    name: str
    headline: str
    failing: bool
    """Whether the tool itself says that something is wrong."""
    problems: Sequence[RunProblem] = ()
    data: Mapping[str, Any] = field(factory=dict)
    quotes: Sequence[int] = ()
    """Lines to show besides the problems', such as the totals."""
    run: range = range(0)
    """The lines of a test run, in which anything but `problems` is the tests' own chatter."""
    runs: int = 1
    """How often the runner ran, as in a loop."""
    requested: Sequence[Sequence[int]] = ()
    """The lines of each report that a flag asked for, such as the slowest tests."""
    accounted: bool = False
    """`problems` holds every failure that the tool counted."""
    stopped_early: bool = False
    """Some tests were never run."""


def test_report(
    name: str,
    counts: Mapping[str, int],
    problems: Sequence[RunProblem],
    run: range,
    quotes: Sequence[int],
    headline: str = "",
    runs: int = 1,
) -> Report:
    """`counts` is empty where the run ended before it gave any. It may add up several `runs`."""
    if runs > 1:
        headline = f"{describe_tests(counts)} in {runs} runs"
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
        runs=runs,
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
    transcript: Transcript, part: range, heading: str | re.Pattern[str], end: str | re.Pattern[str]
) -> Iterator[tuple[int, re.Match[str], range]]:
    """Each line that matches `heading`, and its body: up to the next, or a match of `end`."""
    headings, ending = transcript.matches(heading, part), re.compile(end)
    limits = [index for index, _ in headings[1:]] + [part.stop]
    for (index, match), limit in zip(headings, limits, strict=False):
        ends = (
            at
            for at in range(index + 1, limit)
            if ending.match(transcript.lines[at]) or not transcript.follows(at)
        )
        yield index, match, range(index + 1, next(ends, limit))


_BODY_LINES = 40
_SUPPORT_LINES = 3
_CODE_OR_FIX = re.compile(r"\s*(?:\d+|-) ")
_POINTER = re.compile(r"[-~_|/\s]*+\^[-^~_|/ ]*+\w")
_ARROW = re.compile(r"\s*--> ")
_RULE_AT_END = re.compile(r"\[([\w=+,:./-]{2,60})\]$")


def place_pattern(extensions: str) -> str:
    """Matches `path:line`, with or without a column, for a file with one of the extensions."""
    return (
        rf"(?P<path>(?:[A-Za-z]:)?[^\s:][^:]{{0,300}}\.(?:{extensions}))"
        r":(?P<line>\d{1,7})(?::(?P<column>\d{1,5}))?"
    )


def read_diagnostics(
    transcript: Transcript, part: range, head: str | re.Pattern[str]
) -> list[RunProblem]:
    """`head` has the group `message`, and any of `path`, `line`, `column`, `severity`, `rule`."""
    return [diagnostic(transcript, span, match) for span, match in _spans(transcript, part, head)]


def diagnostic(transcript: Transcript, span: range, head: re.Match[str]) -> RunProblem:
    transcript.check()
    lines, said = transcript.lines, head.groupdict()
    core, place = [span.start], None
    if said.get("path") and said.get("line"):
        place = Place(said["path"], int(said["line"]), int(said.get("column") or 0) or None)
    elif (arrow := next((i for i in span[1:4] if _ARROW.match(lines[i])), None)) is not None:
        core.append(arrow)
        place = find_place(lines[arrow])
    rule = said.get("rule") or (match[1] if (match := _RULE_AT_END.search(head.string)) else None)
    warns = (said.get("severity") or "").lower().startswith("warn")
    # Warnings come in thousands, and little of each is ever shown.
    body = span[len(core) : 4 if warns else _BODY_LINES]
    support, detail = _explanation(transcript, body)
    explaining = [index for index in support[:1] if not _is_quoted_code(transcript, index)]
    return RunProblem(
        message=said["message"].strip(),
        span=span,
        core=core,
        support=support,
        detail=detail,
        place=place,
        rule=rule,
        severity="warning" if warns else "error",
        factors=diagnostic_weight(rule, said["message"], warns=warns),
        verbatim=True,
        values="" if warns else " ".join(lines[i].lstrip(" |^~-") for i in explaining),
    )


def diagnostics_report(
    name: str,
    transcript: Transcript,
    problems: Sequence[RunProblem],
    quotes: Sequence[int] = (),
    **counted: int,
) -> Report | None:
    """`counted` holds the tool's own totals of `errors` and `warnings`, where it gives them."""
    if not problems and not counted:
        return None
    printed = problems
    if not counted:  # Wrappers repeat the end of a failed build, and a header is compiled often.
        problems = distinct(problems)
    errors = [problem for problem in problems if problem.severity == "error"]
    data = {"errors": len(errors), "warnings": len(problems) - len(errors), **counted}
    parts = [count_of(data[key], key[:-1]) for key in ("errors", "warnings") if data[key]]
    headline = ", ".join(parts) or "no problems"
    files = {problem.printed_path for problem in errors or problems if problem.place}
    if not transcript.output.complete:
        headline = headline if counted else f"at least {headline}"
    elif len(files) > 1 and len(errors) >= data["errors"]:
        parts[0] += f" in {len(files)} files"
        headline = ", ".join(parts)
    if len(printed) > len(problems):
        headline += ", not counting repeats"
    return Report(
        name=name,
        headline=f"{name}: {headline}",
        failing=data["errors"] > 0,
        problems=problems,
        data=data,
        quotes=quotes,
        accounted=len(errors) >= data["errors"],
    )


def _spans(
    transcript: Transcript, part: range, head: str | re.Pattern[str]
) -> Iterator[tuple[range, re.Match[str]]]:
    heads = transcript.matches(head, part)
    limits = [index for index, _ in heads[1:]] + [part.stop]
    for (index, match), limit in zip(heads, limits, strict=False):
        yield range(index, block_end(transcript, index, limit, explained=True)), match


def _is_quoted_code(transcript: Transcript, index: int) -> bool:
    """Whether the line is the statement above the carets, and not a label or a note."""
    below = "".join(transcript.lines[index + 1 : index + 2])
    return not _POINTER.match(transcript.lines[index]) and ("^" in below or "~~" in below)


def _explanation(transcript: Transcript, body: range) -> tuple[list[int], list[int]]:
    """The offending statement and what is said of it; then notes and suggestions."""
    lines = transcript.lines
    said = list(transcript.meaningful(body))
    pointer = next((i for i in body if "^" in lines[i] or "~~" in lines[i]), None)
    statement = [i for i in said if pointer is not None and i < pointer][-1:]
    labels = [index for index in said if _POINTER.match(lines[index])][:1]
    prose = [
        index
        for index in said
        if transcript.kind(index) not in (Kind.SOURCE, Kind.LIBRARY)
        and not _CODE_OR_FIX.match(lines[index])
        and index not in statement
        and not lines[index].lstrip().startswith(("In file included", "from "))
        and ": In " not in lines[index]
    ]
    indented = [
        index for index in prose if transcript.indent(index) > transcript.indent(body[0] - 1)
    ]
    support = [*labels, *indented[:2], *statement][:_SUPPORT_LINES]
    return support, [index for index in prose if index not in support]
