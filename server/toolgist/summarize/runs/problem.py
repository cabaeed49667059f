"""One failure or diagnostic, as both the families and the general selector report it."""

from collections.abc import Sequence

from attrs import frozen

from toolgist.summarize.runs.places import Place
from toolgist_protocol import Severity

__all__ = ["Problem"]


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
