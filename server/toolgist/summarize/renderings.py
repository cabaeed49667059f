"""Helps a summarizer to write its rows and its headline."""

import itertools
from collections.abc import Generator, Iterable, Iterator, Sequence

from toolgist.core.subject import Excerpt
from toolgist.core.summary import Evidence, Group, Room, Row
from toolgist.text.lines import first_of

__all__ = ["in_turn", "items", "listed", "quote", "singly", "strays"]

_STRAY_ROWS = 4
_STRAY_SHARE = 0.4


def listed(title: str, items: Sequence[str], shown: int) -> str:
    """A sentence of a headline."""
    return f"{title}: {first_of(items, shown)}" if items and shown else ""


def quote(output: Excerpt, index: int, parent: Group | None = None) -> Row:
    return Row(output.lines[index], output.numbers[index], parent=parent)


def singly(rows: Iterable[Row]) -> Iterator[Evidence]:
    return (Evidence([row]) for row in rows)


def in_turn(queues: Iterable[Iterable[Evidence]]) -> Iterator[Evidence]:
    """The first of each, then the second of each, and so on."""
    return (piece for turn in itertools.zip_longest(*queues) for piece in turn if piece)


def items(group: Group, texts: Iterable[str]) -> Iterator[Row]:
    """Rows that list `texts`, in their order, on the row of `group`."""
    return (Row(text, parent=group, order=at, is_item=True) for at, text in enumerate(texts))


def strays(
    room: Room, output: Excerpt, indexes: Sequence[int], shown: int = _STRAY_ROWS
) -> Generator[Evidence, None, bool]:
    """Complaints, or what another command printed: the last and the first few, above the rest."""
    title = "Other lines" if len(indexes) > shown else ""
    group = Group(title, order=-1, totals={"": len(indexes)})
    chosen = [*indexes[-1:], *indexes[:-1][: shown - 1]]
    rows = (quote(output, index, group) for index in chosen)
    return (yield from room.within(_STRAY_SHARE, singly(rows))) and len(chosen) == len(indexes)
