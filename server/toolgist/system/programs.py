"""Finds installed programs."""

import os
import sys

__all__ = ["find_program"]


def find_program(name: str, also: str = "") -> str | None:
    """The program of that name on `PATH`, or else in the folders of `also`.

    `shutil.which` also looks in the current folder: always on Windows, and elsewhere if `PATH` has
    an empty or relative entry. That may be a workspace, which could bring its own `git.exe`.
    """
    if sys.platform == "win32" and not name.lower().endswith(".exe"):
        name += ".exe"
    folders = [*os.get_exec_path(), *also.split(os.pathsep)]
    paths = (os.path.join(folder, name) for folder in folders if os.path.isabs(folder))
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)
