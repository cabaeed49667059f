"""The text of a large file, a block at a time."""

import bisect
import functools
import os
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from toolgist.files.disk import State
from toolgist.text.decode import SNIFF_BYTES, decode, file_codec

__all__ = ["Block", "blocks"]

BLOCK_BYTES = 1 << 20
_MAX_INDEXED_FILES = 16
_CUT_REACH_BYTES = 4096
_PLAIN_BYTES = bytes(range(0x30, 0x100))
"""Every other byte is a whole character in any encoding but UTF-16 and UTF-32."""
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))


class Block(NamedTuple):
    line: int
    """The one that `text` starts on, or within."""
    text: str


def blocks(file: BinaryIO, first_line: int, fallback: str) -> Iterator[Block]:
    """From a block or two before `first_line`, if an earlier read found where that is."""
    status = os.fstat(file.fileno())
    file.seek(0)
    mark, codec = file_codec(file.read(SNIFF_BYTES))
    starts = _block_starts(status.st_dev, State.of(status))
    known = sorted(starts.copy().items())
    index = bisect.bisect_left(known, first_line, key=lambda start: start[1]) - 2
    offset, line = known[index] if index >= 0 else (len(mark), 1)
    # A file that grows as it is read is read as far as it went at the start.
    while offset < status.st_size:
        starts[offset] = line
        file.seek(offset)
        if not (data := file.read(min(BLOCK_BYTES, status.st_size - offset))):
            return
        if offset + len(data) < status.st_size:
            data = data[: _cut(data, codec) or None]
        text = data.decode(codec, "replace") if codec else decode(data, fallback)
        yield Block(line, text)
        offset, line = offset + len(data), line + text.count("\n")


@functools.lru_cache(maxsize=_MAX_INDEXED_FILES)
def _block_starts(device: int, state: State) -> dict[int, int]:
    """The line at each offset where a block starts, so that a later page need not count again."""
    return {}


def _cut(data: bytes, codec: str | None) -> int:
    """After the last line, or at least between two characters."""
    if codec in ("utf-16-le", "utf-16-be"):
        high_byte = data[-1] if codec == "utf-16-le" else data[-2]
        return len(data) - 2 * (0xD8 <= high_byte <= 0xDB)
    if codec in ("utf-32-le", "utf-32-be"):
        return len(data)
    if line_end := data.rfind(b"\n") + 1:
        return line_end
    end = data[-_CUT_REACH_BYTES:]
    kept = end.rstrip(_PLAIN_BYTES) or end.rstrip(_CONTINUATION_BYTES)[:-1] or end
    return len(data) - len(end) + len(kept)
