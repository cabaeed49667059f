"""One output, with the lines that the model did not get dimmed or folded."""

import itertools
from bisect import bisect_right
from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType
from textual.geometry import Size
from textual.strip import Strip

from toolgist.store.errors import StoreError
from toolgist.text.decode import encode
from toolgist.text.patterns import Pattern
from toolgist.watch.cursor import CursorPane
from toolgist.watch.lines import Lines

__all__ = ["OutputPane"]

_MAX_HIGHLIGHTS = 200
"""In one line."""


class OutputPane(CursorPane):
    BINDINGS: ClassVar[list[BindingType]] = [("left,h", "pan(-1)"), ("right,l", "pan(1)")]

    lines: Lines | None = None
    pattern: Pattern | None = None
    """Its matches are highlighted."""
    is_folding = False

    def __init__(self) -> None:
        super().__init__()
        self._unseen: Sequence[range] = ()
        self._folds: list[range] = []
        self._fold_rows: list[int] = []

    @property
    def line(self) -> int:
        """The cursor's; on a fold, its first."""
        return self._lines_at(self.cursor).start

    @property
    def is_at_end(self) -> bool:
        """The wheel scrolls away from the end without moving the cursor."""
        return self.cursor >= self.count - 1 and self.scroll_offset.y >= self.max_scroll_y

    def show(self, lines: Lines | None, unseen: Sequence[range], line: int) -> None:
        self.lines, self._unseen = lines, unseen
        self.virtual_size = Size(0, 0)
        self.fold(self.is_folding, line)

    def extend(self, lines: Lines) -> None:
        """For an output that has grown. A reader at its end stays at its end."""
        is_at_end = self.is_at_end
        self.lines = lines
        self._set_folds(self._folds)
        if is_at_end:
            self.action_last()

    def fold(self, is_folding: bool, line: int) -> None:
        self.is_folding = is_folding
        self._set_folds([lines for lines in self._unseen if is_folding and len(lines) > 1])
        self.move_to(self._row_of(line), centre=True)
        # The pane has no size until its first layout.
        self.call_after_refresh(lambda: self.move_to(self.cursor, centre=True))

    def go_to(self, line: int, column: int = 1) -> None:
        """Opens the fold that holds the line, if any."""
        self._set_folds([lines for lines in self._folds if line not in lines])
        self.move_to(self._row_of(line), centre=True)
        text = self._text(self.line)
        self._widen(text.cell_len)
        x, width = text[:column].cell_len, self.size.width - self._gutter_width - 2
        self.scroll_to(x=x - width // 2 if x > width else 0, force=True, immediate=True)

    def unfold(self) -> bool:
        """Whether the cursor was on a fold."""
        if is_fold := len(self._lines_at(self.cursor)) > 1:
            self.go_to(self.line)
        return is_fold

    def on_mouse_scroll_up(self) -> None:
        self.focus()  # So that no new result takes the place of the one that is being read.

    def on_mouse_scroll_down(self) -> None:
        self.focus()

    def action_pan(self, steps: int) -> None:
        x = self.scroll_offset.x + steps * (self.size.width // 2)
        self.scroll_to(x=x, force=True, immediate=True)

    def render_line(self, y: int) -> Strip:
        row, width = self.scroll_offset.y + y, self.scrollable_content_region.width
        if row >= self.count:
            return Strip.blank(width, self.rich_style)
        lines = self._lines_at(row)
        is_seen = self._is_seen(lines.start)
        if len(lines) > 1:
            text = Text(f"⋯ {len(lines):,} lines that the model did not get, to line {lines[-1]}")
            text.stylize("italic")
        else:
            text = self._text(lines.start)
        if not is_seen:
            text.stylize("dim")
        self._widen(text.cell_len)
        gutter = Text.assemble(
            (
                f"{lines.start:>{self._gutter_width - 2}}",
                "reverse" if row == self.cursor else "dim",
            ),
            ("▌ " if is_seen and self._unseen else "  ", "cyan"),
        )
        left = self.scroll_offset.x
        right = left + width - len(gutter)
        shown = self.strip_of(text).crop_extend(left, right, self.rich_style)
        if text.cell_len > right:
            shown = shown.crop(0, right - left - 1) + self.strip_of(Text.assemble(("›", "cyan")))
        return Strip.join([self.strip_of(gutter), shown])

    @property
    def _gutter_width(self) -> int:
        return max(3, len(str(self.lines.count if self.lines else 0))) + 2

    def _text(self, line: int) -> Text:
        try:
            text = self.lines[line] if self.lines else Text()
        except StoreError as error:
            return Text.assemble((str(error), "red"))
        if self.pattern:
            data = encode(text.plain)
            for match in itertools.islice(self.pattern.finditer(data), _MAX_HIGHLIGHTS):
                start, end = (len(data[:at].decode(errors="ignore")) for at in match.span())
                text.stylize("black on bright_yellow", start, end)
        text.expand_tabs(8)
        return text

    def _widen(self, cells: int) -> None:
        """The widest line is unknown, so the pane scrolls as far as the widest so far."""
        if (width := cells + self._gutter_width) > self.virtual_size.width:
            self.virtual_size = Size(width, self.count)

    def _is_seen(self, line: int) -> bool:
        nearest = bisect_right(self._unseen, line, key=lambda lines: lines.start)
        return not nearest or line not in self._unseen[nearest - 1]

    def _set_folds(self, folds: list[range]) -> None:
        self._folds, self._fold_rows, hidden = folds, [], 0
        for lines in folds:
            self._fold_rows.append(lines.start - 1 - hidden)
            hidden += len(lines) - 1
        self.count = self.lines.count - hidden if self.lines else 0
        self.virtual_size = Size(self.virtual_size.width, self.count)
        self.refresh()

    def _lines_at(self, row: int) -> range:
        line = row + 1
        if (index := bisect_right(self._fold_rows, row) - 1) >= 0:
            if row == self._fold_rows[index]:
                return self._folds[index]
            line = self._folds[index][-1] + row - self._fold_rows[index]
        return range(line, line + 1)

    def _row_of(self, line: int) -> int:
        index = bisect_right(self._folds, line, key=lambda lines: lines.start) - 1
        if index < 0:
            return line - 1
        return self._fold_rows[index] + max(0, line - self._folds[index][-1])
