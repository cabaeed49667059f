"""LSP's frames on a byte stream: reading them past bad ones, and writing them without waiting."""

import os
import re
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator

__all__ = ["MAX_MESSAGE_BYTES", "FrameError", "Outbox", "frame", "read_frames"]

MAX_MESSAGE_BYTES = 512 << 20
_MAX_HEADER_BYTES = 1 << 16
_HEADER_END = re.compile(rb"\r?\n\r?\n")
_LENGTH = re.compile(rb"content-length[ \t]*:[ \t]*(\d+)[ \t]*(?=\r?\n|\Z)", re.IGNORECASE)
_MAX_LENGTH_DIGITS = 18
_FULL_BYTES = 16 << 20
_BEHIND_BYTES = 1 << 20
_WRITE_BYTES = 1 << 16


class FrameError(Exception):
    """It is yielded and not raised, since the stream goes on."""


def frame(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def read_frames(
    read: Callable[[], bytes], max_bytes: int = MAX_MESSAGE_BYTES
) -> Iterator[bytearray | FrameError]:
    """Each message's body. `read` gives the next bytes, or none at the end.

    Whatever precedes a header is skipped in flat memory, the body of a refused message included.
    """
    buffer = bytearray()
    while (header := _take_header(buffer, read)) is not None:
        lengths = _LENGTH.findall(header)
        if not lengths:
            if header.strip():
                yield FrameError("a message came without a valid Content-Length header")
        elif len(lengths[-1]) > _MAX_LENGTH_DIGITS or int(lengths[-1]) > max_bytes:
            yield FrameError(f"a message is larger than the limit of {max_bytes} bytes")
        elif (end := _body_end(buffer, int(lengths[-1]), read)) is not None:
            body, buffer = buffer, buffer[end:]
            del body[end:]
            yield body
            del body


def _take_header(buffer: bytearray, read: Callable[[], bytes]) -> bytes | None:
    searched = 0
    while not (end := _find_header_end(buffer, searched)):
        del buffer[:-_MAX_HEADER_BYTES]
        searched = max(0, len(buffer) - 3)
        if not (data := read()):
            return None
        buffer += data
    header = bytes(buffer[max(0, end[0] - _MAX_HEADER_BYTES) : end[0]])
    del buffer[: end[1]]
    return header


def _find_header_end(buffer: bytearray, start: int) -> tuple[int, int] | None:
    newline = buffer.find(b"\n", start)  # Far quicker than the pattern over a body being skipped.
    match = _HEADER_END.search(buffer, max(start, newline - 1)) if newline >= 0 else None
    return match.span() if match else None


def _body_end(buffer: bytearray, length: int, read: Callable[[], bytes]) -> int | None:
    """`length`, or where the next header starts if the length was too great.

    A header cannot be part of JSON, which has no raw line ends in its strings.
    """
    searched = 0
    while True:
        # The next header may be cut by the false length, so look a little past it.
        while end := _find_header_end(buffer, searched) if searched < length else None:
            header = _LENGTH.search(buffer, max(searched, end[0] - 1024), end[0])
            if header and header.start() < length:
                return header.start()
            searched = end[1]
        if len(buffer) >= length:
            return length
        searched = max(searched, len(buffer) - 1024)
        if not (data := read()):
            return None
        buffer += data


class Outbox:
    """Writes from a thread, so that a client that stops reading cannot stall the daemon."""

    def __init__(self, descriptor: int, on_broken: Callable[[], None]) -> None:
        self._descriptor = descriptor
        self._on_broken = on_broken
        self._frames: deque[bytes] = deque()
        self._waiting_bytes = 0
        self._last_progress = time.monotonic()
        self._closed = False
        self._changed = threading.Condition()
        threading.Thread(target=self._write_all, name="outbox", daemon=True).start()

    @property
    def is_behind(self) -> bool:
        """Progress reports are worth dropping."""
        return self._waiting_bytes > _BEHIND_BYTES

    @property
    def seconds_stuck(self) -> float:
        """How long it has been full with nothing taken."""
        is_full = self._waiting_bytes > _FULL_BYTES
        return time.monotonic() - self._last_progress if is_full else 0

    def put(self, frame: bytes) -> None:
        """Never blocks. Memory is bounded by the callers of `wait_for_room`."""
        with self._changed:
            if self._closed:
                return
            if not self._waiting_bytes:
                self._last_progress = time.monotonic()
            self._frames.append(frame)
            self._waiting_bytes += len(frame)
            self._changed.notify_all()

    def wait_for_room(self, fullness: float = 1) -> None:
        limit = _FULL_BYTES * fullness
        if self._waiting_bytes > limit:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._waiting_bytes <= limit)

    def close(self, flush_seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or not self._waiting_bytes, flush_seconds)
            self._closed = True
            self._changed.notify_all()

    def _write_all(self) -> None:
        try:
            while True:
                with self._changed:
                    self._changed.wait_for(lambda: self._frames)
                    frame = self._frames.popleft()
                self._write(memoryview(frame))
                with self._changed:
                    self._waiting_bytes -= len(frame)
                    self._changed.notify_all()
        except OSError:
            self.close(0)
            self._on_broken()

    def _write(self, data: memoryview) -> None:
        while data:
            data = data[os.write(self._descriptor, data[:_WRITE_BYTES]) :]
            self._last_progress = time.monotonic()
