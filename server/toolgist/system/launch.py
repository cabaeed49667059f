"""How a process is to be started."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

__all__ = ["COLUMNS", "ROWS", "Launch", "Sandbox", "SandboxError", "Typing"]

COLUMNS, ROWS = 120, 40
"""The size of a terminal."""

Typing = Literal["lines", "hidden lines", "keys"]
"""What a terminal passes on: echoed lines, as for a password unechoed ones, or each key at once."""


class SandboxError(Exception):
    """A command cannot be confined, and so must not run."""


class Sandbox(NamedTuple):
    writable: tuple[Path, ...]
    protected: tuple[Path, ...]
    """Read-only even where they lie in a writable folder."""
    network: bool


class Launch(NamedTuple):
    argv: Sequence[str]
    cwd: Path
    env: Mapping[str, str]
    stdin: Literal["empty", "inherited", "pipe", "terminal"] = "empty"
    sandbox: Sandbox | None = None
