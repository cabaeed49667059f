"""A command on a pseudo-terminal, which later calls type into."""

import re
import threading
import time
from collections.abc import Iterator, Sequence

from attrs import evolve

from toolgist.core.errors import ToolError
from toolgist.core.outcome import STILL_RUNNING, Outcome, Screen
from toolgist.core.secrets import Secrets
from toolgist.core.tool import Context
from toolgist.system.launch import COLUMNS
from toolgist.system.processes import MAX_LINE_BYTES
from toolgist.text.lines import count_of
from toolgist.text.secrets import broken_secrets
from toolgist.text.terminal import strip_escapes
from toolgist.tools.shell.command import Command
from toolgist.tools.shell.launcher import Launcher
from toolgist.tools.shell.process import OwnShell
from toolgist.tools.shell.screen import Canvas
from toolgist.tools.shell.waiting import Wait

__all__ = ["Terminal"]

_POLL_SECONDS = 0.02
_PROMPT_SECONDS = 0.2
_SILENT_SECONDS = 2
"""How long a program is quiet before it counts as waiting: at a prompt, and anywhere else."""
_UNREAD_BYTES = 4 << 20
_ENDS_LINE = re.compile(rb"[\r\x03\x04\x15\x1a\x1c]")
"""Enter, and the keys that send or drop the line so far."""
_ROW_END = re.compile(r"\r*\n| ?\r")
_KEPT_KEYS = 200
_SEARCHED_BYTES = 1 << 20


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
        self._canvas = Canvas()
        self._line = b""
        """What has been typed since the last Enter."""
        self._last_command, self._folder = text, shell.cwd
        self._outcome: Outcome | None = None

    def wait(self) -> Outcome:
        try:
            outcome = super().wait()
        except BaseException:
            self._outcome = Outcome(status="failed", error="the program could not be followed")
            raise
        if outcome.status != "running":
            with self._lock:
                unread = bytes(self._unread)
            self._find_secrets(unread, None)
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
            screen = self._canvas.draw(new) if outcome is STILL_RUNNING else None
            self._find_secrets(new, screen)
            context.hide(self.secrets)
            context.output.write(new if screen is None else screen)
            return self._showing(evolve(outcome, notes=notes), screen)
        finally:
            self._typing_wait = None
            self._typist.release()

    def _type(self, keys: bytes, wait: Wait, context: Context) -> None:
        def check() -> None:
            context.cancellation.check()
            if wait.is_over() and not wait.has_matched:
                raise ToolError("the program is not reading, so only a part of `text` was typed")

        typing, lines = self._group.typing(), _ENDS_LINE.split(self._line + keys)
        lines = [_after_erasing(line) for line in lines]
        if typing != "keys" and max(map(len, lines)) > MAX_LINE_BYTES:
            so_far = f", and {len(self._line)} are typed so far" if self._line else ""
            raise ToolError(
                f"not typed: this program takes lines of {MAX_LINE_BYTES} bytes at most{so_far}"
            )
        *entered, self._line = lines
        if typing == "keys":  # The program has taken them, so they are kept only for their words.
            self._line = self._line[-_KEPT_KEYS:]
        if typing == "hidden lines":
            wait.expect_no_echo()
        if entered:
            self._last_command = b"\n".join(entered).decode(errors="replace")
            self._folder = self._group.folder() or self._folder
            self._hide(context.shared.get(Secrets).for_command(self._last_command, self._folder))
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
        outcome, new = super()._running(wait), self._take_unread()
        screen = self._canvas.draw(new)
        self._find_secrets(new, screen)
        notes = [*outcome.notes, "bash_input types into it, by that id"]
        return self._showing(evolve(outcome, notes=notes), screen)

    def _ended(self, code: int, stages: Sequence[int], *, had_input: bool = True) -> Outcome:
        return super()._ended(code, stages, had_input=had_input)

    def _showing(self, outcome: Outcome, screen: str | None) -> Outcome:
        if screen is None:
            return outcome
        notes = list(outcome.notes)
        if gone := self._canvas.lines_gone:
            notes.append(
                f"this is the screen, less {count_of(gone, 'line')} scrolled off or cleared;"
                " read_output of the terminal's id has all"
            )
        return evolve(outcome, notes=notes, display=Screen(text=screen))

    def _find_secrets(self, new: bytes, screen: str | None) -> None:
        """Finds those that the output quotes from files, and those that wrap at the edge."""
        known = self._context.shared.get(Secrets)
        printed = strip_escapes(new[-_SEARCHED_BYTES:].decode(errors="replace"))
        rows = _ROW_END.split(printed)
        found = known.in_output(self._last_command, "\n".join(rows).encode, self._folder)
        masker = known.masker([*self.secrets, *found])
        for line in (*_wrapped(rows), *_wrapped((screen or "").split("\n"))):
            found += broken_secrets(line, masker)
        self._hide(found)

    def _hide(self, secrets: Sequence[str]) -> None:
        if new := [secret for secret in dict.fromkeys(secrets) if secret not in self.secrets]:
            self.secrets = [*self.secrets, *new]
            self._context.hide(new)  # The program's own result has all of its output.


def _after_erasing(line: bytes) -> bytes:
    kept = bytearray()
    for index, part in enumerate(line.split(b"\x7f")):
        if index:
            del kept[-1:]
        kept += part
    return bytes(kept)


def _wrapped(rows: Sequence[str]) -> Iterator[list[str]]:
    """The runs of rows that may be one line. A row that is one short may have lost a space."""
    run: list[str] = []
    for row in (*rows, ""):
        is_full = len(row) in (COLUMNS, COLUMNS - 1)
        run.append(row.ljust(COLUMNS) if is_full else row)
        if not is_full:
            if len(run) > 1:
                yield run
            run = []
