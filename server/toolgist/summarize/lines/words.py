"""The one vocabulary of failure, for outputs of every size. Importing it compiles nothing."""

import functools
import re
from collections.abc import Iterable
from itertools import accumulate, pairwise

from toolgist.text.patterns import Pattern, compile_pattern, matching_lines

__all__ = [
    "ALARM_WORDS",
    "FAILURE_WORDS",
    "TROUBLE_WORDS",
    "find_alarm",
    "hinted_lines",
    "line_indexes",
    "may_matter",
]

# These patterns are matched against lower case, by `re` and by RE2.
_GRAVE = (
    r"fail|error|fatal|panic|abort|crash|cannot|could not|unable to|not found|no such|denied"
    r"|refused|timed out|undefined|invalid|conflict|killed|no space|out of memory|segfault"
    r"|unhealthy|expired"
)
_MILD = (
    r"can't|can not|couldn't|forbidden|unauthori[sz]ed|unresolved|unexpected|unrecogni[sz]ed"
    r"|unsupported|unknown|illegal|missing|mismatch|violat|exceed|does not|doesn't|did not|didn't"
    r"|is not|are not|was not|were not|not allowed|not permitted|must |broken|corrupt|deadlock"
    r"|out of (?:date|range|bounds|sync)|overflow|leak|incompatible|vulnerab|rejected|differ"
    r"|would reformat|no matching|no \w+ (?:found|named)|already (?:exists|in use)|unreachable"
    r"|too (?:many|long|large|few)|uninitiali[sz]ed|definitely lost|please run|not met|outdated"
    r"|unpars|incorrect|wrong|multiple definition|duplicate symbol"
)
_MARKS = (
    r"exception|traceback|assert|critical|segmentation|core dumped|oom.kill|sanitizer|data race"
    r"|sig(?:segv|abrt|bus|ill|fpe)|not ok|✗|✘|✖|✕|❌|⨯"
)
ALARM_WORDS = f"{_GRAVE}|{_MARKS}"
"""Words that are alarming wherever they stand."""
TROUBLE_WORDS = f"{_GRAVE}|{_MILD}"
"""Words by which a plain sentence tells of a failure."""
FAILURE_WORDS = f"{ALARM_WORDS}|{_MILD}"

# Every line that could start a problem matches this, and most others do not.
_HINT = (
    FAILURE_WORDS + r"|warn|deprecat|sever[ei]|exited|exit status|lifecycle|make\S*: |ninja: "
    r"|\(!\)|high: |caused? ?(?:by|\]?:)|xpass: |err[!o\]]|expected|call first|timeout|[×●⚠]"
    r"|\.\w+[:(]\[?\d| line \d"
    r"|^\s*(?:\d+[:)]|l: +\d|[ewf](?::|\d{4})? |x |> \[|\*\* |!|diff |--- )"
)
_ALARM = rf"(?:(?<![\w/.-])(?:{ALARM_WORDS})[a-z]{{0,4}}|error|exception)(?![\w/-]|\.\w|=0)"


def find_alarm(text: str) -> int | None:
    """The offset of the first alarming word. Part of a name, as in `errors.py`, is none."""
    found = re.search(_ALARM, text.lower())
    return found.start() if found else None


def may_matter(text: str) -> bool:
    return _compiled().search(text.encode(errors="replace").lower()) is not None


def hinted_lines(data: bytes) -> list[int]:
    """The indexes of the lines of `data` that may matter."""
    return line_indexes(data, (start for start, _, _ in matching_lines(_compiled(), data.lower())))


def line_indexes(data: bytes, offsets: Iterable[int]) -> list[int]:
    """Of the lines at ascending offsets."""
    counts = (data.count(b"\n", start, end) for start, end in pairwise([0, *offsets]))
    return list(accumulate(counts))


@functools.cache
def _compiled() -> Pattern:
    """RE2 is imported and compiles this in less time than `re` compiles it."""
    return compile_pattern(_HINT)
