"""Runs the engine's blocking work for an asyncio front end, and reports its progress."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from toolgist.catalog import entry_for
from toolgist.engine.call import Call
from toolgist.engine.consent import Ask
from toolgist_protocol import ToolProgress, ToolResult

__all__ = ["Dispatcher"]

T = TypeVar("T")

MAX_COMMANDS = 64
"""Further commands wait their turn. Background commands do not count."""
_PROGRESS_SECONDS = 0.1


class Dispatcher:
    """Separate pools, so that waiting commands, slow tools and long summaries hold up no read."""

    def __init__(self, before_work: Callable[[], None] = lambda: None) -> None:
        """`before_work` runs first on each worker, and may block to hold the work back."""
        self._before_work = before_work
        self._pools = {
            "command": ThreadPoolExecutor(MAX_COMMANDS, "command"),
            "write": ThreadPoolExecutor(1, "write"),  # One thread keeps them in the order sent.
            "other": ThreadPoolExecutor(32, "tool"),
        }
        self._slow = ThreadPoolExecutor(16, "slow")
        self._quick = ThreadPoolExecutor(8, "quick")

    async def run(self, work: Callable[[], T], *, is_quick: bool = False) -> T:
        """Work is quick if it takes no longer for a larger output, as a page of one does not."""
        pool = self._quick if is_quick else self._slow
        return await asyncio.wrap_future(pool.submit(self._held, work))

    async def execute(
        self, call: Call, ask: Ask, on_progress: Callable[[ToolProgress], None]
    ) -> ToolResult:
        """Reports each change until the call ends, which a background command does later."""
        loop = asyncio.get_running_loop()
        pool = self._pools[entry_for(call.request.tool).kind]
        queued = pool.submit(self._held, lambda: call.run(ask))

        def tick(last: ToolProgress | None) -> None:
            if call.ended.is_set() or (call.cancellation.cancelled and queued.cancel()):
                return
            if (progress := call.progress()) and progress != last:
                on_progress(progress)
            loop.call_later(_PROGRESS_SECONDS, tick, progress)

        first_tick = loop.call_later(_PROGRESS_SECONDS, tick, None)
        try:
            return await asyncio.wrap_future(queued)
        except asyncio.CancelledError:
            if not call.cancellation.cancelled:  # It is the waiting task that was cancelled.
                call.cancellation.cancel()
                raise
            if not queued.cancelled():
                raise
            # Out of the queue, to be answered as cancelled.
            return await self.run(call.run, is_quick=True)
        finally:
            if call.ended.is_set():
                first_tick.cancel()

    def close(self) -> None:
        for pool in (*self._pools.values(), self._slow, self._quick):
            pool.shutdown(wait=False, cancel_futures=True)

    def _held(self, work: Callable[[], T]) -> T:
        self._before_work()
        return work()
