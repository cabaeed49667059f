"""What the three file tools share: the path argument, and errors that name the file."""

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

__all__ = ["missing", "named_errors", "path_argument"]

_MAX_SIBLINGS = 2000


def path_argument() -> Any:
    return argument(
        "Relative to the workspace root",
        aliases=["file_path", "file", "filename", "target_file", "absolute_path", "relative_path"],
    )


@contextlib.contextmanager
def named_errors(name: str, verb: str) -> Iterator[None]:
    try:
        yield
    except FileError as error:
        raise ToolError(f"{name} {error}") from None
    except OSError as error:
        raise ToolError(f"cannot {verb} {name}: {error.strerror or error}") from None


def missing(path: Path, context: Context) -> ToolError:
    try:
        siblings = os.listdir(path.parent)[:_MAX_SIBLINGS]
    except OSError:
        siblings = []
    close = [name for name in siblings if _folded(name) == _folded(path.name)]
    close = close or difflib.get_close_matches(path.name, siblings, 1, 0.8)
    advice = f"; did you mean {context.roots.name(path.with_name(close[0]))}?" if close else ""
    return ToolError(f"{context.roots.name(path)} does not exist (no such file){advice}")


def _folded(name: str) -> str:
    """Without its case, the form of its accents, or a `:line` after it."""
    return unicodedata.normalize("NFC", name).casefold().partition(":")[0]
