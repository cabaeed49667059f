"""Reduces the lines that report one failure to those that say why and where."""

import re
from collections.abc import Iterable, Sequence

from toolgist.summarize.runs.message import (
    DIFF_LEGEND,
    announced,
    compared_values,
    continuation,
    likeliest_cause,
    other_prose,
)
from toolgist.summarize.runs.places import find_place, in_library
from toolgist.summarize.runs.problem import Problem
from toolgist.summarize.runs.traces import Link, quotes_source, read_chain, side_traces
from toolgist.summarize.runs.transcript import Transcript

__all__ = ["digest"]

_END_LINES = 150
"""How much of each end of a long report is read."""
_VALUE_LINES = 6
_DETAIL_LINES = 12
_POINTED = re.compile(r"\s*+(?:[>❯] *\d+ *\||[|│] *+[-^~]++ +\w|[|│]?[-~ ]*+\^[-^~]*+ +\w)")


def digest(
    transcript: Transcript,
    body: range,
    *,
    title: Sequence[int] = (),
    name: str | None = None,
    cause: int | None = None,
) -> Problem:
    """`title` names what failed and `body` tells of it, with its message at `cause` if known."""
    lines = transcript.lines
    ends = body if len(body) <= 2 * _END_LINES else [*body[:_END_LINES], *body[-_END_LINES:]]
    said = list(transcript.spoken(ends))
    chain = read_chain(transcript, said)
    links = _present(link.cause for link in chain)
    if cause is None:
        cause = links[0] if links else likeliest_cause(transcript, said)
    first = title[0] if title else body.start
    root = links[0] if len(links) > 1 else first if cause is None else cause

    # The root of a chain may lie wholly in a library; the user's code is in the link above it.
    deepest = next((link for link in chain if link.frames), chain[0])
    core = [*title, *_present([cause, chain[-1].cause]), root]
    placed = (i for i in (*core[::-1], *said) if find_place(lines[i]) and not in_library(lines[i]))
    where = deepest.frames[0] if deepest.frames else next(placed, deepest.raised_in)
    core = sorted({*core, *_present([where])})

    values = compared_values(transcript, said)
    rest = [] if cause is None else continuation(transcript, cause, body, short=bool(values))
    support = [*values[:_VALUE_LINES], *rest, *_trace_lines(transcript, said, chain, deepest)]
    support = [*announced(transcript, [*core, *support], said), *support]
    support = [index for index in dict.fromkeys(support) if index not in core]
    legend = [index for index in said if DIFF_LEGEND.match(lines[index])][:2]
    detail = [*legend, *links[:4], *values[_VALUE_LINES:], *deepest.frames[2:3]]
    detail += other_prose(transcript, said, values)
    detail = [index for index in dict.fromkeys(detail) if index not in (*core, *support)]

    def text(indexes: Sequence[int]) -> str:
        return " ".join(lines[i].strip() for i in (*indexes, *announced(transcript, indexes, said)))

    return Problem(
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
    transcript: Transcript, said: Sequence[int], chain: Sequence[Link], deepest: Link
) -> list[int]:
    """The failing statement, its caller, and the frame in which the user's code was entered."""
    frames = deepest.frames
    chosen = _present([deepest.cause])
    chosen += [index for index in said if _POINTED.match(transcript.lines[index])][:1]
    chosen += [*chain[-1].frames[:1], *frames[-1:], *frames[1:2]]
    chosen += [index for link in chain[1:-1][:2] for index in link.frames[:1]]
    if frames and transcript.lines[frames[0]].lstrip().startswith("File "):
        below = frames[0] + 1
        return [*chosen, below] if below in said and quotes_source(transcript, below) else chosen
    return chosen + (side_traces(transcript, said)[:4] if len(chain) == 1 else [])


def _present(indexes: Iterable[int | None]) -> list[int]:
    return [index for index in indexes if index is not None]
