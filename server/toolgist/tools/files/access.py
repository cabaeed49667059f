"""What the file tools share: common arguments, finding a file, and errors that name it."""

import contextlib
import difflib
import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from toolgist.core.errors import ToolError
from toolgist.core.tool import Context
from toolgist.files.errors import FileError
from toolgist.tools.arguments import argument
from toolgist.tools.names import resolve_name

__all__ = ["find_file", "force_argument", "missing", "named_errors", "path_argument"]

_MAX_SIBLINGS = 2000
_AS_TYPED = str.maketrans("\u2018\u2019\u201c\u201d\u2010\u2013\u2014", "''\"\"---")


def path_argument() -> Any:
    return argument(
        "Relative to the workspace root",
        aliases=["file_path", "file", "filename", "target_file", "absolute_path", "relative_path"],
    )


def force_argument() -> Any:
    return argument("Only after a refusal that offers it", default=False)


@contextlib.contextmanager
def named_errors(name: str, verb: str) -> Iterator[None]:
    try:
        yield
    except FileError as error:
        raise ToolError(f"{name} {error}") from None
    except OSError as error:
        raise ToolError(f"cannot {verb} {name}: {error.strerror or error}") from None


def find_file(given: str, context: Context) -> Path:
    """A name that is absent stands for the only one that looks the same.

    macOS puts U+202F in the names of screenshots, and nobody can see or type the difference.
    """
    path = resolve_name(context.roots, given)
    if os.path.lexists(path):
        return path
    found = next(folder for folder in path.parents if os.path.lexists(folder))
    for part in path.relative_to(found).parts:
        names = _entries(found) if context.roots.contains(found) else []
        alike = [part] if part in names else [n for n in names if _typed(n) == _typed(part)]
        if len(alike) != 1:
            return path
        found = context.roots.resolve(str(found / alike[0]))
    return found


def missing(path: Path, context: Context) -> ToolError:
    siblings = _entries(path.parent)[:_MAX_SIBLINGS]
    close = [name for name in siblings if _folded(name) == _folded(path.name)]
    close = close or difflib.get_close_matches(path.name, siblings, 1, 0.8)
    advice = ""
    if close:
        unseen = sorted(f"U+{ord(c):04X}" for c in set(close[0]) if _typed(c) != c)
        spelling = f" (with {', '.join(unseen)})" if unseen else ""
        advice = f"; did you mean {context.roots.name(path.with_name(close[0]))}{spelling}?"
    return ToolError(f"{context.roots.name(path)} does not exist (no such file){advice}")


def _entries(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _typed(name: str) -> str:
    """With a keyboard's spaces, quotes and dashes, and nothing invisible."""
    if name.isascii():
        return name
    plain = unicodedata.normalize("NFKC", name).translate(_AS_TYPED)
    return "".join(char for char in plain if unicodedata.category(char) != "Cf")


def _folded(name: str) -> str:
    """Also without its case, or a `:line` after it."""
    return _typed(name).casefold().partition(":")[0]
