"""When to reply about a command that is still running."""

import math
import time
from collections.abc import Sequence

from toolgist.core.errors import ToolError
from toolgist.core.tool import Context
from toolgist.text.lines import count_of
from toolgist.text.patterns import PatternError, compile_pattern
from toolgist.text.terminal import clean

__all__ = ["WAIT_SECONDS", "Wait"]

WAIT_SECONDS = 30
_ECHO_SECONDS = 1
_LINE_BYTES = 1 << 16
"""Of a longer line that has not ended, only the end is searched again."""


class Wait:
    """It is over when new output matches `pattern`, or after `seconds`."""

    def __init__(
        self,
        context: Context,
        seconds: float = math.inf,
        pattern: str | None = None,
        echoes: Sequence[str] = (),
    ) -> None:
        """`echoes` are typed lines, which a terminal prints too but which must not match."""
        try:
            self.pattern = compile_pattern(pattern) if pattern else None
        except PatternError as error:
            raise ToolError(f"`wait_for`: {error}") from None
        self.is_at_once = not seconds
        self.has_matched = False
        self._started = time.monotonic()
        self._deadline = min(self._started + seconds, context.reply_by)
        self._echoes = [line for line in echoes if line.strip()]
        self._unfinished = b""
        self._matches_at = math.inf

    def expect_no_echo(self) -> None:
        """The terminal hides what is typed, as for a password."""
        self._echoes = []

    def feed(self, data: bytes) -> None:
        if self.pattern is None or self.has_matched:
            return
        data = self._unfinished + data
        self._unfinished = data[data.rfind(b"\n") + 1 :][-_LINE_BYTES:]
        *lines, last = clean(data.decode(errors="replace")).split("\n")
        while self._echoes and (echoed := [one for one in lines if self._echoes[0] in one]):
            lines.remove(echoed[0])
            del self._echoes[0]
        text = "\n".join(lines if self._echoes else [*lines, last])
        self.has_matched = bool(text and self.pattern.search(text.encode()))
        # The last line may be the start of an echo. If no more comes, the program makes none.
        is_prompt = self._echoes and last and self.pattern.search(last.encode())
        self._matches_at = time.monotonic() + _ECHO_SECONDS if is_prompt else math.inf

    def is_over(self) -> bool:
        self.has_matched |= time.monotonic() > self._matches_at
        return self.has_matched or time.monotonic() > self._deadline

    def notes(self, *, has_ended: bool) -> list[str]:
        if self.pattern is None:
            return []
        if self.has_matched:
            return ["`wait_for` matched"]
        seconds = count_of(round(time.monotonic() - self._started), "second")
        return [f"nothing matched `wait_for` {'before it ended' if has_ended else f'in {seconds}'}"]
