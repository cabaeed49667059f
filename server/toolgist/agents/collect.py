"""Moves the results that sandboxed adapters left in an outbox into the store."""

import ast
import contextlib
import logging
import os
import sys
import time

import cattrs
from attrs import frozen

from toolgist.agents import NAMES, outbox
from toolgist.agents.agent import load_agent
from toolgist.agents.result import Result, open_saved

__all__ = ["collect"]

logger = logging.getLogger(__name__)

_LOCK_SECONDS = 10
_MAX_HEADER_BYTES = 1 << 20


@frozen
class _Header:
    agent: str
    id: str | None
    command: str
    workspace: str
    cwd: str
    exit_code: int | None
    is_stopped: bool
    is_summarized: bool
    intent: str | None


def collect() -> None:
    """Never raises. A result that the store cannot take stays for the next time."""
    for path in outbox.folders():
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
            stack.callback(os.close, folder := outbox.open_folder(path))
            if os.listdir(folder) and _lock(folder):
                _empty(folder)


def _empty(folder: int) -> None:
    for name in _waiting(folder):
        if not _take(folder, name):
            os.close(os.open(outbox.BLOCKED, os.O_CREAT | os.O_EXCL, 0o600, dir_fd=folder))
            return
        os.unlink(name, dir_fd=folder)
    with contextlib.suppress(FileNotFoundError):
        os.unlink(outbox.BLOCKED, dir_fd=folder)


def _waiting(folder: int) -> list[str]:
    """Oldest first, so that a command's latest run is also the latest in the store."""
    files = (entry for entry in os.scandir(folder) if not entry.is_dir(follow_symlinks=False))
    return sorted(file.name for file in files if file.name.endswith(outbox.SUFFIX))


def _lock(folder: int) -> bool:
    """Waits for another collector, which may be storing the result that is about to be read."""
    if sys.platform == "win32":
        raise NotImplementedError
    import fcntl

    deadline = time.monotonic() + _LOCK_SECONDS
    while time.monotonic() < deadline:
        with contextlib.suppress(BlockingIOError):
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        time.sleep(0.02)
    return False


def _take(folder: int, name: str) -> bool:
    """Whether the file is done with, which a malformed one is too."""
    from toolgist.agents.recording import store_collected

    try:
        with open(open_saved(name, folder), "rb") as file:
            fields = ast.literal_eval(file.readline(_MAX_HEADER_BYTES).decode())
            header = cattrs.structure(fields, _Header)
            if header.agent not in NAMES:
                raise ValueError(f"unknown agent {header.agent!r:.40}")
            result = Result(
                header.command,
                file.fileno(),
                workspace=header.workspace,
                cwd=header.cwd,
                exit_code=header.exit_code,
                intent=header.intent,
            )
            result.is_stopped, result.is_summarized = header.is_stopped, header.is_summarized
            return store_collected(load_agent(header.agent), result, file.tell(), header.id)
    except Exception as error:
        logger.warning("%s in an agent's outbox is not a result: %s", name, error)
        return True
