"""What the two panes share: a cursor, and drawing only the rows that are in view."""

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.geometry import Region
from textual.scroll_view import ScrollView
from textual.strip import Strip

__all__ = ["CursorPane"]


class CursorPane(ScrollView, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        ("up,k", "step(-1)"),
        ("down,j", "step(1)"),
        ("pageup,b", "page(-1)"),
        ("pagedown,space", "page(1)"),
        ("home,g", "first"),
        ("end,G", "last"),
    ]
    ALLOW_SELECT = False

    cursor = 0
    """The index of the chosen item."""
    count = 0
    item_height = 1

    def move_to(self, index: int, *, centre: bool = False) -> None:
        self.cursor = max(0, min(index, self.count - 1))
        top, height = self.cursor * self.item_height, self.scrollable_content_region.height
        if centre:  # Forced, as the pane learns that it can scroll only at its next layout.
            self.scroll_to(y=max(0, top - height // 3), force=True, immediate=True)
        else:
            item = Region(self.scroll_offset.x, top, 1, self.item_height)
            self.scroll_to_region(item, force=True, immediate=True)
        self.refresh()

    def action_step(self, steps: int) -> None:
        self.move_to(self.cursor + steps)

    def action_page(self, pages: int) -> None:
        self.action_step(pages * max(1, self.size.height // self.item_height - 1))

    def action_first(self) -> None:
        self.move_to(0)

    def action_last(self) -> None:
        self.move_to(self.count)

    def on_click(self, event: events.Click) -> None:
        if place := event.get_content_offset(self):
            self.move_to((self.scroll_offset.y + place.y) // self.item_height)

    def strip_of(self, text: Text) -> Strip:
        return Strip(text.render(self.app.console)).apply_style(self.rich_style)
