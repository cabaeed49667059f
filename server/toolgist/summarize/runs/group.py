"""Groups problems by cause, so that many of one kind cannot crowd out another."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from attrs import define

from toolgist.summarize.lines.places import leading_place
from toolgist.summarize.lines.wording import ASSERTION
from toolgist.summarize.problems.problem import Problem

__all__ = ["Cause", "group_by_cause"]

# A status code is a reason, where other figures are only particulars.
_NUMBER = re.compile(
    r"\b(?:0x)?[\da-f]{7,}\b|(?<!error: )(?<!status )(?<!HTTP )(?<!HTTP/1\.1 )(?<!\d)\d+"
)
_PARTICULAR = re.compile(r"""["'`‘“][^"'`’”]{0,200}["'`’”]|(?<!\S)\S*?(?:[/_#]|\w\.\w|::)\S*""")
_ROW_AND_COLUMN = re.compile(r"^\d+:\d+")
_PARAMETERS = re.compile(r"\[|(?<=\w)/(?!.*::)| \(")
_MAX_VARIANTS = 3
_MAX_KIN = 8
_KIN_SHOWN = 4
_KEY_CHARS = 200


@define(eq=False)
class Cause:
    problems: list[Problem]
    """The first stands for them all."""
    nth_of_kin: int = 0
    """How many causes that differ from it only in their particulars come before it."""
    kin_size: int = 0
    """Where its kin is too large to show, the number of problems in it."""
    unshown: tuple[Problem, ...] = ()
    """For the first of such a kin, the problems that none of those shown stands for."""


def group_by_cause(problems: Iterable[Problem]) -> list[Cause]:
    by_key: dict[object, Cause] = {}
    by_kin: dict[tuple[str, str], list[Cause]] = {}
    for problem in problems:
        keys = [(problem.titled, key) for key in _keys(problem)]
        cause = next((by_key[key] for key in keys if key in by_key), None)
        if cause:
            cause.problems.append(problem)
            continue
        kin = by_kin.setdefault(_kin(problem), [])
        kin.append(cause := Cause([problem]))
        by_key.update(dict.fromkeys(keys, cause))
    causes = []
    for merged in _merged_by_template(by_kin):
        kin = [variant for cause in merged for variant in _variants(cause)]
        for nth, cause in enumerate(kin):
            cause.nth_of_kin = nth
        first = kin[0].problems[0]
        minor = first.severity == "warning" or (first.rule and first.weight < 1)
        shown = kin if len(kin) <= _MAX_KIN else kin[:_KIN_SHOWN]
        if minor and first.rule and (first.severity == "warning" or len(kin) > _MAX_VARIANTS):
            shown = kin[:1]
        if len(shown) < len(kin):
            size = sum(len(cause.problems) for cause in kin)
            for cause in shown:
                cause.kin_size = size
            shown[0].unshown = tuple(p for cause in kin[len(shown) :] for p in cause.problems)
        causes += shown
    return causes


def _variants(cause: Cause) -> list[Cause]:
    """A few tests that fail in one shared assertion, on other values, may have other faults."""
    problems = cause.problems
    tests = {_PARAMETERS.split(problem.name or "")[0] for problem in problems}
    values = {_NUMBER.sub("0", problem.values) for problem in problems}
    apart = len(tests) == len(values) == len(problems) <= _MAX_VARIANTS
    return [Cause([problem]) for problem in problems] if apart else [cause]


def _merged_by_template(by_kin: Mapping[tuple[str, str], list[Cause]]) -> Iterator[list[Cause]]:
    """Joins kins where many differ only in a word that is their own: a name, an id."""
    uses = Counter(word for _, message in by_kin for word in set(message.split()))
    by_template: dict[object, list[list[Cause]]] = {}
    for (severity, message), kin in by_kin.items():
        words = [word if uses[word] > 1 else "" for word in message.split()]
        is_template = 3 * words.count("") <= len(words)
        by_template.setdefault((severity, *(words if is_template else [message])), []).append(kin)
    for kins in by_template.values():
        yield from [[cause for kin in kins for cause in kin]] if len(kins) > _MAX_KIN else kins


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
    return [alike, (problem.place, _kin(problem))] if problem.place else [alike]


def _kin(problem: Problem) -> tuple[str, str]:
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
