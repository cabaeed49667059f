"""Notices the calls that any process starts, advances or ends in a workspace's folders."""

import contextlib
import time
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from toolgist.catalog import CATALOG
from toolgist.engine.entries import entry_of
from toolgist.engine.workspace import Workspace
from toolgist.store.errors import StoreError, UnknownResultError
from toolgist.store.record import Record
from toolgist.store.store import Cursor
from toolgist_protocol import ResultEntry

__all__ = ["Follower", "Update"]

_HISTORY_CALLS = 500
_RECENT_CALLS = 100
"""The most that may have come and gone between the daemon's start and its first look."""
_RETRY_SECONDS = 2


class Update(NamedTuple):
    record: Record
    entry: ResultEntry


class Follower:
    """Polls the index, which costs one indexed query while nothing runs. Not thread-safe."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._store = workspace.store
        self._folders: Sequence[Path] = ()
        self._cursor: Cursor = (0, "")
        self._running: dict[str, object] = {}
        """By id, what was last reported of each call that has not ended."""
        self._looked_at = time.time()
        self._retry_at = 0.0
        # This process's results come directly, so that they come even where the store fails.
        self._own: deque[Record] = deque()
        workspace.on_result.append(lambda _, record: self._own.append(record))

    def start(self, folders: Sequence[Path]) -> list[Record]:
        """Follows `folders` from now on. Returns the commands that ended there before, in order."""
        self._folders, self._running = folders, {}
        if not self._store.index.exists():
            return []
        others = [name for name, entry in CATALOG.items() if entry.kind != "command"]
        try:
            self._cursor = self._store.cursor()
            recent = [*self._store.running(folders), *self._store.newest(folders, _RECENT_CALLS)]
            commands = self._store.newest(folders, _HISTORY_CALLS, but=others)
        except StoreError:
            return []
        since = self._looked_at
        self._running = dict.fromkeys(record.id for record in recent if record.ended_at >= since)
        earlier = (record for record in commands if record.ended_at < since)
        return sorted(earlier, key=lambda record: record.ended_at)

    def changes(self) -> list[Update]:
        """The present state of each call that has changed since the last look."""
        self._looked_at = time.time()
        records = [self._own.popleft() for _ in range(len(self._own))]
        if time.monotonic() > self._retry_at and self._store.index.exists():
            try:
                records += self._stored()
            except StoreError:
                self._retry_at = time.monotonic() + _RETRY_SECONDS
        changes = []
        for record in sorted(records, key=lambda record: record.ended_at):
            entry = entry_of(self._workspace, record)
            state = (entry.status, entry.lines, entry.tail)
            if record.status != "running" or self._running.get(record.id) != state:
                changes.append(Update(record, entry))
            if record.status == "running":
                self._running[record.id] = state
        return changes

    def _stored(self) -> list[Record]:
        records, cursor = self._store.begun_since(self._cursor, self._folders)
        for result_id in self._running.keys() - {record.id for record in records}:
            with contextlib.suppress(UnknownResultError):
                records.append(self._store.record(result_id))
        running = [record for record in records if record.status == "running"]
        self._cursor = cursor
        self._running = {record.id: self._running.get(record.id) for record in running}
        ended = (record for record in records if record.status != "running")
        return [*running, *(record for record in ended if not self._store.is_own(record))]
