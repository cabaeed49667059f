"""What the lines above a block say about it: the test, the file, the command that ran."""

from attrs import evolve

from toolgist.summarize.lines.kinds import Kind
from toolgist.summarize.lines.places import (
    file_heading,
    find_place,
    leading_place,
    named_file,
    row_place,
    without_row,
)
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.lines.wording import TRACEBACK
from toolgist.summarize.problems.problem import Problem
from toolgist.summarize.problems.segment import is_bare

__all__ = ["with_its_file", "with_surroundings"]

_LEAD_LINES = 3
_PARENT_REACH_LINES = 10
_REPORT_REACH_LINES = 16
_QUOTED = (Kind.FRAME, Kind.SOURCE, Kind.VALUE)


def with_surroundings(transcript: Transcript, problem: Problem, floor: int) -> Problem:
    """Looks no further up than `floor`."""
    head = problem.span.start
    lines, text = transcript.lines, transcript.lines[head]
    if leading_place(text):
        return problem
    if without_row(text) and (file := file_heading(lines, head)) is not None:
        return evolve(
            problem,
            message=without_row(problem.message) or problem.message,
            core=[file, *problem.core],
            place=row_place(text, named_file(lines[file]) or ""),
        )
    if len(report := _report_above(transcript, head, floor)) > 1:
        return evolve(problem, support=[*problem.support, *report])
    core, place, foreign = set(problem.core), problem.place, _anothers(transcript, problem)
    lead = [i for i in _lead(transcript, head, floor) if transcript.kind(i) not in foreign]
    if is_bare(text):
        # `FAILED` is about the line above it, and `1) Failure:` about the line below.
        beside = head + 1 if text.endswith(":") and not TRACEBACK.match(text) else head - 1
        if floor <= beside < problem.span.stop and lines[beside]:
            core.add(beside)
            if problem.message == text.strip():
                problem = evolve(problem, message=f"{lines[beside].strip()} {problem.message}")
    for index in lead:
        if not place and (place := find_place(lines[index])):
            core.add(index)
    return evolve(
        problem,
        core=sorted(core),
        support=[*problem.support, *lead[:1], *_parent(transcript, head, floor)],
        detail=[*problem.detail[:3], *lead[1:], *problem.detail[3:]],
        place=place,
    )


def with_its_file(transcript: Transcript, problem: Problem) -> Problem:
    """A row far below its file's name carries that name: a gap between them could hide another."""
    if not problem.place or len(problem.core) < 2:
        return problem
    heading, first, *rest = problem.core
    row, path = transcript.row(first, labelled=False).text.strip(), problem.place.path
    is_listed = named_file(transcript.lines[heading]) == path and without_row(row)
    if not is_listed or first == heading + 1:
        return problem
    return evolve(problem, core=[first, *rest], title=f"{path}:{row.removeprefix('L:').lstrip()}")


def _lead(transcript: Transcript, head: int, floor: int) -> list[int]:
    """The lines just above, as far as they are not routine; nearest first."""
    lead: list[int] = []
    for index in range(head - 1, max(floor, head - 2 * _LEAD_LINES) - 1, -1):
        kind = transcript.kind(index)
        in_prose = bool(lead) and transcript.kind(lead[-1]) is not Kind.SOURCE
        if not transcript.follows(index + 1) or (kind is Kind.BLANK and in_prose):
            break
        if kind in (Kind.BLANK, Kind.NOISE):
            continue
        is_prose = kind in (Kind.TEXT, Kind.TROUBLE) and not transcript.is_routine(index)
        ends_a_trace = kind is Kind.FRAME and transcript.indent(index) > transcript.indent(head)
        if ends_a_trace or not (is_prose or kind in _QUOTED):
            break
        lead.append(index)
        if kind is Kind.FRAME:
            break
    return lead[:_LEAD_LINES]


def _anothers(transcript: Transcript, problem: Problem) -> tuple[Kind, ...]:
    """The kinds of line that, just above it, are the end of the report before it."""
    head = problem.span.start
    if head and not transcript.lines[head - 1]:
        return (Kind.SOURCE, Kind.TEXT) if problem.place else (Kind.SOURCE,)
    has_its_own = any(transcript.kind(index) is Kind.SOURCE for index in problem.span[:6])
    return (Kind.SOURCE,) if has_its_own else ()


def _report_above(transcript: Transcript, head: int, floor: int) -> range:
    """A caption and its indented text, where a runner gives its verdict only below them."""
    if transcript.kind(head) is Kind.TITLE:
        for index in range(head - 1, max(floor, head - _REPORT_REACH_LINES) - 1, -1):
            if transcript.kind(index) in (Kind.BLANK, Kind.PROGRESS, Kind.TITLE, Kind.FRAME):
                break
            if transcript.indent(index) <= transcript.indent(head):
                return range(index, head) if transcript.lines[index].endswith(":") else range(0)
    return range(0)


def _parent(transcript: Transcript, head: int, floor: int) -> list[int]:
    """The title of the indented passage that the line is in, if it is in one."""
    margin, found = transcript.indent(head), []
    for index in range(head - 1, max(floor, head - _PARENT_REACH_LINES) - 1, -1):
        if not margin or not transcript.lines[index]:
            break
        if transcript.indent(index) < margin and transcript.kind(index) is Kind.TEXT:
            margin, found = transcript.indent(index), [index]
    return found
