"""Finds the source file that a path in an output stands for."""

import functools
import itertools
import os
import re
from collections.abc import Sequence
from pathlib import Path

from toolgist.store.record import Record
from toolgist.text.shell import commands_of

__all__ = ["Sources", "source_folders"]

_MAX_ENTRIES = 20_000
"""In a larger tree, finding a file by the end of its path would hold up the reply."""
_REMEMBERED_PATHS = 4096


class Sources:
    """Remembers what it has seen of the disk, so make one for each use."""

    def __init__(self, folders: Sequence[Path]) -> None:
        """`folders` are tried in order: the command's own, then the workspace's."""
        self._folders = list(dict.fromkeys(folders))
        self.exact = functools.lru_cache(_REMEMBERED_PATHS)(self._exact)

    def find(self, path: str) -> Path | None:
        """As `exact`; else the only file whose path ends so, as Go and Java tools name them."""
        return self.exact(path) or self._by_ending(path)

    def _exact(self, path: str) -> Path | None:
        if path.replace("\\", "/").startswith("//"):
            return None  # On Windows, looking for it would contact the host that the output names.
        candidates = (os.path.normpath(os.path.join(folder, path)) for folder in self._folders)
        return next(map(Path, filter(os.path.isfile, candidates)), None)

    def _by_ending(self, path: str) -> Path | None:
        parts = [part for part in re.split(r"[/\\]", path) if part.strip(".")]
        if os.path.isabs(path) or not parts or "." not in parts[-1]:
            return None
        ending = "/" + "/".join(parts)
        matches = [Path(file) for file in self._by_name.get(parts[-1], ()) if file.endswith(ending)]
        nearest = [file for file in matches if file.is_relative_to(self._folders[0])] or matches
        return nearest[0] if len(nearest) == 1 else None

    @functools.cached_property
    def _by_name(self) -> dict[str, list[str]]:
        """Empty for a tree that is too large: part of one cannot show that a name is unique."""
        from toolgist.search.ignores import Ignores
        from toolgist.search.walk import Skipped, walk

        outermost = [one for one in self._folders if set(one.parents).isdisjoint(self._folders)]
        entries = itertools.chain.from_iterable(
            walk(folder, Ignores.inside(folder, folder), Skipped(), check=lambda: None)
            for folder in outermost
        )
        by_name: dict[str, list[str]] = {}
        for count, (path, kind) in enumerate(entries):
            if count == _MAX_ENTRIES:
                return {}
            if kind == "file":
                by_name.setdefault(path.rpartition("/")[2], []).append(path)
        return by_name


def source_folders(record: Record, workspace: Sequence[Path]) -> list[Path]:
    """Where the paths in a result's output may start, the likeliest first."""
    cwd = Path(record.details.cwd or workspace[0])
    folders = [cwd, *workspace]
    for command in commands_of(record.command or ""):
        if command.program == "cd" and len(command.words) == 2:
            folders.insert(
                0, Path(os.path.normpath(folders[0] / os.path.expanduser(command.words[1])))
            )
    return folders
