"""Python's unittest, which Django's runner prints too."""

import re

from toolgist.summarize.families.report import Report, sections, test_report
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import digest

__all__ = ["read"]

_RAN = re.compile(r"Ran (\d{1,9}) tests? in [\d.]+s$")
_OUTCOME = re.compile(r"(?:OK|FAILED|NO TESTS RAN)(?: \(.*\))?$")
_COUNT = re.compile(r"(?:\(|, )(failures|errors|skipped|expected failures)=(\d{1,9})")
_NAMES = {"failures": "failed", "expected failures": "xfailed"}
_HEADING = re.compile(r"(?:FAIL|ERROR): (\S+ \(.+)")
_NAMED_TWICE = re.compile(r"(\w+) \(([\w.]+\.\1)\)")
_END = re.compile(r"={20,}$|Ran \d+ test")


def read(transcript: Transcript, part: range) -> Report | None:
    ran = transcript.matches(_RAN, part)
    if not ran:
        return None
    outcomes = transcript.matches(_OUTCOME, range(ran[0][0], part.stop))
    counts: dict[str, int] = {}
    for _, outcome in outcomes:
        for word, number in _COUNT.findall(outcome[0]):
            key = _NAMES.get(word, word)
            counts[key] = counts.get(key, 0) + int(number)
    # Each failing subtest counts as a failure, so there can be more failures than tests.
    counts["passed"] = max(0, sum(int(match[1]) for _, match in ran) - sum(counts.values()))
    problems = [
        digest(transcript, body, title=[index], name=_test_id(heading[1]))
        for index, heading, body in sections(transcript, part, _HEADING, _END)
    ]
    quotes = [index for index, _ in (ran[-1], *outcomes[-1:])]
    return test_report("unittest", counts, problems, range(part.start, quotes[-1] + 1), quotes)


def _test_id(title: str) -> str:
    """`test_a (tests.Case.test_a)` as the runner takes it back: `tests.Case.test_a`."""
    match = _NAMED_TWICE.match(title)
    return match[2] + title[match.end() :] if match else title
