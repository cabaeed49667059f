"""pytest, at any verbosity and traceback style."""

import re
from collections import Counter, defaultdict, deque

from attrs import evolve

from toolgist.summarize.families.pytest_failure import read_failure
from toolgist.summarize.families.report import (
    Report,
    add_counts,
    describe_tests,
    sections,
    test_report,
)
from toolgist.summarize.lines.places import Place, find_place
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import Problem

__all__ = ["read"]

_NAMES = {
    word: word for word in ("passed", "failed", "skipped", "xfailed", "xpassed", "deselected")
}
_NAMES |= {"error": "errors", "errors": "errors", "warning": "warnings", "warnings": "warnings"}
_TOTALS = re.compile(
    r"(?:=+ )?((?:\d+ (?:subtests )?[a-z]+(?:, )?)++|no tests ran)( in [\d.]+s)"
    r"(?: \([\d:]+\))?(?: =+)?$"
)
_BANNER = re.compile(r"=+ (test session starts|FAILURES|ERRORS|[a-zA-Z ]+) =+$")
_HEADING = re.compile(r"_++ (?!_ )(?:(ERROR) (?:at \w+ of|collecting) )?(.+) _+$")
_SECTION_END = re.compile(r"=+ .+ =+$|-+ (?:generated \w+|coverage:) ")
_LISTED = re.compile(r"(FAILED|ERROR) ([^\s:]+(?:::.+?)?)(?: - (.*))?$")
_RESULT = re.compile(
    r"(?:([^\s:]++::.+) |\[gw\d+\] \[ *\d+%\] )(PASSED|FAILED|ERROR|SKIPPED)\b(?: (\S+::.+))?"
)
_DOTS = re.compile(r"(?:\S+\.py )?([.FEsxX]+)(?: +\[ *(\d+)%\])?$")
_DOT_NAMES = {".": "passed", "F": "failed", "E": "errors", "s": "skipped", "x": "xfailed"}
_STARTED = re.compile(r"\S+\.py::")
_COLLECTED = re.compile(r"(?:collecting \.\.\. )?collected (\d{1,9}) item")
_WARNING = re.compile(r"  \S+:\d+: (\w*Warning: .*)")
_CRASH_LINE = re.compile(r"(\S+\.py:\d+: )?(.+)")
_CRASH_REACH_LINES = 2000
_MAX_CRASH_LINES = 100
_STOP = re.compile(r"!+ .+ !+$")


def read(transcript: Transcript, part: range) -> Report | None:
    banners = transcript.matches(_BANNER, part)
    totals = transcript.matches(_TOTALS, part)
    opens = [i for i, match in banners if match[1] in ("test session starts", "FAILURES", "ERRORS")]
    totals = [total for total in totals if opens or _counts_tests(total[1][1])]
    if not (opens or totals or _is_quiet_run(transcript, part)):
        return None
    run = range(opens[0] if opens else part.start, totals[-1][0] + 1 if totals else part.stop)
    problems = _failures(transcript, run, banners)
    stops = [index for index, _ in transcript.matches(_STOP, run)]
    if not totals:
        return _without_totals(transcript, run, problems, stops)
    # Tests of pytest plugins print whole runs of their own, which are not this one's.
    totals = [total for total in totals if not any(total[0] in p.span for p in problems[:200])]
    counts = add_counts((match[1] for _, match in totals), _NAMES) or {"passed": 0}
    quotes = [*(index for index, _ in totals[-2:]), *stops[-1:]]
    if problems or counts.get("failed") or counts.get("errors"):
        report = test_report("pytest", counts, problems, run, quotes)
        # What killed a worker is among the progress lines, not in the report of its test.
        crashed = any("crashed while running" in problem.message for problem in problems)
        return evolve(report, stopped_early=bool(stops), accounted=report.accounted and not crashed)
    headline = totals[0][1][1] + totals[0][1][2] if len(totals) == 1 else ""
    return test_report("pytest", counts, _warnings(transcript, run), run, quotes, headline)


def _counts_tests(text: str) -> bool:
    return any(word in text for word in ("passed", "failed", "skipped", "deselected", "no tests"))


def _is_quiet_run(transcript: Transcript, part: range) -> bool:
    return any(match[2] for _, match in transcript.matches(_DOTS, part[:50]))


def _failures(
    transcript: Transcript, run: range, banners: list[tuple[int, re.Match[str]]]
) -> list[Problem]:
    listing = next((i for i, m in banners if m[1] == "short test summary info"), run.stop)
    listed = transcript.matches(_LISTED, range(listing, run.stop))
    unclaimed: dict[tuple[str, str], deque[tuple[int, re.Match[str]]]] = defaultdict(deque)
    for index, match in listed:
        path, _, test = match[2].partition("::")
        unclaimed[match[1], test.replace("::", ".") or path].append((index, match))

    problems = []
    start = next((i for i, m in banners if m[1] in ("FAILURES", "ERRORS")), run.stop)
    passes = next((i for i, m in banners if m[1] in ("PASSES", "XFAILURES")), run.stop)
    for index, heading, body in sections(transcript, range(start, passes), _HEADING, _SECTION_END):
        if heading[2].startswith("coverage: "):
            continue
        problem = read_failure(transcript, index, body, heading[2])
        word = heading[1] or "FAILED"
        if entries := unclaimed.get(
            (word, heading[2].removeprefix("[doctest] ").replace("::", "."))
        ):
            node = entries.popleft()[1][2]
            title = heading[0].strip("_ ").replace(heading[2], node) if heading[1] else None
            problem = evolve(problem, name=node, title=title or f"FAILED {node}")
        problems.append(problem)
    left = sorted(
        (entry for entries in unclaimed.values() for entry in entries), key=lambda e: e[0]
    )
    if len(problems) < len(listed):
        named = [_named(index, match[2], match[3] or match[1]) for index, match in left]
        problems += _with_crash_lines(transcript, named, range(start, listing))
    return problems


def _with_crash_lines(transcript: Transcript, named: list[Problem], part: range) -> list[Problem]:
    """`--tb=line` gives each failure's whole message, and its place if any, but not its test."""
    crashes = transcript.matches(_CRASH_LINE, part[:_CRASH_REACH_LINES])
    joined = []
    for problem in named[:_MAX_CRASH_LINES]:
        start = problem.message.removesuffix("...")
        if found := next((crash for crash in crashes if crash[1][2].startswith(start)), None):
            crashes.remove(found)
            index, crash = found
            place = find_place(crash[1] or "") or problem.place
            problem = evolve(problem, message=crash[2], place=place, core=[index, *problem.core])
        joined.append(problem)
    return [*joined, *named[_MAX_CRASH_LINES:]]


def _named(index: int, node: str, message: str) -> Problem:
    place = Place(node.partition("::")[0])
    span = range(index, index + 1)
    return Problem(message=message, span=span, core=[index], name=node, place=place)


def _without_totals(
    transcript: Transcript, run: range, problems: list[Problem], stops: list[int]
) -> Report:
    """A run with `-qq`, or one that was killed: its progress marks are all there is to count."""
    results = transcript.matches(_RESULT, run)
    dots = transcript.matches(_DOTS, run)
    counts = Counter(match[2].lower().replace("error", "errors") for _, match in results)
    if not results:
        counts.update(_DOT_NAMES.get(mark, "xpassed") for _, match in dots for mark in match[1])
    problems = problems or [
        _named(index, match[1] or match[3] or "", match[2])
        for index, match in results
        if match[2] in ("FAILED", "ERROR")
    ]
    if not transcript.output.complete:
        return test_report("pytest", {}, problems, run, stops)
    if dots and dots[-1][1][2] == "100":
        stop = max([dots[-1][0] + 1, *(problem.span.stop for problem in problems)])
        return test_report("pytest", counts, problems, range(run.start, stop), stops)
    collected = transcript.matches(_COLLECTED, run)
    headline = "pytest did not finish" + (f": {describe_tests(counts)} so far" if counts else "")
    if collected:
        headline += f", of {collected[-1][1][1]} collected"
    running = [index for index, _ in (transcript.matches(_STARTED, run) or dots)[-1:]]
    report = test_report("pytest", {}, problems, run, [*stops, *running], headline)
    return evolve(report, data=dict(counts), failing=True)


def _warnings(transcript: Transcript, run: range) -> list[Problem]:
    return [
        Problem(
            message=match[1],
            span=range(index, index + 1),
            core=[index],
            place=find_place(match[0]),
            severity="warning",
            weight=0.4,
            verbatim=True,
        )
        for index, match in transcript.matches(_WARNING, run)
    ]
