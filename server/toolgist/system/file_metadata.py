"""Puts a new file in the place of another, with its owner, mode and extended attributes."""

import contextlib
import os
import stat
import sys
import time
from pathlib import Path

__all__ = ["copy_metadata", "rename_over"]

_BUSY_SECONDS = 2


def copy_metadata(source: Path, status: os.stat_result, descriptor: int) -> bool:
    """`status` is that of `source`. Returns whether its owner and group could be kept."""
    if sys.platform != "win32":
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with contextlib.suppress(OSError):
                os.fchown(descriptor, owner, group)
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            # `user.*` needs a writable file, so it goes before the access list and the mode.
            for name in sorted(os.listxattr(source), reverse=True):
                with contextlib.suppress(OSError):
                    os.setxattr(descriptor, name, os.getxattr(source, name))
    if sys.platform != "win32" and os.fstat(descriptor).st_mode != status.st_mode:
        os.fchmod(descriptor, stat.S_IMODE(status.st_mode))  # After chown, which clears setuid.
    new = os.fstat(descriptor)
    return (new.st_uid, new.st_gid) == (status.st_uid, status.st_gid)


if sys.platform == "win32":

    def rename_over(draft: Path, path: Path) -> None:
        """Windows refuses while the file is read-only, or while any program has it open."""
        is_read_only = path.exists() and not os.access(path, os.W_OK)
        deadline = time.monotonic() + _BUSY_SECONDS
        try:
            if is_read_only:
                path.chmod(stat.S_IWRITE)
            while True:
                try:
                    return os.replace(draft, path)
                except PermissionError:  # A virus scanner or an indexer soon lets go.
                    if time.monotonic() > deadline:
                        raise
                    time.sleep(0.01)
        finally:
            if is_read_only:
                path.chmod(stat.S_IREAD)
else:

    def rename_over(draft: Path, path: Path) -> None:
        os.replace(draft, path)
