"""RSpec."""

import re

from attrs import evolve

from toolgist.summarize.families.report import Report, add_counts, sections, test_report
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import digest
from toolgist.summarize.problems.problem import Problem

__all__ = ["read"]

_TOTALS = re.compile(r"(\d{1,9}) examples?, \d+ failures?")
_NAMES = {"failure": "failed", "failures": "failed", "pending": "skipped"}
_NAMES |= {"error": "errors", "errors": "errors"}
_FAILURES = re.compile(r"Failures:$")
_HEADING = re.compile(r"  \d+\) (.+)")
_END = re.compile(r"Finished in |Top \d+ slowest|Pending:")
_RERUN = re.compile(r"rspec \S+ # ")


def read(transcript: Transcript, part: range) -> Report | None:
    totals = transcript.matches(_TOTALS, part)
    if not totals:
        return None
    counts = add_counts((match.string for _, match in totals), _NAMES)
    examples = sum(int(match[1]) for _, match in totals)
    counts["passed"] = examples - counts.get("failed", 0) - counts.get("skipped", 0)
    # Pending examples are numbered in the same way, above the failures.
    start = next((index for index, _ in transcript.matches(_FAILURES, part)), part.stop)
    problems = [
        _failure(transcript, index, body, heading[1])
        for index, heading, body in sections(transcript, range(start, part.stop), _HEADING, _END)
    ]
    last = totals[-1][0]
    reruns = [index for index, _ in transcript.matches(_RERUN, range(last, part.stop))]
    run = range(part.start, max([last, *reruns]) + 1)
    return test_report("rspec", counts, problems, run, [last] if problems else [])


def _failure(transcript: Transcript, heading: int, body: range, name: str) -> Problem:
    """The report opens with the failing statement, and the reason comes below that."""
    said = list(transcript.spoken(body))
    statement = [i for i in said[:1] if transcript.lines[i].lstrip().startswith("Failure/Error")]
    if statement and transcript.lines[statement[0]].endswith(":"):
        blank = next((index for index in body if not transcript.lines[index]), body.start)
        statement = [index for index in said if index < blank] or statement
    reason = said[len(statement) :]
    if not reason or transcript.lines[reason[0]].lstrip().startswith("# "):
        return digest(transcript, body, title=[heading], name=name)
    problem = digest(transcript, range(reason[0], body.stop), title=[heading], cause=reason[0])
    return evolve(problem, name=name, support=[*problem.support, *statement[:2]])
