"""Many paths in few characters: a row for each folder, opened from the top while there is room."""

import heapq
import itertools
import math
import re
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence

from attrs import Factory, define

from toolgist.core.summary import Evidence, Group, Room, Row
from toolgist.summarize.renderings import singly
from toolgist.text.lines import count_of

__all__ = ["FILES", "FolderTree", "name_files", "shared_folder"]

FILES, _FOLDERS = "file{s}", "folder{s}"
_DEPTH_COST = 0.5
_FILE_COST = 1.0
_ASIDE_WORTH = {
    re.compile(r"(?i)(?:^|/)(?:_*tests?_*|specs?|e2e)/"): 1 / 4,
    re.compile(
        r"(?i)(?:^|/)(?:docs?|documentation|examples?|samples?|demos?|_*fixtures_*|_*snapshots_*"
        r"|test_?data|bench(?:marks?|es)?|vendor|third.?party|node_modules|assets|locales?|\.\w+)/"
    ): 1 / 64,
}
"""A project's own source is named before its tests, and those before all that goes with them."""
_FIRST_FILES = 4
"""A row is not worth opening for fewer."""
_DIGITS = str.maketrans("", "", "0123456789")
_MIN_FILES_OF_A_KIND = 6
_COUNTABLE_FILES = 20
# Shares of the room.
_ALL_NAMES, _SOME_NAMES, _BY_FOLDER = 0.9, 0.55, 0.2


@define(eq=False)
class _Folder:
    path: str
    parent: "_Folder | None"
    folders: list["_Folder"] = Factory(list)
    names: dict[str, int] = Factory(dict)
    """Its own files, with their weights."""
    files: int = 0
    weight: int = 0
    worth: float = 0
    group: Group | None = None


class FolderTree:
    def __init__(
        self, weights: Mapping[str, int], parent: Group, *, shows_weights: bool = False
    ) -> None:
        """A folder's path ends in a slash. Weights are counts, such as of matches."""
        self._parent, self._shows_weights = parent, shows_weights
        self._folders = {"": _Folder("", None)}
        for path, weight in weights.items():
            cut = path.rfind("/") + 1
            folder = self._folders.get(path[:cut]) or self._add(path[:cut])
            if cut < len(path):
                folder.names[path[cut:]] = weight
        self._top = _past_only_children(self._folders[""])
        for folder in reversed(self._folders.values()):
            folder.folders = [_past_only_children(inner) for inner in folder.folders]
            for inner in folder.folders:
                inner.parent = folder
            folder.files = len(folder.names) + sum(inner.files for inner in folder.folders)
            folder.weight = sum(folder.names.values()) + sum(f.weight for f in folder.folders)
            inside = folder.path[len(self._top.path) :]
            rate = min((w for aside, w in _ASIDE_WORTH.items() if aside.search(inside)), default=1)
            own = sum(folder.names.values()) or (0 if folder.folders else 1)
            folder.worth = own * rate + sum(inner.worth for inner in folder.folders)
        self._top.parent = None
        # Bare names, as from `ls`, may be those of folders, and of any folder's.
        self._is_bare = len(self._folders) == 1 and not parent.text

    def evidence(self, first: Iterable[str] = ()) -> Iterator[Evidence]:
        """The paths in `first` are named before any other."""
        wanted = (path.rpartition("/") for path in first)
        named = ((self._folders[folder + slash], name) for folder, slash, name in wanted if name)
        return singly(self._item(*each) for each in itertools.chain(named, self._by_priority()))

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

    def _by_priority(self) -> Iterator[tuple[_Folder, _Folder | str]]:
        # Folders are named before files, a large folder opens before a small one, and the 8th,
        # 16th, 32nd... entry of each waits ever longer.
        queue: list[tuple[float, int, int, float, _Folder, Iterator[_Folder | str]]] = []
        tickets = itertools.count()

        def enter(folder: _Folder) -> None:
            share = folder.worth / self._top.worth
            cost = _DEPTH_COST * min(3, folder.path.count("/")) - math.log2(share)
            inner = iter(sorted(folder.folders, key=lambda f: -f.worth))
            heapq.heappush(queue, (cost, next(tickets), 1, cost, folder, inner))
            cost += _FILE_COST
            heapq.heappush(queue, (cost, next(tickets), 1, cost, folder, _varied_first(folder)))

        enter(self._top)
        while queue:
            _, ticket, rank, base, folder, items = heapq.heappop(queue)
            if (item := next(items, None)) is not None:
                yield folder, item
                wait = math.log2(max(1, (rank + 1) / _FIRST_FILES))
                if isinstance(item, _Folder):
                    enter(item)
                    wait /= 2
                heapq.heappush(queue, (base + wait, ticket, rank + 1, base, folder, items))

    def _item(self, folder: _Folder, item: _Folder | str) -> Row:
        group = self._group(folder)
        if isinstance(item, str):
            label = f"{item} ({folder.names[item]})" if self._shows_weights else item
            unit = _unit(item, group.totals)
            return Row(label, parent=group, order=(0, item), is_item=True, unit=unit)
        label = item.path[len(folder.path) :] + (f" ({self._total(item)})" if item.files else "")
        return Row(label, parent=group, order=(1, item.path), is_item=True, unit=_FOLDERS)

    def _group(self, folder: _Folder) -> Group:
        """An opened folder takes the place of its name on its parent's row."""
        unopened = []
        above: _Folder | None = folder
        while above and not above.group:
            unopened.append(above)
            above = above.parent
        parent = (above and above.group) or self._parent
        for each in reversed(unopened):
            title = ("  " if self._parent.text else "") + (each.path or "./")
            title = "" if self._is_bare else title
            if each.path and (self._shows_weights or each.files > _COUNTABLE_FILES):
                title += f" ({self._total(each)})"
            has_spaces = any(" " in name for name in (*each.names, *(f.path for f in each.folders)))
            parent = each.group = Group(
                title,
                parent=parent,
                order=(1, each.path),
                unit=_FOLDERS,
                totals={
                    **_kinds(each.names, "name{s}" if self._is_bare else FILES),
                    _FOLDERS: len(each.folders),
                },
                separator=", " if has_spaces else " ",
            )
        return parent

    def _total(self, folder: _Folder) -> str:
        files = count_of(folder.files, "file")
        return f"{folder.weight} in {files}" if self._shows_weights else files


def name_files(
    room: Room, best: Sequence[Evidence], counts: Mapping[str, int], title: str
) -> Generator[Evidence, None, bool]:
    """Names every file of `counts` if all fit; else counts them by folder, and names the best.

    Each piece of `best` names one file, and `title` stands above the folders. Returns whether all
    were named.
    """
    everyone = Evidence([row for piece in best for row in piece.rows])
    if len(best) == len(counts) and (yield from room.within(_ALL_NAMES, [everyone])):
        return True
    if len(counts) > 1:
        tree = FolderTree(counts, Group(title, order=math.inf), shows_weights=True)
        yield from room.within(_BY_FOLDER if best else 1, tree.evidence())
    yield from room.within(_SOME_NAMES, best)
    return False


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

    def order(name: str) -> tuple[int, int, int]:
        pattern, kind = "/" + name.translate(_DIGITS), _extension(name)
        seen.update((pattern, kind))
        return -folder.names[name], seen[pattern], seen[kind] + (2 if name[0] in "._" else 0)

    yield from sorted(folder.names, key=order)


def _kinds(names: Iterable[str], noun: str) -> dict[str, int]:
    """The units in which a folder's files are counted: its two commonest kinds, and the rest."""
    kinds = Counter(map(_extension, names))
    common = {
        f".{kind}": count
        for kind, count in kinds.most_common(2)
        if kind and count >= _MIN_FILES_OF_A_KIND
    }
    return {**common, f"other {noun}" if common else noun: kinds.total() - sum(common.values())}


def _unit(name: str, totals: Mapping[str, int]) -> str:
    kind = f".{_extension(name)}"
    return kind if kind in totals else next(unit for unit in totals if unit[0] != ".")


def _extension(name: str) -> str:
    extension = name[1:].rpartition(".")[2] if "." in name[1:] else ""
    return extension if extension[:1].isalpha() else ""
