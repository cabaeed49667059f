"""Processes on Linux and macOS."""

import contextlib
import fcntl
import os
import select
import signal
import struct
import subprocess
import termios
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from toolgist.system.launch import COLUMNS, ROWS, Launch
from toolgist.system.orphan_guard import OrphanGuard
from toolgist.system.sandbox import start_confined

__all__ = ["ProcessGroup", "is_alive", "open_named_pipe", "readable", "reader_is_gone"]

_PIPE_BYTES = 1 << 20
_FIRST_READ_BYTES = 1 << 16
_YOUNG_SECONDS = 0.25
"""Too short for process ids to have gone all the way round."""
_UNGUARDED_SECONDS = 0.04
"""Most commands end sooner, and a guard would double their cost."""
_FEW_PIDS = 100
_TAKE_TERMINAL = 'exec "$@" <>"$0" >&0 2>&0'
"""A session's leader gets its controlling terminal by opening one."""
_WRITE_SECONDS = 0.01
_HAS_PROC = os.path.exists("/proc/self/stat")


class ProcessGroup:
    """A program in a session of its own, so without the daemon's terminal.

    `timeout` and a shell's job control move children to other groups of that session. Where
    there is a /proc to find them in, they are members too.
    """

    def __init__(self, launch: Launch) -> None:
        with contextlib.ExitStack() as theirs, contextlib.ExitStack() as ours:
            self.descriptor, output = _open_terminal() if launch.stdin == "terminal" else os.pipe()
            theirs.callback(os.close, output)
            ours.callback(os.close, self.descriptor)
            self._input, prefix = self.descriptor, []
            stdin = None if launch.stdin == "inherited" else subprocess.DEVNULL
            if launch.stdin == "pipe":
                stdin, self._input = os.pipe()
                theirs.callback(os.close, stdin)
                ours.callback(os.close, self._input)
                os.set_blocking(self._input, False)
            elif launch.stdin == "terminal":
                prefix = ["/bin/sh", "-c", _TAKE_TERMINAL, os.ttyname(output)]

            def start(argv: Sequence[str]) -> subprocess.Popen[bytes]:
                return subprocess.Popen(
                    [*prefix, *argv],
                    cwd=launch.cwd,
                    env=launch.env,
                    stdin=stdin,
                    stdout=output,
                    stderr=output,
                    start_new_session=True,
                )

            if launch.sandbox:
                self._process = start_confined(launch, launch.sandbox, start)
            else:
                self._process = start(launch.argv)
            self._descriptors = ours.pop_all()
        self._in_use = threading.Lock()
        """Another thread may type while this one closes, and the number could then be reused."""
        self._read_bytes = _FIRST_READ_BYTES
        self._known_member: int | None = None
        self._started = time.monotonic()
        self._guard = OrphanGuard(self._process.pid)

    def read(self, seconds: float) -> bytes | None:
        """Its next output, stdout and stderr merged: empty at the end, `None` if none came."""
        self.guard_if_slow()
        if not readable([self.descriptor], seconds):
            return None
        try:
            data = os.read(self.descriptor, self._read_bytes)
        except BlockingIOError:
            return None
        except OSError:  # How a terminal says that no program has it open.
            return b""
        if len(data) == self._read_bytes < _PIPE_BYTES:
            # A user may have only so many large pipes, so only heavy writers get one.
            self._read_bytes = _PIPE_BYTES
            with contextlib.suppress(AttributeError, OSError):
                fcntl.fcntl(self.descriptor, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        return data

    def write(self, data: bytes, check: Callable[[], None]) -> None:
        """To its terminal or input pipe, until that closes. `check` may raise while it is full."""
        while data:
            try:
                with self._in_use:
                    data = data[os.write(self._input, data) :]
            except BlockingIOError:
                check()
                time.sleep(_WRITE_SECONDS)
            except OSError:
                return

    def reads_keys(self) -> bool:
        """Whether its terminal passes each key on at once, as line editors and screens ask."""
        with self._in_use, contextlib.suppress(termios.error, ValueError):
            return not termios.tcgetattr(self._input)[3] & termios.ICANON
        return False

    def is_busy(self) -> bool:
        """Whether a member is computing or reading a disk, where /proc tells."""
        states = (self._status_of(pid) for pid in _all_pids())
        return any(status and status[0] in b"RD" for status in states)

    def wait(self, seconds: float) -> int | None:
        """The program's exit code, negative for a signal; `None` while it runs."""
        if self._process.poll() is None and seconds:
            self.guard_if_slow()
            try:
                self._wait_for_exit(seconds)
            except (AttributeError, OSError):
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self._process.wait(seconds)
        return self._process.poll()

    def has_members(self) -> bool:
        """Whether any still runs. Zombies do not count: some containers never reap them."""
        if found := self._find_members():
            self._guard.post()
        else:
            self._guard.dismiss()
        return found

    def terminate(self) -> None:
        self._signal(signal.SIGTERM, signal.SIGCONT)  # A stopped process would not see the first.

    def kill(self) -> None:
        self._signal(signal.SIGKILL)

    def close(self) -> None:
        self._guard.dismiss()
        with self._in_use:
            self._input = -1
            self._descriptors.close()

    def guard_if_slow(self) -> None:
        if time.monotonic() - self._started > _UNGUARDED_SECONDS:
            self._guard.post()

    def _find_members(self) -> bool:
        if self._process.poll() is None:
            return True
        has_group = _signal_group(self._process.pid, 0)
        if not _HAS_PROC:
            return has_group
        if self._known_member is None or self._group_of(self._known_member) is None:
            is_young = not has_group and time.monotonic() - self._started < _YOUNG_SECONDS
            pids = _pids_after(self._process.pid) if is_young else _all_pids()
            self._known_member = next(filter(self._group_of, pids), None)
        return self._known_member is not None

    def _wait_for_exit(self, seconds: float) -> None:
        # `Popen.wait` with a timeout sleeps and looks again, which doubles a short command's time.
        descriptor = os.pidfd_open(self._process.pid)
        try:
            readable([descriptor], seconds)
        finally:
            os.close(descriptor)

    def _group_of(self, pid: int) -> int | None:
        """That of a process that runs in this session."""
        status = self._status_of(pid)
        return status[1] if status and status[0] != b"Z" else None

    def _status_of(self, pid: int) -> tuple[bytes, int] | None:
        try:
            if os.getsid(pid) != self._process.pid:
                return None
            status = Path(f"/proc/{pid}/stat").read_bytes()
            state, _, group = status.rpartition(b")")[2].split()[:3]
        except (OSError, ValueError):
            return None
        return state, int(group)

    def _signal(self, *numbers: int) -> None:
        for group in {self._process.pid, *filter(None, map(self._group_of, _all_pids()))}:
            for number in numbers:
                _signal_group(group, number)


def readable(descriptors: Sequence[int], seconds: float) -> list[int]:
    """Waits until any has something to read, or has ended."""
    poll = select.poll()
    for descriptor in descriptors:
        poll.register(descriptor, select.POLLIN)
    return [descriptor for descriptor, _ in poll.poll(seconds * 1000)]


def open_named_pipe(path: str) -> list[int]:
    """Makes one, and returns its reading and its writing end."""
    os.mkfifo(path, 0o600)
    return [os.open(path, mode | os.O_NONBLOCK) for mode in (os.O_RDONLY, os.O_WRONLY)]


def _open_terminal() -> tuple[int, int]:
    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
    os.set_blocking(ours, False)
    return ours, theirs


def _all_pids() -> list[int]:
    return [int(name) for name in os.listdir("/proc") if name.isdecimal()] if _HAS_PROC else []


def _pids_after(pid: int) -> Sequence[int]:
    """At least those given out since. Listing them all would slow every short command."""
    with contextlib.suppress(OSError, ValueError, IndexError), open("/proc/loadavg", "rb") as file:
        last = int(file.read().split()[-1])
        if 0 <= last - pid < _FEW_PIDS:
            return range(pid + 1, last + 1)
    return _all_pids()


def _signal_group(group: int, number: int) -> bool:
    try:
        os.killpg(group, number)
    except (ProcessLookupError, PermissionError):
        return False
    return True


def is_alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except PermissionError:
        return True
    except (OSError, OverflowError):
        return False
    return True


def reader_is_gone(descriptor: int) -> bool:
    """Whether the other end of a pipe that we write to has been closed."""
    broken = select.poll()
    broken.register(descriptor, 0)
    return any(events & (select.POLLERR | select.POLLHUP) for _, events in broken.poll(0))
