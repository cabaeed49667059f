"""The calls that are under way, and what ended ones left running, by result id."""

import contextlib
import threading
import time
from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakValueDictionary

from toolgist.core.cancellation import Cancellation
from toolgist.core.errors import ToolError
from toolgist.core.tool import Job
from toolgist.store.errors import StoreError, UnknownResultError
from toolgist.store.store import Store

__all__ = ["JobTable", "Running"]

_STOP_SECONDS = 10
_CLOSE_SECONDS = 3


class Running(NamedTuple):
    cancellation: Cancellation
    ended: threading.Event


class JobTable:
    def __init__(self, store: Store) -> None:
        self.running: dict[str, Running] = {}
        self.started: WeakValueDictionary[str, Job] = WeakValueDictionary()
        """A job stays here after its call has ended, for as long as it has processes to watch."""
        self._store = store

    def stop(self, result_id: str) -> str:
        if call := self.running.get(result_id):
            call.cancellation.cancel()
            call.ended.wait(_STOP_SECONDS)
            return f"Stopped {result_id}."
        if (job := self.started.get(result_id)) and job.stop():
            return f"Stopped the processes that {result_id} left running."
        try:
            record = self._store.record(result_id)
        except (StoreError, UnknownResultError) as error:
            raise ToolError(str(error)) from error
        if record.status == "running":
            raise ToolError(f"{result_id} was started by another toolgist process")
        ending = (record.result or {}).get("error") or record.status
        return f"{result_id} had already ended: {ending}."

    @contextlib.contextmanager
    def cancelling(self) -> Iterator[None]:
        """Cancels every call before the block, and waits a little for them after it."""
        calls = list(self.running.values())
        for call in calls:
            call.cancellation.cancel()
        deadline = time.monotonic() + _CLOSE_SECONDS
        yield
        for call in calls:
            call.ended.wait(deadline - time.monotonic())
