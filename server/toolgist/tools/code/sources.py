"""The files that a code tool was pointed at, and what is remembered of each."""

import os
import stat
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from toolgist.code.analysis import NOTHING, Analysis
from toolgist.core.errors import ToolError
from toolgist.core.tool import Context
from toolgist.search.scope import Scope
from toolgist.search.walk import Skipped, walk
from toolgist.text.decode import SNIFF_BYTES, decode_file, is_binary_file
from toolgist.text.lines import count_of, first_of
from toolgist.tools.names import Namer
from toolgist.tools.scopes import find_scopes

__all__ = ["Cache", "CodeFiles", "Source"]

MAX_FILE_BYTES = 32 << 20
_SECOND_NS = 10**9
_TICK_NS, _COARSE_TICK_NS = _SECOND_NS // 50, 2 * _SECOND_NS
_NAMED_IN_A_NOTE = 3
MAX_CACHE_BYTES = 128 << 20
_ENTRY_BYTES = 600


class Source(NamedTuple):
    path: str
    size: int
    state: Hashable
    """Differs whenever the text does. `None` where that cannot be promised."""


class CodeFiles:
    def __init__(self, path: str, context: Context) -> None:
        self._context = context
        self._cache = context.shared.get(Cache)
        self._unsaved = {key.as_posix(): text for key, text in context.editor.open_texts().items()}
        self._walked = Skipped()
        self._skipped: dict[str, list[str]] = {}
        self._namer = Namer(context.roots)
        scopes = find_scopes(
            context.roots, path, "", include_ignored=False, unsaved=[*map(Path, self._unsaved)]
        )
        self.is_one_file = any(scope.is_file for scope in scopes)
        paths = (found for scope in scopes for found in self._files_in(scope))
        self.sources = [source for source in map(self._source, paths) if source]

    def name(self, source: Source) -> str:
        return self._namer(source.path)

    def analyze(self, source: Source, read: Callable[..., Analysis], *more: str) -> Analysis:
        """`read(path, text, check, *more)`, remembered until the file changes."""
        self._context.cancellation.check()
        key = (source.path, read, more)
        state = (source.state, self._context.settings.fallback_encoding)
        analysis: Analysis | None = self._cache.get(key, state)
        if analysis is None:
            try:
                analysis = self._read(source, read, *more)
            except OSError:
                analysis = Analysis(skipped_as="unreadable")
            else:
                if source.state is not None:
                    self._cache.put(key, state, analysis, analysis.size)
        if analysis.skipped_as:
            self._skipped.setdefault(analysis.skipped_as, []).append(self.name(source))
        return analysis

    def notes(self, *, found_any: bool) -> Iterator[str]:
        """What was skipped. Ignored paths are worth a word only when nothing was found."""
        unreadable = [self._context.roots.name(Path(path)) for path in self._walked.unreadable]
        groups = [(f"{reason} file", names) for reason, names in self._skipped.items()]
        for noun, names in [*groups, ("unreadable folder", unreadable)]:
            if names:
                yield f"Skipped {count_of(len(names), noun)}: {first_of(names, _NAMED_IN_A_NOTE)}"
        if self._walked.ignored and not found_any:
            ignored = count_of(len(self._walked.ignored), "git-ignored path")
            yield f"Skipped {ignored}; to include one, give it as `path`"

    def _files_in(self, scope: Scope) -> list[str]:
        if scope.is_file:
            return [scope.path.as_posix()]
        entries = walk(scope.path, scope.ignores, self._walked, self._context.cancellation.check)
        unsaved = filter(scope.reaches, self._unsaved)
        never_saved = [path for path in unsaved if not os.path.lexists(path)]
        return sorted([path for path, kind in entries if kind == "file"] + never_saved)

    def _source(self, path: str) -> Source | None:
        if (text := self._unsaved.get(path)) is not None:
            return Source(path, len(text), (len(text), hash(text)))
        try:
            found = os.stat(path)
        except OSError:
            return None
        if not stat.S_ISREG(found.st_mode):
            return None
        # A file written again within one tick of its file system's clock would look unchanged.
        # On Windows `st_ctime` is when the file was made.
        is_settled = all(
            abs(time.time_ns() - changed) > (_TICK_NS if changed % _SECOND_NS else _COARSE_TICK_NS)
            for changed in (found.st_ctime_ns, found.st_mtime_ns)
        )
        state = (found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)
        return Source(path, found.st_size, state if is_settled else None)

    def _read(self, source: Source, read: Callable[..., Analysis], *more: str) -> Analysis:
        if (text := self._unsaved.get(source.path)) is None:
            with open(source.path, "rb") as file:
                data = file.read(SNIFF_BYTES)
                if not is_binary_file(data):
                    if source.size > MAX_FILE_BYTES:
                        return Analysis(skipped_as="oversized")
                    data += file.read(source.size)
            text = decode_file(data, self._context.settings.fallback_encoding)
        if text is None and self.is_one_file:
            raise ToolError(f"{self.name(source)} is a binary file")
        check = self._context.cancellation.check
        return NOTHING if text is None else read(source.path, text, check, *more)


class Cache:
    """Safe to share between threads. When it is full, what was used least recently goes."""

    def __init__(self, max_bytes: int = MAX_CACHE_BYTES) -> None:
        self._entries: OrderedDict[Hashable, tuple[Hashable, Any, int]] = OrderedDict()
        self._room = max_bytes
        self._lock = threading.Lock()

    def get(self, key: Hashable, state: Hashable) -> Any:
        """`None` unless the value was put with the same `state`."""
        with self._lock:
            entry = self._entries.get(key)
            if entry is None or entry[0] != state:
                return None
            self._entries.move_to_end(key)
            return entry[1]

    def put(self, key: Hashable, state: Hashable, value: object, size: int) -> None:
        """`size` is roughly the bytes that `value` keeps alive."""
        with self._lock:
            if outdated := self._entries.pop(key, None):
                self._room += outdated[2]
            self._entries[key] = (state, value, size + _ENTRY_BYTES)
            self._room -= size + _ENTRY_BYTES
            while self._room < 0:
                self._room += self._entries.popitem(last=False)[1][2]
