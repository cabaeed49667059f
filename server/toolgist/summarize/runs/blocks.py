"""Finds the problems in the output of a tool that we know nothing about.

An alarming line starts a block, which runs on over its message, values and trace.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from attrs import evolve

from toolgist.summarize.runs.digest import digest
from toolgist.summarize.runs.extent import block_end, logs_an_exception
from toolgist.summarize.runs.kinds import Kind
from toolgist.summarize.runs.places import leading_place
from toolgist.summarize.runs.problem import Problem
from toolgist.summarize.runs.rows import without_row
from toolgist.summarize.runs.rules import find_rule, find_rule_at_end, is_cosmetic, is_grave
from toolgist.summarize.runs.surroundings import with_surroundings
from toolgist.summarize.runs.titles import bare_titles, listed_failures
from toolgist.summarize.runs.transcript import Transcript
from toolgist.summarize.runs.wording import TRACEBACK

__all__ = ["MAX_ALIKE", "find_problems", "surest_problems"]

MAX_ALIKE = 500
"""Of a flood of differently worded problems of one shape, only so many are read."""
_DIGESTS_PER_SHAPE = 150
"""Past this, blocks that start alike are counted but only skimmed."""
_EXPECTING = "Expecting:"
"""What follows is an example's text, even if it is a traceback."""
_LISTING_USES = 30
"""So many lines of one shape list tests, whose names may well speak of failure."""
_WEIGHTS = {
    Kind.ERROR: 1.0,
    Kind.TITLE: 0.9,
    Kind.REMARK: 0.7,
    Kind.LOGGED: 0.6,
    Kind.TROUBLE: 0.55,
    Kind.VALUE: 0.5,
    Kind.ECHO: 0.45,
    Kind.WARNING: 0.35,
}


def find_problems(transcript: Transcript, parts: Iterable[range]) -> Iterator[Problem]:
    digested: Counter[object] = Counter()
    wordings: dict[object, set[bytes]] = defaultdict(set)
    for part in parts:
        for index in bare_titles(transcript, part):
            transcript.take_for_title(index)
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
            if items := listed_failures(transcript, block):
                heading = transcript.lines[index].strip()
                problem = Problem(message=heading, span=block, core=[index], support=items)
            elif digested[shape, kind, len(block)] <= _DIGESTS_PER_SHAPE:
                problem = with_surroundings(transcript, _digested(transcript, block), part.start)
            else:
                problem = _skimmed(transcript, block)
            yield _weighed(transcript, problem)


def surest_problems(transcript: Transcript, printed: range, title: int) -> list[Problem]:
    """The likeliest reasons in what a failed test printed, each under that test's title."""
    found = sorted(find_problems(transcript, [printed]), key=lambda problem: -problem.weight)
    span = range(min(title, printed.start), max(title + 1, printed.stop))
    return [
        evolve(problem, span=span, core=sorted([title, *problem.core]), weight=1.1)
        for problem in found[:3]
        if problem.weight >= max(0.65, 0.8 * found[0].weight)
    ]


def _digested(transcript: Transcript, block: range) -> Problem:
    lines, head = transcript.lines, block.start
    if TRACEBACK.match(lines[head]):
        return digest(transcript, block)
    if transcript.kind(head) is Kind.TITLE or logs_an_exception(transcript, head):
        titled = transcript.kind(head) is Kind.TITLE
        return evolve(digest(transcript, block[1:], title=[head]), titled=titled)
    traced = any(TRACEBACK.match(lines[index]) for index in block[:4])
    return digest(transcript, block, title=[head], cause=None if traced else head)


def _skimmed(transcript: Transcript, block: range) -> Problem:
    cause = next((i for i in block if transcript.kind(i) is Kind.ERROR), block.start)
    placed = leading_place(transcript.lines[block.start])
    return Problem(
        message=transcript.lines[cause].strip(),
        span=block,
        core=sorted({block.start, cause}),
        place=placed[0] if placed else None,
    )


def _weighed(transcript: Transcript, problem: Problem) -> Problem:
    head = problem.span.start
    text, kind = transcript.lines[head], transcript.kind(head)
    placed = leading_place(text)
    message = placed[1] if placed else text
    wrapped = transcript.lines[problem.span[:3][-1]]
    is_finding = placed or without_row(text)
    rule = (find_rule(message) or find_rule_at_end(wrapped)) if is_finding else None
    if rule:
        problem = evolve(problem, rule=rule, verbatim=True, values="")
    if rule and kind is not Kind.WARNING and is_grave(rule, message):
        return evolve(problem, weight=1.2)
    if kind is Kind.WARNING or (rule and kind is Kind.REMARK and is_cosmetic(rule, message)):
        return evolve(problem, severity="warning", weight=_WEIGHTS[Kind.WARNING])
    weight = _WEIGHTS[kind]
    if any(transcript.kind(index) is Kind.ERROR for index in problem.core):
        weight = 0.85 if kind is Kind.LOGGED else 1.0
    elif kind is Kind.TROUBLE and problem.place and transcript.uses(head) < _LISTING_USES:
        weight += 0.25
    elif kind is Kind.TROUBLE and (problem.place or transcript.is_routine(head)):
        weight /= 2
    # A place or a pair of values is what the next step starts from.
    weight += 0.1 * bool(problem.place) + 0.15 * bool(problem.values)
    return evolve(problem, weight=weight + 0.1 * (head in transcript.annotated))
