"""File locks that the system lets go of when their process dies, however it dies."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

__all__ = ["folders_locked", "is_locked", "try_lock"]

_PATIENCE_SECONDS = 45
"""The holder may be waiting 30 s for an editor."""
_POLL_SECONDS = 0.002

if sys.platform == "win32":
    import errno
    import hashlib
    import msvcrt
    import tempfile

    def _lock(descriptor: int) -> None:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except OSError as error:
            if error.errno == errno.EINVAL:  # This drive has no locks.
                raise
            raise BlockingIOError from error  # Wine gives no reason when another holds it.

    def _open_for_lock(folder: Path) -> int:
        """Windows cannot lock a folder, so a temporary file that is named after it stands in."""
        name = hashlib.sha256(os.fsencode(os.path.normcase(folder))).hexdigest()[:32]
        return os.open(Path(tempfile.gettempdir(), f"toolgist-{name}.lock"), os.O_RDWR | os.O_CREAT)
else:
    import fcntl

    def _lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)

    def _open_for_lock(folder: Path) -> int:
        return os.open(folder, os.O_RDONLY | os.O_DIRECTORY)


def try_lock(path: Path) -> int | None:
    """A descriptor that holds the lock until it is closed, or `None` if another holds it."""
    return _locked(os.open(path, os.O_RDWR | os.O_CREAT, 0o600))


def is_locked(path: Path) -> bool:
    """Needs no right to write, and makes no file."""
    descriptor = _locked(os.open(path, os.O_RDONLY))
    if descriptor is not None:
        os.close(descriptor)
    return descriptor is None


@contextlib.contextmanager
def folders_locked(folders: Iterable[Path], check: Callable[[], None]) -> Iterator[None]:
    """Waits for other holders. A folder is locked, since a file that is replaced loses its lock.

    One that does not exist yet is covered by the nearest that does. One that cannot be locked, as
    on some network drives, is passed over.
    """
    nearest = {next(filter(os.path.isdir, (path, *path.parents)), path) for path in folders}
    deadline = time.monotonic() + _PATIENCE_SECONDS
    with contextlib.ExitStack() as held:
        for folder in sorted(nearest):  # One order everywhere, so no two wait for each other.
            while not _hold(folder, held):
                check()
                if time.monotonic() > deadline:
                    raise TimeoutError(f"another program keeps {folder} locked")
                time.sleep(_POLL_SECONDS)
        yield


def _hold(folder: Path, held: contextlib.ExitStack) -> bool:
    """Returns False while another has the lock."""
    try:
        descriptor = _locked(_open_for_lock(folder))
    except OSError:
        return True
    if descriptor is not None:
        held.callback(os.close, descriptor)
    return descriptor is not None


def _locked(descriptor: int) -> int | None:
    try:
        _lock(descriptor)
    except (BlockingIOError, PermissionError):
        os.close(descriptor)
        return None
    except OSError:
        os.close(descriptor)
        raise
    return descriptor
