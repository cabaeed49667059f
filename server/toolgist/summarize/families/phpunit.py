"""PHPUnit."""

import re

from toolgist.summarize.families.report import Report, sections, test_report
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import digest
from toolgist.summarize.problems.problem import Problem

__all__ = ["read"]

_TOTALS = re.compile(r"Tests: (\d{1,9}), Assertions: |OK \((\d{1,9}) tests?, ")
_COUNT = re.compile(r", (Errors|Failures|Skipped|Incomplete): (\d{1,9})")
_LIST = re.compile(r"There (?:was|were) \d+ (.+):$|\d+ tests? triggered \d+ (.+):$")
_LIST_END = re.compile(r"(?:FAILURES|ERRORS)!$|OK, but|Tests: \d")
_HEADING = re.compile(r"\d+\) (\S.*)")
_END = re.compile(r"--$")


def read(transcript: Transcript, part: range) -> Report | None:
    totals = transcript.matches(_TOTALS, part)
    if not totals:
        return None
    last, match = totals[-1]
    counts = {
        word.lower().replace("failures", "failed"): int(number)
        for word, number in _COUNT.findall(match.string)
    }
    counts["passed"] = int(match[1] or match[2]) - sum(counts.values())
    problems: list[Problem] = []
    for _, kind, listing in sections(transcript, part, _LIST, _LIST_END):
        if (kind[1] or "").removesuffix("s") in ("error", "failure"):
            for index, heading, body in sections(transcript, listing, _HEADING, _END):
                cause = next(transcript.spoken(body), None)
                problems.append(
                    digest(transcript, body, title=[index], name=heading[1], cause=cause)
                )
    return test_report("phpunit", counts, problems, range(part.start, last + 1), [last])
