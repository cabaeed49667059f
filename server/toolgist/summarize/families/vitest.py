"""Vitest."""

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
from toolgist.summarize.problems.problem import Problem
from toolgist.text.lines import count_of

__all__ = ["read"]

_TOTALS = re.compile(r" +(Test Files|Tests|Errors)  (\d.*|no tests)$")
_NAMES = {word: word for word in ("passed", "failed", "skipped", "todo", "errors")}
_NAMES["error"] = "errors"
_HEADING = re.compile(r" FAIL  (.+)|⎯+ (Unhandled Rejection|Uncaught Exception|Unhandled Error) ⎯")
_END = re.compile(r"⎯{3}| Test Files ")


def read(transcript: Transcript, part: range) -> Report | None:
    totals = transcript.matches(_TOTALS, part)
    files = add_counts((m[2] for _, m in totals if m[1] == "Test Files"), _NAMES)
    if not files:
        return None
    counts = add_counts((m[2] for _, m in totals if m[1] != "Test Files"), _NAMES) or {"passed": 0}
    problems: list[Problem] = []
    # Tests that failed in the same way are listed together, above one report.
    for index, heading, body in reversed([*sections(transcript, part, _HEADING, _END)]):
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
