"""Columns and file addresses, as the client counts and spells them."""

import functools
import re
from pathlib import Path

from pygls.uris import to_fs_path

from toolgist.lsp.server import Server
from toolgist.panel.problems import read_source
from toolgist_protocol import Json

__all__ = ["Positions"]

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_KEPT_SOURCES = 4
_TOKEN = re.compile(r"\w+|.?")


class Positions:
    """Made on the event loop for one answer, and used off it: it reads source files."""

    def __init__(self, server: Server) -> None:
        workspace = server.workspace
        self._codec, self._unit_bytes = _CODECS[workspace.position_encoding or "utf-16"]
        self._folder_uris = [folder.uri for folder in workspace.folders.values()]
        self._folder_uris += filter(None, [workspace.root_uri])
        self._fallback_encoding = server.engine.settings.fallback_encoding
        self._lines_of = functools.lru_cache(_KEPT_SOURCES)(self._read_lines)

    def width(self, text: str) -> int:
        return len(text) if text.isascii() else len(text.encode(self._codec)) // self._unit_bytes

    def index(self, text: str, character: int) -> int:
        """The code point that the client's `character` falls on."""
        data = text[:character].encode(self._codec)[: character * self._unit_bytes]
        return len(data.decode(self._codec, "ignore"))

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
        """Under the client's own name for its folder, or it would open the file a second time."""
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
