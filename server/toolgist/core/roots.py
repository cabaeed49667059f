"""The folders that file tools may use."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from toolgist.core.errors import ToolError
from toolgist.system.paths import as_stored, from_uri_path, native

__all__ = ["Roots"]


class Roots(NamedTuple):
    folders: Sequence[Path]
    """The workspace folders, resolved. Relative paths start at the first."""
    extra: Sequence[Path] = ()

    @property
    def main(self) -> Path:
        return self.folders[0]

    def locate(self, path: str) -> Path:
        """The real path that `path` names, inside the roots or not. It need not exist."""
        named = _from_uri(path) if path.startswith("file:/") else os.path.expanduser(native(path))
        if "\0" in named:
            raise ToolError("a path cannot hold a NUL character")
        # Results name files relative to their own root, so such a name has to lead back there.
        candidates = [os.path.join(folder, named) for folder in self.folders]
        return self.real(next(filter(os.path.lexists, candidates), candidates[0]))

    def real(self, path: str | Path) -> Path:
        """The one path of a file: without symlinks, and in the case of its root and of the disk."""
        real = Path(os.path.realpath(path))
        for root in (*self.folders, *self.extra):
            start = Path(*real.parts[: len(root.parts)])
            if start == root or _is_same_folder(start, root):
                return as_stored(root, real.relative_to(start))
        return real

    def resolve(self, path: str) -> Path:
        """As `locate`, but refuses a path that leads outside the roots, by a symlink or not."""
        real = self.locate(path)
        if not self.contains(real):
            roots = ", ".join(map(str, (*self.folders, *self.extra)))
            raise ToolError(f"{path} is outside the workspace roots ({roots})")
        return real

    def contains(self, real: Path) -> bool:
        return any(real.is_relative_to(root) for root in (*self.folders, *self.extra))

    def name(self, real: Path) -> str:
        """How results name a path: relative to its workspace folder where that leads back to it."""
        for index, folder in enumerate(self.folders):
            if real.is_relative_to(folder):
                relative = real.relative_to(folder)
                if not any(os.path.lexists(other / relative) for other in self.folders[:index]):
                    return relative.as_posix()
        return real.as_posix()


def _is_same_folder(one: Path, other: Path) -> bool:
    if str(one).casefold() != str(other).casefold():
        return False
    stored = (as_stored(Path(path.anchor), path.relative_to(path.anchor)) for path in (one, other))
    return len(set(stored)) == 1


def _from_uri(uri: str) -> str:
    """Editors give models such names, and as a relative path one would make a folder `file:`."""
    local = re.fullmatch(r"(?s)file:(?://(?:localhost)?)?+(/.*)", uri)
    if not local:
        raise ToolError(f"{uri} names no file on this computer; give its path")
    return from_uri_path(local[1])
