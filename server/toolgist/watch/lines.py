"""An output as coloured lines, of which only those near the screen are in memory."""

import functools
from collections.abc import Sequence

from rich.color import Color
from rich.style import Style
from rich.text import Text

from toolgist.panel import colours
from toolgist.panel.document import Selection, lay_out
from toolgist.panel.listing import printable
from toolgist.store.reader import Reader
from toolgist.text.notices import notice

__all__ = ["Lines"]

_BLOCK_LINES = 128
_BLOCK_BYTES = 1 << 18
_LINE_BYTES = 1 << 15
_KEPT_BLOCKS = 8
_BLACK_AND_WHITE = (0, 7, 15)
"""Text in these would vanish on either a dark or a light terminal."""


class Lines:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.count = reader.output.total_lines
        self._block = functools.lru_cache(_KEPT_BLOCKS)(self._load_block)

    def __getitem__(self, number: int) -> Text:
        """The line of that number, from 1. It raises `StoreError` if the output has gone."""
        index, within = divmod(number - 1, _BLOCK_LINES)
        block = self._block(index)
        return block[within].copy() if within < len(block) else self._load_line(number)

    def _load_block(self, index: int) -> Sequence[Text]:
        """Nothing, where its lines are so long that they are better read one by one."""
        first, last = index * _BLOCK_LINES + 1, (index + 1) * _BLOCK_LINES
        output = self.reader.output
        if output.offset_of(last + 1) - output.offset_of(first) > _BLOCK_BYTES:
            return []
        return self._load(Selection("lines", first, last))

    def _load_line(self, number: int) -> Text:
        output = self.reader.output
        start, end = output.offset_of(number), output.offset_of(number + 1)
        rows = self._load(Selection("bytes", start + 1, min(end, start + _LINE_BYTES)))
        text = rows[0] if rows else Text()
        if (rest := end - start - _LINE_BYTES) > 0:
            text.append(notice(f"{rest} more bytes; toolgist show has them"), "dim")
        return text

    def _load(self, selection: Selection) -> list[Text]:
        document = lay_out(self.reader, selection, ())
        rows = [Text(printable(row)) for row in document.rows()]
        for row, parts in colours.coloured_rows(document, redraws=self.reader.renderer.redraws):
            rows[row] = Text.assemble(*((printable(text), _style(style)) for text, style in parts))
        return rows


@functools.lru_cache(1024)
def _style(style: colours.Style) -> Style:
    foreground, background, attributes = style
    if background is None and foreground in _BLACK_AND_WHITE:
        foreground = None
    names = [name for bit, name in enumerate(colours.ATTRIBUTES) if attributes >> bit & 1]
    # On the screen, dim stands for what the model did not get.
    return Style.parse(" ".join(name for name in names if name != "dim")) + Style(
        color=None if foreground is None else Color.from_ansi(foreground),
        bgcolor=None if background is None else Color.from_ansi(background),
    )
