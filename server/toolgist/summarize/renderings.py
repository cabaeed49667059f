"""For summarizers that can say the same at any length: ever shorter renderings, until one fits."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from toolgist.core.summary import Evidence, Row
from toolgist.text.lines import first_of

__all__ = [
    "ROW_CHARS",
    "at_most",
    "in_order",
    "ladder",
    "listed",
    "size_of",
    "titled",
    "wrapped",
]

ROW_CHARS = 190
"""No budget shortens a row of this length."""

_LONGEST_CHARS = 22_000
_SHORTEST_CHARS = 40
_COARSE_STEP, _FINE_STEP = 0.7, 0.88
_FINE_BELOW_CHARS = 3000
"""Long renderings are slow to make, and room matters most where there is little."""


def ladder(render: Callable[[int], Sequence[Row]]) -> Iterator[list[Evidence]]:
    """For `Summary.fuller`. `render` gives rows of about so many characters in all."""
    size = _LONGEST_CHARS
    while size >= _SHORTEST_CHARS:
        rows = render(size)
        yield in_order(rows)
        size = min(size, size_of(rows))
        size = int(size * (_FINE_STEP if size < _FINE_BELOW_CHARS else _COARSE_STEP))


def in_order(rows: Iterable[Row]) -> list[Evidence]:
    """Shown in this order rather than the output's, and the first ones first."""
    return [Evidence([row], -index, index) for index, row in enumerate(rows)]


def size_of(rows: Iterable[Row]) -> int:
    return sum(len(row.text) + 1 for row in rows)


def titled(before: Sequence[Row], title: str, rows: Sequence[Row]) -> list[Row]:
    """The title parts `rows` from those before them, so it needs both."""
    return [*before, Row(title), *rows] if before and rows else [*before, *rows]


def wrapped(lead: str, items: Iterable[str]) -> list[Row]:
    """`lead` and then the items, joined by commas, on as many rows as they need."""
    rows, row, is_bare = [], lead, True
    for item in items:
        if not is_bare and len(row) + len(item) + 3 > ROW_CHARS:
            rows.append(Row(row + ","))
            row, is_bare = "  ", True
        row += item if is_bare else ", " + item
        is_bare = False
    return [*rows, Row(row)]


def at_most(items: Sequence[str], shown: int) -> list[str]:
    """The first ones, for `wrapped`, and an ellipsis if there are more."""
    return [*items[:shown], "…"] if len(items) > shown else list(items)


def listed(title: str, items: Sequence[str], shown: int) -> str:
    """A sentence of a headline."""
    return f"{title}: {first_of(items, shown)}" if items and shown else ""
