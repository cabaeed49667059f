"""The system calls of the agents' adapters, which run only on Linux and macOS.

It is loaded for every command that an agent runs, so it imports next to nothing.
"""

import os
import stat
import sys

__all__ = [
    "IS_SUPPORTED",
    "fork",
    "login_shell",
    "open_own_file",
    "open_private_folder",
    "path_of",
    "pread",
    "setsid",
    "try_lock_folder",
    "user_id",
]

IS_SUPPORTED = sys.platform != "win32"

if sys.platform == "win32":

    def _unsupported(*_: object) -> int:
        raise OSError("the adapters need Linux or macOS")

    fork = setsid = user_id = _unsupported
    open_own_file = open_private_folder = try_lock_folder = _unsupported

    def pread(descriptor: int, count: int, offset: int) -> bytes:
        os.lseek(descriptor, offset, os.SEEK_SET)
        return os.read(descriptor, count)

    def path_of(descriptor: int) -> str:
        return ""

    def login_shell() -> str:
        return ""
else:
    import fcntl
    import pwd

    fork, pread, setsid, user_id = os.fork, os.pread, os.setsid, os.getuid

    def open_own_file(path: str, folder: int | None = None) -> int:
        """Opens a file that a command could have put there, unless it leads to any other file."""
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode) or status.st_nlink != 1 or status.st_uid != user_id():
            os.close(descriptor)
            raise PermissionError(f"{path} is not a plain file of this user")
        return descriptor

    def open_private_folder(path: str) -> int:
        folder = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        status = os.fstat(folder)
        if status.st_uid != user_id() or status.st_mode & 0o077:
            os.close(folder)
            raise PermissionError(f"{path} is not private to this user")
        return folder

    def try_lock_folder(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def path_of(descriptor: int) -> str:
        if sys.platform == "darwin":
            return os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
        return os.readlink(f"/proc/self/fd/{descriptor}")

    def login_shell() -> str:
        try:
            return pwd.getpwuid(user_id()).pw_shell
        except KeyError:
            return ""
