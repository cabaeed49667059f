"""Takes a tool's output as it arrives. Memory stays flat, and a write never raises."""

import contextlib
import os
import threading
from collections import deque
from pathlib import Path

from toolgist.store.output import BLOCK_BYTES, RECENT_BYTES, LineCounter, Output, last_lines
from toolgist.text.decode import encode
from toolgist.text.notices import notice

__all__ = ["Spool"]

_MEMORY_BYTES = 4 << 20
"""The most that is held of the end past the size limit, and of the start when the disk fails."""
_OPEN_FLAGS = os.O_RDWR | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)


class Spool:
    """Written by one thread; others may read `snapshot`, `lines` and `last_lines` meanwhile."""

    def __init__(self, path: Path | None, max_bytes: int) -> None:
        self.failure: str | None = None
        """Why the disk did not take all of it."""
        self.lost_bytes = 0
        self._recent = b""
        self._path = path
        self._descriptor: int | None = None
        self._counter = LineCounter()
        self._lock = threading.Lock()
        self._unsaved = bytearray()
        self._end_limit = min(_MEMORY_BYTES, max_bytes // 2)
        start_limit = max_bytes - self._end_limit
        self._start_limit = start_limit if path else min(start_limit, _MEMORY_BYTES)
        self._end: deque[bytes] = deque()
        self._end_bytes = 0
        self._skipped_bytes = 0
        """Between the start and the end that is held."""

    @property
    def lines(self) -> int:
        return self._counter.newlines + (self._recent[-1:] not in (b"", b"\n"))

    def last_lines(self) -> bytes:
        return last_lines(self._recent)

    def write(self, data: bytes | str) -> None:
        if isinstance(data, str):
            for start in range(0, len(data), _MEMORY_BYTES):
                self.write(encode(data[start : start + _MEMORY_BYTES]))
            return
        self._recent = (self._recent + data[-RECENT_BYTES:])[-RECENT_BYTES:]
        self._take(data)

    def snapshot(self) -> Output:
        with self._lock:
            return self._counter.output(self._path, bytes(self._unsaved))

    def finish(self) -> Output:
        with contextlib.suppress(OSError):
            if self._descriptor is not None and not os.fstat(self._descriptor).st_nlink:
                self._move_to_memory("its file was deleted during the run")
        while end := self._held_end():  # Again, if the disk fails on this last write.
            self._append(end)
        self._close()
        return self.snapshot()

    def _take(self, data: bytes) -> None:
        room = max(0, self._start_limit - self._counter.size)
        if room:
            self._append(data[:room])
        if len(data) > room:
            self._hold_end(data[room:])

    def _held_end(self) -> bytes:
        end = b"".join(self._end)
        extra = max(0, len(end) - self._end_limit)
        if self._skipped_bytes or extra:
            newline = end.find(b"\n", extra, extra + self._end_limit // 2)
            extra = extra if newline < 0 else newline + 1
            self.lost_bytes += self._skipped_bytes + extra
            loss = notice(f"{self.lost_bytes} bytes here were not kept")
            end = f"\n{loss}\n".encode() + end[extra:]
        self._end.clear()
        self._end_bytes = self._skipped_bytes = 0
        return end

    def _append(self, data: bytes) -> None:
        try:
            if self._path and data:
                self._save(self._path, data)
        except OSError as error:
            self._move_to_memory(error.strerror or str(error), data)
            return
        with self._lock:
            if not self._path:
                self._unsaved += data
            self._counter.add(data)

    def _save(self, path: Path, data: bytes) -> None:
        if self._descriptor is None:
            self._descriptor = os.open(path, _OPEN_FLAGS, 0o600)
        rest = memoryview(data)
        while rest:
            rest = rest[os.write(self._descriptor, rest) :]

    def _move_to_memory(self, failure: str, unwritten: bytes = b"") -> None:
        """Keeps both ends and deletes the file at once: the command may need the space."""
        path, descriptor, size = self._path, self._descriptor, self._counter.size
        held, skipped = list(self._end), self._skipped_bytes
        self._end.clear()
        self.failure, self._end_bytes = failure, 0
        self._start_limit = min(self._start_limit, _MEMORY_BYTES)
        with self._lock:
            self._path, self._counter = None, LineCounter()
        if path and descriptor is not None:
            with contextlib.suppress(OSError):
                os.lseek(descriptor, 0, os.SEEK_SET)
                while size and (chunk := os.read(descriptor, min(size, BLOCK_BYTES))):
                    size -= len(chunk)
                    self._take(chunk)
            self._close()
            with contextlib.suppress(OSError):
                path.unlink()
        self._skipped_bytes += size
        self._take(unwritten)
        if skipped:  # What is held then does not follow on from the file.
            self._skipped_bytes += self._end_bytes
            self._end.clear()
            self._end_bytes = 0
        for data in held:
            self._take(data)

    def _close(self) -> None:
        descriptor, self._descriptor = self._descriptor, None
        if descriptor is not None:
            with contextlib.suppress(OSError):
                os.close(descriptor)

    def _hold_end(self, data: bytes) -> None:
        if self._end and len(self._end[-1]) < RECENT_BYTES:
            self._end[-1] += data
        else:
            self._end.append(data)
        self._end_bytes += len(data)
        while len(self._end) > 1 and self._end_bytes - len(self._end[0]) >= self._end_limit:
            dropped = len(self._end.popleft())
            self._end_bytes -= dropped
            self._skipped_bytes += dropped
