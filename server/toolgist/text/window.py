"""A stretch of a longer text that knows where it starts, and where the next one does."""

from typing import NamedTuple

from toolgist.text.clip import head

__all__ = ["Window"]


class Window(NamedTuple):
    text: str
    line: int = 1
    column: int = 1
    reaches_end: bool = True

    @property
    def next_line(self) -> int:
        return self.line + self.text.count("\n")

    @property
    def next_column(self) -> int:
        newline = self.text.rfind("\n")
        return len(self.text) - newline if newline >= 0 else self.column + len(self.text)

    @property
    def last_line(self) -> int:
        """The last line that it holds any of."""
        return self.next_line - self.text.endswith("\n")

    @property
    def whole_lines(self) -> range:
        ends_with_whole_line = self.reaches_end and self.next_column > 1
        return range(self.line + (self.column > 1), self.next_line + ends_with_whole_line)

    def cut(self, limit: int) -> "Window":
        """At most `limit` characters: whole lines, unless the first alone is too long."""
        if len(self.text) <= limit:
            return self
        text = self.text[: self.text.rfind("\n", 0, limit) + 1]
        # Even a grapheme that is longer than a page must not stop the paging.
        text = text or head(self.text, limit) or self.text[:limit]
        return self._replace(text=text, reaches_end=False)
