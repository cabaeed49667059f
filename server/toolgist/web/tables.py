"""Prepares an HTML table for Markdown, in which no cell can span rows."""

import re
from collections.abc import Callable

from bs4 import Tag

__all__ = ["fill_row_spans"]

_MAX_COLUMNS, _MAX_ROWS = 1000, 65534
"""HTML's own limits on a span."""
_MAX_ADDED_CELLS = 100_000
_REPEATED_CHARS = 80


def fill_row_spans(table: Tag, check: Callable[[], None]) -> None:
    """Repeats a cell in each row that it spans, so that the others stay in their columns."""
    spanning: dict[int, tuple[str, int, int]] = {}  # By column: text, width and last row.
    group, added = None, 0
    for number, row in enumerate(table.find_all("tr") if table.find(rowspan=True) else []):
        check()
        if added > _MAX_ADDED_CELLS:
            return
        is_same_group, group = row.parent is group, row.parent
        spanning = {
            at: span for at, span in spanning.items() if is_same_group and span[2] >= number
        }
        own, last_column = (
            row.find_all(["td", "th"], recursive=False)[::-1],
            max(spanning, default=-1),
        )
        column = 0
        while own or column <= last_column:
            if own and column not in spanning:
                cell = own.pop()
                width = _span(cell, "colspan", _MAX_COLUMNS) or 1
                if (height := _span(cell, "rowspan", _MAX_ROWS) or _MAX_ROWS) > 1:
                    text = " ".join(cell.get_text().split())
                    text = text if len(text) <= _REPEATED_CHARS else "(as above)"
                    spanning[column] = text, width, number + height - 1
            else:
                text, width, _ = spanning.get(column, ("", 1, 0))
                cell, added = Tag(name="td", attrs={"colspan": str(width)}), added + 1
                cell.string = text
            row.append(cell.extract())
            column += width


def _span(cell: Tag, name: str, limit: int) -> int:
    digits = re.match(r"\s*([0-9]{1,9})", str(cell.get(name, "")))
    return min(int(digits[1]), limit) if digits else 1
