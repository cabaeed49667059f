"""Follows a running command to its end, and replies early where it is to go on without a caller."""

import math
import threading
import time
from collections.abc import Callable, Sequence

from attrs import evolve

from toolgist.core.outcome import Outcome, stopped
from toolgist.core.tool import Context, Job
from toolgist.tools.shell.endings import ended
from toolgist.tools.shell.launcher import TERM_SECONDS
from toolgist.tools.shell.process import Process
from toolgist.tools.shell.waiting import Wait

__all__ = ["Command"]

_TICK_SECONDS = 0.05
_LINGER_SECONDS = 0.3
"""How long output is still taken after the shell has exited."""
_TAIL_BYTES = 4096
_CHILD_NOTE = (
    "a child process is still running in the background, and what it prints from now on is not"
    " kept; use background=true to follow one"
)


class Command(Job):
    def __init__(
        self,
        text: str,
        process: Process,
        context: Context,
        *,
        timeout: float | None,
        wait: Wait,
        background_timeout: float | None,
        notes: Sequence[str] = (),
    ) -> None:
        """Once `wait` is over the reply is `running`, and `background_timeout` is in force."""
        self._text = text
        self._process = process
        self._context = context
        self._timeout = timeout
        self._background_timeout = background_timeout
        self._wait: Wait | None = wait
        self._notes = list(notes)
        self._started = time.monotonic()
        self._tail = b""
        self._output_ended = False

    def wait(self) -> Outcome:
        try:
            outcome = self._follow()
        except BaseException:
            self._process.kill()
            self._process.finish()
            self._release()
            raise
        notes, self._notes = self._notes, []
        if outcome.status != "running":
            was_stopped = outcome.ending.exit_code is None
            has_children = not self._output_ended or self._process.has_members()
            if has_children:
                threading.Thread(target=self._outlast_children, daemon=True).start()
            else:
                self._release()
            if not self._output_ended or (has_children and not was_stopped):
                notes.append(_CHILD_NOTE)
        return evolve(outcome, notes=[*notes, *outcome.notes]) if notes else outcome

    def stop(self) -> bool:
        return self._process.stop_children()

    def _follow(self) -> Outcome:
        process, cancellation = self._process, self._context.cancellation
        deadline = self._started + (self._timeout or math.inf)
        if self._wait and self._wait.is_at_once:
            return self._running(self._wait)
        while (code := process.wait(_TICK_SECONDS if self._output_ended else 0)) is None:
            if cancellation.cancelled or time.monotonic() > deadline:
                status = "cancelled" if cancellation.cancelled else "timed_out"
                self._terminate()
                return evolve(stopped("Command", status, self._timeout), notes=process.finish()[1])
            if self._wait and self._is_over(self._wait):
                return self._running(self._wait)
            if not self._output_ended:
                self._copy(self._take)
        self._drain()
        stages, notes = process.finish()
        if code and cancellation.cancelled:  # The daemon's end signalled it before we did.
            return stopped("Command", "cancelled")
        outcome = self._ended(code, stages)
        notes += self._wait.notes(has_ended=True) if self._wait else []
        return evolve(outcome, notes=[*outcome.notes, *notes]) if notes else outcome

    def _is_over(self, wait: Wait) -> bool:
        return wait.is_over()

    def _running(self, wait: Wait) -> Outcome:
        self._wait, self._timeout = None, self._background_timeout
        return Outcome(status="running", notes=wait.notes(has_ended=False))

    def _ended(self, code: int, stages: Sequence[int], *, had_input: bool = False) -> Outcome:
        tail = self._tail.decode(errors="replace")
        return ended(self._text, code, stages, tail, self._context, had_input=had_input)

    def _take(self, data: bytes) -> None:
        self._context.output.write(data)
        self._tail = (self._tail + data[-_TAIL_BYTES:])[-_TAIL_BYTES:]
        if self._wait:
            self._wait.feed(data)

    def _terminate(self) -> None:
        self._process.terminate()
        deadline = time.monotonic() + TERM_SECONDS
        while self._process.has_members() and time.monotonic() < deadline:
            self._copy(self._take)
        self._process.kill()
        self._process.wait(_LINGER_SECONDS)
        self._drain()

    def _drain(self) -> None:
        deadline = time.monotonic() + _LINGER_SECONDS
        reads = 0
        # A few reads at least, so that a slow disk cannot cost what the pipe still holds.
        while not self._output_ended and (time.monotonic() < deadline or reads < 3):
            self._copy(self._take)
            reads += 1

    def _copy(self, take: Callable[[bytes], None] | None) -> None:
        if self._output_ended:
            time.sleep(_TICK_SECONDS / 5 if take else _TICK_SECONDS * 5)
        elif (data := self._process.read(_TICK_SECONDS)) == b"":
            self._output_ended = True
        elif data and take:
            take(data)

    def _outlast_children(self) -> None:
        """Keeps the pipe open and empty, or a child would block or die when it next printed."""
        while self._process.has_members():
            self._copy(None)
        self._process.forget()
        while not self._output_ended:
            self._copy(None)
        self._process.close()

    def _release(self) -> None:
        self._process.forget()
        self._process.close()
