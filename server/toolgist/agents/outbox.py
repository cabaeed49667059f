"""Carries commands' results out of an agent's sandbox, which can write only to a temporary folder.

A result is one file: a line with a Python literal (`json` is slow to import), and then the output.
Any command in the sandbox can write such files too, so the reader follows no link and takes nothing
in them on trust.
"""

import os
import time

from toolgist.agents.agent import Agent
from toolgist.agents.call import HostCall
from toolgist.system.adapters import IS_SUPPORTED, open_private_folder, user_id

__all__ = ["BLOCKED", "SUFFIX", "folders", "put"]

SUFFIX = ".result"
BLOCKED = "blocked"
"""A file that the reader leaves while the store takes nothing, which a sandbox cannot tell."""
_FIELDS = (
    "command",
    "conversation",
    "workspace",
    "cwd",
    "exit_code",
    "is_stopped",
    "intent",
    "seconds",
)


def put(agent: Agent, call: HostCall, summary: tuple[str, int, bool] | None = None) -> bool:
    """Returns whether it was taken. `summary` has the id and the terms of what the model got."""
    path = _folder_in(os.environ.get("TMPDIR") or "/tmp")
    os.makedirs(path, mode=0o700, exist_ok=True)
    if os.path.exists(f"{path}/{BLOCKED}"):
        return False
    folder, name = open_private_folder(path), f"{time.time_ns()}-{os.urandom(4).hex()}"
    header = {"agent": agent.name, "summary": summary}
    header |= {key: getattr(call, key) for key in _FIELDS}
    try:
        with open(os.open(name, os.O_WRONLY | os.O_CREAT, 0o600, dir_fd=folder), "wb") as file:
            file.write(ascii(header).encode() + b"\n")
            file.writelines(call.chunks())
        os.rename(name, name + SUFFIX, src_dir_fd=folder, dst_dir_fd=folder)
    except OSError:
        os.unlink(name, dir_fd=folder)
        raise
    finally:
        os.close(folder)
    return True


def folders() -> list[str]:
    """The outboxes that exist. Claude Code's sandbox has a temporary folder of its own."""
    if not IS_SUPPORTED:
        return []
    bases = {os.environ.get(name) or "/tmp" for name in ("TMPDIR", "CLAUDE_CODE_TMPDIR")} | {"/tmp"}
    places = [place for base in bases for place in (base, f"{base}/claude-{user_id()}")]
    return [path for path in map(_folder_in, places) if os.path.isdir(path)]


def _folder_in(temporary: str) -> str:
    return f"{temporary}/toolgist-outbox-{user_id()}"
