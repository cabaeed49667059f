"""`go test`, `go build` and `go vet`."""

import re
from collections import Counter
from collections.abc import Iterator

from attrs import evolve

from toolgist.summarize.families.report import (
    Report,
    describe_tests,
    diagnostics_report,
    read_diagnostics,
    sections,
    test_report,
)
from toolgist.summarize.lines.kinds import Kind
from toolgist.summarize.lines.places import leading_place
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.lines.words import ASSERTION
from toolgist.summarize.problems.extract import digest
from toolgist.summarize.problems.find import surest_problems
from toolgist.summarize.problems.problem import RunProblem, is_cosmetic
from toolgist.summarize.problems.weights import W
from toolgist.text.lines import count_of

__all__ = ["read_go_build", "read_go_test"]

_MARK = (
    r"\s*--- (?P<result>PASS|FAIL|SKIP): (?P<ended>\S+)|=== (?:RUN|CONT|NAME|PAUSE) *(?P<test>\S*)"
    r"|(?P<verdict>ok|FAIL) *\t\S+|(?:PASS|FAIL)$|# \S+(?: \[\S+\])?$"
)
_NAMES = {"PASS": "passed", "FAIL": "failed", "SKIP": "skipped"}
_CRASH = r"panic: |fatal error: |WARNING: DATA RACE"
_WAITING = r"goroutine \d+ \[(?!running)"
_GOROUTINE = r"goroutine \d+ "
_COVERAGE = r"(?:ok  )?\t\S+\t.*coverage: (\d+\.\d)% of statements"
_BLANK = r"$"
_LOGGED = r"\s+[\w.-]+\.go:\d+:"


def read_go_test(transcript: Transcript, part: range) -> Report | None:
    marks = transcript.matches(_MARK, part)
    packages = [(index, match) for index, match in marks if match["verdict"]]
    if not packages and not any(match["result"] for _, match in marks):
        return None
    problems, unexplained = [], False
    for package in _by_package(marks, part):
        found = list(_failures(transcript, package))
        problems += found
        last = package[-1][0].string
        unexplained |= last.startswith("FAIL\t") and not found and "failed]" not in last
    counts = Counter(_NAMES[match["result"]] for _, match in marks if match["result"])
    counts["failed"] = len(problems)
    failed = [index for index, match in packages if match["verdict"] == "FAIL"]
    parts = [describe_tests(counts)] if counts.total() else []
    if failed:
        parts.append(f"{len(failed)} of {count_of(len(packages), 'package')} failed")
    elif packages:
        parts.append(f"{count_of(len(packages), 'package')} ok")
    headline = ("" if transcript.output.complete else "at least ") + "; ".join(parts)
    run = range(marks[0][0], marks[-1][0] + 1)
    report = test_report("go-test", counts, problems, run, failed[:6], headline)
    # Without -v, passing tests are not listed.
    data = {**counts, "packages": len(packages), "failedPackages": len(failed)}
    accounted = bool(packages) and not unexplained
    unbuilt = any(transcript.lines[index].endswith("failed]") for index in failed)
    least_covered = sorted(transcript.matches(_COVERAGE, run), key=lambda found: float(found[1][1]))
    return evolve(
        report,
        requested=[[index for index, _ in least_covered]],
        data=data,
        failing=bool(failed or problems),
        accounted=accounted,
        stopped_early=unbuilt or any(p.message.startswith("panic") for p in problems),
    )


def _by_package(
    marks: list[tuple[int, re.Match[str]]], part: range
) -> Iterator[list[tuple[re.Match[str], range]]]:
    """Each mark with the lines from it to the next one."""
    package = []
    stops = [index for index, _ in marks[1:]] + [part.stop]
    for (index, match), stop in zip(marks, stops, strict=True):
        package.append((match, range(index, stop)))
        if match["verdict"] or stop == part.stop:
            yield package
            package = []


def _failures(
    transcript: Transcript, package: list[tuple[re.Match[str], range]]
) -> Iterator[RunProblem]:
    printed: dict[str, list[range]] = {}
    failed: dict[str, int] = {}
    for match, span in package:
        if (name := match["ended"] or match["test"]) and any(transcript.lines[i] for i in span[1:]):
            printed.setdefault(name, []).append(span[1:])
        if match["result"] == "FAIL":
            failed[match["ended"]] = span.start
    # A test that was running when its binary died gets no result.
    ended = {match["ended"] for match, _ in package}
    for name, bodies in printed.items():
        if name not in ended and transcript.matches(_CRASH, bodies[-1]):
            failed[name] = bodies[-1].start - 1
    parents = {name[:at] for name in failed for at, char in enumerate(name) if char == "/"}
    for name, index in failed.items():
        if name in printed:
            crashes = [body for body in printed[name] if transcript.matches(_CRASH, body)]
            problem = _failure(transcript, index, (crashes or printed[name])[-1], name)
            logged = [at for body in printed[name] for at, _ in transcript.matches(_LOGGED, body)]
            # What a test said before it crashed is often why.
            yield evolve(problem, support=[*logged[-1:], *problem.support]) if crashes else problem
        elif name not in parents:
            yield digest(transcript, range(index, index), title=[index], name=name)


def _stack_of_a_hang(transcript: Transcript, dump: range, name: str) -> range | None:
    """Of the goroutines that a timeout lists, the one that runs the test."""
    if "timed out" not in transcript.lines[dump.start]:
        return None
    call = f".{name.partition('/')[0]}("
    stacks = (body for _, _, body in sections(transcript, dump, _GOROUTINE, _BLANK))
    return next(
        (stack for stack in stacks if any(call in transcript.lines[i] for i in stack)), None
    )


def _failure(transcript: Transcript, result: int, body: range, name: str) -> RunProblem:
    """`t.Log` and `t.Error` print alike, so the words decide, and failing them the last line."""
    lines = transcript.lines
    logged = [index for index, _ in transcript.matches(_LOGGED, body)]
    crashes = transcript.matches(_CRASH, body)
    if crashes:
        crash = crashes[0][0]
        if stack := _stack_of_a_hang(transcript, range(crash, body.stop), name):
            problem = digest(transcript, stack, title=[result, crash], cause=crash)
        else:
            problem = digest(transcript, range(crash, body.stop), title=[result])
        # The state of the goroutine that was in the user's code tells a deadlock from a loop.
        above = range(crash, max(problem.core))
        states = [index for index, _ in transcript.matches(_WAITING, above)[-1:]]
        problem = evolve(problem, support=[*states, *problem.support])
    elif not logged:  # Another framework's report, or an example's output.
        found = surest_problems(transcript, body, result)
        problem = found[0] if found else digest(transcript, body, title=[result])
        problem = evolve(problem, support=[*problem.support, *(i for p in found for i in p.core)])
    else:
        complaints = [i for i in logged if ASSERTION.search(lines[i]) or lines[i].endswith(":")]
        first = (complaints or logged[-1:])[0]
        stop = next((index for index in logged if index > first), body.stop)
        testify = any(transcript.kind(index) is Kind.FRAME for index in range(first, stop)[:2])
        cause = None if testify else first
        problem = digest(transcript, range(first, stop), title=[result], cause=cause)
        others = [index for index in complaints if index != first]
        problem = evolve(
            problem,
            support=[*problem.support, *others[:2]],
            detail=[*problem.detail, *others[2:6], *logged[-2:]],
        )
        if placed := leading_place(problem.message):
            problem = evolve(problem, message=placed[1].lstrip(": "))
    span = range(min(result, body.start), body.stop)
    return evolve(problem, name=name, span=span, printed=body[:0] if crashes else body)


_HEAD = (
    r"(?:vet: )?(?:\./)?(?P<path>[^\s:]+\.go):(?P<line>\d{1,7}):(?P<column>\d{1,5})"
    r": (?P<message>.+?(?: \((?P<rule>[A-Z]{1,2}\d{4}|[a-z]\w{2,20})\))?)$"
)
_TOTALS = r"\d+ issues?:$"


def read_go_build(transcript: Transcript, part: range) -> Report | None:
    """`go build`, `go vet`, and the analysers that write as they do."""
    problems = read_diagnostics(transcript, part, _HEAD)
    problems = [
        evolve(p, factors=(W.STYLE_ERROR,)) if is_cosmetic(p.rule or "", "") else p
        for p in problems
    ]
    totals = [index for index, _ in transcript.matches(_TOTALS, part if problems else ())]
    return diagnostics_report("go", transcript, problems, totals)
