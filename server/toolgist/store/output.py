"""Random access to one output's bytes, by offset or by line."""

import bisect
import os
import threading
from array import array
from collections.abc import Iterator
from pathlib import Path

from attrs import field, frozen

from toolgist.store.errors import StoreError

__all__ = ["BLOCK_BYTES", "RECENT_BYTES", "GrowingFile", "LineCounter", "Output", "last_lines"]

BLOCK_BYTES = 1 << 18
"""Lines are counted at every multiple of this, so reaching any line reads one block."""
RECENT_BYTES = 4096

_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))


@frozen(kw_only=True)
class Output:
    path: Path | None = None
    size: int = 0
    newlines: int = 0
    chars: int = 0
    ends_with_newline: bool = False
    marks: "array[int]" = field(factory=lambda: array("q"))
    """The number of newlines before the end of each whole block."""
    unsaved: bytes = b""
    """The last of its bytes, where the disk would not take them."""

    @classmethod
    def of_bytes(cls, data: bytes) -> "Output":
        counter = LineCounter()
        counter.add(data)
        return counter.output(None, data)

    @property
    def total_lines(self) -> int:
        return self.newlines + (self.size > 0 and not self.ends_with_newline)

    def read(self, offset: int, count: int) -> bytes:
        end = min(offset + count, self.size)
        saved = self.size - len(self.unsaved)
        data = (
            self._read_file(offset, min(end, saved) - offset) if offset < min(end, saved) else b""
        )
        return data + self.unsaved[max(0, offset - saved) : end - saved] if end > saved else data

    def last_lines(self) -> bytes:
        return last_lines(self.read(max(0, self.size - RECENT_BYTES), RECENT_BYTES))

    def chunks(self) -> Iterator[bytes]:
        return (self.read(offset, BLOCK_BYTES) for offset in range(0, self.size, BLOCK_BYTES))

    def offset_of(self, line: int) -> int:
        """Where a line starts; the size, for a line past the end."""
        if line <= 1:
            return 0
        if line - 1 > self.newlines:
            return self.size
        block = bisect.bisect_left(self.marks, line - 1)
        data = self.read(block * BLOCK_BYTES, BLOCK_BYTES)
        wanted, low, high = line - 1 - self._newlines_before(block), 0, len(data)
        while high - low > 1:  # Halving counts in C; stepping from line to line would be in Python.
            middle = (low + high) // 2
            count = data.count(b"\n", low, middle)
            if count >= wanted:
                high = middle
            else:
                wanted, low = wanted - count, middle
        return block * BLOCK_BYTES + high

    def line_at(self, offset: int) -> int:
        block, within = divmod(offset, BLOCK_BYTES)
        return 1 + self._newlines_before(block) + self.read(offset - within, within).count(b"\n")

    def _newlines_before(self, block: int) -> int:
        return self.marks[block - 1] if block else 0

    def _read_file(self, offset: int, count: int) -> bytes:
        assert self.path
        try:
            with open(self.path, "rb", buffering=0) as file:
                file.seek(offset)
                data = file.read(count)
        except OSError as error:
            raise StoreError(f"cannot read the stored output: {error.strerror}") from error
        if len(data) < count:
            raise StoreError("the stored output is shorter than when it was written")
        return data


class LineCounter:
    """Counts an output as it streams past."""

    def __init__(self) -> None:
        self.size = 0
        self.newlines = 0
        self._chars = 0
        self._ends_with_newline = False
        self._marks = array("q")

    def add(self, data: bytes) -> None:
        start = 0
        while start < len(data):
            end = min(len(data), start + BLOCK_BYTES - self.size % BLOCK_BYTES)
            self.newlines += data.count(b"\n", start, end)
            self.size += end - start
            if self.size % BLOCK_BYTES == 0:
                self._marks.append(self.newlines)
            start = end
        if data:
            self._chars += len(
                data if data.isascii() else data.translate(None, _CONTINUATION_BYTES)
            )
            self._ends_with_newline = data.endswith(b"\n")

    def output(self, path: Path | None, unsaved: bytes = b"") -> Output:
        return Output(
            path=path,
            size=self.size,
            newlines=self.newlines,
            chars=self._chars,
            ends_with_newline=self._ends_with_newline,
            marks=self._marks[:],
            unsaved=unsaved,
        )


class GrowingFile:
    """An output that has no counts in the index: another process's, or one left behind."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._counter = LineCounter()
        self._lock = threading.Lock()

    def output(self) -> Output:
        """Reads only what was added since the last call."""
        with self._lock:
            try:
                with self._path.open("rb") as file:
                    size = os.fstat(file.fileno()).st_size  # A fast writer could keep us here.
                    file.seek(self._counter.size)
                    while self._counter.size < size and (chunk := file.read(BLOCK_BYTES)):
                        self._counter.add(chunk)
            except FileNotFoundError:  # An output gets its file with its first byte.
                self._counter = LineCounter()
            except OSError as error:
                raise StoreError(f"cannot read the stored output: {error.strerror}") from error
            return self._counter.output(self._path)


def last_lines(recent: bytes) -> bytes:
    """Of an output's last `RECENT_BYTES`. Never from within a word: half a secret is not masked."""
    if len(recent) < RECENT_BYTES:
        return recent
    starts = (recent.find(separator, 0, -1) for separator in (b"\n", b"\r", b" "))
    return recent[next((start + 1 for start in starts if start >= 0), len(recent)) :]
