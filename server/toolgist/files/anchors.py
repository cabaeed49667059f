"""Finds a line of a file again after unwatched edits, by checksums of its surroundings."""

import codecs
import os
import zlib
from collections.abc import Sequence
from pathlib import Path

__all__ = ["MAX_SOURCE_BYTES", "Anchor", "anchor_at", "checksums", "locate", "source_lines"]

MAX_SOURCE_BYTES = 4 << 20
_REACH = 3
_WEIGHTS = (1, 2, 4, 0, 4, 2, 1)
"""A nearer neighbour says more."""

Anchor = Sequence[int]
"""How many lines were like this one, how many of those were above it, and then the checksums of
the three lines above, the line itself and the three below. It is stored, so its form is fixed."""


def source_lines(path: Path) -> list[bytes]:
    """There are none for a file that is gone or very large."""
    try:
        if os.path.getsize(path) > MAX_SOURCE_BYTES:
            return []
        return path.read_bytes().removeprefix(codecs.BOM_UTF8).split(b"\n")
    except OSError:
        return []


def checksums(path: Path) -> list[int]:
    """One for each line, whatever its indentation and its line end."""
    return [zlib.crc32(line.strip()) for line in source_lines(path)]


def anchor_at(sums: Sequence[int], row: int) -> Anchor:
    return [sums.count(sums[row]), sums[:row].count(sums[row]), *_around(sums, row)]


def locate(anchor: Anchor, sums: Sequence[int]) -> int | None:
    """The line's row now, or `None` if it was changed or deleted."""
    count, above, *around = anchor
    rows = [row for row, checksum in enumerate(sums) if checksum == around[_REACH]]

    def fit(index: int) -> tuple[int, int]:
        pairs = zip(_WEIGHTS, around, _around(sums, rows[index]), strict=True)
        return sum(weight for weight, then, now in pairs if then == now), -abs(index - above)

    if not rows:
        return None
    best = rows[max(range(len(rows)), key=fit)]
    # Where one of several like lines has gone, only its surroundings show that this one has not.
    return best if len(rows) >= count or _around(sums, best) == around else None


def _around(sums: Sequence[int], row: int) -> list[int]:
    near = range(row - _REACH, row + _REACH + 1)
    return [sums[one] if 0 <= one < len(sums) else 0 for one in near]
