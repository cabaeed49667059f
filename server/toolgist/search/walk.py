"""Walks a folder in the order of its paths' names, and never through a symlink."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from attrs import define, field

from toolgist.search.ignores import Ignores, folder_prefix

__all__ = ["Entry", "Skipped", "folder_prefix", "ignored_paths", "walk"]

Kind = Literal["file", "folder", "link", "special"]


class Entry(NamedTuple):
    path: str
    """Absolute, with forward slashes. A folder's ends in one."""
    kind: Kind


@define
class Skipped:
    ignored: list[str] = field(factory=list)
    """A folder stands for all that it holds."""
    unreadable: list[str] = field(factory=list)


def walk(
    folder: Path,
    ignores: Ignores | None,
    skipped: Skipped,
    check: Callable[[], None],
    *,
    recursive: bool = True,
) -> Iterator[Entry]:
    """`ignores` are those inside `folder`; with `None`, only .git is left out."""
    top = _list(folder_prefix(folder), ignores, skipped, is_top=True)
    levels = [(top.entries(), top.ignores)]
    while levels:
        entries, ignores = levels[-1]
        for entry in entries:
            yield entry
            if recursive and entry.kind == "folder":
                check()
                inner = _list(entry.path, ignores, skipped)
                levels.append((inner.entries(), inner.ignores))
                break
        else:
            levels.pop()


def ignored_paths(folder: Path, ignores: Ignores, check: Callable[[], None]) -> list[str]:
    """What `walk` would leave out, found more quickly. A folder stands for all that it holds."""
    skipped = Skipped()
    pending = [_list(folder_prefix(folder), ignores, skipped, is_top=True)]
    while pending:
        check()
        at, items, inner = pending.pop()
        folders = [item.name for item in items if item.is_dir(follow_symlinks=False)]
        pending += (_list(f"{at}{name}/", inner, skipped) for name in folders)
    return skipped.ignored


class _Folder(NamedTuple):
    path: str
    items: list[os.DirEntry[str]]
    """Those that are not left out."""
    ignores: Ignores | None

    def entries(self) -> Iterator[Entry]:
        return iter(sorted(_entry(self.path, item) for item in self.items))


def _list(folder: str, ignores: Ignores | None, skipped: Skipped, is_top: bool = False) -> _Folder:
    """`ignores` are those of its parent, or with `is_top` its own."""
    try:
        with os.scandir(folder) as found:
            items = {item.name: item for item in found}
    except OSError:
        skipped.unreadable.append(folder)
        return _Folder(folder, [], ignores)
    if ignores and not is_top:
        ignores = ignores.enter(folder, items)
    items.pop(".git", None)
    if ignores and ignores.may_cover(folder, list(items)):
        for name, item in list(items.items()):
            if ignores.covers(path := _entry(folder, item).path):
                skipped.ignored.append(path)
                del items[name]
    return _Folder(folder, list(items.values()), ignores)


def _entry(folder: str, item: os.DirEntry[str]) -> Entry:
    path = folder + item.name
    if item.is_file(follow_symlinks=False):
        return Entry(path, "file")
    if item.is_dir(follow_symlinks=False):
        return Entry(path + "/", "folder")
    return Entry(path, "link" if item.is_symlink() else "special")
