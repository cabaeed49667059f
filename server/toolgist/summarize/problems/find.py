"""Finds the problems in the output of a tool that we know nothing about.

An alarming line starts a block, which runs on over its message, values and trace.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from attrs import evolve

from toolgist.summarize.lines.kinds import Kind
from toolgist.summarize.lines.places import leading_place, without_row
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.lines.wording import TRACEBACK
from toolgist.summarize.problems.extract import digest
from toolgist.summarize.problems.problem import (
    Problem,
    find_rule,
    find_rule_at_end,
    is_cosmetic,
    is_grave,
)
from toolgist.summarize.problems.segment import block_end, logs_an_exception
from toolgist.summarize.problems.surroundings import with_surroundings

__all__ = ["MAX_ALIKE", "bare_titles", "find_problems", "listed_failures", "surest_problems"]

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


_MARKED = re.compile(
    r"\W*+(?:(?i:fail(?:ed|ure)?|not ok \d+|error)\W++)?(.{8,200}?)"
    r"(?<![ .])(?: ++\(?[\d.]+ ?m?s\)?|[ .]++(?i:fail(?:ed)?|error))?$"
)
_MARK = re.compile(r"[✗✘✖✕×❌⨯]|FAIL|Fail|not ok")
_LIST_HEADING = re.compile(r"(?i)\b(?:failed|failing|failures)\b[\w ()]{0,30}:$")
_MAX_ITEMS = 12
_MAX_HINTS = 2000
_MAX_CHARS = 300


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
