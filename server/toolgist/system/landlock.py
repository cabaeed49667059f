"""Confines the calling thread, and what it starts, with Linux's Landlock and seccomp."""

import ctypes
import errno
import os
import platform
import struct
import sys
from typing import Any

from toolgist.system.launch import Sandbox, SandboxError

__all__ = ["is_available", "restrict_thread"]

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_FIRST_ABI = 3
"""An earlier one lets any file be truncated."""
_WRITE_FILE, _TRUNCATE = 1 << 1, 1 << 14
_MAKE_DEVICE = 1 << 6 | 1 << 11
_ALL_WRITES = _WRITE_FILE | 0x3FF0 | _TRUNCATE
_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx", "/dev/pts")
_SET_SECCOMP, _SET_NO_NEW_PRIVS, _FILTER_MODE = 22, 38, 2
_ARCHITECTURES = {"x86_64": (0xC000003E, 41), "aarch64": (0xC00000B7, 198)}
"""Each one's audit number, and the number there of the call `socket`."""
_IO_URING_SETUP, _FIRST_X32_CALL = 425, 0x40000000
_LOAD, _JUMP_IF_EQUAL, _JUMP_IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_ALLOW, _REFUSE = 0x7FFF0000, 0x50000 | errno.ENETUNREACH

_libc = ctypes.CDLL(None, use_errno=True) if sys.platform == "linux" else None


def is_available() -> bool:
    try:
        abi = _call("syscall", _CREATE_RULESET, None, 0, 1)
    except SandboxError:
        return False
    return abi >= _FIRST_ABI and platform.machine() in _ARCHITECTURES


def restrict_thread(sandbox: Sandbox) -> None:
    ruleset = _call("syscall", _CREATE_RULESET, struct.pack("=Q", _ALL_WRITES), 8, 0)
    allowed = [(str(folder), _ALL_WRITES & ~_MAKE_DEVICE) for folder in sandbox.writable]
    allowed += [(device, _WRITE_FILE | _TRUNCATE) for device in _DEVICES]
    try:
        for path, access in allowed:
            if os.path.exists(path):
                descriptor = os.open(path, getattr(os, "O_PATH", 0))
                try:
                    rule = struct.pack("=Qi", access, descriptor)
                    _call("syscall", _ADD_RULE, ruleset, 1, rule, 0)
                finally:
                    os.close(descriptor)
        _call("prctl", _SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        _call("syscall", _RESTRICT_SELF, ruleset, 0)
    finally:
        os.close(ruleset)
    if not sandbox.network:
        _refuse_sockets()


def _refuse_sockets() -> None:
    """Landlock's own network rules cover only TCP. io_uring can make a socket too."""
    architecture, socket = _ARCHITECTURES[platform.machine()]
    steps = [
        (_LOAD, 0, 0, 4),
        (_JUMP_IF_EQUAL, 0, 5, architecture),
        (_LOAD, 0, 0, 0),
        (_JUMP_IF_AT_LEAST, 3, 0, _FIRST_X32_CALL),
        (_JUMP_IF_EQUAL, 2, 0, socket),
        (_JUMP_IF_EQUAL, 1, 0, _IO_URING_SETUP),
        (_RETURN, 0, 0, _ALLOW),
        (_RETURN, 0, 0, _REFUSE),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("=HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    _call("prctl", _SET_SECCOMP, _FILTER_MODE, program, 0, 0)


def _call(name: str, *arguments: Any) -> int:
    longs = [ctypes.c_long(item) if isinstance(item, int) else item for item in arguments]
    result: int = getattr(_libc, name)(*longs)
    if result < 0:
        raise SandboxError(f"Landlock could not be set up: {os.strerror(ctypes.get_errno())}")
    return result
