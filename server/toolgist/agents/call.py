"""A call that an agent has made, and the way in which that agent cuts its result."""

from __future__ import annotations

import os
import sys

from toolgist.system.adapters import pread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

__all__ = ["SHELL", "Cut", "HostCall"]

SHELL = "bash"
"""The tool of a command's call, whatever the agent names it. Any other is an MCP server's."""
_CHUNK_BYTES = 1 << 20
_MAX_BYTES_PER_CHAR = 4


class HostCall:
    """`output` is the bytes, or the descriptor of a file of them."""

    def __init__(
        self,
        tool: str,
        arguments: Mapping[str, object],
        output: bytes | int,
        conversation: str = "",
        *,
        workspace: str,
        cwd: str | None = None,
        exit_code: int | None = None,
        intent: str | None = None,
        shown: str | None = None,
        is_cut: bool = False,
    ) -> None:
        self.tool, self.arguments, self.output = tool, arguments, output
        self.conversation = conversation
        """Empty if it is not known."""
        self.workspace, self.cwd = workspace, cwd or workspace
        self.exit_code = exit_code
        """`None` for a command that has not ended, or was stopped."""
        self.seconds = 0.0
        """How long it has run, if the adapter saw it start."""
        self.is_stopped = False
        self.is_error = False
        """For an MCP tool, which has no exit code."""
        self.intent = intent
        """The description that the model gave with the call."""
        self.shown, self.is_cut = shown, is_cut
        """The text that the agent is about to give its model, if the adapter is told."""
        self.is_fixed = False
        """The agent has no way to put a summary in this result's place."""
        self.offset = 0
        """The model already has the bytes before this one."""

    @property
    def command(self) -> str:
        return str(self.arguments["command"]) if self.tool == SHELL else ""

    @property
    def failed(self) -> bool:
        return bool(self.exit_code) or self.is_error

    @property
    def size(self) -> int:
        return os.fstat(self.output).st_size if isinstance(self.output, int) else len(self.output)

    def read(self, offset: int, count: int) -> bytes:
        if isinstance(self.output, int):
            return pread(self.output, count, offset)
        return self.output[offset : offset + count]

    def start(self, chars: int) -> str:
        """Returns up to so many characters of what the model does not have yet."""
        return self.read(self.offset, chars * _MAX_BYTES_PER_CHAR).decode(errors="replace")[:chars]

    def chunks(self, offset: int = 0) -> Iterator[bytes]:
        """Stops at the present end, since a process that was left running may write for ever."""
        end = self.size
        while offset < end and (chunk := self.read(offset, min(_CHUNK_BYTES, end - offset))):
            offset += len(chunk)
            yield chunk


class Cut:
    """An agent shows up to `size` bytes and `lines` lines whole, and of more only the ends.

    It may count characters for bytes, and may look no further than `reach`. Its own words about
    the cut take `notice_chars`.
    """

    def __init__(
        self,
        size: int,
        *,
        head: int = 0,
        tail: int = 0,
        lines: int = sys.maxsize,
        in_chars: bool = False,
        reach: int = sys.maxsize,
        notice_chars: int = 0,
    ) -> None:
        self.size, self.head, self.tail, self.lines = size, head, tail, lines
        self.in_chars, self.reach, self.notice_chars = in_chars, reach, notice_chars

    def spares(self, text: str) -> bool:
        size = len(text) if self.in_chars else len(text.encode(errors="replace"))
        return size <= self.size and text.count("\n", 0, -1) < self.lines

    def ends_of(self, call: HostCall) -> tuple[str, str]:
        end = min(call.size, call.offset + self.reach)
        unit = _MAX_BYTES_PER_CHAR if self.in_chars else 1
        start = max(call.offset, end - self.tail * unit)
        head = call.read(call.offset, self.head * unit).decode(errors="replace")[: self.head]
        tail = call.read(start, end - start).decode(errors="replace")[-self.tail :]
        if self.lines < sys.maxsize:  # An agent that counts lines shows only whole ones.
            lines = tail.splitlines(keepends=True)
            tail = "".join((lines[1:] if start > call.offset else lines)[-self.lines :]) or tail
        return head, tail
