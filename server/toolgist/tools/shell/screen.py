"""What a program that places its cursor has drawn on its terminal."""

import re
from typing import Any

from toolgist.system.launch import COLUMNS, ROWS
from toolgist.text.terminal import strip_escapes

__all__ = ["Canvas"]

_DRAWN_BYTES = 1 << 17
"""pyte is slow, and a program has drawn its whole screen anew well within so much output."""
_SWITCHES_SCREEN = re.compile(rb"\x1b\[\?(?:1049|1047|47)([hl])")
_PLACES_CURSOR = re.compile(rb"\x1b\[(?:\d+;\d+)?H")
_KEY_MODES = re.compile(rb"\x1b\[[>?=][\d;]*[mnu]|\x1bP.*?\x1b\\")
"""pyte fails on these private sequences, which draw nothing."""


class Canvas:
    def __init__(self) -> None:
        self.lines_gone = 0
        """How many lines of the last output were scrolled or cleared away."""
        self._is_full_screen = False
        self._stream: Any = None

    def draw(self, new: bytes) -> str | None:
        """Gives the screen after this output, or `None` for a program that prints lines."""
        self.lines_gone = 0
        switches = list(_SWITCHES_SCREEN.finditer(new))
        if switches:
            self._is_full_screen, self._stream = switches[-1][1] == b"h", None
        if not self._is_full_screen and (switches or not self._is_redrawn(new)):
            self._stream = None
            return None
        if switches:  # What came before the program's own screen is no part of it.
            before, new = new[: switches[-1].start()], new[switches[-1].start() :]
            self.lines_gone = _printed_lines(before)
        if len(new) > _DRAWN_BYTES and not self._is_full_screen:
            self.lines_gone = _printed_lines(new[:-_DRAWN_BYTES])
        self._stream = self._stream or self._new_stream()
        self._stream.feed(_KEY_MODES.sub(b"", new[-_DRAWN_BYTES:]))
        rows = self._stream.listener.display
        if not self._is_full_screen:
            shown = "".join("".join(rows).split())
            # Each part is cut where the cursor moved, since a screen need not keep the rest by it.
            parts = re.split(rb"[\r\n]|\x1b\[[\d;]*[A-HJ]", new[-_DRAWN_BYTES:])
            texts = {"".join(_text(part).split()) for part in parts}
            self.lines_gone += sum(text not in shown for text in texts)
        return "\n".join(row.rstrip() for row in rows).rstrip() + "\n"

    def _is_redrawn(self, new: bytes) -> bool:
        """After `clear`, a program that prints more than a screen is printing lines again."""
        *earlier, last = _PLACES_CURSOR.split(new)
        return last.count(b"\n") < ROWS if earlier else bool(self._stream and not new)

    def _new_stream(self) -> Any:
        import pyte  # It is slow to import, and few commands draw a screen.

        return pyte.ByteStream(pyte.Screen(COLUMNS, ROWS))


def _printed_lines(data: bytes) -> int:
    return sum(bool(line.strip()) for line in _text(data).split("\n"))


def _text(data: bytes) -> str:
    return re.sub(r"[\x00-\x08\x0e-\x1f]", "", strip_escapes(data.decode(errors="replace")))
