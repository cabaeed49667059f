"""A command on a pseudo-terminal, which later calls type into."""

import re
import threading
import time
from collections.abc import Sequence
from typing import Any

from attrs import evolve

from toolgist.core.errors import ToolError
from toolgist.core.outcome import STILL_RUNNING, Outcome, Screen
from toolgist.core.tool import Context
from toolgist.system.launch import COLUMNS, ROWS
from toolgist.text.terminal import strip_escapes
from toolgist.tools.shell.command import Command
from toolgist.tools.shell.launcher import Launcher
from toolgist.tools.shell.process import OwnShell
from toolgist.tools.shell.waiting import Wait

__all__ = ["Terminal"]

_POLL_SECONDS = 0.02
_PROMPT_SECONDS = 0.2
_SILENT_SECONDS = 2
"""How long a program is quiet before it counts as waiting: at a prompt, and anywhere else."""
_UNREAD_BYTES = 4 << 20
_DRAWN_BYTES = 1 << 17
"""pyte is slow, and a program has drawn its whole screen anew well within so much output."""
_MAX_LINE_BYTES = 4095
"""The system drops the rest of a longer line, unless the program reads key by key."""
_SWITCHES_SCREEN = re.compile(rb"\x1b\[\?(?:1049|1047|47)([hl])")
_PLACES_CURSOR = re.compile(rb"\x1b\[(?:\d+;\d+)?H")


class Terminal(Command):
    def __init__(
        self, text: str, shell: OwnShell, context: Context, wait: Wait, notes: Sequence[str]
    ) -> None:
        super().__init__(
            text, shell, context, timeout=None, wait=wait, background_timeout=None, notes=notes
        )
        self._group = shell.group
        self._sandbox = context.shared.get(Launcher).sandbox(context)
        self._lock = threading.Lock()
        self._typist = threading.Lock()
        self._unread = bytearray()
        self._dropped = 0
        self._active_at = time.monotonic()
        self._typing_wait: Wait | None = None
        self._is_full_screen = False
        self._stream: Any = None
        self._outcome: Outcome | None = None

    def wait(self) -> Outcome:
        try:
            outcome = super().wait()
        except BaseException:
            self._outcome = Outcome(status="failed", error="the program could not be followed")
            raise
        if outcome.status != "running":
            self._outcome = outcome
        return outcome

    def send(self, text: str, wait: Wait, context: Context) -> Outcome:
        """Types `text`, and writes to `context` what has been printed since the last reply."""
        if context.shared.get(Launcher).sandbox(context) not in (None, self._sandbox):
            raise ToolError("not typed: the program was started outside the present sandbox")
        keys = text.replace("\r\n", "\r").replace("\n", "\r").encode()
        if not self._typist.acquire(blocking=False):
            raise ToolError("not typed: an earlier bash_input is still waiting on this program")
        try:
            has_ended = self._outcome is not None
            self._type(keys, wait, context)
            while self._outcome is None and not self._is_over(wait):
                context.cancellation.wait(_POLL_SECONDS)
                context.cancellation.check()
            outcome = self._outcome or STILL_RUNNING
            notes = [*outcome.notes, *wait.notes(has_ended=outcome is not STILL_RUNNING)]
            if has_ended and keys:
                notes.append("not typed: the program had already ended")
            if self._dropped:
                notes.append(f"{self._dropped} earlier bytes are only in the program's own result")
            new = self._take_unread()
            screen = self._screen(new) if outcome is STILL_RUNNING else None
            context.output.write(new if screen is None else screen)
            display = outcome.display if screen is None else Screen(text=screen)
            return evolve(outcome, display=display, notes=notes, secrets=self.secrets)
        finally:
            self._typing_wait = None
            self._typist.release()

    def _type(self, keys: bytes, wait: Wait, context: Context) -> None:
        def check() -> None:
            context.cancellation.check()
            if wait.is_over() and not wait.has_matched:
                raise ToolError("the program is not reading, so only a part of `text` was typed")

        longest = max(map(len, keys.split(b"\r")))
        if longest > _MAX_LINE_BYTES and self._group.typing() != "keys":
            raise ToolError(
                f"not typed: this program takes lines of {_MAX_LINE_BYTES} bytes at most"
            )
        with self._lock:
            if not keys:  # Otherwise only the answer to them may end the wait.
                wait.feed(bytes(self._unread))
            self._typing_wait, self._active_at = wait, time.monotonic()
        self._group.write(keys, check)

    def _take(self, data: bytes) -> None:
        super()._take(data)
        with self._lock:
            self._active_at = time.monotonic()
            self._unread += data
            if len(self._unread) > 2 * _UNREAD_BYTES:
                cut = self._unread.find(b"\n", _UNREAD_BYTES) + 1 or _UNREAD_BYTES
                del self._unread[:cut]
                self._dropped += cut
            if self._typing_wait:
                self._typing_wait.feed(data)

    def _take_unread(self) -> bytes:
        with self._lock:
            unread, self._unread, self._dropped = self._unread, bytearray(), 0
        return bytes(unread)

    def _is_over(self, wait: Wait) -> bool:
        if wait.pattern or wait.is_over():
            return wait.is_over()
        quiet = time.monotonic() - self._active_at
        if quiet < _PROMPT_SECONDS or self._output_ended:
            return False
        if any(member.state in "RDU" for member in self._group.members()):
            self._active_at = time.monotonic()
            return False
        last_line = strip_escapes(self._tail.rpartition(b"\n")[2].decode(errors="replace"))
        return quiet > _SILENT_SECONDS or bool(last_line.strip()) or self._group.typing() == "keys"

    def _running(self, wait: Wait) -> Outcome:
        outcome, screen = super()._running(wait), self._screen(self._take_unread())
        outcome = evolve(outcome, notes=[*outcome.notes, "bash_input types into it, by that id"])
        return outcome if screen is None else evolve(outcome, display=Screen(text=screen))

    def _ended(self, code: int, stages: Sequence[int], *, had_input: bool = True) -> Outcome:
        return super()._ended(code, stages, had_input=had_input)

    def _screen(self, new: bytes) -> str | None:
        """What a full-screen program shows now; `None` for one that prints lines."""
        if switches := _SWITCHES_SCREEN.findall(new):
            self._is_full_screen, self._stream = switches[-1] == b"h", None
        is_redrawn = not switches and (_PLACES_CURSOR.search(new) or (self._stream and not new))
        if not (self._is_full_screen or is_redrawn):
            self._stream = None
            return None
        if self._stream is None:
            import pyte  # It is slow to import, and few commands draw a screen.

            self._stream = pyte.ByteStream(pyte.Screen(COLUMNS, ROWS))
        # pyte fails on the private sequences that ask for or set key modes, which draw nothing.
        self._stream.feed(
            re.sub(rb"\x1b\[[>?=][\d;]*[mnu]|\x1bP.*?\x1b\\", b"", new[-_DRAWN_BYTES:])
        )
        return "\n".join(row.rstrip() for row in self._stream.listener.display).rstrip() + "\n"
