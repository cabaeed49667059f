"""ESLint's default format."""

import re

from toolgist.summarize.families.diagnostics import diagnostics_report
from toolgist.summarize.families.report import Report
from toolgist.summarize.lines.places import Place
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import Problem, is_grave

__all__ = ["read"]

_ROW = re.compile(r" +(\d{1,7}):(\d{1,5}) +(error|warning) +(.+)")
_TOTALS = re.compile(r"✖ \d+ problems? \((\d{1,9}) errors?, (\d{1,9}) warnings?\)")


def read(transcript: Transcript, part: range) -> Report | None:
    lines, totals = transcript.lines, transcript.matches(_TOTALS, part)
    problems, file = list[Problem](), part.start
    for index in part:
        if not (row := _ROW.match(lines[index])):
            # A message may run over several lines, but only a file's name follows a blank one.
            is_apart = index == part.start or not lines[index - 1] or not problems
            file = index if lines[index][:1].strip() and is_apart else file
            continue
        message, gap, rule = row[4].rpartition("  ")
        warns = row[3] == "warning"
        problems.append(
            Problem(
                message=message.strip() if gap else rule,
                span=range(index, index + 1),
                core=[file, index],
                place=Place(lines[file], int(row[1]), int(row[2])),
                rule=rule if gap else None,
                severity="warning" if warns else "error",
                weight=0.4 if warns else 1.25 if is_grave(None, row[4]) else 1.1,
                verbatim=True,
            )
        )
    if not problems or not totals:
        return None
    errors, warnings = (sum(int(match[group]) for _, match in totals) for group in (1, 2))
    quotes = [totals[-1][0]]
    return diagnostics_report(
        "eslint", transcript, problems, quotes, errors=errors, warnings=warnings
    )
