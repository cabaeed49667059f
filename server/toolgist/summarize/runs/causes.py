"""Groups problems by cause, so that many of one kind cannot crowd out another, and ranks those."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from itertools import chain

from attrs import define

from toolgist.summarize.lines.kinds import Kind
from toolgist.summarize.lines.places import leading_place
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.lines.words import ASSERTION, DECLARED
from toolgist.summarize.problems.problem import RunProblem
from toolgist.summarize.problems.weights import W
from toolgist.summarize.runs.reading import RunReading
from toolgist.summarize.usual import Usual

__all__ = ["Cause", "group_by_cause", "is_aside", "is_declared", "rank", "worth_showing"]

# A status code is a reason, where other figures are only particulars.
_NUMBER = re.compile(
    r"\b(?:0x)?[\da-f]{7,}\b|(?<!error: )(?<!status )(?<!HTTP )(?<!HTTP/1\.1 )(?<!\d)\d+"
)
_PARTICULAR = re.compile(r"""["'`‘“][^"'`’”]{0,200}["'`’”]|(?<!\S)\S*?(?:[/_#]|\w\.\w|::)\S*""")
_ROW_AND_COLUMN = re.compile(r"^\d+:\d+")
_MAX_VARIANTS = 3
_MAX_SIMILAR, _ROUTINE_PROBLEMS = 8, 20
_SIMILAR_SHOWN = 4
_MAX_CAUSES, _MAX_DIAGNOSTICS = 80, 10
_WARNINGS, _ERRORS_IN_A_SUCCESS, _DOUBTS_IN_A_SUCCESS = 2, 6, 2


@define(eq=False)
class Cause:
    problems: list[RunProblem]
    """The first stands for them all."""
    nth_similar: int = 0
    """How many causes that differ from it only in names, values or places come before it."""
    similar: int = 0
    """Where those are too many to show, the number of problems that they have in all."""
    unshown: tuple[RunProblem, ...] = ()
    """For the first of so many, the problems that none of those shown stands for."""

    @property
    def problem(self) -> RunProblem:
        return self.problems[0]

    @property
    def score(self) -> float:
        return self.problem.weight

    @property
    def is_uniform(self) -> bool:
        """Whether its problems say the same, but for numbers and places."""
        return len({_NUMBER.sub("0", _said(each) + each.values) for each in self.problems}) == 1

    def drop(self, reason: str) -> None:
        for problem in self.problems:
            problem.dropped = reason


def group_by_cause(problems: Iterable[RunProblem], usual: Usual | None) -> list[Cause]:
    by_key: dict[object, Cause] = {}
    by_likeness: dict[tuple[str, str], list[Cause]] = {}
    for problem in problems:
        keys = [(problem.titled, key) for key in _keys(problem)]
        if cause := next((by_key[key] for key in keys if key in by_key), None):
            cause.problems.append(problem)
            continue
        by_likeness.setdefault(_likeness(problem), []).append(cause := Cause([problem]))
        by_key.update(dict.fromkeys(keys, cause))
    causes = []
    for similar in _joined_by_template(by_likeness.values(), usual):
        first = similar[0].problem
        limit = len(similar) if len(similar) <= _MAX_SIMILAR else _SIMILAR_SHOWN
        is_minor = first.weight < W.ERROR and len(similar) > _MAX_VARIANTS
        if first.origin or (first.rule and (first.severity == "warning" or is_minor)):
            limit = 1
        similar[0].unshown = tuple(p for cause in similar[limit:] for p in cause.problems)
        size = sum(len(cause.problems) for cause in similar) if similar[limit:] else 0
        for nth, cause in enumerate(similar):
            cause.nth_similar, cause.similar = nth, size
            if nth >= limit:
                cause.drop("group: counted with the first of many similar causes")
        causes += similar
    return causes


def _joined_by_template(
    groups: Collection[list[Cause]], usual: Usual | None
) -> Iterator[list[Cause]]:
    """Many messages that differ in a word, such as a user's name, are similar too."""
    known = usual.templates if usual and len(groups) > 1 else []
    templates = {index: each for each in known for index in each.lines}
    by_template: dict[object, list[list[Cause]]] = {}
    for group in groups:
        first = group[0].problem
        is_one_line = len(first.core) == 1 and not (first.name or first.rule)
        template = templates.get(first.span.start) if is_one_line else None
        by_template.setdefault(template or first, []).append(group)
    for alike in by_template.values():
        yield from [[*chain.from_iterable(alike)]] if len(alike) > _MAX_SIMILAR else alike


def rank(causes: Sequence[Cause], new: Set[RunProblem]) -> list[Cause]:
    """A cause ranks by its weight, how many similar ones precede it, and whether it is new."""
    causes = [cause for cause in causes if not cause.problem.dropped]
    for cause in causes:
        first = cause.problem
        first.factors = max(cause.problems, key=lambda problem: problem.weight).factors
        decay = W.ONE_OF_MANY_SIMILAR if cause.similar else W.SIMILAR_CAUSE
        first.scale(decay.times(cause.nth_similar))
        if first in new:
            first.scale(W.NEW_SINCE_LAST_RUN)
    ranked = sorted(causes, key=lambda cause: -cause.score)
    for cause in ranked[_MAX_CAUSES:]:
        cause.drop(f"rank: not among the best {_MAX_CAUSES} causes")
    return ranked[:_MAX_CAUSES]


def worth_showing(
    transcript: Transcript, reading: RunReading, ranked: Sequence[Cause]
) -> list[Cause]:
    """Picks the causes that the summary is about, and after them those for room that is spare."""
    policy = reading.scope.policy
    errors = [cause for cause in ranked if cause.problem.severity == "error"]
    warnings = [cause for cause in ranked if cause.problem.severity == "warning"]
    if not reading.failed and any(report.run for report in reading.reports):
        return warnings[:_WARNINGS]
    if not reading.failed:
        errors = [cause for cause in errors if cause.score >= W.SHOWN]
        sure = [cause for cause in errors if _matters_in_a_success(transcript, reading, cause)]
        main = sure[:_ERRORS_IN_A_SUCCESS] + warnings[:_WARNINGS]
        lesser = [cause for cause in errors if cause not in sure][:_DOUBTS_IN_A_SUCCESS]
        lesser += [cause for cause in warnings[_WARNINGS:] if cause.problem.verbatim]
    elif not reading.has_strong_problem or (policy.is_thorough and not reading.explained):
        return list(ranked)
    else:
        known, floor = set(reading.known), min(1, ranked[0].score) * policy.shown
        errors = [cause for cause in errors if cause.score >= floor or cause.problem in known]
        diagnostics = [c for c in errors if c.problem.verbatim and not policy.is_thorough]
        lesser = diagnostics[_MAX_DIAGNOSTICS:]
        main = [cause for cause in errors if cause not in lesser] + warnings[:_WARNINGS]
        # A linter's warnings fail the run too; a compiler's only stand beside its errors.
        lesser += [] if reading.explained else warnings[_WARNINGS:]
    for cause in lesser:
        cause.problem.scale(W.LESSER)
    return main + lesser


def _matters_in_a_success(transcript: Transcript, reading: RunReading, cause: Cause) -> bool:
    """Among like lines, as in a log, a word of failure is news unless it is itself the routine."""
    is_rare = len(cause.problems) + len(cause.unshown) < _ROUTINE_PROBLEMS
    return is_declared(transcript, cause.problem) or bool(reading.habits and is_rare)


def is_declared(transcript: Transcript, problem: RunProblem) -> bool:
    """Whether the program reports it as an error, and does not only use such a word."""
    head = problem.span.start
    is_logged = transcript.kind(head) is Kind.LOGGED
    return is_logged or problem.titled or bool(DECLARED.match(transcript.lines[head]))


def is_aside(reading: RunReading, problem: RunProblem) -> bool:
    """Of such a problem, only what and where is shown."""
    if problem.severity == "warning" and (reading.has_strong_problem or not reading.failed):
        return True
    return any(factor is W.LESSER for factor in problem.factors)


def _keys(problem: RunProblem) -> list[object]:
    message = _said(problem)
    if problem.verbatim:
        return [(problem.severity, problem.rule, message, problem.values)]
    if problem.values or ASSERTION.search(message):
        # One assertion is one cause whatever its values, but two that differ in them are two.
        exact = (problem.severity, message, problem.values)
        if not problem.place:
            return [exact]
        here = (problem.place, _NUMBER.sub("0", _PARTICULAR.sub("", message))[:20])
        return [here, exact] if problem.values or len(message) > 30 else [here]
    alike = (problem.severity, _NUMBER.sub("0", message))
    # Tests that fail in one statement, each on a name of its own, have one cause.
    return (
        [alike, (problem.place, _likeness(problem))] if problem.name and problem.place else [alike]
    )


def _likeness(problem: RunProblem) -> tuple[str, str]:
    if problem.origin:  # One line of the user's makes a library's templates fail in many ways.
        return problem.severity, str(problem.place)
    if problem.rule:
        return problem.severity, problem.rule
    start, colon, rest = _said(problem).partition(": ")
    if not colon or " " in start:
        start, rest = "", start + rest
    return problem.severity, _NUMBER.sub("0", start + _PARTICULAR.sub("", rest))


def _said(problem: RunProblem) -> str:
    """The message, less the place that it starts with."""
    placed = leading_place(problem.message)
    message = placed[1] if placed else _ROW_AND_COLUMN.sub("", problem.message)
    return " ".join(message.split())
