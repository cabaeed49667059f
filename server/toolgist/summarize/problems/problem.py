"""One failure or diagnostic, as both the families and the general selector report it."""

import math
import re
from collections.abc import Iterable, Sequence

from attrs import define

from toolgist.summarize.lines.places import Place
from toolgist.summarize.problems.weights import W, Weight
from toolgist_protocol import Severity

__all__ = [
    "RunProblem",
    "diagnostic_weight",
    "distinct",
    "find_rule",
    "find_rule_at_end",
    "is_cosmetic",
    "is_grave",
]


_CODE = re.compile(r"(?<![\w/.-])([A-Z]{1,4}\d{3,4}|[A-Z]\w+/[A-Z]\w+(?=:))(?![\w.])")
_NAME_AT_END = re.compile(
    r"(?:  |[\[(])([a-z@][\w@]*(?:[-/.][\w@]+)+|[a-z]+[A-Z]\w+|-W[\w=+-]+)[\])]?$"
)
_BRACKETED = re.compile(
    r" [\[(]([A-Z]{1,4}\d{3,4}|[A-Za-z][\w-]+(?:\.[A-Za-z][\w-]+){2,}|[a-z]+(?:-[\w.]+)+(?=,))"
    r"(?:,[\w-]+)?[\])]$"
)
# By the letters that most linters share: conventions, refactorings, documentation, whitespace.
_COSMETIC = re.compile(r"(?:[CDINQRW]|UP|SIM|RET|ANN|COM|MD|ST)\d|E[1-7]\d\d$")
_COSMETIC_LETTER = re.compile(r"\W*[CRW]: ")
_GRAVE_CODE = re.compile(r"[EF]\d{4}$|E9\d\d$|F8[12]\d$")
_GRAVE_WORDS = re.compile(
    r"(?i)(?<!be )undefined|syntax|not defined|pars(?:e|ing) error|cannot find"
)


@define(kw_only=True, eq=False)
class RunProblem:
    """Its lines are indexes into a transcript, in three ranks."""

    message: str
    span: range
    core: Sequence[int]
    """What failed, why and where."""
    support: Sequence[int] = ()
    """The values that differed, the rest of the message, the failing statement."""
    detail: Sequence[int] = ()
    printed: range = range(0)
    """What a failed test wrote, as against what its runner says of it."""
    name: str | None = None
    place: Place | None = None
    origin: Place | None = None
    """Where the tool reported it, if `place` is the user's line that led there."""
    rule: str | None = None
    severity: Severity = "error"
    factors: tuple[Weight, ...] = (W.ERROR,)
    title: str | None = None
    """Shown in place of its first line."""
    verbatim: bool = False
    """It is a diagnostic: only a problem with the very same message has the same cause."""
    titled: bool = False
    """A runner reports it as a failure, so it is not what a passing test merely logged."""
    values: str = ""
    """What tells one failed assertion from another with the same message."""
    dropped: str = ""
    """The stage that decided not to show it, and why."""

    @property
    def weight(self) -> float:
        """How surely it is why the command failed."""
        return math.prod(self.factors)

    @property
    def printed_path(self) -> str:
        place = self.origin or self.place
        return place.path if place else ""

    def scale(self, *factors: Weight) -> None:
        self.factors += factors


def distinct(problems: Iterable[RunProblem]) -> list[RunProblem]:
    """Drops the diagnostics that a build lists again at its end, or prints for each target."""
    first: dict[object, RunProblem] = {}
    for problem in problems:
        # A program's own message is a new event each time.
        is_diagnostic = problem.verbatim and problem.place and problem.place.line
        key = (problem.origin or problem.place, problem.message) if is_diagnostic else problem
        if first.setdefault(key, problem) is not problem:
            problem.dropped = "reading: the same diagnostic was printed before"
    return [*first.values()]


def find_rule(message: str) -> str | None:
    match = _CODE.search(message[:80]) or _NAME_AT_END.search(message[-80:])
    return match[1] if match else find_rule_at_end(message)


def find_rule_at_end(text: str) -> str | None:
    """One in brackets, which is a rule's name also on the last line of a wrapped message."""
    match = _BRACKETED.search(text[-120:])
    return match[1] if match else None


def is_cosmetic(rule: str, message: str) -> bool:
    return bool(_COSMETIC.match(rule) or _COSMETIC_LETTER.match(message))


def is_grave(rule: str | None, message: str) -> bool:
    """Whether the code would not even run."""
    return bool(_GRAVE_CODE.match(rule or "") or _GRAVE_WORDS.search(f"{rule} {message}"))


def diagnostic_weight(rule: str | None, message: str, *, warns: bool) -> tuple[Weight]:
    return (
        W.WARNING if warns else W.GRAVE_DIAGNOSTIC if is_grave(rule, message) else W.DIAGNOSTIC,
    )
