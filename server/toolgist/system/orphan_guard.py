"""Stops what commands left running, and removes their folder, if this process is killed first."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import threading
import time

from toolgist.system.members import members_of

__all__ = ["OrphanGuard"]

# Each line replaces the last. The input ends when the system closes a dead process's pipes.
_SCRIPT = """while IFS= read -r line; do left=$line; done
[ -z "$left" ] || exec "$1" -m toolgist.system.orphan_guard $left
"""


class OrphanGuard:
    """A shell that waits in a session of its own, so that it outlives whatever kills us.

    Windows needs none for processes, since it ends a job object's when their owner dies.
    """

    def __init__(self) -> None:
        self._shell: subprocess.Popen[bytes] | None = None
        self._sessions: set[int] = set()
        self._folder = ""
        self._is_closed = sys.platform == "win32"
        self._lock = threading.Lock()

    def watch(self, session: int) -> None:
        self._sessions.add(session)
        self._tell()

    def forget(self, session: int) -> None:
        """Is called once the session is empty, since its id may then be given to another."""
        self._sessions.discard(session)
        self._tell()

    def watch_folder(self, folder: str) -> None:
        self._folder = os.fsencode(folder).hex()  # Any name is then one word to the shell.
        self._tell()

    def close(self) -> None:
        with self._lock:
            shell, self._shell, self._is_closed = self._shell, None, True
        if shell:
            shell.kill()
            shell.communicate()

    def _tell(self) -> None:
        with self._lock, contextlib.suppress(OSError):  # A command can run unguarded.
            if self._is_closed:
                return
            if self._shell is None or self._shell.poll() is not None:
                self._shell = subprocess.Popen(
                    ["/bin/sh", "-c", _SCRIPT, "toolgist-guard", sys.executable],
                    bufsize=0,
                    cwd="/",
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )
            words = [f"={self._folder}", *map(str, self._sessions.copy())]
            assert self._shell.stdin
            self._shell.stdin.write(b"\n" if words == ["="] else f"{' '.join(words)}\n".encode())


def _clean_up(folder: str, sessions: list[int]) -> None:
    if sys.platform != "win32":
        for numbers in ((signal.SIGTERM, signal.SIGCONT), (signal.SIGKILL,)):
            groups = {member.group for session in sessions for member in members_of(session)}
            for group in groups.union(sessions):
                with contextlib.suppress(OSError):
                    for number in numbers:
                        os.killpg(group, number)
            deadline = time.monotonic() + 1
            while any(map(members_of, sessions)) and time.monotonic() < deadline:
                time.sleep(0.05)
    if folder:
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _clean_up(os.fsdecode(bytes.fromhex(sys.argv[1][1:])), list(map(int, sys.argv[2:])))
