"""How results name files, and the way back from such a name to its file."""

import contextlib
import json
import os
from pathlib import Path

from toolgist.core.roots import Roots
from toolgist.search.walk import folder_prefix

__all__ = ["Namer", "resolve_name"]


class Namer:
    """`Roots.name` for the paths of a walk, each on one line of valid text."""

    def __init__(self, roots: Roots) -> None:
        self._roots = roots
        self._main = folder_prefix(roots.main)

    def __call__(self, path: str) -> str:
        """`path` is absolute, with forward slashes."""
        if path.startswith(self._main):  # Many times quicker, for the usual case.
            return _escaped(path[len(self._main) :])
        name = _escaped(self._roots.name(Path(path)))
        return name + "/" if path.endswith("/") else name


def resolve_name(roots: Roots, name: str) -> Path:
    """As `Roots.resolve`, but also takes the escapes with which an odd name is shown."""
    path = roots.resolve(name)
    if "\\" not in name or os.path.lexists(path):
        return path
    real = Path(path.anchor)
    for part in path.parts[1:]:
        real /= _entry_shown_as(part, real) if "\\" in part and roots.contains(real) else part
    return roots.resolve(str(real))


def _entry_shown_as(shown: str, folder: Path) -> str:
    with contextlib.suppress(OSError):
        entries = os.listdir(folder)
        if shown not in entries:
            return next((entry for entry in entries if _escaped(entry) == shown), shown)
    return shown


def _escaped(name: str) -> str:
    if name.isprintable():
        return name
    name = os.fsencode(name).decode(errors="backslashreplace")
    return "".join(json.dumps(char)[1:-1] if char < " " else char for char in name)
