"""One failure or diagnostic, as both the families and the general selector report it."""

import re
from collections.abc import Sequence

from attrs import frozen

from toolgist.summarize.lines.places import Place
from toolgist_protocol import Severity

__all__ = ["Problem", "find_rule", "find_rule_at_end", "is_cosmetic", "is_grave"]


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


@frozen(kw_only=True, eq=False)
class Problem:
    """Its lines are indexes into a transcript, in three ranks."""

    message: str
    span: range
    core: Sequence[int]
    """What failed, why and where."""
    support: Sequence[int] = ()
    """The values that differed, the rest of the message, the failing statement."""
    detail: Sequence[int] = ()
    name: str | None = None
    place: Place | None = None
    rule: str | None = None
    severity: Severity = "error"
    weight: float = 1.0
    """How surely it is why the command failed."""
    title: str | None = None
    """Shown in place of its first line."""
    verbatim: bool = False
    """Only a problem with the very same message has the same cause, as with diagnostics."""
    titled: bool = False
    """A runner reports it as a failure, so it is not what a passing test merely logged."""
    values: str = ""
    """What tells one failed assertion from another with the same message."""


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
    return bool((rule and _GRAVE_CODE.match(rule)) or _GRAVE_WORDS.search(message))
