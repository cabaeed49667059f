"""The prose of a failure's report: its message, the values that it compares, and the rest."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from toolgist.summarize.runs.kinds import Kind
from toolgist.summarize.runs.traces import quotes_source
from toolgist.summarize.runs.transcript import Transcript
from toolgist.summarize.runs.wording import ASSERTION, CHAINING, UNFINISHED

__all__ = [
    "DIFF_LEGEND",
    "announced",
    "compared_values",
    "continuation",
    "likeliest_cause",
    "other_prose",
]

DIFF_LEGEND = re.compile(r"\s*+(?:[-+] (?i:expected|received|actual)\b[-+ \w]*$|[-+]{3} )")
_DASHED = re.compile(r"\s*+-(?!--)")
_PROSE = (Kind.TEXT, Kind.TROUBLE, Kind.ERROR, Kind.REMARK, Kind.TITLE, Kind.TOTAL, Kind.LOGGED)
_ANNOUNCING = (":", ": |-", ": |", ": >-", *UNFINISHED)
_MESSAGE_LINES = 3
_REACH_LINES = 12
_EARLY_ADDITIONS = 3


def likeliest_cause(transcript: Transcript, said: Sequence[int]) -> int | None:
    """For a report in which no line is plainly an error."""
    prose = [index for index in said if transcript.kind(index) in (*_PROSE, Kind.VALUE)]
    telling = (
        index
        for index in prose
        if transcript.kind(index) in (Kind.TROUBLE, Kind.REMARK)
        or ASSERTION.search(transcript.lines[index])
    )
    return next(telling, prose[0] if prose else None)


def compared_values(transcript: Transcript, said: Sequence[int]) -> list[int]:
    """In an order such that a long run of removed lines does not hide the added ones."""
    lines = transcript.lines
    values = [
        i for i in said if transcript.kind(i) is Kind.VALUE and not DIFF_LEGEND.match(lines[i])
    ]
    early = [index for index in values if _is_added(lines[index])][:_EARLY_ADDITIONS]
    if not (early or any(DIFF_LEGEND.match(lines[index]) for index in said)):
        # Without its other half or a legend, a dash starts an item of a list.
        return [index for index in values if not _DASHED.match(lines[index])]
    return [*early, *(index for index in values if index not in early)]


def continuation(transcript: Transcript, cause: int, body: range, *, short: bool) -> list[int]:
    """The lines below a message that are set as part of it."""
    below = transcript.spoken(range(cause + 1, min(body.stop, cause + 1 + _REACH_LINES)))
    below = takewhile(lambda index: transcript.kind(index) in (*_PROSE, Kind.VALUE), below)
    rest = [index for index in below if _is_prose(transcript, index)]
    if short:
        return [index for index in rest[:1] if index == cause + 1]
    margin = transcript.indent(cause)
    deeper = list(takewhile(lambda index: transcript.indent(index) > margin, rest))
    return [index for index in rest if index <= cause + 2 or index in deeper][:_MESSAGE_LINES]


def announced(transcript: Transcript, chosen: Sequence[int], said: Sequence[int]) -> list[int]:
    """What those of the chosen lines that end in a colon lead up to."""
    announcing = [index for index in chosen if transcript.lines[index].endswith(_ANNOUNCING)]
    below = dict(pairwise(said)) if announcing else {}
    return [
        below[index]
        for index in announcing
        if index in below
        and transcript.kind(below[index]) is not Kind.LIBRARY
        and not _is_scaffold(transcript, below[index])
    ]


def other_prose(transcript: Transcript, said: Sequence[int], values: Sequence[int]) -> list[int]:
    kind = transcript.kind
    prose = [i for i in said if _is_prose(transcript, i) or kind(i) is Kind.VALUE]
    if values and _is_added(transcript.lines[values[0]]):
        # Of a diff's unchanged lines, only the one above the change helps to place it.
        above = min(values) - 1
        prose = [index for index in prose if kind(index) is not Kind.TEXT or index == above]
    # Of a run of like lines, two are enough.
    shapes = [transcript.shape(index) for index in prose]
    return [i for nth, i in enumerate(prose) if nth < 2 or len({*shapes[nth - 2 : nth + 1]}) > 1]


def _is_added(text: str) -> bool:
    return text.lstrip().startswith("+")


def _is_prose(transcript: Transcript, index: int) -> bool:
    return transcript.kind(index) in _PROSE and not _is_scaffold(transcript, index)


def _is_scaffold(transcript: Transcript, index: int) -> bool:
    """A part of a trace, or a bracket, that says nothing when quoted alone."""
    text = transcript.lines[index].strip()
    if text.startswith((*CHAINING, "Traceback (most")) or DIFF_LEGEND.match(text):
        return True
    return not any(map(str.isalnum, text)) or quotes_source(transcript, index)
