"""A cheap test that every line which could start a problem passes, and most others fail."""

import functools
import re
from collections.abc import Sequence

from toolgist.text.patterns import Pattern, compile_pattern, matching_lines

__all__ = ["TROUBLE_WORDS", "hinted_lines", "may_matter"]

# Both are matched against lower case, by `re` and by RE2.
TROUBLE_WORDS = (
    r"fail|error|fatal|panic|abort|crash|cannot|can't|can not|could not|couldn't|unable to"
    r"|not found|no such|denied|refused|forbidden|unauthori[sz]ed|timed out|undefined|unresolved"
    r"|unexpected|unrecogni[sz]ed|unsupported|unknown|invalid|illegal|missing|mismatch|conflict"
    r"|violat|exceed|killed|does not|doesn't|did not|didn't|is not|are not|was not|were not"
    r"|not allowed|not permitted|must |out of (?:date|memory|range|bounds|sync)|no space|broken"
    r"|corrupt|deadlock|overflow|leak|incompatible|vulnerab|rejected|differ|would reformat"
    r"|no matching|no \w+ (?:found|named)|already (?:exists|in use)|too (?:many|long|large|few)"
    r"|unreachable|uninitiali[sz]ed|definitely lost|please run|not met|outdated"
    r"|unpars|incorrect|wrong"
)
_HINT = (
    TROUBLE_WORDS + r"|exception|traceback|assert|warn|deprecat|critical|sever[ei]|segmentation"
    r"|sig(?:segv|abrt|bus|ill|fpe)|exited|exit status|lifecycle|make\S*: "
    r"|ninja: |sanitizer|\(!\)|high: |caused? ?(?:by|\]?:)"
    r"|not ok|xpass: "
    r"|err[!o\]]|expected|data race|dumped|call first|timeout|[✗✘✖✕×❌●⨯⚠]|\.\w+[:(]\[?\d"
    r"| line \d|^\s*(?:\d+[:)]|l: +\d|[ewf](?::|\d{4})? |[×●x] |\(fail|> \[|\*\* |!|diff |--- )"
)
_RE2_LINES = 300
"""From this many lines on, RE2 repays the time that it takes to import."""


def may_matter(text: str) -> bool:
    return re.search(_HINT, text.lower()) is not None


def hinted_lines(lines: Sequence[str]) -> list[int]:
    """The indexes of the lines that may matter."""
    if len(lines) < _RE2_LINES:
        return [index for index, line in enumerate(lines) if may_matter(line)]
    data = "\n".join(lines).lower().encode(errors="replace")
    indexes, index, position = [], 0, 0
    for start, _, _ in matching_lines(_compiled(), data):
        index += data.count(b"\n", position, start)
        indexes.append(index)
        position = start
    return indexes


@functools.cache
def _compiled() -> Pattern:
    return compile_pattern(_HINT)
