"""Finds the shell and other installed programs."""

import functools
import os
import sys
from pathlib import Path

__all__ = ["SHELL_KEEPS_ARGUMENTS", "find_program", "shell_path"]

SHELL_KEEPS_ARGUMENTS = sys.platform != "win32"
"""Git's bash on Windows cuts and unescapes its arguments."""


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


@functools.cache
def shell_path() -> str | None:
    if sys.platform == "win32":
        # The bash.exe on PATH is often WSL's, which sees another file system.
        git = find_program("git")
        beside_git = Path(git).parent.parent / "bin" / "bash.exe" if git else None
        if beside_git and beside_git.exists():
            return str(beside_git)
    return find_program("bash", also=os.defpath) or find_program("sh")
