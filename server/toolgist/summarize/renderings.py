"""Helps to write the rows of a `Summary.render`."""

import functools
from collections.abc import Callable, Iterable, Sequence

from toolgist.core.subject import Excerpt
from toolgist.core.summary import Render, Row
from toolgist.text.lines import count_of, first_of

__all__ = [
    "ROW_CHARS",
    "at_most",
    "lazily",
    "listed",
    "quote",
    "size_of",
    "stray_rows",
    "titled",
    "wrapped",
]

ROW_CHARS = 190
"""No budget shortens a row of this length."""
_STRAY_ROWS = 4


def lazily(prepare: Callable[[], Render]) -> Render:
    """Most outputs fit their budget, and then the work of `prepare` is never needed."""
    prepared = functools.cache(prepare)
    return lambda size: prepared()(size)


def size_of(rows: Iterable[Row]) -> int:
    return sum(len(row.text) + 1 for row in rows)


def titled(before: Sequence[Row], title: str, rows: Sequence[Row]) -> list[Row]:
    """The title parts `rows` from those before them, so it needs both."""
    return [*before, Row(title), *rows] if before and rows else [*before, *rows]


def wrapped(lead: str, items: Iterable[str], separator: str = ",") -> list[Row]:
    """`lead` and then the items, joined by `separator` and a space, on as many rows as needed."""
    rows, row, is_bare = [], lead, True
    for item in items:
        if not is_bare and len(row) + len(item) + 3 > ROW_CHARS:
            rows.append(Row(row + separator))
            row, is_bare = "  ", True
        row += item if is_bare else f"{separator} {item}"
        is_bare = False
    return [*rows, Row(row)]


def at_most(items: Sequence[str], shown: int) -> list[str]:
    """The first ones, for `wrapped`, and an ellipsis if there are more."""
    return [*items[:shown], "…"] if len(items) > shown else list(items)


def listed(title: str, items: Sequence[str], shown: int) -> str:
    """A sentence of a headline."""
    return f"{title}: {first_of(items, shown)}" if items and shown else ""


def quote(output: Excerpt, index: int) -> Row:
    return Row(output.lines[index], output.numbers[index])


def stray_rows(output: Excerpt, indexes: Sequence[int], shown: int = _STRAY_ROWS) -> list[Row]:
    """Complaints, or what another command printed: the first few, and always the last."""
    if len(indexes) <= shown:
        return [quote(output, index) for index in indexes]
    gap = Row(f"+{count_of(len(indexes) - shown, 'more line')}")
    return [*(quote(output, i) for i in indexes[: shown - 1]), gap, quote(output, indexes[-1])]
