"""Moves the results that sandboxed adapters left in an outbox into the store."""

import ast
import contextlib
import logging
import os
import re
import time

import cattrs
from attrs import field, frozen, validators

from toolgist.agents import NAMES, outbox
from toolgist.agents.agent import load_agent
from toolgist.agents.call import SHELL, HostCall
from toolgist.agents.promise import Terms
from toolgist.agents.recording import record_collected
from toolgist.system.adapters import open_own_file, open_private_folder, try_lock_folder

__all__ = ["collect"]

logger = logging.getLogger(__name__)

_LOCK_SECONDS = 10
_MAX_HEADER_BYTES = 1 << 20
_MAX_SECONDS = 365 * 86400


@frozen
class _Header:
    agent: str = field(validator=validators.in_(NAMES))
    summary: tuple[str, int, bool] | None
    command: str
    conversation: str
    workspace: str
    cwd: str
    exit_code: int | None
    is_stopped: bool
    intent: str | None
    seconds: float = field(default=0, validator=[validators.ge(0), validators.le(_MAX_SECONDS)])


def collect() -> None:
    """Never raises. A result that the store cannot take stays for the next time."""
    for path in outbox.folders():
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
            stack.callback(os.close, folder := open_private_folder(path))
            if os.listdir(folder) and _lock(folder):
                _empty(folder)


def _lock(folder: int) -> bool:
    """Waits for another collector, which may be storing the result that is about to be read."""
    deadline = time.monotonic() + _LOCK_SECONDS
    while not try_lock_folder(folder):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def _empty(folder: int) -> None:
    files = (entry for entry in os.scandir(folder) if not entry.is_dir(follow_symlinks=False))
    # Oldest first, so that a command's latest run is also the latest in the store.
    for name in sorted(file.name for file in files if file.name.endswith(outbox.SUFFIX)):
        if not _take(folder, name):
            os.close(os.open(outbox.BLOCKED, os.O_CREAT | os.O_EXCL, 0o600, dir_fd=folder))
            return
        os.unlink(name, dir_fd=folder)
    with contextlib.suppress(FileNotFoundError):
        os.unlink(outbox.BLOCKED, dir_fd=folder)


def _take(folder: int, name: str) -> bool:
    """Returns whether the file is done with, which a malformed one is too."""
    try:
        with open(open_own_file(name, folder), "rb") as file:
            fields = ast.literal_eval(file.readline(_MAX_HEADER_BYTES).decode())
            header = cattrs.structure(fields, _Header)
            call = HostCall(
                SHELL,
                {"command": header.command},
                file.fileno(),
                header.conversation,
                workspace=header.workspace,
                cwd=header.cwd,
                exit_code=header.exit_code,
                intent=header.intent,
            )
            call.is_stopped, call.seconds = header.is_stopped, header.seconds
            call.offset = file.tell()
            result_id, terms = None, None
            if header.summary:
                result_id, terms = header.summary[0], Terms(*header.summary[1:])
                if not re.fullmatch("[a-z0-9]{8,32}", result_id):
                    raise ValueError("its id is malformed")
            return record_collected(load_agent(header.agent), call, result_id, terms)
    except Exception as error:
        logger.warning("%s in an agent's outbox is not a result: %s", name, error)
        return True
