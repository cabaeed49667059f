"""Jest, and the runners that report as it does: Vitest and Mocha."""

import bisect
import re

from attrs import evolve

from toolgist.summarize.families.report import (
    Report,
    add_counts,
    describe_tests,
    sections,
    test_report,
)
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import digest
from toolgist.summarize.problems.problem import RunProblem
from toolgist.text.lines import count_of

__all__ = ["read_jest", "read_mocha", "read_vitest"]

_JEST_TOTALS = re.compile(r"(Tests|Test Suites): +(\d.*total)$")
_JEST_NAMES = {"passed": "passed", "failed": "failed", "skipped": "skipped", "todo": "todo"}
_FILE = re.compile(r" ?(PASS|FAIL) +(.+?)(?: \([\d.]+ m?s.*\))?$")
_JEST_HEADING = re.compile(r"  ● (?!Console$)(.+)")
_JEST_END = re.compile(r"  (?:● |console\.\w+$)| ?(?:PASS|FAIL) |[^\s]| › \d")
_BROKEN_SUITE = "Test suite failed to run"


def read_jest(transcript: Transcript, part: range) -> Report | None:
    totals = transcript.matches(_JEST_TOTALS, part)
    if not totals:
        return None
    counts = add_counts((m[2] for _, m in totals if m[1] == "Tests"), _JEST_NAMES) or {"passed": 0}
    files = transcript.matches(_FILE, part)
    starts = [index for index, _ in files]
    problems: dict[tuple[str, str], RunProblem] = {}  # Failures are listed twice in a long run.
    for index, heading, body in sections(transcript, part, _JEST_HEADING, _JEST_END):
        file, path = -1, ""
        if nth := bisect.bisect(starts, index):
            file, path = starts[nth - 1], files[nth - 1][1][2]
        broken = heading[1] == _BROKEN_SUITE
        title = [file, index] if broken and path else [index]
        problem = digest(transcript, body, title=title, name=path if broken else heading[1])
        if path and not (problem.place and problem.place.path in path):
            problem = evolve(problem, support=[*problem.support, file])
        problems.setdefault((path, heading[1]), evolve(problem, span=range(index, body.stop)))
    run = range(starts[0] if starts else part.start, totals[-1][0] + 1)
    failing = [index for index, match in totals if "failed" in match[2]]
    report = test_report("jest", counts, [*problems.values()], run, failing[-2:])
    if unrun := sum(name == _BROKEN_SUITE for _, name in problems):
        return evolve(
            report, headline=f"{count_of(unrun, 'suite')} failed to run; {report.headline}"
        )
    if report.failing:
        return report
    suites = add_counts((m[2] for _, m in totals if m[1] != "Tests"), _JEST_NAMES).get("passed", 0)
    return evolve(report, headline=f"{report.headline} in {count_of(suites, 'suite')}")


_VITEST_TOTALS = re.compile(r" +(Test Files|Tests|Errors)  (\d.*|no tests)$")
_VITEST_NAMES = {word: word for word in ("passed", "failed", "skipped", "todo", "errors")}
_VITEST_NAMES["error"] = "errors"
_VITEST_HEADING = re.compile(
    r" FAIL  (.+)|⎯+ (Unhandled Rejection|Uncaught Exception|Unhandled Error) ⎯"
)
_VITEST_END = re.compile(r"⎯{3}| Test Files ")


def read_vitest(transcript: Transcript, part: range) -> Report | None:
    totals = transcript.matches(_VITEST_TOTALS, part)
    files = add_counts((m[2] for _, m in totals if m[1] == "Test Files"), _VITEST_NAMES)
    if not files:
        return None
    counts = add_counts((m[2] for _, m in totals if m[1] != "Test Files"), _VITEST_NAMES) or {
        "passed": 0
    }
    problems: list[RunProblem] = []
    # Tests that failed in the same way are listed together, above one report.
    for index, heading, body in reversed(
        [*sections(transcript, part, _VITEST_HEADING, _VITEST_END)]
    ):
        name = heading[1] or heading[2]
        if body or not problems:
            problems.append(digest(transcript, body, title=[index], name=name))
        else:
            shared = problems[-1]
            span = range(index, index + 1)
            problems.append(evolve(shared, name=name, span=span, core=[index, *shared.core[1:]]))
    failing = [index for index, match in totals if "failed" in match[2] or match[1] == "Errors"]
    headline = describe_tests(counts)
    if (unrun := len(problems) - counts.get("failed", 0) - counts.get("errors", 0)) > 0:
        headline = f"{count_of(unrun, 'suite')} failed to run; {headline}"
    elif not failing:
        headline += f" in {count_of(sum(files.values()), 'file')}"
    run = range(part.start, totals[-1][0] + 1)
    return test_report("vitest", counts, problems[::-1], run, failing[-3:], headline)


_MOCHA_TOTALS = re.compile(r"  \d+ (?:passing \(\d+\w+\)|failing|pending)$")
_MOCHA_NAMES = {"passing": "passed", "failing": "failed", "pending": "skipped"}
_MOCHA_HEADING = re.compile(r"  \d+\) (.+)")
_MOCHA_END = re.compile(r"\S|  \w")
_MAX_DEPTH = 8


def read_mocha(transcript: Transcript, part: range) -> Report | None:
    lines, totals = transcript.lines, transcript.matches(_MOCHA_TOTALS, part)
    if not totals:
        return None
    failing = [index for index, match in totals if "failing" in match[0]]
    problems = []
    listing = range(failing[0] if failing else part.stop, part.stop)
    for index, _, body in sections(transcript, listing, _MOCHA_HEADING, _MOCHA_END):
        # A title has a line for each enclosing suite, and ends in a colon.
        candidates = range(index, min(body.stop, index + _MAX_DEPTH))
        last = next((at for at in candidates if lines[at].endswith(":")), None)
        if last is not None:
            title = range(index, last + 1)
            name = " ".join(lines[at].strip() for at in title).partition(") ")[2][:-1]
            problems.append(digest(transcript, range(last + 1, body.stop), title=title, name=name))
    counts = add_counts((match[0] for _, match in totals), _MOCHA_NAMES)
    stop = max([totals[-1][0] + 1, *(problem.span.stop for problem in problems)])
    quotes = [index for index, _ in totals[-3:] if failing]
    return test_report("mocha", counts, problems, range(part.start, stop), quotes)
