"""Processes on Windows, where a job object stands in for the process group."""

import contextlib
import ctypes
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from ctypes import wintypes
from pathlib import Path

from toolgist.system.launch import Launch, SandboxError, Typing
from toolgist.system.members import Member

assert sys.platform == "win32"

__all__ = ["ProcessGroup", "is_alive", "open_named_pipe", "readable", "reader_is_gone"]

_READ_BYTES = 1 << 20
_PROCESS_TERMINATE, _PROCESS_SET_QUOTA, _SYNCHRONIZE = 0x1, 0x100, 0x100000
_WAIT_TIMEOUT = 0x102
_BASIC_ACCOUNTING_INFORMATION, _EXTENDED_LIMIT_INFORMATION = 1, 9
_KILL_ON_JOB_CLOSE = 0x2000

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE


class _Accounting(ctypes.Structure):
    _fields_ = (
        ("times", wintypes.LARGE_INTEGER * 4),
        ("page_faults", wintypes.DWORD),
        ("total_processes", wintypes.DWORD),
        ("active_processes", wintypes.DWORD),
        ("terminated_processes", wintypes.DWORD),
    )


class _Limits(ctypes.Structure):
    _fields_ = (
        ("times", wintypes.LARGE_INTEGER * 2),
        ("flags", wintypes.DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("processes", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("classes", wintypes.DWORD * 2),
        ("io", wintypes.ULARGE_INTEGER * 6),
        ("memory", ctypes.c_size_t * 4),
    )


class ProcessGroup:
    """The same interface as the POSIX class. Pipes cannot be polled here, so a thread reads."""

    descriptor = -1

    def __init__(self, launch: Launch) -> None:
        if launch.sandbox:
            raise SandboxError("toolgist has a sandbox only on Linux")
        self._process = subprocess.Popen(
            launch.argv,
            bufsize=0,
            cwd=launch.cwd,
            env=launch.env,
            stdin=None if launch.stdin == "inherited" else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            creationflags=subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW,
        )
        self._job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
        limits = _Limits(flags=_KILL_ON_JOB_CLOSE)  # So nothing outlives a daemon that is killed.
        _kernel.SetInformationJobObject(
            self._job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
        )
        self.id = self._process.pid
        process = _open(self._process.pid, _PROCESS_TERMINATE | _PROCESS_SET_QUOTA)
        _kernel.AssignProcessToJobObject(self._job, process)
        _kernel.CloseHandle(process)
        self._chunks: queue.Queue[bytes] = queue.Queue(maxsize=4)
        threading.Thread(target=self._pump, daemon=True).start()

    def read(self, seconds: float) -> bytes | None:
        try:
            return self._chunks.get(timeout=seconds)
        except queue.Empty:
            return None

    def wait(self, seconds: float) -> int | None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        return self._process.poll()

    def has_members(self) -> bool:
        counts = _Accounting()
        size = ctypes.sizeof(counts)
        _kernel.QueryInformationJobObject(
            self._job, _BASIC_ACCOUNTING_INFORMATION, ctypes.byref(counts), size, None
        )
        return bool(counts.active_processes)

    def terminate(self, only: Iterable[int] | None = None) -> None:
        """There is no gentler way: Ctrl-Break cannot reach a program that has its own console."""
        self.kill()

    def kill(self, only: Iterable[int] | None = None) -> None:
        _kernel.TerminateJobObject(self._job, 1)
        self._process.kill()

    def close(self) -> None:
        job, self._job = self._job, wintypes.HANDLE(-1)  # Its number may be given out again.
        _kernel.CloseHandle(job)

    def write(self, data: bytes, check: Callable[[], None]) -> None:
        raise NotImplementedError("only sessions and terminals take input")

    def typing(self) -> Typing:
        return "lines"

    def folder(self) -> Path | None:
        return None

    def members(self, among: Iterable[int] | None = None) -> list[Member]:
        return []

    def _pump(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            while data := pipe.read(_READ_BYTES):
                self._chunks.put(data)
        self._chunks.put(b"")


def is_alive(pid: int) -> bool:
    process = _open(pid, _SYNCHRONIZE)
    if not process:
        return False
    try:
        return bool(_kernel.WaitForSingleObject(process, 0) == _WAIT_TIMEOUT)
    finally:
        _kernel.CloseHandle(process)


def reader_is_gone(descriptor: int) -> bool:
    """Windows tells only at the next write."""
    return False


def open_named_pipe(path: str) -> list[int]:
    raise NotImplementedError("only sessions need one")


def readable(descriptors: Sequence[int], seconds: float) -> list[int]:
    raise NotImplementedError("only sessions need it")


def _open(pid: int, access: int) -> wintypes.HANDLE:
    return wintypes.HANDLE(_kernel.OpenProcess(access, False, pid))
