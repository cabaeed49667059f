"""Finds the shell and other installed programs."""

import functools
import os
import sys
from collections.abc import Iterator
from pathlib import Path

__all__ = ["NO_SHELL", "SHELL_KEEPS_ARGUMENTS", "find_program", "shell_path"]

SHELL_KEEPS_ARGUMENTS = sys.platform != "win32"
"""Git's bash on Windows cuts and unescapes its arguments."""
NO_SHELL = (
    "no bash was found. Install Git for Windows; WSL's bash.exe is not used, as it runs on another"
    " system (to work there, run toolgist in WSL)"
    if sys.platform == "win32"
    else "neither bash nor sh is on PATH"
)
_OF_WSL = ("system32", "sysnative", "windowsapps")
"""The folders where Windows keeps the bash.exe that starts WSL."""


def find_program(name: str, also: str = "") -> str | None:
    """The program of that name on `PATH`, or else in the folders of `also`.

    `shutil.which` also looks in the current folder: always on Windows, and elsewhere if `PATH` has
    an empty or relative entry. That may be a workspace, which could bring its own `git.exe`.
    """
    return next(_programs(name, also), None)


@functools.cache
def shell_path() -> str | None:
    if sys.platform != "win32":
        return find_program("bash", also=os.defpath) or find_program("sh")
    # git.exe is in Git's `cmd`, `bin` or `mingw64/bin`. An editor's PATH may lack it.
    homes = [folder for git in _programs("git") for folder in Path(git).parents[1:3]]
    for variable, below in (("PROGRAMFILES", "Git"), ("LOCALAPPDATA", "Programs/Git")):
        if variable in os.environ:
            homes.append(Path(os.environ[variable], below))
    of_git = (str(home / "bin" / "bash.exe") for home in homes)
    shells = (*filter(os.path.isfile, of_git), *_programs("bash"), *_programs("sh"))
    return next((one for one in shells if Path(one).parent.name.lower() not in _OF_WSL), None)


def _programs(name: str, also: str = "") -> Iterator[str]:
    if sys.platform == "win32" and not name.lower().endswith(".exe"):
        name += ".exe"
    folders = [*os.get_exec_path(), *also.split(os.pathsep)]
    paths = (os.path.join(folder, name) for folder in folders if os.path.isabs(folder))
    return (path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK))
