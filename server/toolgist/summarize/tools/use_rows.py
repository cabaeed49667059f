"""A name's uses at any length: its definitions, then every file, every place, and their code."""

import functools
import heapq
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

from toolgist.code.reports import FileUses, heading, use_row
from toolgist.code.uses import Use
from toolgist.core.summary import Row
from toolgist.summarize.data.folders import FolderTree
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.renderings import size_of, titled, wrapped

__all__ = ["UseRows", "standing"]

_MAX_FILES = 600
_MAX_USES_READ = 12_000
_MORE_CHARS = len("+10 more")
_STANDINGS = {"": 0, "field": 1, "prototype": 1, "method": 2, "property": 2, "constructor": 2}
_LINES_TOGETHER = 15
_MAX_DEFINITIONS, _DEFINITIONS_SHARE = 4, 0.3
_FOLDERS_SHARE = 0.3


def standing(use: Use) -> int:
    """Definitions stand highest. Those of members stand lower, since many types share a name."""
    return _STANDINGS.get(use.defines, 3)


class UseRows:
    """A file shows the first so many of its uses in order of merit, and quotes the first few."""

    def __init__(self, files: Sequence[FileUses], intent: str) -> None:
        self._all = files
        self._intent = intent
        wanted = interest(intent, [file.path for file in files])

        def claim(index: int) -> tuple[int, float, bool, int]:
            file = files[index]
            defines = max(map(standing, file.uses))
            return defines, wanted.get(index, 0), not file.by_word, len(file.uses)

        self._files = [files[i] for i in heapq.nlargest(_MAX_FILES, range(len(files)), key=claim)]
        self._best = functools.cache(self._best_first)

    def rows(self, size: int) -> list[Row]:
        quoted: Counter[int] = Counter()
        room = size - self._grow(quoted, self._definitions(), int(size * _DEFINITIONS_SHARE))
        placed: Counter[int] = Counter()
        spent = self._grow(placed, self._openings(), room)
        if len(placed) < len(self._all):
            return self._with_folders(quoted, room)
        spent += self._grow(placed, self._in_turn(placed, as_code=False), room - spent)
        if all(count == len(self._best(index)) for index, count in placed.items()):
            self._grow(quoted, self._in_turn(quoted, as_code=True), room - spent)
        return self._rows(placed, quoted)

    def _with_folders(self, quoted: Counter[int], room: int) -> list[Row]:
        folders = self._tree.rows(int(room * _FOLDERS_SHARE))
        placed: Counter[int] = Counter()
        self._grow(placed, self._openings(), room - size_of(folders))
        rows = self._rows(placed, quoted)
        return titled(rows, "All uses, by file:", folders)

    @functools.cached_property
    def _tree(self) -> FolderTree:
        return FolderTree({file.path: file.total for file in self._all}, shows_weights=True)

    @staticmethod
    def _grow(counts: Counter[int], steps: Iterator[tuple[int, int]], room: int) -> int:
        """Takes steps, each a file and a cost, while there is room. Returns what they cost."""
        spent = 0
        for index, cost in steps:
            if spent + cost > room:
                break
            counts[index] += 1
            spent += cost
        return spent

    def _definitions(self) -> Iterator[tuple[int, int]]:
        for index, file in enumerate(self._files[:_MAX_DEFINITIONS]):
            if not file.uses[self._best(index)[0]].defines:
                return
            yield index, self._cost(index, 0, as_code=True)

    def _in_turn(self, counts: Counter[int], *, as_code: bool) -> Iterator[tuple[int, int]]:
        """One more use of each file, then another. `counts` grows meanwhile."""
        indexes: Sequence[int] = range(len(self._files))
        while indexes := [index for index in indexes if counts[index] < len(self._best(index))]:
            yield from ((i, self._cost(i, counts[i], as_code=as_code)) for i in indexes)

    def _openings(self) -> Iterator[tuple[int, int]]:
        for index, file in enumerate(self._files):
            more = _MORE_CHARS * (len(file.uses) > 1)
            yield index, len(f"{file.path} (1): ") + self._cost(index, 0, as_code=False) + more

    def _cost(self, index: int, turn: int, *, as_code: bool) -> int:
        uses, position = self._files[index].uses, self._best(index)[turn]
        use = uses[position]
        if as_code:
            return len(use.text) + 6
        is_repeat = position > 0 and uses[position - 1].enclosing == use.enclosing
        return len(f"{use.line} " if is_repeat else f"{use.line} in {use.enclosing}, ")

    def _best_first(self, index: int) -> list[int]:
        """Definitions, what was asked for, then one use in each definition before a second."""
        uses = self._files[index].uses
        wanted = interest(self._intent, [*map(use_row, uses)]) if self._intent else {}
        seen: Counter[str] = Counter()

        def order(position: int) -> tuple[int, float, int, bool]:
            use = uses[position]
            seen[use.enclosing] += 1
            interest_in = wanted.get(position, 0)
            return -standing(use), -interest_in, seen[use.enclosing], not use.enclosing

        return sorted(range(len(uses)), key=order)[: _MAX_USES_READ // len(self._files)]

    def _rows(self, placed: Counter[int], quoted: Counter[int]) -> list[Row]:
        rows = []
        for index in sorted({*placed, *quoted}, key=lambda i: self._files[i].output_line):
            file, best = self._files[index], self._best(index)
            shown = max(placed[index], quoted[index])
            rest = [file.uses[position] for position in sorted(best[quoted[index] : shown])]
            places = list(_places(rest))
            more = file.total - sum(file.uses[position].times for position in best[:shown])
            lead = f"{heading(file)} ({file.total})"
            if quoted[index]:
                rows.append(Row(lead, file.output_line))
                for position in sorted(best[: quoted[index]]):
                    rows.append(Row(use_row(file.uses[position]), file.output_line + 1 + position))
                lead = "  also " if places else "  "
            if more:
                places.append(f"+{more} more")
            if places:
                rows += wrapped(lead if quoted[index] else f"{lead}: ", places)
        return rows


def _places(uses: Sequence[Use]) -> Iterator[str]:
    """As `12 15 in total`, each short enough for a row."""
    for name, group in itertools.groupby(uses, key=lambda use: use.enclosing):
        numbers = [str(use.line) for use in group]
        for start in range(0, len(numbers), _LINES_TOGETHER):
            lines = " ".join(numbers[start : start + _LINES_TOGETHER])
            yield f"{lines} in {name}" if name else lines
