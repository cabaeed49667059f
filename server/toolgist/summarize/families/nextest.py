"""`cargo nextest`, which runs each test in a process of its own."""

import re
from itertools import pairwise

from attrs import evolve

from toolgist.summarize.families.cargo_test import read_failure
from toolgist.summarize.families.report import Report, add_counts, test_report
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import Problem

__all__ = ["read"]

_TOTALS = re.compile(r" +Summary \[ *[\d.]+s\] +(?P<stopped>\d+/)?\d+ tests? run: (?P<counts>.*)")
_NAMES = {"passed": "passed", "failed": "failed", "timed": "failed", "skipped": "skipped"}
_STATUS = re.compile(
    r" *+(?:TRY \d+ )?(?P<status>[A-Z][A-Z+ /\d-]{2,14}) \[[> ]*+[\d.]*+s?\] "
    r"(?:\([^)]{1,30}\) )?(?P<name>\S+ .+)"
)
_FAILED = re.compile(r"FAIL|SIG|SEGV|ABORT|TIMEOUT|TMT|LEAK-FAIL|XFAIL")
_HARNESS = re.compile(r"\s*+test result: ")


def read(transcript: Transcript, part: range) -> Report | None:
    totals = transcript.matches(_TOTALS, part)
    if not totals:
        return None
    statuses = transcript.matches(_STATUS, part)
    limits = sorted([*(index for index, _ in (*statuses, *totals)), part.stop])
    stops = dict(pairwise(limits))
    # A failure is listed when it happens, for each try, and below the totals.
    reports: dict[str, range] = {}
    for index, match in statuses:
        name, span = match["name"], range(index, stops[index])
        if not _FAILED.match(match["status"]):
            if match["status"].startswith(("PASS", "FLAKY")):
                reports.pop(name, None)
        elif name not in reports or (len(span) > len(reports[name]) and index < totals[-1][0]):
            reports[name] = span
    problems = [_failure(transcript, span, name) for name, span in reports.items()]
    counts = add_counts((match["counts"] for _, match in totals), _NAMES)
    run = range(statuses[0][0] if statuses else part.start, limits[-2] + 1)
    report = test_report("nextest", counts, problems, run, [index for index, _ in totals[-2:]])
    return evolve(report, stopped_early=any(match["stopped"] for _, match in totals))


def _failure(transcript: Transcript, span: range, name: str) -> Problem:
    """Standard error follows the harness's own report, which only repeats the verdict."""
    ends = [index for index, _ in transcript.matches(_HARNESS, span[:-3])]
    problem = read_failure(transcript, span.start, span[ends[0] + 1 - span.start if ends else 1 :])
    return evolve(problem, name=name, span=span)
