"""ShellCheck's default format."""

import re

from attrs import evolve

from toolgist.summarize.families.diagnostics import diagnostics_report
from toolgist.summarize.families.report import Report, sections
from toolgist.summarize.lines.places import Place
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import Problem
from toolgist.text.lines import count_of

__all__ = ["read"]

_HEADING = re.compile(r"In (.+) line (\d{1,7}):$")
_END = re.compile(r"For more information:")
_COMMENT = re.compile(r"(\s*)\^[-^]* (SC\d+)(?: \((\w+)\))?: (.+)")
_WEIGHTS = {"error": 1.1, "warning": 0.5}


def read(transcript: Transcript, part: range) -> Report | None:
    problems = [
        Problem(
            message=comment[4],
            span=range(index, body.stop),
            core=[index, at],
            support=[index + 1],
            place=Place(heading[1], int(heading[2]), len(comment[1]) + 1),
            rule=comment[2],
            severity="error" if comment[3] == "error" else "warning",
            weight=_WEIGHTS.get(comment[3], 0.4),
            verbatim=True,
        )
        for index, heading, body in sections(transcript, part, _HEADING, _END)
        for at, comment in transcript.matches(_COMMENT, body)
    ]
    report = diagnostics_report("shellcheck", transcript, problems)
    if not report or not transcript.output.complete:
        return report
    headline = f"shellcheck: {count_of(len(problems), 'finding')}"
    if errors := report.data["errors"]:
        headline += f", of which {count_of(errors, 'error')}"
    return evolve(report, headline=headline, failing=True, warnings_fail=True)
