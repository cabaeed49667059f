"""Finds the processes of a POSIX session, whichever groups they have moved to."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

__all__ = ["HAS_PROC", "Member", "last_pid", "members_of", "pids_after"]

HAS_PROC = os.path.exists("/proc/self/stat")
_FEW_PIDS = 100


class Member(NamedTuple):
    pid: int
    parent: int
    group: int
    state: str
    """As `ps` gives it: `R` for running, `D` or `U` for reading a disk."""


def members_of(session: int, among: Iterable[int] | None = None) -> list[Member]:
    """Zombies do not count, since some containers never reap them."""
    found: list[Member] = []
    if HAS_PROC:
        for pid in _all_pids() if among is None else among:
            if _is_in(session, pid):
                with contextlib.suppress(OSError, ValueError):
                    status = Path(f"/proc/{pid}/stat").read_bytes()
                    state, parent, group = status.rpartition(b")")[2].split()[:3]
                    found.append(Member(pid, int(parent), int(group), state.decode()))
    elif among is None:
        found = [one for one in _listed_by_ps() if _is_in(session, one.pid)]
    elif sys.platform != "win32":  # These are asked after often, and `ps` is slow.
        for pid in among:
            with contextlib.suppress(OSError):
                found += [Member(pid, 0, os.getpgid(pid), "S")] if _is_in(session, pid) else []
    return [member for member in found if member.state != "Z"]


def pids_after(pid: int) -> Sequence[int] | None:
    """The ids given out since, if they are few. Listing them all would slow every short command."""
    last = last_pid()
    return range(pid + 1, last + 1) if pid and 0 <= last - pid < _FEW_PIDS else None


def last_pid() -> int:
    """The id that was given out last, or 0 where the system does not say."""
    with contextlib.suppress(OSError, ValueError, IndexError), open("/proc/loadavg", "rb") as file:
        return int(file.read().split()[-1])
    return 0


def _all_pids() -> list[int]:
    return [int(name) for name in os.listdir("/proc") if name.isdecimal()]


def _is_in(session: int, pid: int) -> bool:
    try:
        return sys.platform != "win32" and os.getsid(pid) == session
    except OSError:
        return False


def _listed_by_ps() -> list[Member]:
    command = ["/bin/ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "stat="]
    try:
        listed = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        rows = [row.split() for row in listed.stdout.splitlines()]
        return [Member(int(pid), int(up), int(group), stat[0]) for pid, up, group, stat in rows]
    except (OSError, ValueError):  # An agent's sandbox may refuse `ps`.
        return []
