"""`cargo test`, with the results of all its test binaries added up."""

import re

from attrs import evolve

from toolgist.summarize.families.report import (
    Report,
    add_counts,
    describe_tests,
    sections,
    test_report,
)
from toolgist.summarize.lines.places import find_place, in_library
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import digest
from toolgist.summarize.problems.problem import Problem

__all__ = ["read", "read_failure"]

_RESULT = re.compile(r"test result: (ok|FAILED)\. ")
_RUNNING = re.compile(r"running \d+ tests?$")
_NAMES = {"passed": "passed", "failed": "failed", "ignored": "skipped"}
_HEADING = re.compile(r"---- (.+) stdout ----$")
_END = re.compile(r"(?:failures|successes):$|test result: ")
_NEXTEST = re.compile(r" +Summary \[")
_PANIC = re.compile(r"\s*+thread '.*panicked at ")


def read(transcript: Transcript, part: range) -> Report | None:
    results = transcript.matches(_RESULT, part)
    if not results or transcript.matches(_NEXTEST, range(results[-1][0], part.stop)):
        return None
    counts = add_counts((match.string for _, match in results), _NAMES)
    failed = [index for index, match in results if match[1] == "FAILED"]
    problems = [
        evolve(read_failure(transcript, index, body), name=heading[1])
        for index, heading, body in sections(transcript, part, _HEADING, _END)
        if failed
    ]
    started = [index for index, _ in transcript.matches(_RUNNING, part)]
    run = range(started[0] if started else part.start, results[-1][0] + 1)
    headline = "" if transcript.output.complete else f"at least {describe_tests(counts)}"
    quotes = failed if len(failed) == 1 else []
    report = test_report("cargo-test", counts, problems, run, quotes, headline)
    # A test binary that aborts prints no result.
    return evolve(report, accounted=report.accounted and len(started) <= len(results))


def read_failure(transcript: Transcript, heading: int, body: range) -> Problem:
    panics = transcript.matches(_PANIC, body)
    if not panics:
        return digest(transcript, body, title=[heading])
    panic, text = panics[0][0], panics[0][1].string
    cause = panic + 1 if text.endswith(":") and panic + 1 in body else panic
    problem = digest(transcript, range(cause, body.stop), title=[heading, panic], cause=cause)
    printed = list(transcript.spoken(range(body.start, panic)))
    printed = [*printed[:-3:-1], *printed[:3], *printed[-3:-7:-1]]
    if not in_library(text) and (place := find_place(text.partition("panicked at")[2])):
        # The backtrace adds something only where it leaves the file that panicked.
        core, support, detail = (
            [i for i in rank if i <= cause or place.path not in transcript.lines[i]]
            for rank in (problem.core, problem.support, problem.detail)
        )
        problem = evolve(problem, place=place, core=core, support=support, detail=detail)
    return evolve(problem, detail=[*problem.detail, *dict.fromkeys(printed)])
