"""Jest, Vitest, Mocha and `node --test`; webpack, esbuild and Vite."""

import bisect
import re
from collections.abc import Iterator

from attrs import evolve

from toolgist.summarize.families.report import (
    Report,
    add_counts,
    describe_tests,
    diagnostics_report,
    sections,
    test_report,
)
from toolgist.summarize.lines.places import Place, find_place, in_library
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import digest
from toolgist.summarize.problems.find import surest_problems
from toolgist.summarize.problems.problem import RunProblem
from toolgist.summarize.problems.weights import W
from toolgist.text.lines import count_of

__all__ = ["read_bundlers", "read_jest", "read_mocha", "read_node_test", "read_vitest"]

_JEST_TOTALS = r"(Tests|Test Suites): +(\d.*total)$"
_JEST_NAMES = {"passed": "passed", "failed": "failed", "skipped": "skipped", "todo": "todo"}
_FILE = r" ?(PASS|FAIL) +(.+?)(?: \([\d.]+ m?s.*\))?$"
_JEST_HEADING = r"  ● (?!Console$)(.+)"
_JEST_END = r"  (?:● |console\.\w+$)| ?(?:PASS|FAIL) |[^\s]| › \d"
_BROKEN_SUITE = "Test suite failed to run"


def read_jest(transcript: Transcript, part: range) -> Report | None:
    totals = transcript.matches(_JEST_TOTALS, part)
    if not totals:
        return None
    counts = add_counts((m[2] for _, m in totals if m[1] == "Tests"), _JEST_NAMES) or {"passed": 0}
    files = transcript.matches(_FILE, part)
    starts = [index for index, _ in files]
    problems: dict[tuple[str, str], RunProblem] = {}  # Failures are listed twice in a long run.
    for index, heading, body in sections(transcript, part, _JEST_HEADING, _JEST_END):
        file, path = -1, ""
        if nth := bisect.bisect(starts, index):
            file, path = starts[nth - 1], files[nth - 1][1][2]
        broken = heading[1] == _BROKEN_SUITE
        title = [file, index] if broken and path else [index]
        problem = digest(transcript, body, title=title, name=path if broken else heading[1])
        if path and not (problem.place and problem.place.path in path):
            problem = evolve(problem, support=[*problem.support, file])
        problems.setdefault((path, heading[1]), evolve(problem, span=range(index, body.stop)))
    run = range(starts[0] if starts else part.start, totals[-1][0] + 1)
    failing = [index for index, match in totals if "failed" in match[2]]
    report = test_report("jest", counts, [*problems.values()], run, failing[-2:])
    if unrun := sum(name == _BROKEN_SUITE for _, name in problems):
        return evolve(
            report, headline=f"{count_of(unrun, 'suite')} failed to run; {report.headline}"
        )
    if report.failing:
        return report
    suites = add_counts((m[2] for _, m in totals if m[1] != "Tests"), _JEST_NAMES).get("passed", 0)
    return evolve(report, headline=f"{report.headline} in {count_of(suites, 'suite')}")


_VITEST_TOTALS = r" +(Test Files|Tests|Errors)  (\d.*|no tests)$"
_VITEST_NAMES = {word: word for word in ("passed", "failed", "skipped", "todo", "errors")}
_VITEST_NAMES["error"] = "errors"
_VITEST_HEADING = r" FAIL  (.+)|⎯+ (Unhandled Rejection|Uncaught Exception|Unhandled Error) ⎯"
_VITEST_END = r"⎯{3}| Test Files "


def read_vitest(transcript: Transcript, part: range) -> Report | None:
    totals = transcript.matches(_VITEST_TOTALS, part)
    files = add_counts((m[2] for _, m in totals if m[1] == "Test Files"), _VITEST_NAMES)
    if not files:
        return None
    counts = add_counts((m[2] for _, m in totals if m[1] != "Test Files"), _VITEST_NAMES) or {
        "passed": 0
    }
    problems: list[RunProblem] = []
    # Tests that failed in the same way are listed together, above one report.
    for index, heading, body in reversed(
        [*sections(transcript, part, _VITEST_HEADING, _VITEST_END)]
    ):
        name = heading[1] or heading[2]
        if body or not problems:
            problems.append(digest(transcript, body, title=[index], name=name))
        else:
            shared = problems[-1]
            span = range(index, index + 1)
            problems.append(evolve(shared, name=name, span=span, core=[index, *shared.core[1:]]))
    failing = [index for index, match in totals if "failed" in match[2] or match[1] == "Errors"]
    headline = describe_tests(counts)
    if (unrun := len(problems) - counts.get("failed", 0) - counts.get("errors", 0)) > 0:
        headline = f"{count_of(unrun, 'suite')} failed to run; {headline}"
    elif not failing:
        headline += f" in {count_of(sum(files.values()), 'file')}"
    run = range(part.start, totals[-1][0] + 1)
    return test_report("vitest", counts, problems[::-1], run, failing[-3:], headline)


_MOCHA_TOTALS = r"  \d+ (?:passing \(\d+\w+\)|failing|pending)$"
_MOCHA_NAMES = {"passing": "passed", "failing": "failed", "pending": "skipped"}
_MOCHA_HEADING = r"  \d+\) (.+)"
_MOCHA_END = r"\S|  \w"
_MAX_DEPTH = 8


def read_mocha(transcript: Transcript, part: range) -> Report | None:
    lines, totals = transcript.lines, transcript.matches(_MOCHA_TOTALS, part)
    if not totals:
        return None
    failing = [index for index, match in totals if "failing" in match[0]]
    problems = []
    listing = range(failing[0] if failing else part.stop, part.stop)
    for index, _, body in sections(transcript, listing, _MOCHA_HEADING, _MOCHA_END):
        # A title has a line for each enclosing suite, and ends in a colon.
        candidates = range(index, min(body.stop, index + _MAX_DEPTH))
        last = next((at for at in candidates if lines[at].endswith(":")), None)
        if last is not None:
            title = range(index, last + 1)
            name = " ".join(lines[at].strip() for at in title).partition(") ")[2][:-1]
            problems.append(digest(transcript, range(last + 1, body.stop), title=title, name=name))
    counts = add_counts((match[0] for _, match in totals), _MOCHA_NAMES)
    stop = max([totals[-1][0] + 1, *(problem.span.stop for problem in problems)])
    quotes = [index for index, _ in totals[-3:] if failing]
    return test_report("mocha", counts, problems, range(part.start, stop), quotes)


_TOTAL = r"[#ℹ] (pass|fail|cancelled|skipped|todo|duration_ms) (\d{1,12})"
_NAMES = {"pass": "passed", "fail": "failed"}
_NOT_OK = r"\s*not ok \d+ - (?!.* # (?:TODO|SKIP))(.+)"
_YAML_END = r"\s*(?:\.\.\.$|# Subtest)"
_FIELD = r"\s*(duration_ms|type|location|failureType|error|code|name|operator|stack): "
_EMPTY_FIELD = re.compile(r"\s*(?:expected|actual):$")
_SPEC_HEADING = r"✖ (.+) \([\d.]+ms\)$"
_SPEC_END = r"\S"
_RESULT = r"[✔✖▶] |(?:not )?ok \d"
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


_HEADING = (
    r"(?P<webpack>(?:ERROR|WARNING)(?:\[\w+\])? in (?:(?:\./)?(?P<path>\S+) (?P<line>\d{1,7}):\d)?)"
    r"|(?P<esbuild>✘ \[ERROR\]|▲ \[WARNING\]) |(?P<vite>error during build:)"
)
_WEBPACK = r"(?:[\d :-]{21})?webpack \S+ compiled "
_END = rf"{_WEBPACK}|\d+ (?:errors?|warnings?)\b|npm (?:error|ERR!)"
_OUTCOME = rf"{_WEBPACK}|✓ built in "
_BODY_LINES = 60


def read_bundlers(transcript: Transcript, part: range) -> Report | None:
    found = list(sections(transcript, part, _HEADING, _END))
    outcomes = transcript.matches(_OUTCOME, part)
    name = "webpack" if outcomes and "webpack" in outcomes[-1][1][0] else "vite"
    found = [section for section in found if name == "webpack" or not section[1]["webpack"]]
    if not found:
        if not outcomes:
            return None
        return Report(
            name=name,
            headline=outcomes[-1][1].string.lstrip("✓ "),
            failing=False,
        )
    problems = [
        _problem(transcript, index, match, body[:_BODY_LINES]) for index, match, body in found
    ]
    quotes = [index for index, _ in outcomes[-1:]]
    return diagnostics_report(found[0][1].lastgroup or name, transcript, problems, quotes)


def _problem(transcript: Transcript, index: int, heading: re.Match[str], body: range) -> RunProblem:
    cause = index if heading["esbuild"] else next(transcript.meaningful(body), index)
    problem = digest(transcript, body, title=[index], cause=cause)
    place = problem.place or find_place(heading.string)
    if heading["path"]:
        place = Place(heading["path"], int(heading["line"]))
    if "WARNING" in heading[0]:
        return evolve(problem, place=place, severity="warning", factors=(W.WARNING,), verbatim=True)
    return evolve(problem, place=place, factors=(W.DIAGNOSTIC,), verbatim=True)
