"""The outcome of a web request that did not come to its end."""

from attrs import evolve

from toolgist.core.cancellation import CancelledError
from toolgist.core.outcome import Ending, Outcome, stopped
from toolgist.web.reply import RefusedError

__all__ = ["failure"]


def failure(error: Exception | None, seconds: float) -> Outcome:
    if isinstance(error, CancelledError):
        return stopped("Request", "cancelled")
    if isinstance(error, TimeoutError):
        return evolve(stopped("Request", "timed_out", seconds), notes=[*filter(None, error.args)])
    if isinstance(error, RefusedError):
        return Outcome(status="denied", error=str(error), ending=Ending(f"denied: {error}"))
    return Outcome(status="failed", error=str(error))
