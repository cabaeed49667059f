"""An output as text, a piece at a time, so that no line is too long to page or search."""

import codecs
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator

from toolgist.store.output import Output
from toolgist.text.clip import head
from toolgist.text.decode import SNIFF_BYTES, byte_order_mark, encode, is_binary
from toolgist.text.lines import first_lines
from toolgist.text.render import Renderer
from toolgist.text.terminal import PICTURES, clean
from toolgist.text.window import Window

__all__ = ["Reader"]

_SEGMENT_BYTES = 1 << 18
"""A longer line is rendered in parts. They depend on the line alone, so columns are stable."""
_FIRST_PIECE_BYTES = 1 << 14
_CONTEXT_BYTES = 1 << 14
_BREAK_REACH_BYTES = 1 << 13
_MAX_WIDE_BYTES = 1 << 24
_MAX_BOOKMARKS = 64
_CHECKED_BYTES = 8 << 20

# Where a page ended within a long line, so that paging through it does not start over each time.
_bookmarks: OrderedDict[object, tuple[int, int]] = OrderedDict()
_bookmarks_lock = threading.Lock()


class Reader:
    def __init__(
        self, output: Output, renderer: Renderer, check: Callable[[], None] = lambda: None
    ) -> None:
        """`check` is called between pieces, and may raise to stop a long read."""
        self.stored = output
        self.output = _as_utf8(output)
        self.renderer = renderer
        self.check = check

    def is_binary(self) -> bool:
        output = self.output
        end = output.read(max(0, output.size - SNIFF_BYTES), SNIFF_BYTES)
        return is_binary(end) and is_binary(output.read(0, SNIFF_BYTES))

    def encoding_note(self, line: int = 1) -> str | None:
        """What is assumed of the bytes from `line` on that are not UTF-8, if any are near."""
        data = self.output.read(self.output.offset_of(line), _CHECKED_BYTES)
        if self.is_binary():
            return "taken for binary; if it is text, such as UTF-16, pipe it through iconv"
        try:
            codecs.getincrementaldecoder("utf-8")().decode(data, len(data) < _CHECKED_BYTES)
        except UnicodeDecodeError:
            codec = self.renderer.fallback_encoding
            return f"not all UTF-8, so read as {codec}; if wrong, use iconv or set fallbackEncoding"
        return None

    def text(self) -> str:
        """All of it: for small outputs only."""
        return "".join(piece.text for piece in self.pieces())

    def render(self, offset: int, data: bytes) -> str:
        """`data`, which is at `offset`."""
        before = self.output.read(max(0, offset - _CONTEXT_BYTES), min(offset, _CONTEXT_BYTES))
        return self.renderer.render(data, before)

    def window(
        self,
        line: int,
        column: int,
        max_chars: int,
        max_lines: int | None = None,
        *,
        whole_lines: bool = True,
    ) -> Window:
        """The text from a place on. A column past its line's end stands for that end.

        Without `whole_lines` it ends at exactly `max_chars`, for a caller that will cut it again.
        """
        text, reaches_end = "", True
        for piece in self.pieces(line, column):
            if not text:
                column = piece.column
            text += piece.text
            reaches_end = piece.reaches_end
            if len(text) > max_chars or (max_lines and text.count("\n") >= max_lines):
                break
        wanted = first_lines(text, max_lines) if max_lines else text
        window = Window(wanted, line, column, reaches_end and wanted == text)
        if whole_lines or len(wanted) <= max_chars:
            return window.cut(max_chars)
        return Window(wanted[:max_chars], line, column, reaches_end=False)

    def pieces(self, line: int = 1, column: int = 1) -> Iterator[Window]:
        """Runs of whole lines, and the parts of lines that are longer than a segment."""
        key = (self.output.path, self.renderer.exact, self.renderer.for_model, line)
        offset, at_column = self.output.offset_of(line), 1
        if column > 1 and (mark := _bookmarks.get(key)) and mark[1] <= column:
            offset, at_column = mark
        size = _FIRST_PIECE_BYTES
        while offset < self.output.size:
            self.check()
            data = self._next_bytes(offset, size)
            end = offset + len(data)
            is_redrawn = end + 1 < self.output.size and _is_redrawn(data)
            hidden = is_redrawn and self.renderer.redraws and not self.renderer.exact
            text = "" if hidden else self.render(offset, data)
            piece = Window(text, line, at_column, end == self.output.size)
            line, at_column = piece.next_line, piece.next_column
            if column > piece.column:
                if piece.column > 1 and self.output.path:
                    _remember(key, (offset, piece.column))
                line_end = text.find("\n")
                skip = min(column - piece.column, len(text) if line_end < 0 else line_end)
                piece = piece._replace(text=text[skip:], column=piece.column + skip)
                column = column if line_end < 0 else 1
            else:
                column = 1
            yield piece
            offset, size = end, min(size * 4, _SEGMENT_BYTES)

    def _next_bytes(self, offset: int, size: int) -> bytes:
        data = self.output.read(offset, size)
        if b"\n" not in data and size < _SEGMENT_BYTES:
            data = self.output.read(offset, _SEGMENT_BYTES)
        if offset + len(data) == self.output.size:
            return data
        return data[: data.rfind(b"\n") + 1 or _segment_end(data)]


def _is_redrawn(segment: bytes) -> bool:
    """Whether what follows replaces it. Rows of data that end in a return are not replaced."""
    if not segment.endswith(b"\r"):
        return False
    states = segment[-_BREAK_REACH_BYTES:].partition(b"\r")[2]
    return PICTURES["\r"] not in clean(states.decode(errors="replace")).rstrip(PICTURES["\r"])


def _segment_end(data: bytes) -> int:
    """A place that is inside no character, and if it can be helped no redraw, escape or word."""
    redraw = data.rfind(b"\r", 0, -2)
    if redraw >= 0 and data[redraw + 1 :].strip():
        return redraw + 1
    near_end = len(data) - _BREAK_REACH_BYTES
    for separator in (b"\x1b", b",", b" "):
        if (found := data.rfind(separator, near_end, -1)) >= 0:
            return found
    last = data[near_end:].decode(errors="surrogateescape")
    return near_end + len((head(last, len(last) - 4) or last[:-4]).encode(errors="surrogateescape"))


def _remember(key: object, mark: tuple[int, int]) -> None:
    with _bookmarks_lock:
        _bookmarks[key] = mark
        if len(_bookmarks) > _MAX_BOOKMARKS:
            _bookmarks.popitem(last=False)


def _as_utf8(output: Output) -> Output:
    """UTF-16 and UTF-32 with a byte order mark are stored as they came, and read through a copy."""
    is_small = output.size <= _MAX_WIDE_BYTES
    mark, codec = byte_order_mark(output.read(0, 4) if is_small else b"")
    if codec is None or codec == "utf-8":
        return output
    try:
        return Output.of_bytes(encode(output.read(len(mark), output.size).decode(codec)))
    except UnicodeDecodeError:
        return output
