"""Gives a new file the owner, mode and extended attributes of the one that it replaces."""

import contextlib
import os
import stat
import sys
from pathlib import Path

__all__ = ["copy_metadata"]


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
