"""The list of results, the newest first."""

from collections.abc import Callable, Iterable

from rich.text import Text
from textual.geometry import Size
from textual.strip import Strip

from toolgist.panel.listing import ListRow
from toolgist.watch.cursor import CursorPane

__all__ = ["MAX_RESULTS", "ResultList"]

MAX_RESULTS = 500
_TIME, _AGENT, _VERDICT, _GOT = 8, 8, 9, 7
"""The widths of those columns."""


class ResultList(CursorPane):
    only_failed = False
    only_summarized = False

    def __init__(self, on_chosen: Callable[[], None]) -> None:
        """`on_chosen` is called when the cursor has moved, or the rows have changed under it."""
        super().__init__()
        self._on_chosen = on_chosen
        self.rows: list[ListRow] = []
        """Those that pass the filters."""
        self._all: list[ListRow] = []

    @property
    def chosen(self) -> ListRow | None:
        return self.rows[self.cursor] if self.rows else None

    def take(self, changed: Iterable[ListRow] = ()) -> None:
        """The cursor stays on its result, unless it rests on the newest and the list has focus."""
        by_id = {row.id: row for row in (*self._all, *changed)}
        self._all = sorted(by_id.values(), key=lambda row: -row.started_at)[:MAX_RESULTS]
        is_following = self.cursor == 0 and self.app.focused is self
        kept = None if is_following or not self.chosen else self.chosen.id
        self.rows = [
            row
            for row in self._all
            if (row.has_failed or not self.only_failed)
            and (row.is_summarized or not self.only_summarized)
        ]
        self.count = len(self.rows)
        self.virtual_size = Size(0, self.count * self.item_height)
        index = next((index for index, row in enumerate(self.rows) if row.id == kept), 0)
        if index != self.cursor:
            self.move_to(index)
        self._on_chosen()
        self.refresh()

    def move_to(self, index: int, *, centre: bool = False) -> None:
        super().move_to(index, centre=centre)
        self._on_chosen()

    def render_line(self, y: int) -> Strip:
        index, part = divmod(self.scroll_offset.y + y, self.item_height)
        width = self.scrollable_content_region.width
        if index >= self.count:
            empty = "None of them matches." if self._all else "Nothing has run in this folder yet."
            return self.strip_of(_fitted(empty if y == index == 0 else "", width, "dim"))
        row = self.rows[index]
        text = _one_line(row, width) if self.item_height == 1 else _two_lines(row, width)[part]
        if index == self.cursor:
            text = Text.assemble((text.plain, "reverse" if self.has_focus else "reverse dim"))
        return self.strip_of(text)


def _one_line(row: ListRow, width: int) -> Text:
    room = width - _TIME - _AGENT - _VERDICT - _GOT - 5
    cells = (
        _fitted(row.when, _TIME, "dim"),
        _fitted(row.agent, _AGENT),
        _fitted(row.title, room * 2 // 5, "bold"),
        _fitted(row.verdict, _VERDICT, row.colour),
        _fitted(row.headline, room - room * 2 // 5),
        Text(_got(row).rjust(_GOT)),
    )
    return Text(" ").join(cells)


def _two_lines(row: ListRow, width: int) -> tuple[Text, Text]:
    room = width - _TIME - _VERDICT - 2
    first = (
        _fitted(row.when, _TIME, "dim"),
        _fitted(row.title, room, "bold"),
        _fitted(row.verdict.rjust(_VERDICT), _VERDICT, row.colour),
    )
    second = (
        _fitted(row.agent, _AGENT, "dim"),
        _fitted(row.headline, room - 1),
        Text.assemble((_got(row).rjust(_VERDICT + 1), "dim")),
    )
    return Text(" ").join(first), Text(" ").join(second)


def _got(row: ListRow) -> str:
    """With no column headings, the cell says what it is."""
    return {"-": "", "as cut": "as cut"}.get(row.got, f"got {row.got}")


def _fitted(cell: str, width: int, style: str = "") -> Text:
    text = Text.assemble((cell, style))
    text.truncate(max(1, width), overflow="ellipsis", pad=True)
    return text
