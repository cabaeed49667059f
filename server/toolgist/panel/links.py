"""The places in source files that a document's rows lead to."""

import itertools
import re
from collections.abc import Callable, Container, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from toolgist.present.places import Sources
from toolgist.summarize.lines.places import POSITION, in_library

__all__ = ["Link", "link_at", "links_in"]

_ROW_CHARS = 2000
"""Links are looked for in this much of a row."""
_EDGE_ROWS = 5000
# Below a file's name: `12:` or `12-40:` from a search or an outline, `3:7` from a linter.
_NUMBERED = re.compile(r" *+((\d{1,7})(?::(\d{1,5})(?= )|(?:-\d+)?(?=:)))")
_ITEM = re.compile(r" |\d+[:-]")
_MENTION = re.compile(
    r"""(?<![\w@~+./\\-])
    (?P<url>file://(?:/(?=[A-Za-z]:))?)?
    (?P<path>(?:[A-Za-z]:(?=[\\/]))?[\w@~+./\\-](?:[\w@~+./\\-]|%[0-9A-F]{2})*+)"""
    + f"{POSITION}?",
    re.VERBOSE,
)
_EXTENSION = re.compile(r"\w\.[A-Za-z][\w+]{0,9}$")
_LETTER = re.compile(r"[^\W\d_]")
_JVM_FRAME = re.compile(r"(?<![\w$.])((?:[a-z_]\w*+\.)++)[A-Z][\w$]*+\.[\w$<>-]++\($")
_MAX_PATH_CHARS = 260
_OPENERS = (" ", " (", '"', "'")


class Link(NamedTuple):
    start: int
    end: int
    source: Path
    line: int | None
    column: int | None


class Spelling(NamedTuple):
    start: int
    path: str


class Mention(NamedTuple):
    spellings: list[Spelling]
    """Where it may start and the path it then names, the likeliest first."""
    end: int
    line: int | None
    column: int | None


def links_in(
    rows: Sequence[str],
    sources: Sources,
    favoured: Container[int] = (),
    line_of: Callable[[int], int] = lambda row: row + 1,
) -> Iterator[tuple[int, Link]]:
    """Each link with its row. Of very many rows, only the ends and the `favoured` are read."""
    candidates = [row for row, text in enumerate(rows) if "." in text or ":" in text]
    title, searched_to = "", 0
    for index, row in enumerate(candidates):
        if _EDGE_ROWS <= index < len(candidates) - _EDGE_ROWS and row not in favoured:
            continue
        if numbered := _NUMBERED.match(rows[row]):
            title, searched_to = _title(rows, range(searched_to, row), title), row
            if link := _below(title, numbered, sources, line_of(row)):
                yield row, link
                continue
        yield from ((row, link) for link in _named(rows[row][:_ROW_CHARS], sources, line_of(row)))


def link_at(
    rows: Sequence[str], row: int, column: int, sources: Sources, line: int = 0
) -> Link | None:
    """The link under the cursor, else the first with a line number: a row mostly has one place."""
    numbered = _NUMBERED.match(rows[row])
    if numbered and (link := _below(_title(rows, range(row), ""), numbered, sources, line)):
        return link
    start = max(0, column - _ROW_CHARS // 2)
    links = list(_named(rows[row][start : start + _ROW_CHARS], sources, line))
    under = (link for link in links if link.start <= column - start <= link.end)
    return next(itertools.chain(under, (link for link in links if link.line)), None)


def _title(rows: Sequence[str], above: range, otherwise: str) -> str:
    """The nearest of those rows that is no item of a list."""
    upwards = (rows[row] for row in reversed(above))
    return next((text for text in upwards if not _ITEM.match(text)), otherwise)


def _below(title: str, numbered: re.Match[str], sources: Sources, line: int) -> Link | None:
    source = sources.exact(title, line) if len(title) < _ROW_CHARS else None
    column = int(numbered[3]) if numbered[3] else None
    return Link(*numbered.span(1), source, int(numbered[2]), column) if source else None


def _named(text: str, sources: Sources, line: int) -> Iterator[Link]:
    return filter(None, (_link(mention, sources, line) for mention in _mentions(text)))


def _link(mention: Mention, sources: Sources, line: int) -> Link | None:
    # A bare word such as `index.js` is too little to search the tree for.
    for look_up in (sources.exact, sources.find) if mention.line else (sources.exact,):
        for start, path in mention.spellings:
            if source := look_up(path, line):
                return Link(start, mention.end, source, mention.line, mention.column)
    return None


def _mentions(text: str) -> Iterator[Mention]:
    """What may name a source file. It is generous, since the disk then decides."""
    for match in _MENTION.finditer(text):
        path, start = match["path"], match.start()
        if len(path) > _MAX_PATH_CHARS:
            continue
        if match.lastindex != 2:
            if _LETTER.search(path) and not path.startswith("//"):
                line, *column = (int(number) for number in match.groups()[2:] if number)
                spellings = _spellings(text, match)
                yield Mention(spellings, match.end(), line, column[0] if column else None)
        elif _EXTENSION.search(path := path.rstrip(".")):
            spellings = [Spelling(start, unquote(path) if match["url"] else path)]
            if path.startswith(("a/", "b/")):  # A diff's.
                spellings.append(Spelling(start, path[2:]))
            yield Mention(spellings, match.start("path") + len(path), None, None)


def _spellings(text: str, match: re.Match[str]) -> list[Spelling]:
    start, path = match.start(), match["path"]
    if match["url"]:
        return [Spelling(start, unquote(path))]
    origin = max(0, start - _MAX_PATH_CHARS)
    before = text[origin:start]
    if before.endswith("(") and (frame := _JVM_FRAME.search(before)):
        # The JDK's List.java is not the project's, and Kotlin need not keep to package folders.
        in_package = Spelling(start, frame[1].replace(".", "/") + path)
        return [in_package] if in_library(text) else [in_package, Spelling(start, path)]
    # Spaces and brackets end a word, but not always a path: `app/[id]/my page.tsx:3`.
    starts = {origin + before.rfind(mark) + len(mark) for mark in _OPENERS if mark in before}
    starts.add(origin + len(before) - len(before.lstrip()))
    longer = [Spelling(at, text[at : match.end("path")]) for at in sorted(starts) if at < start]
    return [*longer, Spelling(start, path)]
