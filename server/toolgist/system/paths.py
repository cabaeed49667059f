"""One file has many spellings: on Windows, in a URI, and on a disk that ignores case."""

import os
import re
import sys
import unicodedata
from pathlib import Path

__all__ = ["as_stored", "fold_case", "from_git_bash", "from_uri_path", "native", "with_slashes"]


def native(path: str) -> str:
    return from_git_bash(path) if sys.platform == "win32" else path


def from_git_bash(path: str) -> str:
    """Git's bash prints `C:/Users` as `/c/Users`, and models pass that on."""
    return re.sub(
        r"\A(?:/cygdrive)?/([A-Za-z])(?:/|\Z)", lambda drive: f"{drive[1].upper()}:/", path
    )


def with_slashes(glob: str) -> str:
    """On Windows a backslash parts folders, and escapes nothing."""
    return native(glob).replace(os.sep, "/")


def from_uri_path(path: str) -> str:
    from urllib.request import url2pathname  # It takes 40 ms, and few paths need it.

    # VS Code escapes the colon of a drive, which `url2pathname` looks for as it is.
    return url2pathname(re.sub(r"(?i)\A(/[a-z])%3a", r"\1:", path))


def as_stored(folder: Path, relative: Path) -> Path:
    """`folder / relative`, with each name that exists spelled as its folder lists it."""
    for name in relative.parts:
        folder /= _stored_name(folder, name)
    return folder


def _stored_name(folder: Path, name: str) -> str:
    # Where case counts, one `lstat` shows it, and the folder need not be listed.
    if not os.path.lexists(folder / (name.swapcase() if name.isascii() else name)):
        return name
    try:
        entries = os.listdir(folder)
    except OSError:
        return name
    if name in entries or not os.path.lexists(folder / name):
        return name
    return next((entry for entry in entries if fold_case(entry) == fold_case(name)), name)


def fold_case(name: str | Path) -> str:
    """The same for two names that are one on a disk that ignores case."""
    return unicodedata.normalize("NFD", str(name)).casefold()
