"""Gradle's test failures and its outcome."""

import re

from attrs import evolve

from toolgist.summarize.families.report import Report, add_counts, sections, test_report
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import digest

__all__ = ["read"]

_OUTCOME = re.compile(r"BUILD (SUCCESSFUL|FAILED) in ")
_TOTALS = re.compile(r"(\d{1,9}) tests? completed, \d+ failed")
_HEADING = re.compile(r"(?=.* FAILED$)([^\s>].*? > .+) FAILED$")
_END = re.compile(r"\S")
_FAILED_TASK = re.compile(r"(?:> Task )?(:\S+) FAILED$")


def read(transcript: Transcript, part: range) -> Report | None:
    outcomes = transcript.matches(_OUTCOME, part)
    if not outcomes:
        return None
    totals = transcript.matches(_TOTALS, part)
    tasks = transcript.matches(_FAILED_TASK, part)[:3]
    quotes = [index for index, _ in (*totals[-2:], *tasks)]
    if not totals:
        failing = outcomes[-1][1][1] == "FAILED"
        names = ", ".join(match[1] for _, match in tasks)
        headline = f"gradle: {names} failed" if names else outcomes[-1][1].string
        return Report(name="gradle", headline=headline, failing=failing, quotes=quotes)
    counts = add_counts((m.string for _, m in totals), {"failed": "failed", "skipped": "skipped"})
    counts["passed"] = sum(int(match[1]) for _, match in totals) - sum(counts.values())
    problems = [
        evolve(digest(transcript, body, title=[index], name=heading[1]), weight=1.2)
        for index, heading, body in sections(transcript, part, _HEADING, _END)
    ]
    return test_report("gradle", counts, problems, range(part.start, totals[-1][0] + 1), quotes)
