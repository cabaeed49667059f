"""A file that is about to be changed, as the disk and the editor have it."""

import contextlib
import os
from collections.abc import Hashable, Iterator
from pathlib import Path

from attrs import frozen

from toolgist.core.editor import OpenFile
from toolgist.core.errors import ToolError
from toolgist.core.tool import Context
from toolgist.files.disk import Snapshot, snapshot
from toolgist.files.errors import FileError
from toolgist.files.ledger import Ledger, fingerprint
from toolgist.text.decode import decode_file
from toolgist.text.secrets import file_secrets
from toolgist.tools.files.access import named_errors
from toolgist.tools.names import Namer, resolve_name

__all__ = ["MAX_CHANGED_BYTES", "Target", "changing"]

MAX_CHANGED_BYTES = 128 << 20
"""A file is changed in memory."""


@frozen(kw_only=True)
class Target:
    path: Path
    name: str
    disk: Snapshot | None
    disk_text: str | None
    """`None` if the file is absent, binary or too large."""
    buffer: OpenFile | None

    @property
    def is_unsaved(self) -> bool:
        return self.buffer is not None and self.buffer.is_unsaved

    @property
    def text(self) -> str | None:
        """What `file_read` gives."""
        return self.buffer.text if self.buffer and self.is_unsaved else self.disk_text

    @property
    def fingerprint(self) -> Hashable:
        return fingerprint(
            self.text, self.disk.state if self.disk and not self.is_unsaved else None
        )

    @property
    def why_not_text(self) -> str:
        if self.disk and self.disk.data is None:
            return f"is over the {MAX_CHANGED_BYTES >> 20} MiB that can be edited"
        return "is a binary file"


@contextlib.contextmanager
def changing(given_path: str, offered: str, context: Context, *, force: bool) -> Iterator[Target]:
    """Holds the file's turn. An error names the file, and hides its secrets and those offered."""
    path = resolve_name(context.roots, given_path)
    name = Namer(context.roots)(path.as_posix())
    target = None
    try:
        turn = context.shared.get(Ledger).turn(path, context.cancellation.check)
        with named_errors(name, "write"), turn:
            if given_path.endswith(("/", os.sep)):
                raise FileError("is named as a folder, with a final slash")
            target = _load(path, name, context)
            if target.disk:
                _check_writable(path, target.disk.status, force=force)
            yield target
    except ToolError as error:
        texts = (offered, (target and target.text) or "")
        error.secrets = [secret for text in texts for secret in file_secrets(name, text)]
        raise


def _load(path: Path, name: str, context: Context) -> Target:
    buffer = context.editor.open_file(path)
    disk = snapshot(path, MAX_CHANGED_BYTES)
    data = disk.data if disk else None
    text = None if data is None else decode_file(data, context.settings.fallback_encoding)
    return Target(path=path, name=name, disk=disk, disk_text=text, buffer=buffer)


def _check_writable(path: Path, status: os.stat_result, *, force: bool) -> None:
    """Replacing a file needs only its folder's permission, which must not get round its own."""
    if status.st_mode & 0o222 and os.access(path, os.W_OK):
        return
    if not hasattr(os, "geteuid") or os.geteuid() not in (0, status.st_uid):
        raise FileError("is read-only for this user")
    if not force:
        raise FileError("is read-only; `force` changes it all the same, and keeps its mode")
