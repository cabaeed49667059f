"""Scores the causes against each other, and chooses those that are worth showing."""

import re
from collections import Counter
from collections.abc import Sequence, Set

from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.lines.words import speaks_of_trouble
from toolgist.summarize.problems.problem import Problem
from toolgist.summarize.problems.weights import W
from toolgist.summarize.runs.group import Cause
from toolgist.summarize.runs.reading import Reading

__all__ = ["rank", "worth_showing"]

_MAX_CAUSES = 80
_FREQUENT = 8
_VERY_FREQUENT = 30
_WARNINGS = 2
_MAX_DIAGNOSTICS = 10
_ERRORS_IN_A_SUCCESS = 6
_WORD = re.compile(r"[^\W\d]\w+|(?<=[a-z]:)\d+\b")
_STOCK_WORDS = frozenset({"fail", "failed", "failure", "failures", "error", "errors", "test", "ms"})


def rank(transcript: Transcript, causes: Sequence[Cause], new: Set[Problem]) -> list[Cause]:
    """Best first. A cause sinks by how much of it better ones have already said."""
    causes = [cause for cause in causes if not cause.problem.dropped]
    for cause in causes:
        _weigh(cause, is_new=cause.problem in new)
    ranked, said = list[Cause](), set(_STOCK_WORDS)
    traits: Counter[str] = Counter()
    for nth, cause in enumerate(sorted(causes, key=lambda cause: -cause.score)):
        problem = cause.problem
        if nth >= _MAX_CAUSES:
            cause.drop(f"score: not among the best {_MAX_CAUSES} causes")
            continue
        text = " ".join([*(transcript.lines[index] for index in problem.core), problem.values])
        words = set(_WORD.findall(text.lower()))
        fresh = len(words - said)
        said |= words
        if problem.name:  # Another type of exception, or another file, is likelier another fault.
            own = [problem.message.partition(":")[0], problem.place.path if problem.place else ""]
            problem.scale(W.SAME_TYPE_OR_FILE.times(sum(min(traits[t], 2) for t in own)))
            traits.update(own)
        elif ranked and not problem.verbatim:
            if not (fresh or problem.values):
                cause.drop("score: better causes hold all of its words")
                continue
            novelty = min(1.0, 0.4 + fresh / 5, 4 * fresh / max(1, len(words)))
            problem.scale(W.FEW_NEW_WORDS.times(1 - novelty))
        problem.scale(W.RANK.times(len(ranked)))
        ranked.append(cause)
    return sorted(ranked, key=lambda cause: -cause.score)


def _weigh(cause: Cause, *, is_new: bool) -> None:
    first, size = cause.problem, max(len(cause.problems), cause.similar)
    first.factors = max(cause.problems, key=lambda problem: problem.weight).factors
    if first.rule and size == 1:  # A rule that is broken once is likelier a slip than a style.
        first.scale(W.LONE_RULE)
    elif size >= _FREQUENT and not (first.name or first.verbatim):
        # A complaint that is made so often was survived.
        only_placed = first.factors[0] is W.REMARK and not speaks_of_trouble(first.message)
        if (only_placed and not first.values) or (size >= _VERY_FREQUENT and first.weight < W.SURE):
            first.scale(W.FREQUENT_AND_VAGUE)
        elif size >= _VERY_FREQUENT or not first.place:
            first.scale(W.FREQUENT)
    decay = W.ONE_OF_MANY_SIMILAR if cause.similar else W.SIMILAR_CAUSE
    first.scale(decay.times(cause.nth_similar), W.NEW_SINCE_LAST_RUN.times(is_new))


def worth_showing(reading: Reading, ranked: Sequence[Cause]) -> list[Cause]:
    """The causes that the summary is about. The others become asides, for room that is spare."""
    errors = [cause for cause in ranked if cause.problem.severity == "error"]
    warnings = [cause for cause in ranked if cause.problem.severity == "warning"]
    if not reading.failed and (tests := [report for report in reading.reports if report.run]):
        main = [c for c in warnings if any(c.problem in report.problems for report in tests)][:1]
    elif not reading.failed:
        main = [c for c in errors if c.score >= W.SHOWN][:_ERRORS_IN_A_SUCCESS] + warnings[
            :_WARNINGS
        ]
    elif not reading.has_strong_problem or (reading.job and not reading.explained):
        main = list(ranked)
    else:
        known = set(reading.known)
        floor = min(1, ranked[0].score) * (W.SHOWN_IN_CI if reading.job else W.SHOWN)
        errors = [cause for cause in errors if cause.score >= floor or cause.problem in known]
        surplus = [c for c in errors if c.problem.verbatim and not reading.job][_MAX_DIAGNOSTICS:]
        # A linter's warnings fail the run too; a compiler's only stand beside its errors.
        matter = (
            reading.job or not reading.explained or any(r.warnings_fail for r in reading.reports)
        )
        main = [cause for cause in errors if cause not in surplus]
        main += warnings[: 3 * _WARNINGS if reading.is_lint else _WARNINGS if matter else 0]
    for cause in set(ranked) - set(main):
        cause.problem.scale(W.ASIDE)
    return main
