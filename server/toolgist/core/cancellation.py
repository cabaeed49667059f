"""Asks running work to stop. The work checks; nothing is interrupted from outside."""

import threading

__all__ = ["Cancellation", "CancelledError"]


class CancelledError(Exception):
    pass


class Cancellation:
    def __init__(self) -> None:
        self._event = threading.Event()

    @property
    def cancelled(self) -> bool:
        return self._event.is_set()

    def cancel(self) -> None:
        self._event.set()

    def check(self) -> None:
        if self._event.is_set():
            raise CancelledError

    def wait(self, seconds: float) -> bool:
        """Sleeps until cancelled, or for `seconds`. Returns whether it is cancelled."""
        return self._event.wait(seconds)
