"""Reduces the lines that report one failure to those that say why and where."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from toolgist.summarize.lines.kinds import Kind
from toolgist.summarize.lines.places import find_place, in_library
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.lines.words import ASSERTION, CAUSED_BY, CHAINING, TRACEBACK, UNFINISHED
from toolgist.summarize.problems.problem import RunProblem

__all__ = ["digest", "quotes_source"]

_END_LINES = 150
"""How much of each end of a long report is read."""
_VALUE_LINES = 6
_DETAIL_LINES = 12
_DIFF_LEGEND = re.compile(r"\s*+(?:[-+] (?i:expected|received|actual)\b[-+ \w]*$|[-+]{3} )")
_DASHED = re.compile(r"\s*+-(?!--)")
_PROSE = (Kind.TEXT, Kind.TROUBLE, Kind.ERROR, Kind.REMARK, Kind.TITLE, Kind.TOTAL, Kind.LOGGED)
_ANNOUNCING = (":", ": |-", ": |", ": >-", *UNFINISHED)
_MESSAGE_LINES = 3
_REACH_LINES = 12
_EARLY_ADDITIONS = 3


# With its comma: a dump of threads, which has the innermost frame first, leaves that out.
_PYTHON_FRAME = re.compile(r'  File ".*", line \d+(?:,|$)')


class _Raised(NamedTuple):
    """One exception of a chain."""

    cause: int | None
    frames: Sequence[int]
    """The user's own, innermost first."""
    raised_in: int | None = None
    """The innermost frame of a Python traceback, whoever's it is."""


def digest(
    transcript: Transcript,
    body: range,
    *,
    title: Sequence[int] = (),
    name: str | None = None,
    cause: int | None = None,
) -> RunProblem:
    """`title` names what failed and `body` tells of it, with its message at `cause` if known."""
    lines = transcript.lines
    ends = body if len(body) <= 2 * _END_LINES else [*body[:_END_LINES], *body[-_END_LINES:]]
    said = list(transcript.meaningful(ends))
    chain = _read_chain(transcript, said)
    links = _present(link.cause for link in chain)
    if cause is None:
        cause = links[0] if links else _likeliest_cause(transcript, said)
    first = title[0] if title else body.start
    root = links[0] if len(links) > 1 else first if cause is None else cause

    # The root of a chain may lie wholly in a library; the user's code is in the link above it.
    deepest = next((link for link in chain if link.frames), chain[0])
    core = [*title, *_present([cause, chain[-1].cause]), root]
    placed = (i for i in (*core[::-1], *said) if find_place(lines[i]) and not in_library(lines[i]))
    where = deepest.frames[0] if deepest.frames else next(placed, deepest.raised_in)
    core = sorted({*core, *_present([where])})

    values = _compared_values(transcript, said)
    rest = [] if cause is None else _continuation(transcript, cause, body, short=bool(values))
    support = [*values[:_VALUE_LINES], *rest, *_trace_lines(transcript, said, chain, deepest)]
    support = [*_announced(transcript, [*core, *support], said), *support]
    support = [index for index in dict.fromkeys(support) if index not in core]
    legend = [index for index in said if _DIFF_LEGEND.match(lines[index])][:2]
    detail = [*legend, *links[:4], *values[_VALUE_LINES:], *deepest.frames[2:3]]
    detail += _other_prose(transcript, said, values)
    detail = [index for index in dict.fromkeys(detail) if index not in (*core, *support)]

    def text(indexes: Sequence[int]) -> str:
        return " ".join(
            lines[i].strip() for i in (*indexes, *_announced(transcript, indexes, said))
        )

    return RunProblem(
        message=text([root]).removeprefix("Caused by: "),
        span=range(first, max(body.stop, first + 1)),
        core=core,
        support=support,
        detail=detail[:_DETAIL_LINES],
        name=name,
        place=None if where is None else find_place(lines[where]),
        values=text(values),
    )


def _trace_lines(
    transcript: Transcript, said: Sequence[int], chain: Sequence[_Raised], deepest: _Raised
) -> list[int]:
    """The failing statement, its caller, and the frame in which the user's code was entered."""
    frames = deepest.frames
    chosen = _present([deepest.cause])
    chosen += [*chain[-1].frames[:1], *frames[-1:], *frames[1:2]]
    chosen += [index for link in chain[1:-1][:2] for index in link.frames[:1]]
    if frames and transcript.lines[frames[0]].lstrip().startswith("File "):
        below = frames[0] + 1
        return [*chosen, below] if below in said and quotes_source(transcript, below) else chosen
    return chosen + (_side_traces(transcript, said)[:4] if len(chain) == 1 else [])


def _present(indexes: Iterable[int | None]) -> list[int]:
    return [index for index in indexes if index is not None]


def _likeliest_cause(transcript: Transcript, said: Sequence[int]) -> int | None:
    """For a report in which no line is plainly an error."""
    prose = [index for index in said if transcript.kind(index) in (*_PROSE, Kind.VALUE)]
    likely = (
        index
        for index in prose
        if transcript.kind(index) in (Kind.TROUBLE, Kind.REMARK)
        or ASSERTION.search(transcript.lines[index])
    )
    return next(likely, prose[0] if prose else None)


def _compared_values(transcript: Transcript, said: Sequence[int]) -> list[int]:
    """In an order such that a long run of removed lines does not hide the added ones."""
    lines = transcript.lines
    values = [
        i for i in said if transcript.kind(i) is Kind.VALUE and not _DIFF_LEGEND.match(lines[i])
    ]
    early = [index for index in values if _is_added(lines[index])][:_EARLY_ADDITIONS]
    if not (early or any(_DIFF_LEGEND.match(lines[index]) for index in said)):
        # Without its other half or a legend, a dash starts an item of a list.
        return [index for index in values if not _DASHED.match(lines[index])]
    return [*early, *(index for index in values if index not in early)]


def _continuation(transcript: Transcript, cause: int, body: range, *, short: bool) -> list[int]:
    """The lines below a message that are set as part of it."""
    below = transcript.meaningful(range(cause + 1, min(body.stop, cause + 1 + _REACH_LINES)))
    below = takewhile(lambda index: transcript.kind(index) in (*_PROSE, Kind.VALUE), below)
    rest = [index for index in below if _is_prose(transcript, index)]
    if short:
        return [index for index in rest[:1] if index == cause + 1]
    margin = transcript.indent(cause)
    deeper = list(takewhile(lambda index: transcript.indent(index) > margin, rest))
    return [index for index in rest if index <= cause + 2 or index in deeper][:_MESSAGE_LINES]


def _announced(transcript: Transcript, chosen: Sequence[int], said: Sequence[int]) -> list[int]:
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


def _other_prose(transcript: Transcript, said: Sequence[int], values: Sequence[int]) -> list[int]:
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
    if text.startswith((*CHAINING, "Traceback (most")) or _DIFF_LEGEND.match(text):
        return True
    return not any(map(str.isalnum, text)) or quotes_source(transcript, index)


def _read_chain(transcript: Transcript, indexes: Sequence[int]) -> list[_Raised]:
    """The exceptions among `indexes`: first the one to name the failure by, last the other end."""
    lines = transcript.lines
    if any(TRACEBACK.match(lines[i]) or _PYTHON_FRAME.match(lines[i]) for i in indexes):
        return _python_chain(transcript, indexes)[::-1] or [_Raised(None, [])]
    starts = [at for at, index in enumerate(indexes) if at and CAUSED_BY.match(lines[index])]
    links = []
    for start, stop in zip([0, *starts], [*starts, len(indexes)], strict=True):
        part = indexes[start:stop]
        cause = next((index for index in part if transcript.kind(index) is Kind.ERROR), None)
        links.append(_Raised(cause, [i for i in part if transcript.kind(i) is Kind.FRAME]))
    return links[::-1]


def quotes_source(transcript: Transcript, index: int) -> bool:
    """Whether the line is the statement that the Python frame above it was running."""
    return (
        index > 0
        and transcript.lines[index - 1].lstrip().startswith("File ")
        and transcript.indent(index) > transcript.indent(index - 1)
    )


def _side_traces(transcript: Transcript, indexes: Sequence[int]) -> list[int]:
    """The caption and first own frame of each further trace: who freed it, who wrote it before."""
    found: list[int] = []
    caption, in_trace = None, False
    for index in indexes:
        kind = transcript.kind(index)
        if kind not in (Kind.FRAME, Kind.LIBRARY):
            caption = (
                index
                if (in_trace or caption is not None) and kind not in (Kind.SOURCE, Kind.VALUE)
                else None
            )
        elif kind is Kind.FRAME and caption is not None:
            found += [caption, index]
            caption = None
        in_trace = kind in (Kind.FRAME, Kind.LIBRARY)
    return found


def _python_chain(transcript: Transcript, indexes: Sequence[int]) -> list[_Raised]:
    links: list[_Raised] = []
    frames: list[int] = []
    innermost = None
    margin = None  # The indent of the frames, while in a traceback.
    for index in indexes:
        if transcript.lines[index].lstrip().startswith('File "'):
            margin, innermost = transcript.indent(index), index
            if transcript.kind(index) is Kind.FRAME:
                frames.append(index)
        elif margin is not None and transcript.indent(index) < margin:
            links.append(_Raised(index, frames[::-1], innermost))
            frames, margin = [], None
    return links if margin is None else [*links, _Raised(None, frames[::-1])]
