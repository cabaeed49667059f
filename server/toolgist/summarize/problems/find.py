"""Finds the problems in the output of a tool that we know nothing about.

An alarming line starts a block, which runs on over its message, values and trace.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from attrs import evolve

from toolgist.summarize.lines.kinds import Kind
from toolgist.summarize.lines.places import (
    Place,
    file_heading,
    find_place,
    leading_place,
    named_file,
    row_place,
    without_row,
)
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.lines.words import TRACEBACK
from toolgist.summarize.problems.extract import digest
from toolgist.summarize.problems.problem import (
    RunProblem,
    find_rule,
    find_rule_at_end,
    is_cosmetic,
    is_grave,
)
from toolgist.summarize.problems.segment import block_end, is_bare, logs_an_exception
from toolgist.summarize.problems.weights import W

__all__ = ["MAX_ALIKE", "find_problems", "surest_problems", "with_its_file"]

MAX_ALIKE = 500
"""Of a flood of differently worded problems of one shape, only so many are read."""
_DIGESTS_PER_SHAPE = 150
"""Past this, blocks that start alike are counted but only skimmed."""
_EXPECTING = "Expecting:"
"""What follows is an example's text, even if it is a traceback."""
_LISTING_USES = 30
"""So many lines of one shape list tests, whose names may well speak of failure."""
_WEIGHTS = {
    Kind.ERROR: W.ERROR,
    Kind.TITLE: W.TITLE,
    Kind.REMARK: W.REMARK,
    Kind.LOGGED: W.LOGGED,
    Kind.TROUBLE: W.TROUBLE,
    Kind.VALUE: W.VALUE,
    Kind.ECHO: W.ECHO,
    Kind.WARNING: W.WARNING,
}
_LEAD_LINES = 3
_UNRELATED = (Kind.BLANK, Kind.PROGRESS)
_QUOTED = (Kind.FRAME, Kind.SOURCE, Kind.VALUE)


def find_problems(transcript: Transcript, parts: Iterable[range]) -> Iterator[RunProblem]:
    digested: Counter[object] = Counter()
    wordings: dict[object, set[bytes]] = defaultdict(set)
    for part in parts:
        block = part[:0]
        for index in transcript.hinted(part):
            if index < block.stop:
                continue
            shape, wording = (
                transcript.shape(index),
                transcript.wording(index).translate(None, b"01"),
            )
            flooded = len(wordings[shape]) >= MAX_ALIKE and wording not in wordings[shape]
            if flooded or (kind := transcript.kind(index)) not in _WEIGHTS:
                continue
            wordings[shape].add(wording)
            block = range(index, block_end(transcript, index, part.stop))
            if index and transcript.lines[index - 1] == _EXPECTING:
                continue
            digested[shape, kind, len(block)] += 1
            if digested[shape, kind, len(block)] <= _DIGESTS_PER_SHAPE:
                problem = _with_surroundings(transcript, _digested(transcript, block), part.start)
            else:
                problem = _skimmed(transcript, block)
            yield _weighed(transcript, problem)


def surest_problems(transcript: Transcript, printed: range, title: int) -> list[RunProblem]:
    """The likeliest reasons in what a failed test printed, each under that test's title."""
    found = sorted(find_problems(transcript, [printed]), key=lambda problem: -problem.weight)
    span = range(min(title, printed.start), max(title + 1, printed.stop))
    return [
        evolve(problem, span=span, core=sorted([title, *problem.core]), factors=(W.DIAGNOSTIC,))
        for problem in found[:3]
        if problem.weight >= max(W.STRONG, W.SUPPORT * found[0].weight)
    ]


def _digested(transcript: Transcript, block: range) -> RunProblem:
    lines, head = transcript.lines, block.start
    if TRACEBACK.match(lines[head]):
        return digest(transcript, block)
    if transcript.kind(head) is Kind.TITLE or logs_an_exception(transcript, head):
        titled = transcript.kind(head) is Kind.TITLE
        return evolve(digest(transcript, block[1:], title=[head]), titled=titled)
    traced = any(TRACEBACK.match(lines[index]) for index in block[:4])
    return digest(transcript, block, title=[head], cause=None if traced else head)


def _skimmed(transcript: Transcript, block: range) -> RunProblem:
    cause = next((i for i in block if transcript.kind(i) is Kind.ERROR), block.start)
    placed = leading_place(transcript.lines[block.start])
    return RunProblem(
        message=transcript.lines[cause].strip(),
        span=block,
        core=sorted({block.start, cause}),
        place=placed[0] if placed else None,
    )


def _weighed(transcript: Transcript, problem: RunProblem) -> RunProblem:
    head = problem.span.start
    text, kind = transcript.lines[head], transcript.kind(head)
    placed = leading_place(text)
    message = placed[1] if placed else text
    wrapped = transcript.lines[problem.span[:3][-1]]
    is_finding = placed or without_row(text)
    rule = (find_rule(message) or find_rule_at_end(wrapped)) if is_finding else None
    weight = _WEIGHTS[kind]
    if rule:
        problem.rule, problem.verbatim, problem.values = rule, True, ""
    if rule and kind is not Kind.WARNING and is_grave(rule, message):
        return evolve(problem, factors=(W.GRAVE_DIAGNOSTIC,))
    if kind is Kind.WARNING or (rule and kind is Kind.REMARK and is_cosmetic(rule, message)):
        return evolve(problem, severity="warning", factors=(W.WARNING,))
    if any(transcript.kind(index) is Kind.ERROR for index in problem.core):
        weight = W.LOGGED_EXCEPTION if kind is Kind.LOGGED else W.ERROR
    is_trouble = weight is W.TROUBLE
    is_placed = is_trouble and problem.place and transcript.uses(head) < _LISTING_USES
    is_routine = is_trouble and not is_placed and (problem.place or transcript.is_routine(head))
    applies = [
        (W.PLACED_TROUBLE, is_placed),
        (W.ROUTINE_TROUBLE, is_routine),
        (W.HAS_PLACE, problem.place),
        (W.HAS_VALUES, problem.values),
        (W.MARKED_BY_CI, head in transcript.annotated),
    ]
    problem.factors = (weight, *(factor for factor, holds in applies if holds))
    return problem


def _with_surroundings(transcript: Transcript, problem: RunProblem, floor: int) -> RunProblem:
    """Adds what the lines above, as far as `floor`, say of it: its test, its file, its source."""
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
    core, place, foreign = (
        set(problem.core),
        problem.place,
        _kinds_of_earlier_report(transcript, problem),
    )
    lead = [i for i in _lead(transcript, head, floor) if transcript.kind(i) not in foreign]
    if is_bare(text):
        # `FAILED` is about the line above it, and `1) Failure:` about the line below.
        beside = head + 1 if text.endswith(":") and not TRACEBACK.match(text) else head - 1
        if floor <= beside < problem.span.stop and transcript.kind(beside) not in _UNRELATED:
            core.add(beside)
            if problem.message == text.strip():
                problem = evolve(problem, message=f"{lines[beside].strip()} {problem.message}")
    for index in lead:
        if not place and (place := _place_above(transcript, index, head)):
            core.add(index)
    return evolve(
        problem,
        core=sorted(core),
        support=[*problem.support, *lead[:1]],
        detail=[*problem.detail[:3], *lead[1:], *problem.detail[3:]],
        place=place,
    )


def _place_above(transcript: Transcript, index: int, head: int) -> Place | None:
    """A traceback has its own places, and one in a table of places is not about the error."""
    lines = transcript.lines
    is_listed = index > 0 and find_place(lines[index - 1])
    return None if is_listed or TRACEBACK.match(lines[head]) else find_place(lines[index])


def with_its_file(transcript: Transcript, problem: RunProblem) -> RunProblem:
    """A row far below its file's name carries that name: a gap between them could hide another."""
    if not problem.place or len(problem.core) < 2:
        return problem
    heading, first, *rest = problem.core
    row, path = transcript.row(first, labelled=False).text.strip(), problem.place.path
    is_listed = named_file(transcript.lines[heading]) == path and without_row(row)
    if not (is_listed and row[0].isdigit()) or first == heading + 1:
        return problem
    return evolve(problem, core=[first, *rest], title=f"{path}:{row}")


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


def _kinds_of_earlier_report(transcript: Transcript, problem: RunProblem) -> tuple[Kind, ...]:
    """The kinds of line that, just above it, are the end of the report before it."""
    head = problem.span.start
    if head and not transcript.lines[head - 1]:
        return (Kind.SOURCE, Kind.TEXT) if problem.place else (Kind.SOURCE,)
    has_its_own = any(transcript.kind(index) is Kind.SOURCE for index in problem.span[:6])
    return (Kind.SOURCE,) if has_its_own else ()
