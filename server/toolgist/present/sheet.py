"""The rows that are shown so far, as a tree, with the marks for what is missing among them.

Its length is known exactly after every change, so a row can be tried and taken back.
"""

import bisect
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from attrs import Factory, define

from toolgist.core.summary import Gap, Group, Part, Row
from toolgist.text.lines import indent_of
from toolgist.text.notices import lines_gap
from toolgist.text.stamps import unstamped

__all__ = ["Entry", "Key", "Sheet"]

_GAP = "[…]"
_UNNUMBERED_GAP_LINES = 8
"""So short a gap is not worth a call of its own, and numbers would take an eighth of the room."""

Key = tuple[int, Any, int]
"""A row's section, its order or line, and for a row that follows another, its turn."""


@define(eq=False)
class Entry:
    """A row as it is shown. The other fields are for a group."""

    row: Row
    text: str
    parent: "Entry | None" = None
    children: dict[Key, "Entry"] = Factory(dict)
    spanned: list[Key] = Factory(list)
    """The children that stand for output lines, in order. Gaps lie between them."""
    left: dict[str, int] = Factory(dict)
    """What no row stands for yet, by unit."""
    item_chars: int = 0
    plain_rows: int = 0

    @property
    def span(self) -> range | None:
        if isinstance(self.row, Group):
            return self.row.lines
        line = self.row.line
        return None if line is None or self.row.is_item else range(line, line + 1)


class Sheet:
    def __init__(self, part: Part, safe: Callable[[str], str]) -> None:
        self._part, self._safe = part, safe
        describe = part.summary.in_file or (lambda *_: Gap())
        everything = range(1, part.output.total_lines + 1)
        self.root = Entry(Group("", lines=everything, describe=describe), "")
        self.chars = 0

    def put(self, parent: Entry, key: Key, entry: Entry | None) -> Entry | None:
        """Returns the entry that had that place. Putting it back undoes the change."""
        old = parent.children.get(key)
        self.chars -= self._heading_chars(parent)
        if old:
            self._account(parent, key, old, -1)
            del parent.children[key]
        if entry:
            parent.children[key], entry.parent = entry, parent
            self._account(parent, key, entry, 1)
        self.chars += self._heading_chars(parent)
        return old

    def lines(self, entry: Entry) -> Iterator[str]:
        group = entry.row
        if not isinstance(group, Group):
            yield entry.text
            return
        children = [entry.children[key] for key in sorted(entry.children)]
        heading = self._heading(entry, [child.text for child in children if child.row.is_item])
        if entry.text:
            yield heading
        previous = None
        for child in children:
            if child.span:
                yield from self._gap(entry, previous, child)
                previous = child
            if not child.row.is_item:
                yield from self.lines(child)
        yield from self._gap(entry, previous, None)
        if heading and not entry.text:
            yield heading

    def _account(self, parent: Entry, key: Key, entry: Entry, sign: int) -> None:
        """Adds or subtracts all that `entry` changes, but for its parent's heading."""
        row = entry.row
        if row.is_item and isinstance(parent.row, Group):
            parent.item_chars += sign * (len(entry.text) + len(parent.row.separator))
        else:
            self.chars += sign * _chars(list(self.lines(entry)))
            parent.plain_rows += 0 if isinstance(row, Group) else sign
        if entry.span:
            at = bisect.bisect_left(parent.spanned, key)
            if sign < 0:
                del parent.spanned[at]
            before = parent.children[parent.spanned[at - 1]] if at else None
            after = parent.children[parent.spanned[at]] if at < len(parent.spanned) else None
            split = [*self._gap(parent, before, entry), *self._gap(parent, entry, after)]
            self.chars += sign * (_chars(split) - _chars(self._gap(parent, before, after)))
            if sign > 0:
                parent.spanned.insert(at, key)
        counter: Entry | None = parent
        while counter and row.unit not in counter.left:
            counter = counter.parent
        if counter:
            before_count = self._heading_chars(counter) if counter is not parent else 0
            counter.left[row.unit] -= sign * row.count
            if counter is not parent:
                self.chars += self._heading_chars(counter) - before_count

    def _heading_chars(self, entry: Entry) -> int:
        if entry is self.root:
            return 0
        if entry.item_chars and isinstance(entry.row, Group):
            # An empty item stands in for them all, since joining them each time would be slow.
            items = entry.item_chars - len(entry.row.separator)
            return len(self._heading(entry, [""])) + items + 1
        heading = self._heading(entry, [])
        return len(heading) + 1 if heading else 0

    def _heading(self, entry: Entry, items: Sequence[str]) -> str:
        """A group's title, its items and the count of what it lacks."""
        group, title, told = entry.row, entry.text, list(items)
        assert isinstance(group, Group)
        for unit, left in entry.left.items():
            if left <= 0:
                continue
            if unit or not title:
                noun = self._safe(unit).replace("{s}", "" if left == 1 else "s", 1)
                told.append(f"+{left} more {noun}".rstrip())
            elif group.totals[unit] > 1:
                title += f" ({group.totals[unit]})"
                told += [_GAP] if entry.children else []
        listed = ("also " if items and entry.plain_rows else "") + group.separator.join(told)
        if title and told:
            return f"{title}: {listed}"
        if title and group.describe and group.lines and not entry.spanned:
            is_cut = group.describe(group.lines[0], group.lines[-1]) is not None
            return f"{title} {_GAP}" if is_cut else title
        return title or listed

    def _gap(self, parent: Entry, before: Entry | None, after: Entry | None) -> list[str]:
        group, is_root = parent.row, parent is self.root
        if not (isinstance(group, Group) and group.describe and group.lines and (before or after)):
            return []
        first = before.span.stop if before and before.span else group.lines.start
        last = (after.span.start if after and after.span else group.lines.stop) - 1
        if last < first:
            return [] if last == first - 1 else [_GAP]
        if is_root and last - first < 2 and all(map(self._is_blank, range(first, last + 1))):
            return [""] * (last - first + 1)
        if (gap := group.describe(first, last)) is None:
            return []
        # Under a heading, bare numbers would be taken for lines of the file that it names.
        is_long = last - first >= _UNNUMBERED_GAP_LINES
        is_numbered = is_root and (is_long or not before or self._hides_a_label(first, last))
        offset = self._part.offset
        mark = _GAP
        if gap.about or is_numbered:
            mark = lines_gap(offset + first, offset + last, gap.about and self._safe(gap.about))
        return [mark, self._safe(gap.below)] if gap.below else [mark]

    def _hides_a_label(self, first: int, last: int) -> bool:
        """A bare mark would make the row below it seem a part of the block above."""
        lines = [unstamped(self._part.output.line(n) or "") for n in range(first, last + 2)]
        return any(line.strip() and indent_of(line) < indent_of(lines[-1]) for line in lines)

    def _is_blank(self, number: int) -> bool:
        line = self._part.output.line(number)
        return line is not None and not unstamped(line).strip()


def _chars(lines: Sequence[str]) -> int:
    return sum(map(len, lines)) + len(lines)
