"""Carries results out of an agent's sandbox, which can write only to a temporary folder.

A result is one file: a line with a Python literal (`json` is slow to import), and then the output.
Any command in the sandbox can write such files too, so the reader follows no link and takes nothing
in them on trust.
"""

import os
import sys
import time

from toolgist.agents.agent import Agent
from toolgist.agents.result import Result

__all__ = ["BLOCKED", "SUFFIX", "folders", "open_folder", "put"]

SUFFIX = ".result"
BLOCKED = "blocked"
"""A file that the reader leaves while the store takes nothing, which a sandbox cannot tell."""


def put(agent: Agent, result: Result, result_id: str | None = None) -> bool:
    """Whether it was taken. `result_id` is the id that the model got, which the store must use."""
    path = _folder_in(os.environ.get("TMPDIR") or "/tmp")
    os.makedirs(path, mode=0o700, exist_ok=True)
    if os.path.exists(f"{path}/{BLOCKED}"):
        return False
    folder, name = open_folder(path), f"{time.time_ns()}-{os.urandom(4).hex()}"
    fields = ("command", "workspace", "cwd", "exit_code", "is_stopped", "is_summarized", "intent")
    header = {"agent": agent.name, "id": result_id} | {key: vars(result)[key] for key in fields}
    try:
        with open(os.open(name, os.O_WRONLY | os.O_CREAT, 0o600, dir_fd=folder), "wb") as file:
            file.write(ascii(header).encode() + b"\n")
            file.writelines(result.chunks())
        os.rename(name, name + SUFFIX, src_dir_fd=folder, dst_dir_fd=folder)
    except OSError:
        os.unlink(name, dir_fd=folder)
        raise
    finally:
        os.close(folder)
    return True


def folders() -> list[str]:
    """The outboxes that exist. Claude Code's sandbox has a temporary folder of its own."""
    if sys.platform == "win32":
        return []
    bases = {os.environ.get(name) or "/tmp" for name in ("TMPDIR", "CLAUDE_CODE_TMPDIR")} | {"/tmp"}
    places = [place for base in bases for place in (base, f"{base}/claude-{os.getuid()}")]
    return [path for path in map(_folder_in, places) if os.path.isdir(path)]


def open_folder(path: str) -> int:
    if sys.platform == "win32":
        raise NotImplementedError
    folder = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    status = os.fstat(folder)
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        os.close(folder)
        raise PermissionError(f"{path} is not private to this user")
    return folder


def _folder_in(temporary: str) -> str:
    if sys.platform == "win32":
        raise NotImplementedError
    return f"{temporary}/toolgist-outbox-{os.getuid()}"
