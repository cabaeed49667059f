"""`node --test`, with its TAP and spec reporters."""

import re
from collections.abc import Iterator

from attrs import evolve

from toolgist.summarize.families.report import Report, sections, test_report
from toolgist.summarize.lines.places import find_place, in_library
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import digest
from toolgist.summarize.problems.find import surest_problems
from toolgist.summarize.problems.problem import RunProblem

__all__ = ["read_node_test"]

_TOTAL = re.compile(r"[#ℹ] (pass|fail|cancelled|skipped|todo|duration_ms) (\d{1,12})")
_NAMES = {"pass": "passed", "fail": "failed"}
_NOT_OK = re.compile(r"\s*not ok \d+ - (?!.* # (?:TODO|SKIP))(.+)")
_YAML_END = re.compile(r"\s*(?:\.\.\.$|# Subtest)")
_FIELD = re.compile(r"\s*(duration_ms|type|location|failureType|error|code|name|operator|stack): ")
_EMPTY_FIELD = re.compile(r"\s*(?:expected|actual):$")
_SPEC_HEADING = re.compile(r"✖ (.+) \([\d.]+ms\)$")
_SPEC_END = re.compile(r"\S")
_RESULT = re.compile(r"[✔✖▶] |(?:not )?ok \d")
_REACH_LINES = 500
_NO_REASON = "'test failed'"


def read_node_test(transcript: Transcript, part: range) -> Report | None:
    totals = transcript.matches(_TOTAL, part)
    counts: dict[str, int] = {}
    for _, match in totals:
        if match[1] != "duration_ms":
            key = _NAMES.get(match[1], match[1])
            counts[key] = counts.get(key, 0) + int(match[2])
    if "passed" not in counts:
        return None
    problems = [*_tap_failures(transcript, part)] or [
        digest(transcript, body, title=[index], name=heading[1])
        for index, heading, body in sections(
            transcript, range(totals[0][0], part.stop), _SPEC_HEADING, _SPEC_END
        )
    ]
    stop = max([totals[-1][0] + 1, *(problem.span.stop for problem in problems)])
    problems = [_with_reason(transcript, problem, part) for problem in problems]
    return test_report("node-test", counts, problems, range(part.start, stop), [])


def _with_reason(transcript: Transcript, problem: RunProblem, part: range) -> RunProblem:
    """A file that crashed has its reason among what it printed, above its first result."""
    if _NO_REASON not in problem.message:
        return problem
    lines, title = transcript.lines, problem.span.start
    above = range(part.start, title)[-_REACH_LINES:]
    stop = next((i for i in above if lines[i].startswith(f"✖ {problem.name} (")), title)
    results = transcript.matches(_RESULT, range(part.start, stop)[-_REACH_LINES:])
    printed = range(results[-1][0] + 1 if results else part.start, stop)[-_REACH_LINES:]
    found = surest_problems(transcript, printed, title)
    return evolve(found[0], name=problem.name, span=problem.span) if found else problem


def _tap_failures(transcript: Transcript, part: range) -> Iterator[RunProblem]:
    lines = transcript.lines
    for index, heading, body in sections(transcript, part, _NOT_OK, _YAML_END):
        fields = {match[1]: at for at, match in reversed(transcript.matches(_FIELD, body))}
        if "error" not in fields or "subtestsFailed" in lines[fields.get("failureType", index)]:
            continue
        error = fields["error"]
        cause = min(error + 1, body.stop - 1) if lines[error].endswith("|-") else error
        stack = range(fields.get("stack", body.stop), body.stop)
        problem = digest(transcript, range(cause, stack.start), title=[index], cause=cause)
        own = [at for at in stack if not in_library(lines[at]) and find_place(lines[at])]
        own = own or [fields.get("location", index)]
        unfilled = (at for at in body if at + 1 not in problem.support)
        labels = {*fields.values(), *(at for at in unfilled if _EMPTY_FIELD.match(lines[at]))}
        yield evolve(
            problem,
            name=heading[1],
            span=range(index, body.stop),
            core=sorted({index, cause, own[0]}),
            support=[*(at for at in problem.support if at not in labels), own[-1]],
            detail=[at for at in problem.detail if at not in labels],
            place=find_place(lines[own[0]]),
        )
