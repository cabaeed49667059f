"""How a call ended, and how its output is to be shown."""

import signal
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from attrs import field, frozen

from toolgist.catalog import entry_for
from toolgist_protocol import Attachment, Status

__all__ = [
    "STILL_RUNNING",
    "Condensed",
    "Display",
    "Ending",
    "Listed",
    "Outcome",
    "Paged",
    "Recalled",
    "Screen",
    "Summarized",
    "exited",
    "stopped",
    "tool_stopped",
]

_SHELL_SIGNAL_BASE = 128
_VERDICTS = {"timed_out": "timed out", "interrupted": "interrupted before it ended"}


@frozen
class Ending:
    verdict: str | None = None
    """The first line of the model's text; for a failure, by default, the error."""
    exit_code: int | None = None


@frozen
class Display:
    headline: str | None = None
    """For `message.content`, in place of the summarizer's."""


class Summarized(Display):
    """Whole if it fits the budget, and otherwise as its summary."""


class Listed(Summarized):
    """The inline view joins its lines with commas."""


class Condensed(Summarized):
    """A run loses only its noise and repeats, and keeps every other line as it was printed."""


@frozen(kw_only=True)
class Paged(Display):
    """Verbatim from its start, as far as the budget goes."""

    first_line: int | None = None
    """For a range of a file, the number there of the output's first line."""
    next_call: Callable[[int], str] | None = None
    """The tool's own call that goes on from one of the output's lines."""
    closing: str = ""
    """A note to add when all of it fits."""


@frozen(kw_only=True)
class Screen(Display):
    """What a full-screen program shows, in place of the bytes that drew it."""

    text: str


@frozen(kw_only=True)
class Recalled(Display):
    """A part of an earlier result's output, in place of any of the call's own."""

    id: str
    offset: int = 1
    """A negative one counts from the end."""
    column: int = 1
    limit: int | None = None
    pattern: str | None = None
    context: int = 0


@frozen(kw_only=True)
class Outcome:
    """The output itself went to `Context.output`."""

    status: Status = "ok"
    error: str | None = None
    fields: Mapping[str, Any] = field(factory=dict)
    """Added to `response`."""
    notes: Sequence[str] = ()
    """What the model must be told whatever is cut, in a sentence each."""
    files: Sequence[str] = ()
    facts: object = None
    """For the summarizer, as `Subject.facts`."""
    ending: Ending = Ending()
    display: Display = field(factory=Summarized)
    secrets: Sequence[str] = ()
    """Text in the output that is secret for reasons that the output does not show."""
    attachments: Sequence[Attachment] = ()


STILL_RUNNING = Outcome(status="running", ending=Ending("still running"))


def exited(code: int, *, negative_is_signal: bool = True) -> Outcome:
    verdict = f"exit code {code}"
    if code < 0 and negative_is_signal:
        name = next((item.name for item in signal.Signals if item == -code), f"signal {-code}")
        code = _SHELL_SIGNAL_BASE - code
        verdict = f"exit code {code} (killed by {name})"
    fields = {"exit_code": code}
    if code == 0:
        return Outcome(ending=Ending(exit_code=0), fields=fields)
    error = f"Command failed with {verdict}"
    return Outcome(status="failed", error=error, ending=Ending(verdict, code), fields=fields)


def stopped(what: str, status: str, timeout_seconds: float | None = None) -> Outcome:
    """For a run with no exit code of its own. `what` is a noun, such as "Command"."""
    verdict = _VERDICTS.get(status, status)
    if timeout_seconds and status == "timed_out":
        verdict += f" after {timeout_seconds:g} s"
    was = "" if status in ("timed_out", "failed") else "was "
    return Outcome(
        status=cast(Status, status),
        error=f"{what} {was}{verdict}",
        ending=Ending(verdict),
        fields={"exit_code": None} if what == "Command" else {},
    )


def tool_stopped(tool: str, status: str) -> Outcome:
    return stopped("Command" if entry_for(tool).kind == "command" else "Tool", status)
