"""Tables: aligned, and on a terminal coloured and cut to its width."""

import os
import sys
import unicodedata
from collections.abc import Container, Sequence
from itertools import accumulate

from toolgist.cli.terminal import is_terminal, paint, print_text

__all__ = ["Cell", "print_table"]

Cell = str | tuple[str, str]
"""A text, or a text and its style."""

_GAP = "  "
_MIN_CUT_WIDTH = 8
_MAX_PADDED_WIDTH = 50
"""In a pipe nothing is cut, so one long cell must not widen every row."""


def print_table(
    rows: Sequence[Sequence[Cell]], *, right: Container[int] = (), may_cut: Sequence[int] = ()
) -> None:
    """`right` and `may_cut` are the indexes of columns."""
    table = [[(cell, "") if isinstance(cell, str) else cell for cell in row] for row in rows]
    widths = [max(_width(text) for text, _ in column) for column in zip(*table, strict=True)]
    descriptor = sys.stdout.fileno()
    columns = os.get_terminal_size(descriptor).columns if is_terminal(descriptor) else 0
    if not columns:
        widths = [min(width, _MAX_PADDED_WIDTH) for width in widths]
    elif may_cut:
        for _ in range(sum(widths) + len(_GAP) * (len(widths) - 1) - columns):
            widest = max(may_cut, key=widths.__getitem__)
            widths[widest] = max(widths[widest] - 1, min(widths[widest], _MIN_CUT_WIDTH))
    for row in table:
        cells = []
        for index, ((text, style), width) in enumerate(zip(row, widths, strict=True)):
            if columns and _width(text) > width:
                text = text[: sum(end < width for end in accumulate(map(_width, text)))] + "…"
            padding, painted = " " * (width - _width(text)), text and paint(text, style)
            cells.append(padding + painted if index in right else painted + padding)
        print_text(_GAP.join(cells).rstrip())


def _width(text: str) -> int:
    """In a terminal's cells."""
    spacing = (one for one in text if unicodedata.category(one) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(one) in "WF" else 1 for one in spacing)
