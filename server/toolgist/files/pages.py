"""Picks a range of lines out of a text that comes in blocks."""

import itertools
from collections.abc import Callable, Iterable
from typing import NamedTuple

from toolgist.files.align import lines_with_ends
from toolgist.files.stream import Block
from toolgist.text.lines import first_lines

__all__ = ["CopiedLines", "copy_lines", "numbered"]

_NEARBY_CHARS = 1 << 15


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
    for line, text in blocks:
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
