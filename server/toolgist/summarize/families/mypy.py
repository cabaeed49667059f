"""mypy, with or without `--pretty`."""

import re

from attrs import evolve

from toolgist.summarize.families.diagnostics import (
    diagnostics_report,
    place_pattern,
    read_diagnostics,
)
from toolgist.summarize.families.report import Report
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import Problem

__all__ = ["read"]

_HEAD = re.compile(place_pattern("pyi?") + r"(?::\d+:\d+)?: error: (?P<message>.+)")
_TOTALS = re.compile(r"Found (\d{1,9}) errors? in \d+ files? \(|Success: no issues found in ")
_CODE = re.compile(r" \[([a-z-]+)\]$")
_WRAPPED_LINES = 5


def read(transcript: Transcript, part: range) -> Report | None:
    totals = transcript.matches(_TOTALS, part)
    if not totals:
        return None
    last, match = totals[-1]
    if not any(total[1] for _, total in totals):
        return Report(name="mypy", headline=match.string, failing=False, data={"errors": 0})
    problems = read_diagnostics(transcript, range(part.start, last), _HEAD)
    problems = [_unwrapped(transcript.lines, problem, last) for problem in problems]
    errors = sum(int(total[1] or 0) for _, total in totals)
    return diagnostics_report("mypy", transcript, problems, [last], errors=errors)


def _unwrapped(lines: list[str], problem: Problem, limit: int) -> Problem:
    """`--pretty` wraps a message, which ends with its error code."""
    head, message = problem.span.start, problem.message
    for index in range(head + 1, min(limit, head + _WRAPPED_LINES)):
        if problem.rule or _HEAD.match(lines[index]) or lines[index].startswith("    "):
            break
        message += " " + lines[index].strip()
        if code := _CODE.search(message):
            core = range(head, index + 1)
            span = range(head, max(core.stop, problem.span.stop))
            return evolve(problem, message=message, rule=code[1], core=core, span=span)
    return problem
