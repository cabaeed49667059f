"""Definitions by name and line, at any length: the outer and public ones first."""

import bisect
import functools
import heapq
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from toolgist.code.reports import outline_row
from toolgist.code.symbol import CALLABLES, VALUES, Symbol
from toolgist.core.summary import Row
from toolgist.summarize.data.folders import FolderTree
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.renderings import size_of, titled, wrapped

__all__ = ["SymbolRows"]

_MAX_FILES = 400
_MAX_SYMBOLS_READ = 20_000
_MORE_CHARS = len(": , +10 more\n")
_NAMES_FOR_A_FILE = 3
"""In a tree too large to give each file a row, those that get one get this many."""
_FOLDERS_SHARE = 0.4
_MINOR_PATH = re.compile(r"(?i)(?:^|[/_.-])(?:tests?|specs?|vendor|third.?party|examples?)[/_.]")


class SymbolRows:
    def __init__(self, files: Mapping[str, Sequence[Symbol]], intent: str) -> None:
        self._files = files
        texts = [" ".join([p, *(s.name for s in files[p])]) for p in files] if intent else []
        paths = list(files)
        wanted = {paths[index]: score for index, score in interest(intent, texts).items()}

        def claim(path: str) -> tuple[float, bool, int]:
            return wanted.get(path, 0), not _MINOR_PATH.search(path), len(files[path])

        self._paths = heapq.nlargest(_MAX_FILES, files, key=claim)
        count = _MAX_SYMBOLS_READ // max(1, len(self._paths))
        self._best = functools.cache(lambda path: _best_first(path, files[path], intent)[:count])

    def rows(self, size: int) -> list[Row]:
        if len(self._paths) == len(self._files) and (room := size - self._costs(1, size)[-1]) >= 0:
            return self._shared_out(room)
        folders = self._tree.rows(int(size * _FOLDERS_SHARE)) if len(self._files) > 1 else []
        room = size - size_of(folders)
        paths = self._paths[: bisect.bisect(self._costs(_NAMES_FOR_A_FILE, room), room) - 1]
        named = self._rows(dict.fromkeys(paths, _NAMES_FOR_A_FILE), {})
        return titled(named, "All definitions, by file:", folders)

    @functools.cached_property
    def _tree(self) -> FolderTree:
        counts = {path: len(symbols) for path, symbols in self._files.items()}
        return FolderTree(counts, shows_weights=True)

    def _costs(self, count: int, size: int) -> list[int]:
        """Of no file, one, two and so on with `count` names each, until it passes `size`."""
        costs = [0]
        for path in itertools.takewhile(lambda _: costs[-1] <= size, self._paths):
            names = sum(map(_cost, self._best(path)[:count]))
            has_more = len(self._files[path]) > count
            costs.append(costs[-1] + len(path) + names + _MORE_CHARS * has_more + 1)
        return costs

    def _shared_out(self, room: int) -> list[Row]:
        """A name for each file, then a second, and so on. Once all have room, signatures."""
        named = dict.fromkeys(self._paths, 1)
        for _, _, path, symbol in self._further:
            if (room := room - _cost(symbol)) < 0:
                return self._rows(named, {})
            named[path] += 1
        signed: Counter[str] = Counter()
        firsts = [(path, self._best(path)[0]) for path in self._paths]
        for path, symbol in [*firsts, *(entry[2:] for entry in self._further)]:
            if (room := room - len(outline_row(symbol)) + _cost(symbol)) < 0:
                break
            signed[path] += 1
        return self._rows(named, signed)

    @functools.cached_property
    def _further(self) -> list[tuple[int, int, str, Symbol]]:
        further = (
            (_rank(path, symbol), turn, path, symbol)
            for path in self._paths
            for turn, symbol in enumerate(self._best(path)[1:])
        )
        return sorted(further, key=lambda entry: entry[:2])

    def _rows(self, named: Mapping[str, int], signed: Mapping[str, int]) -> list[Row]:
        rows = []
        for path in sorted(named):
            best, count = self._best(path), signed.get(path, 0)
            items = list(_labels(_by_line(best[count : named[path]])))
            if more := len(self._files[path]) - named[path]:
                items.append(f"+{more} more")
            if count:
                rows += [Row(path), *(Row(outline_row(each)) for each in _by_line(best[:count]))]
            if items:
                rows += wrapped("  also " if count else f"{path}: ", items)
        return rows


def _by_line(symbols: Sequence[Symbol]) -> list[Symbol]:
    return sorted(symbols, key=lambda symbol: (symbol.line, symbol.depth))


def _best_first(path: str, symbols: Sequence[Symbol], intent: str) -> list[Symbol]:
    """Among equals, the longest: it is likely to matter most."""
    wanted = interest(intent, [symbol.name for symbol in symbols]) if intent else {}

    def order(index: int) -> tuple[float, int, int]:
        symbol = symbols[index]
        return -wanted.get(index, 0), _rank(path, symbol), symbol.line - symbol.end_line

    return [symbols[index] for index in sorted(range(len(symbols)), key=order)]


def _rank(path: str, symbol: Symbol) -> int:
    is_private = _is_private(path, symbol)
    if symbol.kind in VALUES or symbol.kind in ("impl", "macro", "module"):
        return 3 + is_private + (symbol.kind == "field")
    is_inner = symbol.kind in ("method", "constructor", "property", "test") or (
        symbol.kind in CALLABLES and symbol.depth > 0
    )
    return is_inner + 2 * is_private


def _is_private(path: str, symbol: Symbol) -> bool:
    if path.endswith(".go"):
        return symbol.name[:1].islower() and symbol.name != "main"
    if path.endswith(".rs") and symbol.kind != "method":  # A trait's methods are never `pub`.
        return not symbol.signature.startswith("pub") and symbol.name != "main"
    if path.endswith(".c"):
        return symbol.signature.startswith("static ")
    is_hidden = symbol.name.startswith(("_", "#")) and symbol.name != "__init__"
    return is_hidden or symbol.signature.startswith("private ")


def _cost(symbol: Symbol) -> int:
    return len(f".{symbol.name} {symbol.line}, ")


def _labels(symbols: Sequence[Symbol]) -> Iterator[str]:
    """`Cart 12, .total 14`: a dot stands for the last type that was named."""
    containers = {symbol.container for symbol in symbols}
    current = None
    for symbol in symbols:
        has_members = symbol.qualified_name in containers
        if symbol.container == current and not has_members:
            yield f".{symbol.name} {symbol.line}"
            continue
        owner = symbol.container.rpartition(".")[2]
        yield f"{owner}{'.' * bool(owner)}{symbol.name} {symbol.line}"
        current = symbol.qualified_name if has_members else symbol.container or None
