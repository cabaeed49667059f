"""Many paths in few characters: a row for each folder, opened from the top while there is room."""

import heapq
import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from attrs import define, field

from toolgist.core.summary import Row
from toolgist.summarize.renderings import wrapped
from toolgist.text.lines import count_of

__all__ = ["FolderTree", "shared_folder"]

_DEPTH_COST = 0.5
_FILE_COST = 1.0
_FIRST_FILES = 4
"""A row is not worth opening for fewer."""
_DIGITS = str.maketrans("", "", "0123456789")
_MIN_FILES_FOR_KINDS = 6
_COUNTABLE_NAMES = 20


@define(eq=False)
class _Folder:
    path: str
    parent: "_Folder | None"
    folders: list["_Folder"] = field(factory=list)
    names: dict[str, int] = field(factory=dict)
    """Its own files, with their weights."""
    files: int = 0
    weight: int = 0
    kinds: Counter[str] | None = None


_Item = tuple[_Folder, "_Folder | str"]


class FolderTree:
    def __init__(
        self, weights: Mapping[str, int], *, first: Iterable[str] = (), shows_weights: bool = False
    ) -> None:
        """A folder's path ends in a slash. Weights are counts, such as of matches.

        The paths in `first` are named before any other.
        """
        self._shows_weights = shows_weights
        self._top = _Folder("", None)
        self._folders = {"": self._top}
        for path, weight in weights.items():
            cut = path.rfind("/") + 1
            folder = self._folders.get(path[:cut]) or self._add(path[:cut])
            if cut < len(path):
                folder.names[path[cut:]] = weight
        for folder in reversed(self._folders.values()):
            folder.files += len(folder.names)
            folder.weight += sum(folder.names.values())
            if folder.parent:
                folder.parent.files += folder.files
                folder.parent.weight += folder.weight
        self._order = self._by_priority(first)
        self._ordered: list[_Item] = []

    def rows(self, size: int) -> list[Row]:
        shown: dict[_Folder, dict[_Folder | str, None]] = {}
        for folder, item in self._items():
            if item not in shown.get(folder, ()):
                is_new = folder not in shown
                size -= len(self._label(folder, item)) + 2 + is_new * (len(folder.path) + 12)
                if size < 0:
                    break
                shown.setdefault(folder, {})[item] = None
        ordered = sorted(shown, key=lambda folder: folder.path)
        return [row for folder in ordered for row in self._folder_rows(folder, shown)]

    def _add(self, path: str) -> _Folder:
        missing = []
        while path not in self._folders:
            missing.append(path)
            path = path[: path.rfind("/", 0, -1) + 1]
        folder = self._folders[path]
        for inner in reversed(missing):
            folder.folders.append(_Folder(inner, folder))
            folder = self._folders[inner] = folder.folders[-1]
        return folder

    def _items(self) -> Iterator[_Item]:
        yield from self._ordered[:]
        for item in self._order:
            self._ordered.append(item)
            yield item

    def _by_priority(self, first: Iterable[str]) -> Iterator[_Item]:
        for path in first:
            cut = path.rfind("/") + 1
            if cut < len(path):
                yield self._folders[path[:cut]], path[cut:]
        # Folders are named before files, a large folder opens before a small one, and the 8th,
        # 16th, 32nd... entry of each waits ever longer.
        queue: list[tuple[float, int, int, float, _Folder, Iterator[_Folder | str]]] = []
        tickets = itertools.count()

        def enter(folder: _Folder) -> None:
            share = (folder.weight + 1) / (self._top.weight + 1)
            cost = _DEPTH_COST * min(3, folder.path.count("/")) - math.log2(share)
            inner = map(_past_only_children, sorted(folder.folders, key=lambda f: -f.weight))
            heapq.heappush(queue, (cost, next(tickets), 1, cost, folder, inner))
            cost += _FILE_COST
            heapq.heappush(queue, (cost, next(tickets), 1, cost, folder, _varied_first(folder)))

        enter(_past_only_children(self._top))
        while queue:
            _, ticket, rank, base, folder, items = heapq.heappop(queue)
            if (item := next(items, None)) is not None:
                yield folder, item
                wait = math.log2(max(1, (rank + 1) / _FIRST_FILES))
                if isinstance(item, _Folder):
                    enter(item)
                    wait /= 2
                heapq.heappush(queue, (base + wait, ticket, rank + 1, base, folder, items))

    def _folder_rows(
        self, folder: _Folder, shown: Mapping[_Folder, Mapping["_Folder | str", None]]
    ) -> list[Row]:
        inner = [item for item in shown[folder] if isinstance(item, _Folder)]
        names = sorted(item for item in shown[folder] if isinstance(item, str))
        closed = sorted((f for f in inner if f not in shown), key=lambda f: f.path)
        entries: list[_Folder | str] = [*closed, *names]
        items = [self._label(folder, entry) for entry in entries]
        if folders := len(folder.folders) - len(inner):
            items.append(f"+{count_of(folders, 'more folder')}")
        if len(folder.names) > len(names):
            items.append(self._more_files(folder, names))
        if not items and folder is self._top:
            return []
        lead = folder.path or "./"
        is_hard_to_count = len(folder.names) > len(names) > _COUNTABLE_NAMES
        if folder.path and (folders or is_hard_to_count or self._shows_weights):
            lead += f" ({self._total(folder)})"
        if not items and lead == folder.path:
            return []  # The rows of its folders say all.
        separator = "," if any(" " in name for name in (*names, *(f.path for f in closed))) else ""
        return wrapped(f"{lead}: " if items else lead, items, separator)

    def _label(self, folder: _Folder, item: "_Folder | str") -> str:
        if isinstance(item, str):
            return f"{item} ({folder.names[item]})" if self._shows_weights else item
        name = item.path[len(folder.path) :]
        return f"{name} ({self._total(item)})" if item.files else name

    def _total(self, folder: _Folder) -> str:
        files = count_of(folder.files, "file")
        return f"{folder.weight} in {files}" if self._shows_weights else files

    def _more_files(self, folder: _Folder, shown: list[str]) -> str:
        count = len(folder.names) - len(shown)
        more = f"+{count_of(count, 'more file')}"
        if self._shows_weights:
            return more
        folder.kinds = folder.kinds or Counter(map(_extension, folder.names))
        kinds = (folder.kinds - Counter(map(_extension, shown))).most_common(2)
        if len(kinds) == 1 and kinds[0][0]:
            return f"+{count} more .{kinds[0][0]}"
        told = ", ".join(f"{many} .{kind}" for kind, many in kinds if kind and many > 2)
        return f"{more} ({told})" if told and count >= _MIN_FILES_FOR_KINDS else more


def shared_folder(paths: Sequence[str]) -> str:
    """The deepest folder that holds them all, with its last slash."""
    first, last = min(paths, default=""), max(paths, default="")
    cut = first.rfind("/", 0, -1) + 1
    while not last.startswith(first[:cut]):
        cut = first.rfind("/", 0, cut - 1) + 1
    return first[:cut]


def _past_only_children(folder: _Folder) -> _Folder:
    """`src/main/java/` is one step, where each holds nothing but the next."""
    while len(folder.folders) == 1 and not folder.names:
        folder = folder.folders[0]
    return folder


def _varied_first(folder: _Folder) -> Iterator[str]:
    """The heaviest; among equals, one of each kind and pattern of name before more of the same."""
    seen: Counter[str] = Counter()

    def repeats(name: str, key: Callable[[str], str]) -> int:
        seen[key(name)] += 1
        return seen[key(name)]

    def order(name: str) -> tuple[int, int, int]:
        pattern = repeats(name, lambda name: "/" + name.translate(_DIGITS))
        return -folder.names[name], pattern, repeats(name, _extension) + 2 * (name[0] in "._")

    yield from sorted(folder.names, key=order)


def _extension(name: str) -> str:
    extension = name[1:].rpartition(".")[2] if "." in name[1:] else ""
    return extension if extension[:1].isalpha() else ""
