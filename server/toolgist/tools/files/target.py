"""A file that is about to be changed, as the disk and the editor have it."""

import contextlib
import functools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import frozen

from toolgist.core.editor import OpenFile
from toolgist.core.errors import ToolError
from toolgist.core.tool import Context
from toolgist.files.disk import Snapshot, snapshot
from toolgist.files.encoding import encoding_note
from toolgist.files.errors import FileError
from toolgist.files.ledger import Ledger
from toolgist.files.replace import Source
from toolgist.files.splices import cr_as_lf
from toolgist.system.locks import folders_locked
from toolgist.text.decode import FileText, read_text
from toolgist.text.secrets import file_secrets
from toolgist.tools.encodings import codec_of
from toolgist.tools.files.access import missing, named_errors
from toolgist.tools.names import Namer

__all__ = ["MAX_CHANGED_BYTES", "Target", "changing", "hiding_secrets", "holding", "load"]

MAX_CHANGED_BYTES = 128 << 20
"""A file is changed in memory."""


@frozen(kw_only=True)
class Target:
    path: Path
    name: str
    disk: Snapshot | None = None
    decoded: FileText | None = None
    """`None` if the file is absent, binary or too large."""
    buffer: OpenFile | None
    encoding: str
    """As the call gave it."""

    @property
    def is_unsaved(self) -> bool:
        return self.buffer is not None and self.buffer.is_unsaved

    @property
    def exists(self) -> bool:
        return self.disk is not None or self.is_unsaved

    @property
    def own_text(self) -> str | None:
        """With its own line ends."""
        if self.buffer and self.is_unsaved:
            return self.buffer.text
        return self.decoded.text if self.decoded else None

    @functools.cached_property
    def text(self) -> str | None:
        """What `file_read` gives. Its offsets are those of `own_text`."""
        return self.own_text and cr_as_lf(self.own_text)

    @property
    def data(self) -> bytes:
        return (self.disk and self.disk.data) or b""

    @property
    def encoding_note(self) -> str | None:
        return encoding_note(self.decoded, codec_of(self.encoding)) if self.decoded else None

    @property
    def why_not_text(self) -> str:
        if self.disk and self.disk.data is None:
            return f"is over the {MAX_CHANGED_BYTES >> 20} MiB that can be edited"
        return "is a binary file, or needs its `encoding`"

    def source(self, context: Context) -> Source:
        """Fails unless it is a text file that exists."""
        if self.text is None:
            raise FileError(self.why_not_text) if self.disk else missing(self.path, context)
        return Source(self.name, self.text, context.cancellation.check, self._is_lossless)

    def _is_lossless(self) -> bool:
        text, codec, mark = self.decoded or FileText("", "utf-8")
        return mark + text.encode(codec, "ignore") == self.data


@contextlib.contextmanager
def changing(
    given: str, path: Path, offered: str, context: Context, *, force: bool, encoding: str
) -> Iterator[Target]:
    """Holds one file. An error names it, and hides its secrets and those that were offered."""
    name = Namer(context.roots)(path.as_posix())
    texts = [(name, offered)]
    with hiding_secrets(texts), named_errors(name, "write"), holding([path], context):
        if given.endswith(("/", os.sep)):
            raise FileError("is named as a folder, with a final slash")
        target = load(path, context, force=force, encoding=encoding)
        texts.append((name, target.text or ""))
        try:
            yield target
        except ToolError as error:  # A wrong encoding is a reason why text is not found.
            error.message = "; ".join(filter(None, [error.message, target.encoding_note]))
            raise


@contextlib.contextmanager
def holding(paths: Sequence[Path], context: Context) -> Iterator[None]:
    """Keeps other calls, and other daemons, from changing these files."""
    check, ledger = context.cancellation.check, context.shared.get(Ledger)
    with folders_locked([path.parent for path in paths], check), contextlib.ExitStack() as turns:
        for path in sorted(set(paths)):
            turns.enter_context(ledger.turn(path, check))
        yield


@contextlib.contextmanager
def hiding_secrets(texts: Sequence[tuple[str, str]]) -> Iterator[None]:
    """An error may quote any of `texts`, which are files' names and contents."""
    try:
        yield
    except ToolError as error:
        error.secrets = [secret for name, text in texts for secret in file_secrets(name, text)]
        raise


def load(path: Path, context: Context, *, force: bool, encoding: str) -> Target:
    buffer = context.editor.open_file(path)
    disk = snapshot(path, MAX_CHANGED_BYTES)
    if disk:
        _check_writable(path, disk.status, force=force)
    data = disk.data if disk else None
    fallback = context.settings.fallback_encoding
    decoded = None if data is None else read_text(data, fallback, codec_of(encoding))
    name = Namer(context.roots)(path.as_posix())
    return Target(
        path=path, name=name, disk=disk, decoded=decoded, buffer=buffer, encoding=encoding
    )


def _check_writable(path: Path, status: os.stat_result, *, force: bool) -> None:
    """Replacing a file needs only its folder's permission, which must not get round its own."""
    if status.st_mode & 0o222 and os.access(path, os.W_OK):
        return
    if hasattr(os, "geteuid") and os.geteuid() not in (0, status.st_uid):
        raise FileError("is read-only for this user")
    if not force:
        raise FileError("is read-only; `force` changes it all the same, and keeps its mode")
