"""The places in source files that a document's rows lead to."""

import itertools
import re
from collections.abc import Container, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from toolgist.panel.mentions import Mention, mentions
from toolgist.present.places import Sources

__all__ = ["Link", "link_at", "links_in"]

_ROW_CHARS = 2000
"""Links are looked for in this much of a row."""
_EDGE_ROWS = 5000
# Below a file's name: `12:` or `12-40:` from a search or an outline, `3:7` from a linter.
_NUMBERED = re.compile(r" *+((\d{1,7})(?::(\d{1,5})(?= )|(?:-\d+)?(?=:)))")
_ITEM = re.compile(r" |\d+[:-]")


class Link(NamedTuple):
    start: int
    end: int
    source: Path
    line: int | None
    column: int | None


def links_in(
    rows: Sequence[str], sources: Sources, favoured: Container[int] = ()
) -> Iterator[tuple[int, Link]]:
    """By row. Where very many rows may hold one: in the first, the last and the `favoured`."""
    candidates = [row for row, text in enumerate(rows) if "." in text or ":" in text]
    title, searched_to = "", 0
    for index, row in enumerate(candidates):
        if _EDGE_ROWS <= index < len(candidates) - _EDGE_ROWS and row not in favoured:
            continue
        if numbered := _NUMBERED.match(rows[row]):
            title, searched_to = _title(rows, range(searched_to, row), title), row
            if link := _below(title, numbered, sources):
                yield row, link
                continue
        yield from ((row, link) for link in _named(rows[row][:_ROW_CHARS], sources))


def link_at(rows: Sequence[str], row: int, column: int, sources: Sources) -> Link | None:
    """The link under the cursor, else the first with a line number: a row mostly has one place."""
    numbered = _NUMBERED.match(rows[row])
    if numbered and (link := _below(_title(rows, range(row), ""), numbered, sources)):
        return link
    start = max(0, column - _ROW_CHARS // 2)
    links = list(_named(rows[row][start : start + _ROW_CHARS], sources))
    under = (link for link in links if link.start <= column - start <= link.end)
    return next(itertools.chain(under, (link for link in links if link.line)), None)


def _title(rows: Sequence[str], above: range, otherwise: str) -> str:
    """The nearest of those rows that is no item of a list."""
    upwards = (rows[row] for row in reversed(above))
    return next((text for text in upwards if not _ITEM.match(text)), otherwise)


def _below(title: str, numbered: re.Match[str], sources: Sources) -> Link | None:
    source = sources.exact(title) if len(title) < _ROW_CHARS else None
    column = int(numbered[3]) if numbered[3] else None
    return Link(*numbered.span(1), source, int(numbered[2]), column) if source else None


def _named(text: str, sources: Sources) -> Iterator[Link]:
    return filter(None, (_link(mention, sources) for mention in mentions(text)))


def _link(mention: Mention, sources: Sources) -> Link | None:
    # A bare word such as `index.js` is too little to search the tree for.
    for look_up in (sources.exact, sources.find) if mention.line else (sources.exact,):
        for start, path in mention.spellings:
            if source := look_up(path):
                return Link(start, mention.end, source, mention.line, mention.column)
    return None
