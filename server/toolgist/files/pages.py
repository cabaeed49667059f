"""Reads a large file a block at a time, and picks a range of lines out of such blocks."""

import bisect
import functools
import itertools
import os
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO, NamedTuple

from toolgist.files.align import lines_with_ends
from toolgist.files.disk import State
from toolgist.text.decode import byte_order_mark, decode, is_utf8
from toolgist.text.lines import first_lines

__all__ = ["Block", "CopiedLines", "blocks", "copy_lines", "numbered"]

_NEARBY_CHARS = 1 << 15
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
    codec: str = "utf-8"


class CopiedLines(NamedTuple):
    last_line: int
    """Of the page; for a range that starts past the end, of the text."""
    has_more: bool
    nearby: str
    """The text round the start of the page, in which a private key may have begun."""
    start: int
    """Of the page, in `nearby`."""


def numbered(write: Callable[[str], None], first: int) -> Callable[[str], None]:
    """`write`, with a number and a tab before each line. A line may come in several parts."""
    numbers, is_at_start = itertools.count(first), True

    def write_numbered(text: str) -> None:
        nonlocal is_at_start
        parts = []
        for line in lines_with_ends(text):
            parts.append(f"{next(numbers)}\t{line}" if is_at_start else line)
            is_at_start = line.endswith("\n")
        write("".join(parts))

    return write_numbered


def copy_lines(
    blocks: Iterable[Block],
    write: Callable[[str], None],
    *,
    first: int,
    last: int | None,
    max_chars: int | None,
) -> CopiedLines:
    """Stops after line `last`, or at the end of the line in which `max_chars` is reached."""
    nearby, start, copied, reached = "", 0, 0, 0
    for line, text, _ in blocks:
        if not text:
            continue
        if last is not None and line > last:
            return CopiedLines(reached, True, nearby, start)
        reached = line + text.count("\n") - text.endswith("\n")
        if line < first:
            skipped = first_lines(text, first - line)
            nearby = (nearby + skipped[-_NEARBY_CHARS:])[-_NEARBY_CHARS:]
            line, text = first, text[len(skipped) :]
        if not copied:
            start = len(nearby)
            nearby += text[:_NEARBY_CHARS]
        if max_chars is not None and copied + len(text) > max_chars:
            full_at = line + text.count("\n", 0, max(0, max_chars - copied))
            last = full_at if last is None else min(last, full_at)
        part = text if last is None else first_lines(text, last - line + 1)
        write(part)
        copied += len(part)
        if last is not None and len(part) < len(text):
            return CopiedLines(last, True, nearby, start)
    return CopiedLines(reached, False, nearby, start)


def blocks(file: BinaryIO, first_line: int, fallback: str, encoding: str | None) -> Iterator[Block]:
    """From a block or two before `first_line`, if an earlier read found where that is."""
    status = os.fstat(file.fileno())
    file.seek(0)
    mark, codec = byte_order_mark(file.read(4), encoding)
    starts = _block_starts(status.st_dev, State.of(status), codec)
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
        yield Block(line, text, codec or ("utf-8" if is_utf8(data) else fallback))
        offset, line = offset + len(data), line + text.count("\n")


@functools.lru_cache(maxsize=_MAX_INDEXED_FILES)
def _block_starts(device: int, state: State, codec: str | None) -> dict[int, int]:
    """The line at each offset where a block starts, so that a later page need not count again."""
    return {}


def _cut(data: bytes, codec: str | None) -> int:
    """After the last line, or at least between two characters."""
    if codec in ("utf-16-le", "utf-16-be"):
        high_byte = data[-1] if codec == "utf-16-le" else data[-2]
        return len(data) - 2 if 0xD8 <= high_byte <= 0xDB else len(data)
    if codec in ("utf-32-le", "utf-32-be"):
        return len(data)
    if line_end := data.rfind(b"\n") + 1:
        return line_end
    end = data[-_CUT_REACH_BYTES:]
    kept = end.rstrip(_PLAIN_BYTES) or end.rstrip(_CONTINUATION_BYTES)[:-1] or end
    return len(data) - len(end) + len(kept)
