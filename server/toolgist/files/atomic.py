"""Replaces a file in one step, so that neither a kill nor a full disk leaves half of it."""

import contextlib
import os
from pathlib import Path

from toolgist.files.disk import Snapshot, State, state_of
from toolgist.files.errors import FileError
from toolgist.system.file_metadata import copy_metadata, rename_over

__all__ = ["replace_file"]

_WRITE_FLAGS = os.O_WRONLY | getattr(os, "O_BINARY", 0)
_OWN_DESCRIPTORS = "/proc/self/fd"


def replace_file(path: Path, data: bytes, old: Snapshot | None) -> tuple[State, list[str]]:
    """Fails if the file is no longer `old`. Returns its new state, and what it could not keep."""
    new_folders = [folder for folder in path.parents if not folder.exists()]
    draft = path.with_name(f".toolgist-{os.urandom(6).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        state, losses = _write_draft(draft, data, path, old)
        if state_of(path) != (old and old.state):
            raise FileError("was changed by another program during the write; read it again")
        rename_over(draft, path)
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink(missing_ok=True)
            for folder in new_folders:
                folder.rmdir()
        raise
    return state, losses


def _write_draft(
    draft: Path, data: bytes, path: Path, old: Snapshot | None
) -> tuple[State, list[str]]:
    mode = 0o600 if old else 0o666  # For a new file, the umask decides.
    unnamed = _open_unnamed(draft.parent, mode)
    flags = _WRITE_FLAGS | os.O_CREAT | os.O_EXCL
    with open(os.open(draft, flags, mode) if unnamed is None else unnamed, "wb") as file:
        file.write(data)
        file.flush()
        losses = _copy_attributes(file.fileno(), path, old.status) if old else []
        os.fsync(file.fileno())
        if unnamed is not None:
            # Any folder's descriptor will do: giving one selects the call that follows links.
            os.link(f"{_OWN_DESCRIPTORS}/{unnamed}", draft, src_dir_fd=unnamed)
    return State.of(draft.stat()), losses


def _open_unnamed(folder: Path, mode: int) -> int | None:
    """On Linux a draft needs no name until it is whole, so a kill leaves nothing behind."""
    flag = getattr(os, "O_TMPFILE", None)
    if flag is None or not os.path.isdir(_OWN_DESCRIPTORS):
        return None
    try:
        return os.open(folder, _WRITE_FLAGS | flag, mode)
    except OSError:
        return None


def _copy_attributes(descriptor: int, path: Path, old: os.stat_result) -> list[str]:
    losses = []
    if old.st_nlink > 1:
        # Writing through would not be atomic, and the other names may lie outside the roots.
        losses.append("the file had other hard links, which keep the old content")
    if not copy_metadata(path, old, descriptor):
        losses.append("the file's owner or group could not be kept")
    return losses
