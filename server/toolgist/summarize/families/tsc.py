"""The TypeScript compiler, with or without `--pretty`."""

import re

from toolgist.summarize.families.diagnostics import diagnostics_report, read_diagnostics
from toolgist.summarize.families.report import Report
from toolgist.summarize.lines.transcript import Transcript

__all__ = ["read"]

_HEAD = re.compile(
    r"(?:(?P<path>\S.{0,300}?)[:(](?P<line>\d{1,7})[:,](?P<column>\d{1,5})(?:\):| -) )?"
    r"error (?P<rule>TS\d+): (?P<message>.+)"
)
_TOTALS = re.compile(r"Found (\d{1,9}) errors?(?: in .+|\.)$")


def read(transcript: Transcript, part: range) -> Report | None:
    candidates = [index for index in part if "error TS" in transcript.lines[index]]
    problems = read_diagnostics(transcript, range(candidates[0], part.stop), _HEAD)
    totals = transcript.matches(_TOTALS, part)
    counted = {"errors": sum(int(match[1]) for _, match in totals)} if totals and problems else {}
    quotes = [index for index, _ in totals[-1:]]
    return diagnostics_report("tsc", transcript, problems, quotes, **counted)
