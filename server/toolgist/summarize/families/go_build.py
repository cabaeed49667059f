"""`go build`, `go vet`, and the analysers that write as they do."""

import re

from attrs import evolve

from toolgist.summarize.families.diagnostics import diagnostics_report, read_diagnostics
from toolgist.summarize.families.report import Report
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import is_cosmetic

__all__ = ["read"]

_HEAD = re.compile(
    r"(?:vet: )?(?:\./)?(?P<path>[^\s:]+\.go):(?P<line>\d{1,7}):(?P<column>\d{1,5})"
    r": (?P<message>.+?(?: \((?P<rule>[A-Z]{1,2}\d{4}|[a-z]\w{2,20})\))?)$"
)
_TOTALS = re.compile(r"\d+ issues?:$")


def read(transcript: Transcript, part: range) -> Report | None:
    problems = read_diagnostics(transcript, part, _HEAD)
    problems = [evolve(p, weight=0.9) if is_cosmetic(p.rule or "", "") else p for p in problems]
    totals = [index for index, _ in transcript.matches(_TOTALS, part if problems else ())]
    return diagnostics_report("go", transcript, problems, totals)
