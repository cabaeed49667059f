"""Finds installed programs."""

import os
import sys

__all__ = ["find_program"]


def find_program(name: str) -> str | None:
    """The program of that name on `PATH`.

    `shutil.which` also looks in the current folder: always on Windows, and elsewhere if `PATH` has
    an empty or relative entry. That may be a workspace, which could bring its own `git.exe`.
    """
    if sys.platform == "win32" and not name.lower().endswith(".exe"):
        name += ".exe"
    paths = (os.path.join(folder, name) for folder in os.get_exec_path() if os.path.isabs(folder))
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)
