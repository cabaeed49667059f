"""Jest."""

import bisect
import re

from attrs import evolve

from toolgist.summarize.families.report import Report, add_counts, sections, test_report
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import digest
from toolgist.summarize.problems.problem import Problem
from toolgist.text.lines import count_of

__all__ = ["read"]

_TOTALS = re.compile(r"(Tests|Test Suites): +(\d.*total)$")
_NAMES = {"passed": "passed", "failed": "failed", "skipped": "skipped", "todo": "todo"}
_FILE = re.compile(r" ?(PASS|FAIL) +(.+?)(?: \([\d.]+ m?s.*\))?$")
_HEADING = re.compile(r"  ● (?!Console$)(.+)")
_END = re.compile(r"  (?:● |console\.\w+$)| ?(?:PASS|FAIL) |[^\s]| › \d")
_BROKEN_SUITE = "Test suite failed to run"


def read(transcript: Transcript, part: range) -> Report | None:
    totals = transcript.matches(_TOTALS, part)
    if not totals:
        return None
    counts = add_counts((m[2] for _, m in totals if m[1] == "Tests"), _NAMES) or {"passed": 0}
    files = transcript.matches(_FILE, part)
    starts = [index for index, _ in files]
    problems: dict[tuple[str, str], Problem] = {}  # Failures are listed twice in a long run.
    for index, heading, body in sections(transcript, part, _HEADING, _END):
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
    suites = add_counts((m[2] for _, m in totals if m[1] != "Tests"), _NAMES).get("passed", 0)
    return evolve(report, headline=f"{report.headline} in {count_of(suites, 'suite')}")
