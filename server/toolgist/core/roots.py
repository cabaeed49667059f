"""The folders that file tools may use."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from toolgist.core.errors import ToolError

__all__ = ["Roots", "from_git_bash"]


class Roots(NamedTuple):
    folders: Sequence[Path]
    """The workspace folders, resolved. Relative paths start at the first."""
    extra: Sequence[Path] = ()

    @property
    def main(self) -> Path:
        return self.folders[0]

    def locate(self, path: str) -> Path:
        """The real path that `path` names, inside the roots or not. It need not exist."""
        named = _from_uri(path) if path.startswith("file:/") else os.path.expanduser(path)
        if sys.platform == "win32":
            named = from_git_bash(named)
        if "\0" in named:
            raise ToolError("a path cannot hold a NUL character")
        # Results name files relative to their own root, so such a name has to lead back there.
        candidates = [os.path.join(folder, named) for folder in self.folders]
        return Path(os.path.realpath(next(filter(os.path.lexists, candidates), candidates[0])))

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


def from_git_bash(path: str) -> str:
    """Git's bash prints `C:/Users` as `/c/Users`, and models pass that on."""
    return re.sub(
        r"\A(?:/cygdrive)?/([A-Za-z])(?:/|\Z)", lambda drive: f"{drive[1].upper()}:/", path
    )


def _from_uri(uri: str) -> str:
    """Editors give models such names, and as a relative path one would make a folder `file:`."""
    from urllib.request import url2pathname  # It takes 40 ms, and few paths need it.

    local = re.fullmatch(r"(?s)file:(?://(?:localhost)?)?+(/.*)", uri)
    if not local:
        raise ToolError(f"{uri} names no file on this computer; give its path")
    return url2pathname(local[1])
