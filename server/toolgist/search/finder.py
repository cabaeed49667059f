"""The matches of a search, file by file, the same with ripgrep as without.

Ripgrep's lines are taken as they are where they are plain. A file with any other line goes to the
built-in engine, which is thus the only place that decodes text, cuts lines or looks for secrets.
"""

import contextlib
import logging
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from toolgist.search.query import Query
from toolgist.search.ripgrep import Extent, Ripgrep, RipgrepError
from toolgist.search.scan import BinaryFileError, Scanner, read_chunks
from toolgist.search.scope import Scope
from toolgist.search.walk import Skipped, ignored_paths, walk
from toolgist.text.decode import encode, is_utf8
from toolgist.text.patterns import compile_pattern
from toolgist.text.secrets import NEEDS_ITS_FILE, file_secrets, is_settings_file

__all__ = ["Finder"]

logger = logging.getLogger(__name__)

_NOT_A_LINE = r"\[Omitted long |: binary file matches \(|[\x01-\x06\x0e-\x1a\x1c-\x1f]"
"""What ripgrep says in place of a line, and the bytes that may make a file binary."""
_KEY_FILE_BYTES = 1 << 20


class Finder:
    def __init__(
        self,
        query: Query,
        ripgrep: str | None,
        unsaved: Mapping[Path, str],
        check: Callable[[], None],
    ) -> None:
        self.scanner = Scanner(query, check)
        self.missed_files = False
        """Some could not be read."""
        self.named_binary = False
        self.binary_matches: list[str] = []
        self.assumed: set[str] = set()
        """The files that were read in the fallback encoding."""
        self._query = query
        self._ripgrep = Ripgrep(ripgrep, query, check) if ripgrep and not query.encoding else None
        self._unsaved = {path.as_posix(): text for path, text in unsaved.items()}
        self._check = check
        self._extents: dict[str, Extent] = {}
        self._named: set[str] = set()
        self._not_a_line = compile_pattern(_NOT_A_LINE, latin1=True)
        self._unusual = compile_pattern(f"{_NOT_A_LINE}|{NEEDS_ITS_FILE}", latin1=True)

    def close(self) -> None:
        if self._ripgrep:
            self._ripgrep.close()

    def candidates(self, scope: Scope) -> list[str]:
        """The paths of the files that may have a match."""
        if scope.is_file:
            self._named.add(scope.path.as_posix())
            return [scope.path.as_posix()]
        unsaved = filter(scope.reaches, self._unsaved)
        return [*filter(scope.wants, {*self._on_disk(scope), *unsaved})]

    def lines(self, path: str) -> Iterator[bytes]:
        """Runs of lines of UTF-8, as `12:match`, `13-context` or `--`."""
        is_found = path in self._extents and path not in self._unsaved
        if self._ripgrep and is_found and not self._query.multiline:
            read, extent = self._ripgrep.read, self._extents[path]
            if extent[1] and all(self._is_plain(path, piece) for piece in read(extent)):
                return (p.replace(b"\r\n", b"\n") if b"\r" in p else p for p in read(extent))
        return self._scan(path)

    def text(self, path: str, max_bytes: int) -> str | None:
        """What was searched, unless it is large."""
        with contextlib.suppress(OSError, BinaryFileError):
            size = len(self._unsaved[path]) if path in self._unsaved else os.path.getsize(path)
            if size <= max_bytes:
                return b"".join(self._chunks(path)).decode()
        return None

    def _on_disk(self, scope: Scope) -> list[str]:
        if self._ripgrep:
            try:
                names = scope.glob.file_names if scope.glob else []
                ignored = scope.ignores and ignored_paths(scope.path, scope.ignores, self._check)
                found = self._ripgrep.search(scope.path, ignored or [], names)
            except RipgrepError as error:
                logger.warning("searching without ripgrep (see the setting rgPath): %s", error)
            else:
                self._extents |= found
                self.missed_files |= self._ripgrep.missed_files
                return list(found)
        skipped = Skipped()
        entries = walk(scope.path, scope.ignores, skipped, self._check)
        paths = [entry.path for entry in entries if entry.kind == "file"]
        self.missed_files |= bool(skipped.unreadable)
        return paths

    def _scan(self, path: str) -> Iterator[bytes]:
        self._check()
        try:
            try:
                yield from self.scanner.scan(path, self._chunks(path))
            except BinaryFileError:
                if path in self._named:
                    self.named_binary = True
                elif self.scanner.occurs_in_binary(path):
                    self.binary_matches.append(path)
        except OSError:
            self.missed_files = True

    def _chunks(self, path: str) -> Iterator[bytes]:
        if path not in self._unsaved:
            return read_chunks(path, self._query, self.assumed, is_named=path in self._named)
        text = self._unsaved[path]
        return iter([encode(text.removesuffix("\n") + "\n")] if text else [])

    def _is_plain(self, path: str, lines: bytes) -> bool:
        if not self._query.dialects.is_exact and (not lines.isascii() or b"\r" in lines):
            return False
        if not is_utf8(lines):
            return False
        if not (self._unusual.search(lines) or is_settings_file(path)):
            return True
        if self._not_a_line.search(lines):
            return False
        text = self.text(path, _KEY_FILE_BYTES)
        return text is not None and not file_secrets(path, text)
