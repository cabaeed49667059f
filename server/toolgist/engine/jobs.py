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
from toolgist.engine.workspace import Workspace
from toolgist.store.errors import StoreError, UnknownResultError
from toolgist.store.reader import Reader
from toolgist.store.record import Record
from toolgist.store.search import search
from toolgist.text.clip import shorten
from toolgist.text.lines import split_lines
from toolgist.text.patterns import PatternError

__all__ = ["JobTable", "Running"]

_STOP_SECONDS = 10
_CLOSE_SECONDS = 3
_POLL_SECONDS = 0.05
_LAST_LINES = 10
_LAST_LINES_CHARS = 1 << 16
_LINE_CHARS = 160
_REMEMBERED_RUNS = 256


class Running(NamedTuple):
    cancellation: Cancellation
    ended: threading.Event


class JobTable:
    def __init__(self, workspace: Workspace) -> None:
        self.running: dict[str, Running] = {}
        self.started: WeakValueDictionary[str, Job] = WeakValueDictionary()
        """A job stays here after its call has ended, for as long as it has processes to watch."""
        self._workspace = workspace
        self._first_new: dict[str, int] = {}

    def stop(self, result_id: str) -> str:
        if call := self.running.get(result_id):
            call.cancellation.cancel()
            call.ended.wait(_STOP_SECONDS)
            report = f"Stopped {result_id}."
        elif (job := self.started.get(result_id)) and job.stop():
            return f"Stopped the processes that {result_id} left running."
        else:
            report = f"{self._ending(result_id)}."
        try:
            reader = self._open(result_id)[1]
            first = max(1, reader.output.total_lines - _LAST_LINES + 1)
            lines = split_lines(reader.window(first, 1, _LAST_LINES_CHARS).text)
        except (StoreError, UnknownResultError):
            return report
        shown = [shorten(line, _LINE_CHARS) for line in lines]
        return "\n".join([report, "Its last lines:", *shown]) if lines else report

    def find(self, result_id: str) -> Job | None:
        if result_id not in self.running:
            raise ToolError(f"{self._ending(result_id)}; read_output gives its output")
        return self.started.get(result_id)

    def mark_given(self, result_id: str, lines: int) -> None:
        """Says how many whole lines of a run the model has been told of."""
        self._first_new[result_id] = lines + 1
        for oldest in list(self._first_new)[:-_REMEMBERED_RUNS]:
            self._first_new.pop(oldest, None)

    def wait_for(
        self, result_id: str, pattern: str, offset: int | None, until: float, cancel: Cancellation
    ) -> tuple[int, str]:
        """Reads the store, so it works for a run of another process too."""
        try:
            record, reader = self._open(result_id)
            offset = offset or self._first_new.get(result_id, 1)
            line = first = offset if offset > 0 else max(1, reader.output.total_lines + offset + 1)
            while True:
                found = search(reader, pattern, limit=1, line_chars=_LINE_CHARS, first_line=line)
                if found.matches or record.status != "running" or time.monotonic() > until:
                    break
                line = max(line, reader.output.newlines + 1)
                cancel.wait(_POLL_SECONDS)
                cancel.check()
                record, reader = self._open(result_id)
        except PatternError as error:
            raise ToolError(f"`wait_for`: {error}") from None
        except (StoreError, UnknownResultError) as error:
            raise ToolError(str(error)) from error
        self.mark_given(result_id, reader.output.newlines)
        for match in found.matches:
            return first, f"`wait_for` matched line {match.line}: {match.text}"
        when = "in time" if record.status == "running" else "before it ended"
        return first, f"nothing from line {first} on matched `wait_for` {when}"

    def _open(self, result_id: str) -> tuple[Record, Reader]:
        record = self._workspace.store.record(result_id)
        return record, self._workspace.model_reader(record)

    def _ending(self, result_id: str) -> str:
        try:
            record = self._workspace.store.record(result_id)
        except (StoreError, UnknownResultError) as error:
            raise ToolError(str(error)) from error
        if record.status == "running":
            raise ToolError(f"{result_id} was started by another toolgist process")
        ending = (record.result or {}).get("error") or record.status
        return f"{result_id} had already ended: {ending}"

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
