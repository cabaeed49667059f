"""Processes on Linux and macOS."""

import contextlib
import fcntl
import os
import select
import signal
import struct
import subprocess
import sys
import termios
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from toolgist.system.launch import COLUMNS, ROWS, Launch, Typing
from toolgist.system.members import HAS_PROC, Member, members_of, pids_after
from toolgist.system.sandbox import start_confined

__all__ = ["ProcessGroup", "is_alive", "open_named_pipe", "readable", "reader_is_gone"]

_PIPE_BYTES = 1 << 20
_FIRST_READ_BYTES = 1 << 16
_YOUNG_SECONDS = 0.25
"""Too short for process ids to have gone all the way round."""
_TAKE_TERMINAL = 'exec "$@" <>"$0" >&0 2>&0'
"""A session's leader gets its controlling terminal by opening one."""
_WRITE_SECONDS = 0.01


class ProcessGroup:
    """A program in a session of its own, so without the daemon's terminal.

    `timeout` and a shell's job control move children to other groups of that session. They
    are members too.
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
        self._is_interactive = launch.stdin in ("pipe", "terminal")
        self._known: list[Member] = []
        self._started = time.monotonic()
        self.id = self._process.pid

    def read(self, seconds: float) -> bytes | None:
        """Its next output, stdout and stderr merged: empty at the end, `None` if none came."""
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
        """Writes to its terminal or input pipe, until that closes. `check` may raise."""
        while data:
            try:
                with self._in_use:
                    data = data[os.write(self._input, data) :]
            except BlockingIOError:
                check()
                time.sleep(_WRITE_SECONDS)
            except OSError:
                return

    def typing(self) -> Typing:
        with self._in_use, contextlib.suppress(termios.error, ValueError):
            modes = termios.tcgetattr(self._input)[3]
            if not modes & termios.ICANON:
                return "keys"
            if not modes & termios.ECHO:
                return "hidden lines"
        return "lines"

    def folder(self) -> Path | None:
        """The working folder of its terminal's foreground job, where /proc tells."""
        with self._in_use, contextlib.suppress(OSError, ValueError):
            return Path(os.readlink(f"/proc/{os.tcgetpgrp(self._input)}/cwd"))
        return None

    def members(self, among: Iterable[int] | None = None) -> list[Member]:
        return members_of(self.id, among)

    def wait(self, seconds: float) -> int | None:
        """The program's exit code, negative for a signal; `None` while it runs."""
        if self._process.poll() is None and seconds:
            try:
                self._wait_for_exit(seconds)
            except (AttributeError, OSError):
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self._process.wait(seconds)
        return self._process.poll()

    def has_members(self) -> bool:
        if self._process.poll() is None:
            return True
        has_group = _has_group(self.id)
        if not HAS_PROC and (has_group or not self._is_interactive):
            return has_group  # `ps` is too slow to be run after every command.
        self._known = self.members(member.pid for member in self._known[:1])
        if not self._known:
            is_young = not has_group and time.monotonic() - self._started < _YOUNG_SECONDS
            self._known = self.members(pids_after(self.id) if is_young else None)
        return bool(self._known)

    def terminate(self, only: Iterable[int] | None = None) -> None:
        # A stopped process would not see the first signal.
        self._signal(only, signal.SIGTERM, signal.SIGCONT)

    def kill(self, only: Iterable[int] | None = None) -> None:
        self._signal(only, signal.SIGKILL)

    def close(self) -> None:
        with self._in_use:
            self._input = -1
            self._descriptors.close()

    def _wait_for_exit(self, seconds: float) -> None:
        # `Popen.wait` with a timeout sleeps and looks again, which doubles a short command's time.
        descriptor = os.pidfd_open(self._process.pid)
        try:
            readable([descriptor], seconds)
        finally:
            os.close(descriptor)

    def _signal(self, only: Iterable[int] | None, *numbers: int) -> None:
        members = self.members(only)
        groups = {-self.id, *(-member.group for member in members)}
        for target in groups if only is None else [member.pid for member in members]:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                for number in numbers:
                    os.kill(target, number)


def readable(descriptors: Sequence[int], seconds: float) -> list[int]:
    """Waits until any has something to read, or has ended."""
    if sys.platform == "darwin":  # Its `poll` takes no terminal, and misses a named pipe's end.
        with contextlib.suppress(ValueError):  # `select` takes no descriptor above 1023.
            return select.select(descriptors, [], [], seconds)[0]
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


def _has_group(group: int) -> bool:
    try:
        os.killpg(group, 0)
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
