"""The order in which a diff's lines get room: each distinct change first, its repeats last."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest

from attrs import frozen

from toolgist.core.subject import Excerpt
from toolgist.core.summary import Row
from toolgist.summarize.data.patch import Edit, FilePatch
from toolgist.summarize.lines.source import DEFINITION, IMPORT_OR_COMMENT, SECONDARY_PATH
from toolgist.text.clip import clip
from toolgist.text.patterns import matching_indexes
from toolgist.text.prefix import shared_prefix

__all__ = ["Changes"]

_GENERATED = re.compile(
    r"(?:\.lock|[-.]lock\.\w+|\.sum|\.min\.\w+|\.map|\.snap|\.svg|\.pb\.go|_pb2\.py)$"
    r"|(?:^|/)(?:vendor|dist|node_modules|generated)/"
)
_LEFT_BEHIND = r"\+[+ ]?(?:<<<<<<< |>>>>>>> )|\bbreakpoint\(\)|\bdebugger;|\.only\("
_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\w+|[-+*/<>=&|!]+|\S""")
_FREE_FORM = re.compile(r"\.(?:pyi?|[cm]?[jt]sx?|json|go|rs|java|kt|cs|[ch](?:pp)?|cc)$")
"""Languages in which spaces between tokens mean nothing."""
_EITHER_QUOTE = re.compile(r"\.(?:pyi?|[cm]?[jt]sx?)$")
_TRAILING_COMMA = re.compile(r",\0(?=[\]}])")
_COSMETIC = "only line breaks, spaces or quotes"
_MANY = 3
_FIRST_LINES = 3
"""Of each side of a change, before any change gets more."""
_MAX_CHANGES, _MAX_LINES, _MAX_REPEATS = 300, 400, 10
_RANKED_LINES = 5000
_MAX_MISSES = 30
"""Changes that do not fit before the room counts as full."""
_CONTEXT_REACH = 10


@frozen
class _Piece:
    """Lines that are shown together."""

    file: FilePatch
    edit: Edit
    indexes: Sequence[int]


class Changes:
    def __init__(
        self, files: Sequence[FilePatch], output: Excerpt, intended: dict[int, float]
    ) -> None:
        """`intended` scores the lines that the caller is looking for."""
        self._output, self._intended = output, intended
        alike: dict[object, list[_Piece]] = {}
        deleted = []
        changed = [i for file in files for e in file.changes for i in (*e.removed, *e.added)]
        found = matching_indexes(_LEFT_BEHIND, [output.lines[index] for index in changed])
        self._left_behind = {changed[at] for at in found}
        for file in files:
            for edit in file.changes:
                piece = _Piece(file, edit, [*edit.removed, *edit.added])
                is_wanted = any(index in intended for index in piece.indexes)
                if not is_wanted and _GENERATED.search(file.path):
                    continue
                if is_wanted or file.kind != "deleted":
                    alike.setdefault(_essence(file, edit, output.lines), []).append(piece)
                else:
                    deleted += [_Piece(file, edit, [index]) for index in edit.removed[:_MAX_LINES]]
        self._remarks = {
            group[
                0
            ].edit: f" ({_COSMETIC if key == _COSMETIC else 'the same'} in {len(group)} places)"
            for key, group in alike.items()
            if group[1:]
        }
        groups = self._ranked(list(alike.values()))[:_MAX_CHANGES]
        self.files = list(dict.fromkeys(group[0].file for group in groups))
        """Those with the best changes first."""
        self._pieces = [*self._in_turn(groups), *deleted]

    def rows(self, files: Sequence[FilePatch], size: int) -> dict[FilePatch, list[Row]]:
        """For each of `files`, as much of its changes as its part of `size` holds."""
        shown: dict[FilePatch, dict[Edit, set[int]]] = {file: {} for file in files}
        seen: set[int] = set()
        closed: set[Edit] = set()
        for piece in (p for p in self._pieces if p.file in shown and p.edit not in closed):
            edits, new = shown[piece.file], set(piece.indexes) - seen
            cost = sum(min(len(self._output.lines[index]), 200) + 1 for index in new)
            cost += len(self._heading(piece.edit, 0)) * (piece.edit not in edits)
            if cost > size:
                closed.add(piece.edit)
                if len(closed) > _MAX_MISSES:
                    break
                continue
            size -= cost
            edits.setdefault(piece.edit, set()).update(new)
            seen |= new
        return {file: list(self._file_rows(edits)) for file, edits in shown.items()}

    def _ranked(self, groups: list[list[_Piece]]) -> list[list[_Piece]]:
        lines, commonest = self._output.lines, max(groups, key=len, default=[])
        turns: Counter[FilePatch] = Counter()

        def plainness(group: list[_Piece]) -> tuple[bool, bool]:
            """Within a file, what is replaced says more than what is added, and imports least."""
            edit = group[0].edit
            texts = (lines[index][1:] for index in edit.added or edit.removed)
            return all(map(IMPORT_OR_COMMENT.match, texts)), not (edit.removed and edit.added)

        def order(group: list[_Piece]) -> tuple[float, bool, bool, int, int]:
            first, is_repeated = group[0], len(group) >= _MANY
            turns[first.file] += 1
            is_secondary = bool(SECONDARY_PATH.search(first.file.path)) or plainness(group)[0]
            return (
                -max(self._intended.get(index, 0) for index in first.indexes),
                self._left_behind.isdisjoint(first.edit.added),
                not (group is commonest and is_repeated),
                turns[first.file] + 2 * is_secondary + 2 * is_repeated,
                len(first.indexes),
            )

        return sorted(sorted(groups, key=plainness), key=order)

    def _in_turn(self, groups: Sequence[Sequence[_Piece]]) -> Iterator[_Piece]:
        """A few lines of both sides of every change, then the rest of each, then their context."""
        firsts, later = [group[0] for group in groups], []
        for first in firsts:
            pairs = self._pairs(first.edit)
            # A mark for one line would save next to nothing.
            count = _FIRST_LINES + (len(pairs) == _FIRST_LINES + 1)
            opening = [index for pair in pairs[:count] for index in pair]
            yield _Piece(first.file, first.edit, opening)
            later.append([_Piece(first.file, first.edit, pair) for pair in pairs[count:]])
        for turn in zip_longest(*later):
            yield from filter(None, turn)
        repeats = [piece for group in groups if len(group) <= _MANY for piece in group[1:]]
        yield from repeats
        for reach in range(_CONTEXT_REACH):
            for piece in (*firsts, *repeats):
                edit = piece.edit
                near = [*edit.before[::-1][reach : reach + 1], *edit.after[reach : reach + 1]]
                yield _Piece(piece.file, edit, near)
        yield from (p for group in groups if len(group) > _MANY for p in group[1:_MAX_REPEATS])

    def _pairs(self, edit: Edit) -> list[list[int]]:
        """A line from each side at a time, and from a long side its definitions first."""
        lines = self._output.lines
        old, new = ({lines[index][1:] for index in side} for side in (edit.removed, edit.added))
        moved = old & new

        def order(index: int) -> tuple[float, bool, bool, bool, bool]:
            text = lines[index][1:]
            return (
                -self._intended.get(index, 0),
                index not in self._left_behind,
                text in moved,
                not DEFINITION.match(text),
                bool(IMPORT_OR_COMMENT.match(text)),
            )

        def candidates(side: list[int]) -> list[int]:
            """Far down a long side, only what is wanted or was left behind could come first."""
            far = side[_RANKED_LINES:]
            return side[:_RANKED_LINES] + [
                index for index in far if index in self._intended or index in self._left_behind
            ]

        sides = (sorted(candidates(s), key=order)[:_MAX_LINES] for s in (edit.removed, edit.added))
        return [[index for index in pair if index is not None] for pair in zip_longest(*sides)]

    def _heading(self, edit: Edit, lines_before: int) -> str:
        within = f" {clip(edit.within.strip(), 50)}".rstrip()
        return f"@@ line {edit.line - lines_before}{within}{self._remarks.get(edit, '')}"

    def _file_rows(self, shown: dict[Edit, set[int]]) -> Iterator[Row]:
        lines, previous = self._output.lines, None
        for edit in sorted(shown, key=lambda edit: (edit.removed or edit.added)[0]):
            indexes = sorted(shown[edit])
            if indexes[0] - 1 != previous or edit in self._remarks:
                yield Row(self._heading(edit, len(shown[edit].intersection(edit.before))))
            for before, index in pairwise([-1, *indexes]):
                yield from _gap(edit, before, index)
                # A long line is shortened round where it differs from the other side.
                focus = 1 + shared_prefix(lines[index][1:], _counterpart(edit, index, lines)[1:])
                yield Row(lines[index], self._output.numbers[index], focus)
            previous = indexes[-1]
            yield from _gap(edit, previous, len(lines))


def _gap(edit: Edit, after: int, before: int) -> list[Row]:
    """Counts the changed lines between two that are shown."""
    told = [
        f"{count} {sign}"
        for sign, side in (("removed", edit.removed), ("added", edit.added))
        if (count := bisect_left(side, before) - bisect_right(side, after))
    ]
    return [Row(f"[… {', '.join(told)}]")] if told else []


def _counterpart(edit: Edit, index: int, lines: Sequence[str]) -> str:
    """The line at the same place on the other side of the change."""
    for side, other in ((edit.removed, edit.added), (edit.added, edit.removed)):
        at = bisect_left(side, index)
        if at < len(other) and side[at : at + 1] == [index]:
            return lines[other[at]]
    return ""


def _essence(file: FilePatch, edit: Edit, lines: Sequence[str]) -> object:
    """What makes two changes the same: the tokens that differ, as in every place of a rename."""
    sides = [[lines[index][1:] for index in side] for side in (edit.removed, edit.added)]
    if not all(sides) and any(map(str.strip, sides[0] + sides[1])):
        return tuple(map(tuple, sides))  # With one side only, there are no tokens to compare.
    old, new = (_tokens(side, file.path) for side in sides)
    old_margins, new_margins = map(_statement_margins, sides)
    # Indentation is meaning in some languages, so a change of it is never called cosmetic.
    is_moved = bool(old and new) and old_margins != new_margins
    if old == new and not is_moved and _FREE_FORM.search(file.path):
        return _COSMETIC
    if is_moved or old == new or not (old and new):
        return tuple(map(tuple, sides))
    if len(old) == len(new):
        return frozenset(pair for pair in zip(old, new, strict=True) if pair[0] != pair[1])
    gone, come = Counter(old) - Counter(new), Counter(new) - Counter(old)
    return frozenset(gone.items()), frozenset(come.items())


def _tokens(lines: Sequence[str], path: str) -> list[str]:
    text = "\0".join(token for line in lines for token in _TOKEN.findall(line))
    text = text.replace("'", '"') if _EITHER_QUOTE.search(path) else text
    return _TRAILING_COMMA.sub("", text).split("\0") if text else []


def _statement_margins(lines: Sequence[str]) -> list[str]:
    """The indentation of each line that is not within brackets."""
    margins, depth = [], 0
    for line in filter(str.strip, lines):
        if depth <= 0:
            margins.append(line[: len(line) - len(line.lstrip())])
        depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
    return margins
