"""Fits evidence into a given room, in the output's order, with the gaps marked."""

import bisect
from collections.abc import Callable, Container, Sequence

from toolgist.core.summary import Evidence, Part, Row
from toolgist.text.clip import shorten
from toolgist.text.notices import CHARS_GAP, lines_gap
from toolgist.text.stamps import unstamped

__all__ = ["Layout"]

_GAP = "[…]"
_UNNUMBERED_GAP_LINES = 8
"""So short a gap is not worth a call of its own, and numbers would take an eighth of the room."""
_MIN_ROW_CHARS = 40
_MIN_PARTIAL_CHARS = 160
"""Less room than this is not worth a part of a line."""
_WIDENED_PIECES = 3
_MAX_MISSES = 200
"""Evidence that is tried in vain before the room counts as full."""

Place = tuple[int, int]  # Section and output line.


class Layout:
    def __init__(
        self, part: Part, room: int, row_chars: int, prepare: Callable[[str, int | None], str]
    ) -> None:
        self._prepare = prepare
        self._part = part
        self._output = part.output
        self._room = room
        self._row_chars = row_chars
        self._mark_gaps = not (part.summary.marks_gaps or part.summary.then_start)
        self._places: list[Place] = []
        self._comments: list[tuple[Place, str]] = []
        self._shortened: dict[int, Row] = {}
        self.quoted: dict[int, str] = {}

    def add_all(self, rows: Sequence[Row]) -> bool:
        """Adds them in the order given, and says whether all of them fit."""
        return all(self._add([row], index, self._row_chars) for index, row in enumerate(rows))

    def add_best(self, evidence: Sequence[Evidence]) -> None:
        added: dict[Evidence, None] = {}
        misses = 0
        for piece in sorted(evidence, key=lambda piece: -piece.score):
            if piece.needs and piece.needs not in added:
                continue
            if self._add(piece.rows, piece.section, self._row_chars) or (
                not added and self._squeeze(piece)
            ):
                added[piece] = None
            elif (misses := misses + 1) > _MAX_MISSES:
                break
        for piece in [*added][:_WIDENED_PIECES]:
            self._widen(piece.rows)

    def fill(
        self, noise: Container[int], minor: Container[int] = (), *, with_noise: bool = False
    ) -> None:
        """Spends the rest of the room on the other lines, half at the start and half at the end."""
        all_fit = self._fill(lambda number: number in noise or number in minor)
        if all_fit and minor:
            all_fit = self._fill(noise.__contains__)
        if all_fit and with_noise:
            self._fill(lambda _: False)
        self._lengthen()

    def lines(self) -> list[str]:
        entries = [(place, True, self.quoted[place[1]]) for place in self._places]
        entries += [(place, False, text) for place, text in self._comments]
        entries.sort(key=lambda entry: (entry[0], not entry[1]))
        lines, previous = [], 0
        for (_, number), is_quote, text in entries:
            if is_quote:
                lines += self._gap(previous, number)
                previous = number
            lines.append(text)
        return lines + self._gap(previous, self._output.total_lines + 1)

    def _fill(self, is_skipped: Callable[[int], bool]) -> bool:
        """Returns whether all the lines fit."""
        lines, numbers = self._output.lines, self._output.numbers
        ends = [iter(range(len(lines))), reversed(range(len(lines)))]
        spent = {0: 0, 1: 0}
        while spent:
            end = min(spent, key=spent.__getitem__)
            for index in ends[end]:
                if not (numbers[index] in self.quoted or is_skipped(numbers[index])):
                    break
            else:
                return len(spent) == len(ends)
            rows, room = [Row(lines[index], numbers[index])], self._room
            if self._add(rows, 0, 2 * self._row_chars):
                spent[end] += room - self._room
            else:
                del spent[end]
                if room > _MIN_PARTIAL_CHARS:
                    self._add(rows, 0, room - _MIN_ROW_CHARS)
        return False

    def _widen(self, rows: Sequence[Row]) -> None:
        """A long message that room is left for is worth having whole."""
        for row in rows:
            if row.line is not None and len(row.text) <= 2 * self._row_chars:
                text = self._prepare(row.text, row.line)
                growth = len(text) - len(self.quoted.get(row.line, text))
                if len(text) > self._row_chars and 0 < growth <= self._room:
                    self.quoted[row.line] = text
                    self._room -= growth

    def _lengthen(self) -> None:
        """Shares the room that is still left among the rows that were shortened."""
        rows = [(len(row.text), number) for number, row in self._shortened.items()]
        for done, (_, number) in enumerate(sorted(rows)):
            shown, row = self.quoted.get(number), self._shortened[number]
            if shown is None:
                continue
            width = len(shown) + self._room // (len(rows) - done)
            text, focus = self._prepare(row.text, number), row.focus
            whole = self._output.whole_line(number) or ""
            if number in self._output.shortened and 0 < len(whole) <= 2 * width:
                text, focus = whole, max(0, whole.find(text[focus:][:_MIN_ROW_CHARS]))
            text = shorten(text, width, focus)
            if len(text) > len(shown):
                self.quoted[number] = text
                self._room -= len(text) - len(shown)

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
        places, comments, cost = [], [], 0
        place = (section, 0)
        for row in rows:
            if row.line is not None:
                place = (section, row.line)
                if row.line in self.quoted:
                    continue
            text = shorten(self._prepare(row.text, row.line), width, row.focus)
            cost += len(text) + 1
            if row.line is None:
                comments.append((place, text))
            else:
                cost += self._insert(place, text)
                places.append(place)
                if CHARS_GAP.search(text):
                    self._shortened[row.line] = row
        if cost > self._room:
            for place in places:
                self._places.remove(place)
                del self.quoted[place[1]]
            return False
        self._room -= cost
        self._comments += comments
        return True

    def _insert(self, place: Place, text: str) -> int:
        """Returns what the gap marks grow by."""
        index, number = bisect.bisect(self._places, place), place[1]
        before = self._places[index - 1][1] if index else 0
        after = (
            self._places[index][1] if index < len(self._places) else self._output.total_lines + 1
        )
        growth = self._gap_chars(before, number) + self._gap_chars(number, after)
        growth -= self._gap_chars(before, after)
        self._places.insert(index, place)
        self.quoted[number] = text
        return growth

    def _gap_chars(self, before: int, after: int) -> int:
        return sum(len(line) + 1 for line in self._gap(before, after))

    def _gap(self, before: int, after: int) -> list[str]:
        nothing_quoted = before == 0 and after > self._output.total_lines
        if not self._mark_gaps or nothing_quoted or after == before + 1:
            return []
        if after <= before:
            return [_GAP]
        if after - before <= 3 and all(map(self._is_blank, range(before + 1, after))):
            return [""] * (after - before - 1)
        in_file, offset = self._part.summary.in_file, self._part.offset
        place, remark = in_file(before + 1, after - 1) if in_file else ("", "")
        if after - before - 1 <= _UNNUMBERED_GAP_LINES and before and not place:
            return [_GAP]
        mark = lines_gap(offset + before + 1, offset + after - 1)
        mark = f"{mark[:-1]}: {self._prepare(place, None)}]" if place else mark
        return [mark, remark] if remark else [mark]

    def _is_blank(self, number: int) -> bool:
        line = self._output.line(number)
        return line is not None and not unstamped(line).strip()
