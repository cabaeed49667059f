"""Where the lines that belong with an alarming one end."""

import re

from toolgist.summarize.lines.kinds import Kind
from toolgist.summarize.lines.places import is_listed_row, named_file
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.lines.words import BARE_ERROR, CAUSED_BY, CHAINING, GRADE, TRACEBACK

__all__ = ["block_end", "is_bare", "logs_an_exception"]

_MAX_BLOCK_LINES = 400
_MAX_BLANK_LINES = 2
_LOOSE_LINES = 6
"""Lines of prose that a block takes in although they are not indented under it."""
_PARTS = (Kind.FRAME, Kind.LIBRARY, Kind.SOURCE, Kind.VALUE, Kind.NOISE)
_ENDS = (Kind.PROGRESS, Kind.DEBUG, Kind.TOTAL, Kind.ECHO)
_LOGS = (Kind.LOGGED, Kind.TROUBLE, Kind.WARNING)
_EXCEPTION = re.compile(r"\s*+[\w.:$]*(?:Error|Exception|Failure)\b")
_OPENING_PLACE = re.compile(r"\S+:\d+:$")
"""A place alone that comes above its message, not below."""
_CARETS = re.compile(r"\s*+~*+\^[\^~]*")
_WORDS = re.compile(r"[^\W\d]{2,}")


def block_end(transcript: Transcript, head: int, limit: int, *, explained: bool = False) -> int:
    """The index after the block's last line. `explained`: the head gives the reason itself."""
    lines, margin = transcript.lines, transcript.indent(head)
    explained = explained or _explains(transcript, head)
    in_traceback = bool(TRACEBACK.match(lines[head]))
    last, loose, has_report = head, 0, False
    for index in range(head + 1, min(limit, head + _MAX_BLOCK_LINES)):
        if not transcript.follows(index) or index - last > _MAX_BLANK_LINES + 1:
            break
        if not lines[index]:
            continue
        kind, indent = transcript.kind(index), transcript.indent(index)
        after_blank = index - last > 1
        if TRACEBACK.match(lines[index]):
            if explained and index - head > 2 and not lines[last].lstrip().startswith(CHAINING):
                break
            in_traceback = True
        elif in_traceback:
            in_traceback, explained = indent > margin or kind in _PARTS, True
        elif explained and indent <= margin and _OPENING_PLACE.match(lines[index]):
            break
        elif kind in _PARTS or _goes_on(transcript, index):
            has_report |= kind in (Kind.FRAME, Kind.VALUE)
        elif (
            kind in _ENDS
            or (kind is Kind.TITLE and has_report)
            or _starts_another(transcript, head, index, explained)
        ):
            break
        elif kind is Kind.ERROR:
            explained = _explains(transcript, index)
        elif indent <= margin:
            loose += 3 if explained and after_blank else 1
            outdented = explained and after_blank and indent < margin
            if outdented or loose > _LOOSE_LINES or transcript.is_routine(index):
                break
        last = index
    return last + 1


def is_bare(text: str) -> bool:
    """Whether it says that something failed, and no more."""
    if text.lstrip().startswith(("<failure", "<error")):  # JUnit's XML
        return True
    is_verdict = BARE_ERROR.match(text) or TRACEBACK.match(text) or GRADE.match(text.lstrip())
    return bool(is_verdict) or len(_WORDS.findall(text)) < 2


def logs_an_exception(transcript: Transcript, head: int) -> bool:
    below = transcript.lines[head + 1 : head + 2]
    return transcript.kind(head) in _LOGS and bool(below and _EXCEPTION.match(below[0]))


def _explains(transcript: Transcript, index: int) -> bool:
    """Whether the line gives a reason, rather than announcing one."""
    return transcript.kind(index) is not Kind.TITLE and not transcript.lines[index].endswith(":")


def _goes_on(transcript: Transcript, index: int) -> bool:
    """Whatever its words: it is a link in a chain, or source above carets."""
    text, below = transcript.lines[index], transcript.lines[index + 1 : index + 2]
    if CAUSED_BY.match(text) or text.lstrip().startswith((*CHAINING, "Suppressed: ")):
        return True
    return bool(below and _CARETS.fullmatch(below[0]))


def _starts_another(transcript: Transcript, head: int, index: int, explained: bool) -> bool:
    lines, kind, head_kind = transcript.lines, transcript.kind(index), transcript.kind(head)
    apart = explained and not lines[index - 1]
    is_alike = transcript.shape(index) == transcript.shape(head)
    if kind is Kind.TEXT:
        return apart and (is_alike or named_file(lines[index]) is not None)
    if is_listed_row(lines[index]) and (is_listed_row(lines[head]) or named_file(lines[head])):
        return True
    if is_alike:
        return True
    deeper = transcript.indent(index) > transcript.indent(head)
    minor_head = head_kind in (Kind.WARNING, Kind.ECHO)
    if kind is Kind.TROUBLE:
        return (apart or minor_head) and not deeper
    if index == head + 1 and logs_an_exception(transcript, head):
        return False
    if kind is Kind.WARNING or minor_head:
        return True
    if kind is Kind.TITLE and not (deeper and head_kind is Kind.REMARK):
        return explained or not (deeper or is_bare(lines[head]))
    return explained and not (deeper and kind in (Kind.REMARK, Kind.TITLE))
