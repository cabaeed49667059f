"""Follows running commands to their end, and sees that none outlives the daemon."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from attrs import evolve

from toolgist.core.cancellation import CancelledError
from toolgist.core.outcome import Outcome, exited, stopped
from toolgist.core.tool import Context, Job, Sink
from toolgist.system.processes import ProcessGroup
from toolgist.system.shell import command_environment

__all__ = ["Command", "Commands"]

_TICK_SECONDS = 0.05
_TERM_SECONDS = 1.5
"""From SIGTERM to SIGKILL."""
_LINGER_SECONDS = 0.3
"""How long output is still taken after the shell has exited."""
_CHILD_NOTE = (
    "a child process is still running in the background, and what it prints from now on is not"
    " kept; use background=true to follow one"
)


class Commands:
    def __init__(self) -> None:
        self._environment = command_environment()
        self.groups: set[ProcessGroup] = set()
        self._closed = False

    def start(self, argv: Sequence[str], cwd: Path) -> ProcessGroup:
        if self._closed:
            raise CancelledError
        group = ProcessGroup(argv, cwd, self._environment)
        self.groups.add(group)
        return group

    def close(self) -> None:
        """Stops what commands left behind them, and any command that is still running."""
        self._closed = True
        _end(lambda: list(self.groups))


class Command(Job):
    def __init__(
        self, group: ProcessGroup, context: Context, timeout: float | None, *, background: bool
    ) -> None:
        self._group = group
        self._context = context
        self._timeout = timeout
        self._owes_reply = background
        self._live = context.shared.get(Commands).groups
        self._output_ended = False

    def wait(self) -> Outcome:
        if self._owes_reply:
            self._owes_reply = False
            return Outcome(status="running")
        try:
            outcome = self._run_to_end(self._context, self._timeout)
        except BaseException:
            self._group.kill()
            self._release()
            raise
        has_children = not self._output_ended or self._group.has_members()
        if has_children:
            threading.Thread(target=self._outlast_children, daemon=True).start()
        else:
            self._release()
        was_stopped = outcome.ending.exit_code is None
        notes = [_CHILD_NOTE] if (not self._output_ended if was_stopped else has_children) else []
        return evolve(outcome, notes=notes)

    def stop(self) -> bool:
        """Ends the children that outlived the shell."""
        had_children = self._group in self._live and self._group.has_members()
        _end(lambda: [self._group] if self._group in self._live else [])
        return had_children

    def _run_to_end(self, context: Context, timeout_seconds: float | None) -> Outcome:
        deadline = time.monotonic() + (timeout_seconds or math.inf)
        while (code := self._group.wait(_TICK_SECONDS if self._output_ended else 0)) is None:
            if context.cancellation.cancelled or time.monotonic() > deadline:
                status = "cancelled" if context.cancellation.cancelled else "timed_out"
                self._stop(context.output)
                return stopped("Command", status, timeout_seconds)
            if not self._output_ended:
                self._copy(context.output)
        self._drain(context.output)
        if code and context.cancellation.cancelled:  # The daemon's end signalled it before we did.
            return stopped("Command", "cancelled")
        return exited(code)

    def _stop(self, sink: Sink) -> None:
        self._group.terminate()
        deadline = time.monotonic() + _TERM_SECONDS
        while self._group.has_members() and time.monotonic() < deadline:
            self._copy(sink)
        self._group.kill()
        self._group.wait(_LINGER_SECONDS)
        self._drain(sink)

    def _drain(self, sink: Sink) -> None:
        deadline = time.monotonic() + _LINGER_SECONDS
        reads = 0
        # A few reads at least, so that a slow disk cannot cost what the pipe still holds.
        while not self._output_ended and (time.monotonic() < deadline or reads < 3):
            self._copy(sink)
            reads += 1

    def _copy(self, sink: Sink | None) -> None:
        if self._output_ended:
            time.sleep(_TICK_SECONDS / 5 if sink else _TICK_SECONDS * 5)
        elif (data := self._group.read(_TICK_SECONDS)) == b"":
            self._output_ended = True
        elif data and sink:
            sink.write(data)

    def _outlast_children(self) -> None:
        """Keeps the pipe open and empty, or a child would block or die when it next printed."""
        while self._group.has_members():
            self._copy(None)
        self._live.discard(self._group)  # The group's id may now be given to another.
        while not self._output_ended:
            self._copy(None)
        self._group.close()

    def _release(self) -> None:
        self._live.discard(self._group)
        self._group.close()


def _end(groups: Callable[[], list[ProcessGroup]]) -> None:
    """`groups` is asked again at each step: the id of one that has emptied may be reused."""
    for group in groups():
        group.terminate()
    deadline = time.monotonic() + _TERM_SECONDS
    while any(group.has_members() for group in groups()) and time.monotonic() < deadline:
        time.sleep(_TICK_SECONDS / 5)
    for group in groups():
        group.kill()
