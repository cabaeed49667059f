"""The shell that runs commands, and an environment in which none waits for a person."""

import functools
import os
import sys
from pathlib import Path

from toolgist.system.programs import find_program

__all__ = ["command_environment", "shell_path"]

# An editor that exited with 0 would let a rebase or an empty commit message go ahead.
_NO_EDITOR = (
    'sh -c \'echo "no editor can be opened here: give the text in an option such as -m" >&2;'
    " exit 1' --"
)
_NO_PAGERS = dict.fromkeys(("PAGER", "GIT_PAGER", "MANPAGER", "GH_PAGER"), "cat")
# Python's newer prompt draws its whole line again at each key.
_ON_A_TERMINAL = {**_NO_PAGERS, "TERM": "xterm", "PYTHON_BASIC_REPL": "1"}
_UNATTENDED = {
    **_NO_PAGERS,
    **dict.fromkeys(("GIT_EDITOR", "GIT_SEQUENCE_EDITOR"), _NO_EDITOR),
    **dict.fromkeys(("EDITOR", "VISUAL"), "false"),
    "GIT_TERMINAL_PROMPT": "0",
}


def command_environment(*, terminal: bool = False) -> dict[str, str]:
    # Python would otherwise hold its output back from a pipe, and lose it when it is stopped.
    return {"PYTHONUNBUFFERED": "1", **os.environ, **(_ON_A_TERMINAL if terminal else _UNATTENDED)}


@functools.cache
def shell_path() -> str | None:
    if sys.platform == "win32":
        # The bash.exe on PATH is often WSL's, which sees another file system.
        git = find_program("git")
        beside_git = Path(git).parent.parent / "bin" / "bash.exe" if git else None
        if beside_git and beside_git.exists():
            return str(beside_git)
    return find_program("bash", also=os.defpath) or find_program("sh")
