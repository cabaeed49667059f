"""A command's result, as an adapter finds it."""

from __future__ import annotations

import os
import stat
import sys

TYPE_CHECKING = False  # `typing` takes too long to import.
if TYPE_CHECKING:
    from collections.abc import Iterator

__all__ = ["Result", "open_saved"]

_CHUNK_BYTES = 1 << 20


class Result:
    """A command that an agent ran. `output` is the bytes, or the descriptor of a file of them."""

    def __init__(
        self,
        command: str,
        output: bytes | int,
        *,
        workspace: str,
        cwd: str | None = None,
        exit_code: int | None = None,
        shown_chars: int = 0,
        intent: str | None = None,
    ) -> None:
        self.command, self.output = command, output
        self.workspace, self.cwd = workspace, cwd or workspace
        self.exit_code = exit_code
        """`None` for a command that has not ended, or was stopped."""
        self.is_stopped = False
        self.shown_chars = shown_chars
        """The longest output that the agent would show whole; 0 if it has cut this one."""
        self.intent = intent
        """The description that the model gave with the command."""
        self.is_summarized = False

    @property
    def size(self) -> int:
        return os.fstat(self.output).st_size if isinstance(self.output, int) else len(self.output)

    def read(self, offset: int, count: int) -> bytes:
        if isinstance(self.output, int):
            if sys.platform == "win32":
                raise NotImplementedError
            return os.pread(self.output, count, offset)
        return self.output[offset : offset + count]

    def chunks(self, offset: int = 0) -> Iterator[bytes]:
        """Up to its present end, since a process that was left running may never stop writing."""
        end = self.size
        while offset < end and (chunk := self.read(offset, min(_CHUNK_BYTES, end - offset))):
            offset += len(chunk)
            yield chunk


def open_saved(path: str, folder: int | None = None) -> int:
    """A file that a command could have put there. It must not lead to any other file."""
    if sys.platform == "win32":
        raise NotImplementedError
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
    status = os.fstat(descriptor)
    if not stat.S_ISREG(status.st_mode) or status.st_nlink != 1 or status.st_uid != os.getuid():
        os.close(descriptor)
        raise PermissionError(f"{path} is not a plain file of this user")
    return descriptor
