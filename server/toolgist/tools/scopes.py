"""What the search and code tools share: where a call's `path` and glob lead."""

import os
from collections.abc import Collection
from pathlib import Path

from toolgist.core.errors import ToolError
from toolgist.core.roots import Roots
from toolgist.search.globs import Glob, split_base
from toolgist.search.ignores import Ignores
from toolgist.search.scope import Scope
from toolgist.search.walk import Entry, folder_prefix
from toolgist.system.paths import with_slashes
from toolgist.text.patterns import PatternError
from toolgist.tools.names import resolve_name

__all__ = ["PATH_ALIASES", "UNREADABLE_NOTE", "find_scopes", "leads_inside"]

PATH_ALIASES = (
    "dir",
    "dir_path",
    "directory",
    "directory_path",
    "folder",
    "file",
    "file_path",
    "search_path",
    "target_directory",
    "relative_path",
    "relative_workspace_path",
    "cwd",
)
UNREADABLE_NOTE = "some files or folders could not be read, and were skipped"


def find_scopes(
    roots: Roots, path: str, glob: str, *, include_ignored: bool, unsaved: Collection[Path] = ()
) -> list[Scope]:
    """With no path, every workspace folder. `unsaved` files need not exist."""
    if os.path.normpath(path) == ".":
        starts = [f for f in roots.folders if not any(map(f.parents.__contains__, roots.folders))]
    else:
        starts = [resolve_name(roots, path)]
        if starts[0].is_file() or starts[0] in unsaved:
            return [Scope(path=starts[0], is_file=True)]
        if not starts[0].is_dir():
            raise ToolError(f"{path} {_why_unusable(starts[0])}")
    try:
        scopes = [_scope(roots, start, with_slashes(glob), include_ignored) for start in starts]
    except PatternError as error:
        raise ToolError(f"invalid glob `{glob[:200]}`: {error}") from None
    return list({scope.path: scope for scope in scopes if scope.path.is_dir()}.values())


def leads_inside(entry: Entry, roots: Roots) -> bool:
    """Whether it is a symlink to something inside the roots."""
    return entry.kind == "link" and roots.contains(Path(os.path.realpath(entry.path)))


def _why_unusable(path: Path) -> str:
    if os.path.lexists(path):
        return "is not a regular file or a folder"
    if "*" in str(path):
        return "does not exist; `path` names one file or folder, and takes no wildcards"
    return "does not exist"


def _scope(roots: Roots, start: Path, glob: str, include_ignored: bool) -> Scope:
    """A glob that begins with folders names them, as `path` would."""
    base, rest = split_base(glob) if glob else ("", "")
    while "/" in rest and (name := rest.partition("/")[0])[:1] == "[":
        if not os.path.isdir(start / base / name):  # As in `app/[id]/*`, where it is only a name.
            break
        more, rest = split_base(rest[len(name) + 1 :])
        base += f"{name}/{more}"
    folder = start
    if base:
        places = (start / os.path.expanduser(base), _root_of(roots, start) / base)
        folder = roots.resolve(str(next(filter(os.path.isdir, places), places[0])))
        if start.is_relative_to(folder) and ".." not in base and not os.path.isabs(base):
            return _scope_at(roots, start, Glob(rest, anchored=True), (folder,), include_ignored)
    starts = (folder,) if base else (folder, _root_of(roots, folder))
    matcher = Glob(rest, anchored=bool(base)) if glob else None
    return _scope_at(roots, folder, matcher, starts, include_ignored)


def _scope_at(
    roots: Roots, folder: Path, glob: Glob | None, starts: tuple[Path, ...], include_ignored: bool
) -> Scope:
    return Scope(
        path=folder,
        ignores=None if include_ignored else Ignores.inside(folder, _root_of(roots, folder)),
        glob=glob,
        glob_starts=tuple(dict.fromkeys(map(folder_prefix, starts))),
    )


def _root_of(roots: Roots, path: Path) -> Path:
    return next(root for root in (*roots.folders, *roots.extra) if path.is_relative_to(root))
