"""The few frames of a stack trace that are worth reading."""

import re
from collections.abc import Sequence

from attrs import frozen

from toolgist.summarize.runs.kinds import Kind
from toolgist.summarize.runs.transcript import Transcript
from toolgist.summarize.runs.wording import CAUSED_BY, TRACEBACK

__all__ = ["Link", "quotes_source", "read_chain", "side_traces"]

# With its comma: a dump of threads, which has the innermost frame first, leaves that out.
_PYTHON_FRAME = re.compile(r'  File ".*", line \d+(?:,|$)')


@frozen
class Link:
    """One exception of a chain."""

    cause: int | None
    frames: Sequence[int]
    """The user's own, innermost first."""
    raised_in: int | None = None
    """The innermost frame of a Python traceback, whoever's it is."""


def read_chain(transcript: Transcript, indexes: Sequence[int]) -> list[Link]:
    """The exceptions among `indexes`: first the one to name the failure by, last the other end."""
    lines = transcript.lines
    if any(TRACEBACK.match(lines[i]) or _PYTHON_FRAME.match(lines[i]) for i in indexes):
        return _python_chain(transcript, indexes)[::-1] or [Link(None, [])]
    starts = [at for at, index in enumerate(indexes) if at and CAUSED_BY.match(lines[index])]
    links = []
    for start, stop in zip([0, *starts], [*starts, len(indexes)], strict=True):
        part = indexes[start:stop]
        cause = next((index for index in part if transcript.kind(index) is Kind.ERROR), None)
        links.append(Link(cause, [i for i in part if transcript.kind(i) is Kind.FRAME]))
    return links[::-1]


def quotes_source(transcript: Transcript, index: int) -> bool:
    """Whether the line is the statement that the Python frame above it was running."""
    return (
        index > 0
        and transcript.lines[index - 1].lstrip().startswith("File ")
        and transcript.indent(index) > transcript.indent(index - 1)
    )


def side_traces(transcript: Transcript, indexes: Sequence[int]) -> list[int]:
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


def _python_chain(transcript: Transcript, indexes: Sequence[int]) -> list[Link]:
    links: list[Link] = []
    frames: list[int] = []
    innermost = None
    margin = None  # The indent of the frames, while in a traceback.
    for index in indexes:
        if transcript.lines[index].lstrip().startswith('File "'):
            margin, innermost = transcript.indent(index), index
            if transcript.kind(index) is Kind.FRAME:
                frames.append(index)
        elif margin is not None and transcript.indent(index) < margin:
            links.append(Link(index, frames[::-1], innermost))
            frames, margin = [], None
    return links if margin is None else [*links, Link(None, frames[::-1])]
