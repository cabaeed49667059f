"""Runners that list their failures above one line of totals: unittest, RSpec and PHPUnit."""

import re

from attrs import evolve

from toolgist.summarize.families.report import Report, add_counts, sections, test_report
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import digest
from toolgist.summarize.problems.problem import RunProblem

__all__ = ["read_phpunit", "read_rspec", "read_unittest"]

_RSPEC_TOTALS = r"(\d{1,9}) examples?, \d+ failures?"
_RSPEC_NAMES = {"failure": "failed", "failures": "failed", "pending": "skipped"}
_RSPEC_NAMES |= {"error": "errors", "errors": "errors"}
_FAILURES = r"Failures:$"
_RSPEC_HEADING = r"  \d+\) (.+)"
_RSPEC_END = r"Finished in |Top \d+ slowest|Pending:"
_RERUN = r"rspec \S+ # "


def read_rspec(transcript: Transcript, part: range) -> Report | None:
    totals = transcript.matches(_RSPEC_TOTALS, part)
    if not totals:
        return None
    counts = add_counts((match.string for _, match in totals), _RSPEC_NAMES)
    examples = sum(int(match[1]) for _, match in totals)
    counts["passed"] = examples - counts.get("failed", 0) - counts.get("skipped", 0)
    # Pending examples are numbered in the same way, above the failures.
    start = next((index for index, _ in transcript.matches(_FAILURES, part)), part.stop)
    problems = [
        _failure(transcript, index, body, heading[1])
        for index, heading, body in sections(
            transcript, range(start, part.stop), _RSPEC_HEADING, _RSPEC_END
        )
    ]
    last = totals[-1][0]
    reruns = [index for index, _ in transcript.matches(_RERUN, range(last, part.stop))]
    run = range(part.start, max([last, *reruns]) + 1)
    return test_report("rspec", counts, problems, run, [last] if problems else [])


def _failure(transcript: Transcript, heading: int, body: range, name: str) -> RunProblem:
    """The report opens with the failing statement, and the reason comes below that."""
    said = list(transcript.meaningful(body))
    statement = [i for i in said[:1] if transcript.lines[i].lstrip().startswith("Failure/Error")]
    if statement and transcript.lines[statement[0]].endswith(":"):
        blank = next((index for index in body if not transcript.lines[index]), body.start)
        statement = [index for index in said if index < blank] or statement
    reason = said[len(statement) :]
    if not reason or transcript.lines[reason[0]].lstrip().startswith("# "):
        return digest(transcript, body, title=[heading], name=name)
    problem = digest(transcript, range(reason[0], body.stop), title=[heading], cause=reason[0])
    return evolve(problem, name=name, support=[*problem.support, *statement[:2]])


_RAN = r"Ran (\d{1,9}) tests? in [\d.]+s$"
_OUTCOME = r"(?:OK|FAILED|NO TESTS RAN)(?: \(.*\))?$"
_UNITTEST_COUNT = re.compile(r"(?:\(|, )(failures|errors|skipped|expected failures)=(\d{1,9})")
_UNITTEST_NAMES = {"failures": "failed", "expected failures": "xfailed"}
_UNITTEST_HEADING = r"(?:FAIL|ERROR): (\S+ \(.+)"
_NAMED_TWICE = re.compile(r"(\w+) \(([\w.]+\.\1)\)")
_UNITTEST_END = r"={20,}$|Ran \d+ test"


def read_unittest(transcript: Transcript, part: range) -> Report | None:
    """Python's unittest, which Django's runner prints too."""
    ran = transcript.matches(_RAN, part)
    if not ran:
        return None
    outcomes = transcript.matches(_OUTCOME, range(ran[0][0], part.stop))
    counts: dict[str, int] = {}
    for _, outcome in outcomes:
        for word, number in _UNITTEST_COUNT.findall(outcome[0]):
            key = _UNITTEST_NAMES.get(word, word)
            counts[key] = counts.get(key, 0) + int(number)
    # Each failing subtest counts as a failure, so there can be more failures than tests.
    counts["passed"] = max(0, sum(int(match[1]) for _, match in ran) - sum(counts.values()))
    problems = [
        digest(transcript, body, title=[index], name=_test_id(heading[1]))
        for index, heading, body in sections(transcript, part, _UNITTEST_HEADING, _UNITTEST_END)
    ]
    quotes = [index for index, _ in (ran[-1], *outcomes[-1:])]
    run = range(part.start, quotes[-1] + 1)
    return test_report("unittest", counts, problems, run, quotes, runs=len(ran))


def _test_id(title: str) -> str:
    """`test_a (tests.Case.test_a)` as the runner takes it back: `tests.Case.test_a`."""
    match = _NAMED_TWICE.match(title)
    return match[2] + title[match.end() :] if match else title


_PHPUNIT_TOTALS = r"Tests: (\d{1,9}), Assertions: |OK \((\d{1,9}) tests?, "
_PHPUNIT_COUNT = re.compile(r", (Errors|Failures|Skipped|Incomplete): (\d{1,9})")
_LIST = r"There (?:was|were) \d+ (.+):$|\d+ tests? triggered \d+ (.+):$"
_LIST_END = r"(?:FAILURES|ERRORS)!$|OK, but|Tests: \d"
_PHPUNIT_HEADING = r"\d+\) (\S.*)"
_PHPUNIT_END = r"--$"


def read_phpunit(transcript: Transcript, part: range) -> Report | None:
    totals = transcript.matches(_PHPUNIT_TOTALS, part)
    if not totals:
        return None
    last, match = totals[-1]
    counts = {
        word.lower().replace("failures", "failed"): int(number)
        for word, number in _PHPUNIT_COUNT.findall(match.string)
    }
    counts["passed"] = int(match[1] or match[2]) - sum(counts.values())
    problems: list[RunProblem] = []
    for _, kind, listing in sections(transcript, part, _LIST, _LIST_END):
        if (kind[1] or "").removesuffix("s") in ("error", "failure"):
            for index, heading, body in sections(
                transcript, listing, _PHPUNIT_HEADING, _PHPUNIT_END
            ):
                cause = next(transcript.meaningful(body), None)
                problems.append(
                    digest(transcript, body, title=[index], name=heading[1], cause=cause)
                )
    return test_report("phpunit", counts, problems, range(part.start, last + 1), [last])
