"""Names of failed tests that stand alone: above a report, or in a list."""

import re

from toolgist.summarize.runs.kinds import Kind
from toolgist.summarize.runs.transcript import Transcript

__all__ = ["bare_titles", "listed_failures"]

_MARKED = re.compile(
    r"\W*+(?:(?i:fail(?:ed|ure)?|not ok \d+|error)\W++)?(.{8,200}?)"
    r"(?<![ .])(?: ++\(?[\d.]+ ?m?s\)?|[ .]++(?i:fail(?:ed)?|error))?$"
)
_MARK = re.compile(r"[✗✘✖✕×❌⨯]|FAIL|Fail|not ok")
_LIST_HEADING = re.compile(r"(?i)\b(?:failed|failing|failures)\b[\w ()]{0,30}:$")
_MAX_ITEMS = 12
_MAX_HINTS = 2000
_MAX_CHARS = 300


def listed_failures(transcript: Transcript, block: range) -> list[int]:
    """The items, if the block is a heading such as `3 tests failed:` and one line for each."""
    is_heading = _LIST_HEADING.search(transcript.lines[block.start][-80:])
    if not (is_heading and (items := list(transcript.spoken(block[1:])))):
        return []
    is_flat = len({transcript.indent(index) for index in items}) == 1
    is_deeper = transcript.indent(items[0]) > transcript.indent(block.start)
    return items[:_MAX_ITEMS] if is_flat and is_deeper else []


def bare_titles(transcript: Transcript, part: range) -> list[int]:
    """Reports headed by nothing but the name of a test which was marked as failed earlier."""
    lines = transcript.lines
    marked = [i for i in transcript.hinted(part)[:_MAX_HINTS] if _is_marked(transcript, i)]
    names = {m[1] for i in marked if len(lines[i]) < _MAX_CHARS and (m := _MARKED.match(lines[i]))}
    below = range(marked[0], part.stop) if names else ()
    return [i for i in below if lines[i].lstrip() in names and transcript.kind(i) is Kind.TEXT]


def _is_marked(transcript: Transcript, index: int) -> bool:
    """The plain search first, since judging a line costs ten times as much."""
    return bool(_MARK.search(transcript.lines[index])) and transcript.kind(index) is Kind.TITLE
