"""What Git ignores in a folder: what its rules exclude, unless it is tracked.

Each entry is judged by itself while its folder is walked, as git does it. Libraries that judge a
path together with its parents get `data/**` with `!data/keep` wrong when a walk asks about `data`.
"""

import contextlib
import functools
import os
from collections.abc import Container, Sequence
from pathlib import Path
from typing import Any

import re2
from attrs import evolve, frozen

from toolgist.search.git import Repository, is_repository, read_file
from toolgist.search.globs import glob_regex
from toolgist.text.patterns import PatternError

__all__ = ["Ignores", "folder_prefix"]

_IGNORE_FILE = ".gitignore"
_MARKERS = (".git", _IGNORE_FILE)
_MAX_AUTOMATON_BYTES = 64 << 20
_ANY_NAME = "\x01"
"""Stands for whatever a folder may hold."""


class _Rules:
    """One file's. A path is matched as bytes between NULs, with a slash after them for a folder."""

    def __init__(self, data: bytes, ignore_case: bool) -> None:
        text = data.removeprefix(b"\xef\xbb\xbf").decode("latin-1")
        lines = (_trimmed(line.removesuffix("\r")) for line in text.split("\n"))
        self.lines = [line for line in lines if line.strip("!/") and not line.startswith("#")]
        self._ignore_case = ignore_case

    def verdict(self, path: str) -> bool | None:
        """Whether the last rule that matches ignores it. A folder's path ends in a slash."""
        patterns, ignoring = self._compiled
        marked = f"\0{path[:-1]}\0/" if path.endswith("/") else f"\0{path}\0"
        matching = patterns.Match(os.fsencode(marked))
        return ignoring[max(matching)] if matching else None

    def may_match(self, folder: str, names: Sequence[str]) -> bool:
        """One search for a whole folder, most of which hold nothing that a rule names."""
        paths = f"\0{folder}" + f"\0/\0{folder}".join(names) + "\0/"
        return bool(self._compiled[0].Match(os.fsencode(paths)))

    @functools.cached_property
    def _compiled(self) -> tuple[Any, list[bool]]:
        options = re2.Options()
        options.encoding = re2.Options.Encoding.LATIN1
        options.case_sensitive = not self._ignore_case
        options.dot_nl, options.log_errors, options.max_mem = True, False, _MAX_AUTOMATON_BYTES
        patterns, ignoring = re2.Set.SearchSet(options), []
        for line in self.lines:
            glob = line.removeprefix("!")
            with contextlib.suppress(PatternError, re2.error):  # Git skips a bad rule too.
                regex = glob_regex(glob.removesuffix("/"))
                slash = "/" if glob.endswith("/") else ""
                patterns.Add(rf"\x00{regex}\x00{slash}".encode("latin-1"))
                ignoring.append(glob == line)
        patterns.Compile()
        return patterns, ignoring


@frozen
class Ignores:
    """Those in force in one folder. Paths are absolute, and a folder's ends in a slash."""

    _repository: Repository
    _files: tuple[tuple[str, _Rules], ...] = ()
    """Each with its folder, outermost first."""
    _is_excluded: bool = False
    """A rule excludes the folder itself, so that only what is tracked in it counts."""

    @classmethod
    def inside(cls, folder: Path, root: Path) -> "Ignores | None":
        """`None` for an ignored folder: whoever names one wants what it holds."""
        top = next(filter(is_repository, (folder, *folder.parents)), root)
        ignores = cls._down_to(folder, top)
        if ignores is None and top in root.parents and cls._down_to(root, top) is None:
            return cls._down_to(folder, root)  # As under a home folder that ignores `*`.
        return ignores

    @classmethod
    def _down_to(cls, folder: Path, top: Path) -> "Ignores | None":
        at = folder_prefix(top)
        ignores = cls._at_top(at)
        for name in folder.relative_to(top).parts:
            at += name + "/"
            ignores = ignores.enter(at)
        return None if folder != top and ignores._excludes(at + _ANY_NAME) else ignores

    @classmethod
    def _at_top(cls, top: str) -> "Ignores":
        repository = Repository(top)
        ignores = cls(repository)
        for path in repository.exclude_files():
            ignores = ignores._with_rules(top, path)
        return ignores._with_own_rules(top)

    def enter(self, folder: str, names: Container[str] | None = None) -> "Ignores":
        """Those in a folder within this one. `names` are its entries, if they are at hand."""
        if names is None:
            names = [name for name in _MARKERS if os.path.lexists(folder + name)]
        if ".git" in names and is_repository(folder):
            return self._at_top(folder)  # No rule from outside a repository holds within it.
        if self._excludes(folder):
            return evolve(self, is_excluded=True)
        return self._with_own_rules(folder) if _IGNORE_FILE in names else self

    def covers(self, path: str) -> bool:
        """For an entry of this folder."""
        return self._excludes(path) and not self._repository.tracks(path)

    def may_cover(self, folder: str, names: Sequence[str]) -> bool:
        """A quick test of all its entries. If it fails, `covers` is false for each."""
        tests = (rules.may_match(folder[len(base) :], names) for base, rules in self._files)
        return self._is_excluded or any(tests)

    def covers_below(self, folder: str, relative: str) -> bool:
        """For a file at any depth below this folder."""
        ignores = self
        *folders, name = relative.split("/")
        for inner in folders:
            folder += inner + "/"
            if ignores.covers(folder):
                return True
            ignores = ignores.enter(folder)
        return ignores.covers(folder + name)

    def _excludes(self, path: str) -> bool:
        if self._is_excluded:
            return True
        for base, rules in reversed(self._files):
            if (verdict := rules.verdict(path[len(base) :])) is not None:
                return verdict
        return False

    def _with_own_rules(self, folder: str) -> "Ignores":
        path = folder + _IGNORE_FILE
        return self if os.path.islink(path) else self._with_rules(folder, path)  # As git does.

    def _with_rules(self, folder: str, path: str) -> "Ignores":
        rules = _parsed(read_file(path), self._repository.ignores_case)
        return evolve(self, files=(*self._files, (folder, rules))) if rules.lines else self


def folder_prefix(folder: Path) -> str:
    return folder.as_posix().rstrip("/") + "/"


@functools.lru_cache(maxsize=128)
def _parsed(data: bytes, ignore_case: bool) -> _Rules:
    return _Rules(data, ignore_case)


def _trimmed(line: str) -> str:
    """Without trailing spaces, but for one that is escaped."""
    text = line.rstrip(" ")
    is_escaped = (len(text) - len(text.rstrip("\\"))) % 2
    return text + " " if text != line and is_escaped else text
