"""`cargo test`, nextest, rustc and Clippy."""

import re
from itertools import pairwise

from attrs import evolve

from toolgist.summarize.families.report import (
    Report,
    add_counts,
    describe_tests,
    diagnostics_report,
    place_pattern,
    read_diagnostics,
    sections,
    test_report,
)
from toolgist.summarize.lines.kinds import counts_failures
from toolgist.summarize.lines.places import find_place, in_library
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import digest
from toolgist.summarize.problems.problem import RunProblem

__all__ = ["read_cargo_test", "read_nextest", "read_rustc"]

_RESULT = r"test result: (ok|FAILED)\. "
_RUNNING = r"running \d+ tests?$"
_CARGO_NAMES = {
    "passed": "passed",
    "failed": "failed",
    "ignored": "skipped",
    "measured": "measured",
}
_HEADING = r"---- (.+) stdout ----$"
_END = r"(?:failures|successes):$|test result: "
_NEXTEST = r" +Summary \["
_PANIC = r"\s*+thread '.*panicked at "


def read_cargo_test(transcript: Transcript, part: range) -> Report | None:
    """`cargo test`, with the results of all its test binaries added up."""
    results = transcript.matches(_RESULT, part)
    if not results or transcript.matches(_NEXTEST, range(results[-1][0], part.stop)):
        return None
    counts = add_counts((match.string for _, match in results), _CARGO_NAMES)
    counts = {word: count for word, count in counts.items() if count or word != "measured"}
    if not any(counts.values()) and all(" 0 filtered" in match.string for _, match in results):
        return None  # A crate with no tests, whose benchmarks or examples may follow.
    failed = [index for index, match in results if match[1] == "FAILED"]
    problems = [
        evolve(_read_failure(transcript, index, body), name=heading[1])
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


def _read_failure(transcript: Transcript, heading: int, body: range) -> RunProblem:
    panics = transcript.matches(_PANIC, body)
    if not panics:
        return digest(transcript, body, title=[heading])
    panic, text = panics[0][0], panics[0][1].string
    cause = panic + 1 if text.endswith(":") and panic + 1 in body else panic
    problem = digest(transcript, range(cause, body.stop), title=[heading, panic], cause=cause)
    if not in_library(text) and (place := find_place(text.partition("panicked at")[2])):
        # The backtrace adds something only where it leaves the file that panicked.
        core, support, detail = (
            [i for i in rank if i <= cause or place.path not in transcript.lines[i]]
            for rank in (problem.core, problem.support, problem.detail)
        )
        problem = evolve(problem, place=place, core=core, support=support, detail=detail)
    return evolve(problem, printed=range(body.start, panic))


_TOTALS = r" +Summary \[ *[\d.]+s\] +(?P<stopped>\d+/)?\d+ tests? run: (?P<counts>.*)"
_NEXTEST_NAMES = {"passed": "passed", "failed": "failed", "timed": "failed", "skipped": "skipped"}
_STATUS = (
    r" *+(?:TRY \d+ )?(?P<status>[A-Z][A-Z+ /\d-]{2,14}) \[[> ]*+[\d.]*+s?\] "
    r"(?:\([^)]{1,30}\) )?(?P<name>\S+ .+)"
)
_FAILED = re.compile(r"FAIL|SIG|SEGV|ABORT|TIMEOUT|TMT|LEAK-FAIL|XFAIL")
_HARNESS = r"\s*+test result: "


def read_nextest(transcript: Transcript, part: range) -> Report | None:
    """`cargo nextest`, which runs each test in a process of its own."""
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
    counts = add_counts((match["counts"] for _, match in totals), _NEXTEST_NAMES)
    run = range(statuses[0][0] if statuses else part.start, limits[-2] + 1)
    failing = [index for index, match in totals if counts_failures(match.string)]
    report = test_report("nextest", counts, problems, run, failing[-2:])
    return evolve(report, stopped_early=any(match["stopped"] for _, match in totals))


def _failure(transcript: Transcript, span: range, name: str) -> RunProblem:
    """Standard error follows the harness's own report, which only repeats the verdict."""
    ends = [index for index, _ in transcript.matches(_HARNESS, span[:-3])]
    problem = _read_failure(transcript, span.start, span[ends[0] + 1 - span.start if ends else 1 :])
    return evolve(problem, name=name, span=span)


_HEAD = (
    rf"(?:{place_pattern('rs')}: )?"  # The short format.
    r"(?P<severity>error|warning)(?:\[(?P<rule>\w+)\])?: (?P<message>.+)"
)
_NOT_COMPILED = r"error: could not compile "
_FINISHED = r" +Finished .* target\(s\) in "


def read_rustc(transcript: Transcript, part: range) -> Report | None:
    # Cargo's own messages have the same form, but no place.
    problems = [
        problem
        for problem in read_diagnostics(transcript, part, _HEAD)
        if problem.place and problem.place.path.endswith(".rs")
    ]
    if problems:
        crates = [index for index, _ in transcript.matches(_NOT_COMPILED, part)]
        return diagnostics_report("rustc", transcript, problems, crates[:3])
    if finished := transcript.matches(_FINISHED, part[-1:]):
        return Report(name="rustc", headline=finished[0][1].string.strip(), failing=False)
    return None
