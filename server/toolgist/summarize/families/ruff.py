"""`ruff check`, in its full and concise formats."""

import re

from attrs import evolve

from toolgist.summarize.families.diagnostics import (
    diagnostics_report,
    place_pattern,
    read_diagnostics,
)
from toolgist.summarize.families.report import Report
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import is_cosmetic

__all__ = ["read"]

_HEAD = re.compile(
    rf"(?:{place_pattern('pyi?|ipynb')}: )?(?P<rule>[A-Z]+\d+|[a-z]+"
    rf"(?:-[a-z]+)+(?=:)|SyntaxError):? "
    r"(?:\[\*\] )?(?P<message>.+)"
)
_TOTALS = re.compile(r"Found (\d{1,9}) errors?(?:\.| \(\d+ fixed, (\d{1,9}) remaining\)\.)$")
_FIXABLE = re.compile(r"\[\*\] \d+ fixable")
_CLEAN = "All checks passed!"


def read(transcript: Transcript, part: range) -> Report | None:
    totals = transcript.matches(_TOTALS, part)
    if not totals:
        clean = transcript.lines[part[-1]] == _CLEAN
        return Report(name="ruff", headline=_CLEAN, failing=False) if clean else None
    problems = [problem for problem in read_diagnostics(transcript, part, _HEAD) if problem.place]
    if not problems:
        return None
    # All fail the run, but one that is a matter of style needs no more than its line.
    problems = [
        evolve(p, weight=0.9, support=(), detail=()) if is_cosmetic(p.rule or "", "") else p
        for p in problems
    ]
    errors = sum(int(match[2] or match[1]) for _, match in totals)
    quotes = [index for index, _ in (totals[-1], *transcript.matches(_FIXABLE, part)[-1:])]
    return diagnostics_report("ruff", transcript, problems, quotes, errors=errors)
