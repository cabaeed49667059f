"""Groups problems by cause, so that many of one kind cannot crowd out another."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from attrs import define

from toolgist.summarize.lines.places import leading_place
from toolgist.summarize.lines.words import ASSERTION
from toolgist.summarize.problems.problem import Problem
from toolgist.summarize.problems.weights import W

__all__ = ["Cause", "group_by_cause"]

# A status code is a reason, where other figures are only particulars.
_NUMBER = re.compile(
    r"\b(?:0x)?[\da-f]{7,}\b|(?<!error: )(?<!status )(?<!HTTP )(?<!HTTP/1\.1 )(?<!\d)\d+"
)
_PARTICULAR = re.compile(r"""["'`‘“][^"'`’”]{0,200}["'`’”]|(?<!\S)\S*?(?:[/_#]|\w\.\w|::)\S*""")
_ROW_AND_COLUMN = re.compile(r"^\d+:\d+")
_MAX_VARIANTS = 3
_MAX_SIMILAR = 8
_SIMILAR_SHOWN = 4
_KEY_CHARS = 200


@define(eq=False)
class Cause:
    problems: list[Problem]
    """The first stands for them all."""
    nth_similar: int = 0
    """How many causes that differ from it only in names, values or places come before it."""
    similar: int = 0
    """Where those are too many to show, the number of problems that they have in all."""
    unshown: tuple[Problem, ...] = ()
    """For the first of so many, the problems that none of those shown stands for."""

    @property
    def problem(self) -> Problem:
        return self.problems[0]

    @property
    def score(self) -> float:
        return self.problem.weight

    def drop(self, reason: str) -> None:
        for problem in self.problems:
            problem.dropped = reason


def group_by_cause(problems: Iterable[Problem]) -> list[Cause]:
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
    for similar in _merged_by_template(by_likeness):
        first = similar[0].problem
        limit = len(similar) if len(similar) <= _MAX_SIMILAR else _SIMILAR_SHOWN
        is_minor = first.weight < W.ERROR and len(similar) > _MAX_VARIANTS
        if first.rule and (first.severity == "warning" or is_minor):
            limit = 1
        similar[0].unshown = tuple(p for cause in similar[limit:] for p in cause.problems)
        size = sum(len(cause.problems) for cause in similar) if similar[limit:] else 0
        for nth, cause in enumerate(similar):
            cause.nth_similar, cause.similar = nth, size
            if nth >= limit:
                cause.drop("group: counted with the first of many similar causes")
        causes += similar
    return causes


def _merged_by_template(
    by_likeness: Mapping[tuple[str, str], list[Cause]],
) -> Iterator[list[Cause]]:
    """Joins groups of causes where many differ only in a word of their own: a name, an id."""
    uses = Counter(word for _, message in by_likeness for word in set(message.split()))
    by_template: dict[object, list[list[Cause]]] = {}
    for (severity, message), group in by_likeness.items():
        words = [word if uses[word] > 1 else "" for word in message.split()]
        is_template = 3 * words.count("") <= len(words)
        by_template.setdefault((severity, *(words if is_template else [message])), []).append(group)
    for groups in by_template.values():
        yield from (
            [[cause for group in groups for cause in group]]
            if len(groups) > _MAX_SIMILAR
            else groups
        )


def _keys(problem: Problem) -> list[object]:
    message = _said(problem)
    if problem.verbatim:
        return [(problem.severity, problem.rule, message)]
    if problem.values or ASSERTION.search(message):
        # One assertion is one cause whatever its values, but two that differ in them are two.
        exact = (problem.severity, message, problem.values)
        if not problem.place:
            return [exact]
        here = (problem.place, _NUMBER.sub("0", _PARTICULAR.sub("", message))[:20])
        return [here, exact] if problem.values or len(message) > 30 else [here]
    alike = (problem.severity, _NUMBER.sub("0", message))
    return [alike, (problem.place, _likeness(problem))] if problem.place else [alike]


def _likeness(problem: Problem) -> tuple[str, str]:
    if problem.rule:
        return problem.severity, problem.rule
    start, colon, rest = _said(problem).partition(": ")
    if not colon or " " in start:
        start, rest = "", start + rest
    return problem.severity, _NUMBER.sub("0", start + _PARTICULAR.sub("", rest))


def _said(problem: Problem) -> str:
    """The message, less the place that it starts with."""
    placed = leading_place(problem.message)
    message = placed[1] if placed else _ROW_AND_COLUMN.sub("", problem.message)
    return " ".join(message[:_KEY_CHARS].split())
