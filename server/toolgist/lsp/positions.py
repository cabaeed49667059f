"""Columns, text edits and file addresses, as the client counts and spells them."""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from toolgist.core.editor import Splice
from toolgist.lsp.server import Server
from toolgist.panel.problems import read_source
from toolgist_protocol import Json

__all__ = ["Positions", "changed", "text_edits"]

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_KEPT_SOURCES = 4
_TOKEN = re.compile(r"\w+|.?")
_LINE_END = re.compile(r"\r\n?|\n")
"""Unlike ours, LSP's lines also end at a lone CR."""


class Positions:
    """One is made on the event loop for each answer, and used off it, since it reads files."""

    def __init__(self, server: Server) -> None:
        workspace = server.workspace
        self._encoding = server.position_encoding
        self._folder_uris = [folder.uri for folder in workspace.folders.values()]
        self._folder_uris += filter(None, [workspace.root_uri])
        self._fallback_encoding = server.engine.settings.fallback_encoding
        self._lines_of = functools.lru_cache(_KEPT_SOURCES)(self._read_lines)

    def width(self, text: str) -> int:
        return _units(text, self._encoding)

    def index(self, text: str, character: int) -> int:
        """The code point that the client's `character` falls on."""
        return _index(text, character, self._encoding)

    def span(self, row: int, text: str, start: int = 0, end: int | None = None) -> Json:
        """The LSP range of `text[start:end]`, where `text` is all of the row."""
        return {
            "start": {"line": row, "character": self.width(text[:start])},
            "end": {"line": row, "character": self.width(text[:end])},
        }

    def source_span(self, source: Path, line: int | None, column: int | None) -> Json:
        row, lines = max(0, (line or 1) - 1), self._lines_of(source)
        return self.code_span(row, lines[row] if row < len(lines) else None, column)

    def code_span(self, row: int, text: str | None, column: int | None) -> Json:
        """The word at a column that a tool named; without a column, the code on that row."""
        start = max(0, (column or 1) - 1)
        if text is None:
            return self.span(row, " " * start, start)
        text = text.rstrip()
        if not column:
            return self.span(row, text, len(text) - len(text.lstrip()))
        token = _TOKEN.match(text, start)
        return self.span(row, text, start, token.end() if token else start)

    def source_uri(self, source: Path) -> str:
        """Uses the client's own name for a linked folder, or it would open the file twice."""
        for real, named in self._linked_folders:
            if source.is_relative_to(real):
                return (named / source.relative_to(real)).as_uri()
        return source.as_uri()

    @functools.cached_property
    def _linked_folders(self) -> list[tuple[Path, Path]]:
        folders = [Path(path) for uri in self._folder_uris if (path := to_fs_path(uri))]
        return [(real, named) for named in folders if (real := named.resolve()) != named]

    def _read_lines(self, source: Path) -> list[str]:
        text = read_source(source, self._fallback_encoding)
        return text.split("\n") if text else []


def text_edits(text: str, splices: Sequence[Splice], encoding: str) -> list[types.TextEdit]:
    offsets = [offset for splice in splices for offset in (splice.start, splice.end)]
    positions = _positions(text, offsets, encoding)
    return [
        types.TextEdit(types.Range(next(positions), next(positions)), splice.text)
        for splice in splices
    ]


def changed(text: str, change: types.TextDocumentContentChangeEvent, encoding: str) -> str:
    """Whole texts are asked for. A client that sends a range anyway must not be misread."""
    if not isinstance(change, types.TextDocumentContentChangePartial):
        return change.text
    start, end = (_offset(text, side, encoding) for side in (change.range.start, change.range.end))
    return text[:start] + change.text + text[max(start, end) :]


def _offset(text: str, position: types.Position, encoding: str) -> int:
    starts = itertools.chain([0], (line_end.end() for line_end in _LINE_END.finditer(text)))
    start = next(itertools.islice(starts, position.line, None), len(text))
    line_end = _LINE_END.search(text, start)
    line = text[start : line_end.start() if line_end else None]
    return start + _index(line, position.character, encoding)


def _index(line: str, character: int, encoding: str) -> int:
    codec, unit_bytes = _CODECS[encoding]
    return len(line[:character].encode(codec)[: character * unit_bytes].decode(codec, "ignore"))


def _positions(text: str, offsets: Sequence[int], encoding: str) -> Iterator[types.Position]:
    line = character = passed = 0
    for offset in offsets:
        for line_end in _LINE_END.finditer(text, passed, offset):
            line, character, passed = line + 1, 0, line_end.end()
        character += _units(text[passed:offset], encoding)
        passed = offset
        yield types.Position(line, character)


def _units(text: str, encoding: str) -> int:
    codec, unit_bytes = _CODECS[encoding]
    return len(text) if text.isascii() else len(text.encode(codec)) // unit_bytes
