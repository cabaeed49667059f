"""Scores problems: every cause once, then its values, then the rest of what is said about it."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Set
from itertools import pairwise

from attrs import evolve, frozen

from toolgist.core.summary import Evidence, Row
from toolgist.summarize.lines.kinds import Kind
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.lines.wording import speaks_of_trouble
from toolgist.summarize.problems.problem import Problem
from toolgist.summarize.runs.group import Cause, group_by_cause
from toolgist.text.prefix import shared_prefix

__all__ = ["Ranked", "evidence_for", "naming_row", "rank", "rest_of_report"]

_MAX_CAUSES = 80
_VAGUE = 0.6
_REFRAIN = 30
"""A complaint that is made so often was survived, and a vague one is part of the routine."""
_HABIT = 8
_SINGULAR = 1.2
_NEW = 1.5
_KIN_DECAY = 0.85
_LARGE_KIN_DECAY = 0.7
_SAME_TRAIT_DECAY = 0.92
_RANK_DECAY = 0.03
_SUPPORT_SHARE = 0.8
_DETAIL_SHARE = 0.4
_BRIDGE_LINES = 3
_BRIDGE_CHARS = 48
_BRIDGE_SHARE = 0.15
_REST_LINES = 30
_REST_SHARES = {Kind.ERROR: 0.35, Kind.LOGGED: 0.3, Kind.FRAME: 0.25, Kind.TROUBLE: 0.2}
_LINE_DECAY = 0.95
_LONG_VALUE_CHARS = 200
_LABEL = re.compile(r"^(?:E )?\s*+(?:[-+]|[A-Za-z ]{1,20}: )?\s*+")
_WORD = re.compile(r"[^\W\d]\w+|(?<=[a-z]:)\d+\b")
_STOCK_WORDS = frozenset({"fail", "failed", "failure", "failures", "error", "errors", "test", "ms"})


@frozen
class Ranked:
    cause: Cause
    score: float

    @property
    def problem(self) -> Problem:
        return self.cause.problems[0]


def rank(transcript: Transcript, problems: Sequence[Problem], new: Set[Problem]) -> list[Ranked]:
    """Best first. A cause sinks by how much of it better ones have already said."""

    def prior(cause: Cause) -> float:
        first = cause.problems[0]
        weight = max(problem.weight for problem in cause.problems) * (_NEW if first in new else 1)
        size = max(len(cause.problems), cause.kin_size)
        if first.verbatim:
            # The commonest rule is the bulk of the work, and one broken once is seldom a habit.
            notability = _SINGULAR if size == 1 and first.rule else math.log10(size)
            weight *= 1 + (0.15 if first.severity == "warning" else 0.05) * notability
        elif size >= _HABIT and not first.name and _is_plain_remark(transcript, first):
            weight *= 0.55
        elif size >= _REFRAIN and not first.name:
            weight *= 0.5 if weight < _VAGUE else 0.85
        elif size >= _HABIT and not (first.name or first.place):
            weight *= 0.9
        return weight * (_LARGE_KIN_DECAY if cause.kin_size else _KIN_DECAY) ** cause.nth_of_kin

    causes = group_by_cause(sorted(problems, key=lambda problem: problem not in new))
    ranked, said = list[Ranked](), set(_STOCK_WORDS)
    traits: Counter[str] = Counter()
    for cause in sorted(causes, key=prior, reverse=True)[:_MAX_CAUSES]:
        problem = cause.problems[0]
        text = " ".join([*(transcript.lines[index] for index in problem.core), problem.values])
        words = set(_WORD.findall(text.lower()))
        fresh = len(words - said)
        said |= words
        if problem.name or problem.verbatim or not ranked:
            novelty = 1.0
        elif fresh or problem.values:
            novelty = min(1.0, 0.7 + 0.1 * fresh, 0.5 + 2 * fresh / max(1, len(words)))
        else:
            continue
        if problem.name:  # Another type of exception, or another file, is likelier another fault.
            for trait in (problem.message.partition(":")[0], _file_of(problem)):
                novelty *= _SAME_TRAIT_DECAY ** min(traits[trait], 2)
                traits[trait] += 1
        ranked.append(Ranked(cause, prior(cause) * novelty / (1 + _RANK_DECAY * len(ranked))))
    return sorted(ranked, key=lambda entry: -entry.score)


def _is_plain_remark(transcript: Transcript, problem: Problem) -> bool:
    """Nothing but its place makes it look like a diagnostic."""
    is_remark = transcript.kind(problem.span.start) is Kind.REMARK
    return is_remark and not (problem.values or speaks_of_trouble(problem.message))


def _file_of(problem: Problem) -> str:
    return problem.place.path if problem.place else ""


def evidence_for(
    transcript: Transcript, problem: Problem, score: float, section: int, shown: set[str]
) -> Iterator[Evidence]:
    """Its core first. `shown` collects the long lines offered so far, so that none comes twice."""
    quote = _quoter(transcript, [*problem.core, *problem.support, *problem.detail])
    rows = [quote(index) for index in problem.core[1:]]
    yield (core := Evidence([_title_row(transcript, problem), *rows], score, section))
    shown.update(row.text.strip() for row in core.rows)
    if _are_a_pair(transcript, sides := problem.support[:2]):  # One side alone tells nothing.
        yield Evidence([*map(quote, sides)], score * _SUPPORT_SHARE, section, core)
        problem = evolve(problem, support=problem.support[2:])
    for indexes, share in ((problem.support, _SUPPORT_SHARE), (problem.detail, _DETAIL_SHARE)):
        for nth, index in enumerate(indexes):
            row = quote(index)
            if len(row.text) < 60 or row.text.strip() not in shown:
                shown.add(row.text.strip())
                yield Evidence([row], score * share * _LINE_DECAY**nth, section, core)
    yield from _bridges(transcript, sorted({*problem.core, *sides, *problem.support}), core)


def _are_a_pair(transcript: Transcript, indexes: Sequence[int]) -> bool:
    return len(indexes) == 2 and all(transcript.kind(index) is Kind.VALUE for index in indexes)


def _quoter(transcript: Transcript, indexes: Sequence[int]) -> Callable[[int], Row]:
    """Two long values that begin alike are shortened round the place where they part."""
    rows = {index: transcript.row(index, labelled=False) for index in sorted(indexes)}
    long = [index for index, row in rows.items() if len(row.text) > _LONG_VALUE_CHARS]
    for pair in pairwise(long):
        # Past a label such as `Expected:`, which differs from the other's.
        values = [_LABEL.sub("", rows[index].text, count=1) for index in pair]
        alike = shared_prefix(*values)
        if _LONG_VALUE_CHARS // 4 <= alike < max(map(len, values)):
            for index, value in zip(pair, values, strict=True):
                rows[index] = evolve(rows[index], focus=len(rows[index].text) - len(value) + alike)
    return rows.__getitem__


def _bridges(transcript: Transcript, chosen: Sequence[int], core: Evidence) -> Iterator[Evidence]:
    """The lines between two chosen ones, where they are hardly longer than the mark of a gap."""
    for above, below in pairwise(chosen):
        if 1 < below - above <= _BRIDGE_LINES + 1:
            rows = [transcript.row(index, labelled=False) for index in range(above, below + 1)]
            if 0 < sum(len(row.text) for row in rows[1:-1]) <= _BRIDGE_CHARS:
                yield Evidence(rows, core.score * _BRIDGE_SHARE, core.section, core)


def rest_of_report(
    transcript: Transcript, problem: Problem, core: Evidence, shown: set[str]
) -> Iterator[Evidence]:
    """What else a failed test printed that is alarming or names a file, for room that is spare."""
    hinted = transcript.hinted(problem.span)
    ends = dict.fromkeys([*hinted[:_REST_LINES], *hinted[-_REST_LINES:]])
    uses: Counter[object] = Counter()
    for index in ends:
        row, kind = transcript.row(index, labelled=False), transcript.kind(index)
        is_listing = kind is Kind.TROUBLE and transcript.indent(index) >= 4  # Of source code.
        if kind in _REST_SHARES and not is_listing and row.text.strip() not in shown:
            shown.add(row.text.strip())
            uses[shape := transcript.shape(index)] += 1
            if uses[shape] <= 2:
                yield Evidence([row], core.score * _REST_SHARES[kind], core.section, core)


def _title_row(transcript: Transcript, problem: Problem) -> Row:
    row = transcript.row(problem.core[0])
    return Row(problem.title, row.line) if problem.title else row


def naming_row(transcript: Transcript, problem: Problem) -> Row:
    """Some runners name a test below what it printed."""
    naming = (i for i in problem.core if problem.name and problem.name in transcript.lines[i])
    index = None if problem.title else next(naming, None)
    return _title_row(transcript, problem) if index is None else transcript.row(index)
