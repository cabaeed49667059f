"""Decides which evidence gets the room, and how long each of its rows may be."""

import functools
import itertools
from bisect import bisect_left
from collections.abc import Callable, Container, Generator, Iterable, Sequence
from typing import Any

from toolgist.core.summary import Evidence, Group, Part, Row
from toolgist.present.sheet import Entry, Key, Sheet
from toolgist.text.clip import shorten
from toolgist.text.notices import CHARS_GAP

__all__ = ["Layout"]

_MIN_ROW_CHARS = 40
_MIN_PARTIAL_CHARS = 160
"""Less room than this is not worth a part of a line."""
_WIDENED_PIECES = _PASSAGE_LINES = 3
_MAX_MISSES = 200
"""Evidence that is tried in vain before the room counts as full."""

_Change = tuple[Entry, Key, Entry | None]


class Layout:
    def __init__(self, part: Part, room: int, row_chars: int, safe: Callable[[str], str]) -> None:
        self._safe = functools.cache(lambda text: safe(text).replace("\n", " "))
        self._output, self._is_view = part.output, part.summary.in_file is not None
        self._sheet = Sheet(part, self._safe)
        self.size = room
        self._limits = [room]
        """How long the sheet may grow: in all, and within each share that is being spent."""
        self._row_chars = row_chars
        self._added: dict[Evidence, None] = {}
        self._groups: dict[int, Entry] = {}
        """By the identity of their rows."""
        self._quotes: dict[int, Entry] = {}
        self._turns = itertools.count(1)

    def add_best(self, evidence: Sequence[Evidence]) -> None:
        self.add_ranked(sorted(evidence, key=lambda piece: -piece.score), squeezes=True)
        # A long message that room is left for is worth having whole.
        for piece in [*self._added][:_WIDENED_PIECES]:
            for row in piece.rows:
                entry = self._quotes.get(row.line or 0)
                if entry and self._row_chars < len(row.text) <= 2 * self._row_chars:
                    self._extend(entry, self._prepared(row))

    def add_ranked(self, evidence: Iterable[Evidence], *, squeezes: bool = False) -> None:
        misses = 0
        for piece in evidence:
            if piece.needs and piece.needs not in self._added:
                continue
            if self._add(piece.rows, piece.section, self._row_chars) or (
                squeezes and not self._added and self._squeeze(piece)
            ):
                self._added[piece] = None
            elif (misses := misses + 1) > _MAX_MISSES:
                break
        del self._limits[1:]

    @property
    def free(self) -> float:
        return self._room / max(1, self.size)

    def shows(self, what: Evidence | Group) -> bool:
        return what in self._added if isinstance(what, Evidence) else id(what) in self._groups

    def within(self, share: float, pieces: Iterable[Evidence]) -> Generator[Evidence, None, bool]:
        depth, all_fit = len(self._limits), True
        self._limits.append(min(self._limits[-1], self._sheet.chars + int(share * self.size)))
        for piece in pieces:
            yield piece
            # A piece that a share within this one had no room for ends only that share.
            if piece not in self._added and len(self._limits) == depth + 1:
                all_fit = False
                break
        del self._limits[depth:]
        return all_fit

    def fill(
        self, noise: Container[int], minor: Container[int] = (), *, with_noise: bool = False
    ) -> None:
        """Spends the rest of the room on the other lines, half at the start and half at the end."""
        all_fit = self._fill(noise, minor)
        if all_fit and minor:
            all_fit = self._fill(noise)
        if all_fit and with_noise:
            self._fill()

    def lengthen(self) -> None:
        """Shares the room that is still left among the rows that were shortened."""
        short = [entry for entry in self._quotes.values() if CHARS_GAP.search(entry.text)]
        short.sort(key=lambda entry: (len(entry.row.text), entry.row.line))
        for done, entry in enumerate(short):
            row, number = entry.row, entry.row.line or 0
            width = len(entry.text) + self._room // (len(short) - done)
            text, focus = self._prepared(row), row.focus
            whole = self._output.whole_line(number) or ""
            is_plain = not row.parent or text == self._output.line(number)
            # Where no evidence was singled out, a long line is all that there is to read.
            is_worth_it = len(whole) <= 2 * width or not self._added
            if whole and number in self._output.shortened and is_plain and is_worth_it:
                text, focus = whole, max(0, whole.find(text[focus:][:_MIN_ROW_CHARS]))
            self._extend(entry, shorten(text, width, focus))

    def lines(self) -> list[str]:
        return list(self._sheet.lines(self._sheet.root))

    def quoted(self) -> dict[int, str]:
        return {number: entry.text for number, entry in self._quotes.items()}

    @property
    def _room(self) -> int:
        return self._limits[-1] - self._sheet.chars

    def _prepared(self, row: Row) -> str:
        """A row that is not a plain quote may hold text that was never cleaned or masked."""
        is_quote = row.line is not None and self._output.line(row.line) == row.text
        return row.text if is_quote or row.text.isdigit() else self._safe(row.text)

    def _extend(self, entry: Entry, text: str) -> None:
        if 0 < (growth := len(text) - len(entry.text)) <= self._room:
            entry.text = text
            self._sheet.chars += growth

    def _fill(self, *skipped: Container[int]) -> bool:
        """Returns whether all the lines fit."""
        lines, numbers = self._output.lines, self._output.numbers
        ends = [iter(numbers), reversed(numbers)]
        for unwanted in (self._quotes, *skipped):
            ends = [itertools.filterfalse(unwanted.__contains__, each) for each in ends]
        spent = {0: 0, 1: 0}
        while spent:
            end = min(spent, key=spent.__getitem__)
            if (number := next(ends[end], None)) is None:
                return len(spent) == len(ends)
            index = bisect_left(numbers, number)
            rows, room = [Row(lines[index], number)], self._room
            if self._is_view and not spent[end]:
                rows = self._passage(index, -1 if end else 1) or rows
            if self._add(rows, 0, 2 * self._row_chars):
                spent[end] += room - self._room
            else:
                del spent[end]
                if room > _MIN_PARTIAL_CHARS and len(rows) == 1:
                    self._add(rows, 0, room - _MIN_ROW_CHARS)
        return False

    def _passage(self, index: int, step: int) -> list[Row]:
        """A few short lines from there on. One line of a file beside a mark would say nothing."""
        lines, numbers = self._output.lines, self._output.numbers
        near = range(index, len(lines) if step > 0 else -1, step)[:_PASSAGE_LINES]
        short = itertools.takewhile(lambda at: len(lines[at]) < _MIN_PARTIAL_CHARS, near)
        return [Row(lines[at], numbers[at]) for at in short]

    def _squeeze(self, best: Evidence) -> bool:
        """Part of the best evidence is worth more than all of a lesser one."""
        for count in range(min(len(best.rows), 100), 0, -1):
            width = min(self._row_chars, self._room // count)
            while width >= _MIN_ROW_CHARS:
                if self._add(best.rows[:count], best.section, width):
                    return True
                width -= _MIN_ROW_CHARS // 2
        return False

    def _add(self, rows: Sequence[Row], section: int, width: int) -> bool:
        changes: list[_Change] = []
        place = 0
        for row in rows:
            if (own := _place_of(row)) is not None:
                place = own
            self._show(row, section, place, width, changes)
            # Later rows may close a gap, but no mark is as long as the whole room.
            if self._room < -self.size:
                break
        if self._room >= 0:
            return True
        for parent, key, old in reversed(changes):
            self._put(parent, key, old)
        return False

    def _show(
        self, row: Row, section: int, place: object, width: int, changes: list[_Change]
    ) -> None:
        quoted = self._quotes.get(row.line or 0)
        if id(row) in self._groups or (quoted and (not row.parent or quoted.row.text == row.text)):
            return
        parent = self._sheet.root
        if row.parent:
            self._show(row.parent, section, _place_of(row.parent) or 0, width, changes)
            parent, section = self._groups[id(row.parent)], 0
        key = (section, place, next(self._turns) if _place_of(row) is None else 0)
        if not (row.is_item and key in parent.children):
            text = shorten(self._prepared(row), min(width, row.width or width), row.focus)
            entry = Entry(row, text, left=dict(row.totals) if isinstance(row, Group) else {})
            changes.append((parent, key, self._put(parent, key, entry)))

    def _put(self, parent: Entry, key: Key, entry: Entry | None) -> Entry | None:
        if old := self._sheet.put(parent, key, entry):
            self._groups.pop(id(old.row), None)
            self._quotes.pop(old.row.line or 0, None)
        if entry and isinstance(entry.row, Group):
            self._groups[id(entry.row)] = entry
        if entry and entry.row.line is not None and not entry.row.is_item:
            self._quotes[entry.row.line] = entry
        return old


def _place_of(row: Row) -> Any:
    return row.line if row.order is None else row.order
