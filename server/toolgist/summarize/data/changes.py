"""The order in which a diff's lines get room: each distinct change first, its repeats last."""

import functools
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from attrs import evolve

from toolgist.core.subject import Excerpt
from toolgist.core.summary import Evidence, Gap, Group, Room, Row
from toolgist.summarize.data.patch import Edit, FilePatch
from toolgist.summarize.lines.source import IMPORT_OR_COMMENT, SECONDARY_PATH
from toolgist.summarize.renderings import quote
from toolgist.text.clip import clip
from toolgist.text.patterns import matching_indexes
from toolgist.text.prefix import shared_prefix

__all__ = ["Changes", "file_group"]

_GENERATED = re.compile(
    r"(?:\.lock|[-.]lock\.\w+|\.sum|\.min\.\w+|\.map|\.snap|\.svg|\.pb\.go|_pb2\.py)$"
    r"|(?:^|/)(?:vendor|dist|node_modules|generated)/"
)
_LEFT_BEHIND = r"\+[+ ]?(?:<<<<<<< |>>>>>>> )|\bbreakpoint\(\)|\bdebugger;|\.only\("
_TOKEN = re.compile(r"\w+|[ \t]+|[^\w \t]")
_WORD_OR_STRING = re.compile(r"""(['"`])((?:\\.|(?!\1)[^\\])*+)\1|(\w+|[^\s,()])""")
_LAYOUT = str.maketrans("", "", " \t\n,()'\"`")
_THE_SAME = "the same as this"
_MANY = 3
_FIRST_LINES = 3
"""Of each side of a change, before any change gets more."""
_MAX_CHANGES, _MAX_LINES = 300, 400
_MAX_SWAPS = 3
_CONTEXT_REACH = 10
_NEARLY_WHOLE = 3
"""In a diff of more than so many times the room, generated files are only counted."""


class _Change(NamedTuple):
    file: FilePatch
    edit: Edit


class _Alike(NamedTuple):
    """Changes that replace the same tokens, as in every place of a rename, or the same lines."""

    remark: str
    changes: list[_Change]


def file_group(file: FilePatch, output: Excerpt, heading: Group) -> Group:
    """`heading`, as the group of the file's hunks, whose gaps say what they hold."""
    if not file.hunks:
        return heading
    shift = output.numbers[file.hunks[0].header] - file.hunks[0].header

    def describe(first: int, last: int) -> Gap:
        start, stop = first - shift, last + 1 - shift
        sides = {"removed": file.removed, "added": file.added}
        counts = {sign: _count(side, start, stop) for sign, side in sides.items()}
        about = ", ".join(f"{count} {sign}" for sign, count in counts.items() if count)
        hunk = file.hunks[bisect_right(file.hunks, stop, key=lambda each: each.header) - 1]
        if stop in (file.end, hunk.header) or sum(counts.values()) == stop - start:
            return Gap(about)
        line = hunk.line + stop - hunk.header - 1 - _count(file.absent, hunk.header, stop)
        # A hunk's title names what encloses its start, which a later line may have left.
        is_near = (
            _count(file.added, hunk.header, stop) + _count(file.absent, hunk.header, stop) == 0
        )
        return Gap(about, f"@@ line {line} {clip(hunk.within, 50) if is_near else ''}".rstrip())

    lines = range(file.hunks[0].header + shift, file.end + shift)
    return evolve(heading, lines=lines, describe=describe)


class Changes:
    def __init__(
        self, files: Sequence[FilePatch], output: Excerpt, intended: Mapping[int, float]
    ) -> None:
        """`intended` scores the lines that the caller is looking for."""
        self._output, self._intended = output, intended
        self.generated = {file for file in files if _GENERATED.search(file.path)}
        """These get room last, unless there is nothing else."""
        if all(file in self.generated for file in files if file.changes):
            self.generated = set()
        changed = [index for file in files for index in (*file.removed, *file.added)]
        found = matching_indexes(_LEFT_BEHIND, [output.lines[index] for index in changed])
        self._left_behind = {changed[at] for at in found}
        alike: dict[object, _Alike] = {}
        for file in files:
            is_minor = file in self.generated or file.kind == "deleted"
            for edit in file.changes:
                if not is_minor or any(i in intended for i in (*edit.removed, *edit.added)):
                    essence, remark = _essence(*self._sides(edit))
                    alike.setdefault(essence, _Alike(remark, [])).changes.append(
                        _Change(file, edit)
                    )
        self._alike = self._ranked(list(alike.values()))[:_MAX_CHANGES]
        self.files = list(dict.fromkeys(each.changes[0].file for each in self._alike))
        """Those with the best changes first."""

    def evidence(self, room: Room, groups: Mapping[FilePatch, Group]) -> Iterator[Evidence]:
        """A few lines of both sides of every change, the rest of each, its context, and all else.

        Only the files in `groups` are quoted.
        """
        latest: dict[Edit, Evidence] = {}

        def piece(change: _Change, indexes: Sequence[int], *remarks: Row) -> Evidence:
            """Once a piece of a change has had no room, the later ones get none."""
            rows = [row for i in sorted(indexes) for row in self._rows(change, i, groups)]
            latest[change.edit] = Evidence([*rows, *remarks], needs=latest.get(change.edit))
            return latest[change.edit]

        firsts, repeats, later = [], [], []
        for remark, changes in self._alike:
            if not (named := [change for change in changes if change.file in groups]):
                continue
            first, pairs = named[0], self._pairs(named[0].edit)
            firsts.append(first)
            repeats += named[1:] if len(changes) <= _MANY else []
            # A mark for one line would save next to nothing.
            count = len(pairs) if len(pairs) <= _FIRST_LINES + 1 else _FIRST_LINES
            end = self._output.numbers[max(first.edit.removed + first.edit.added)]
            text = f"[{len(changes)} changes are {remark}]"
            told = Row(text, parent=groups[first.file], order=end + 0.5)
            remarks = [told] if len(changes) > _MANY else []
            yield piece(first, [index for pair in pairs[:count] for index in pair], *remarks)
            later.append([(first, pair) for pair in pairs[count:]])
        for turn in zip_longest(*later):
            yield from (piece(*each) for each in turn if each)
        yield from (piece(each, [*each.edit.removed, *each.edit.added]) for each in repeats)
        for reach in range(_CONTEXT_REACH):
            for each in (*firsts, *repeats):
                if near := each.edit.before[::-1][reach:][:1] + each.edit.after[reach:][:1]:
                    yield piece(each, near)
        files = sorted(groups, key=lambda file: (file in self.generated, file.kind == "deleted"))
        if self._output.total_chars > _NEARLY_WHOLE * room.size:
            files = [file for file in files if file not in self.generated]
        yield from room.within(1, (e for file in files for e in self._all_of(file, groups[file])))

    def _all_of(self, file: FilePatch, group: Group) -> Iterator[Evidence]:
        """Line by line, with each hunk's header beside its first."""
        headers = {hunk.header for hunk in file.hunks}
        for index in range(min(headers, default=file.end), file.end):
            if index not in headers:
                indexes = (index - 1, index) if index - 1 in headers else (index,)
                yield Evidence([quote(self._output, each, group) for each in indexes])

    def _rows(self, change: _Change, index: int, groups: Mapping[FilePatch, Group]) -> list[Row]:
        """The line, below the header of its hunk if it is the first."""
        lines, numbers = self._output.lines, self._output.numbers
        row = functools.partial(Row, parent=groups[change.file])
        # A long line is shortened round where it differs from the other side.
        focus = 1 + shared_prefix(lines[index][1:], _counterpart(change.edit, index, lines)[1:])
        header = [row(lines[index - 1], numbers[index - 1])] if lines[index - 1][:2] == "@@" else []
        return [*header, row(lines[index], numbers[index], focus)]

    def _sides(self, edit: Edit) -> tuple[str, str]:
        lines = self._output.lines
        old, new = ("".join(lines[i][1:] + "\n" for i in s) for s in (edit.removed, edit.added))
        return old, new

    def _ranked(self, alike: list[_Alike]) -> list[_Alike]:
        commonest = max(alike, key=lambda each: len(each.changes), default=None)
        turns: Counter[FilePatch] = Counter()

        def plainness(each: _Alike) -> tuple[bool, bool, bool]:
            """What is replaced says more than what is added, imports less, and layout least."""
            old, new = self._sides(each.changes[0].edit)
            is_aside = all(map(IMPORT_OR_COMMENT.match, (new or old).split("\n")))
            return _looks_like_layout(old, new), is_aside, not (old and new)

        def order(each: _Alike) -> tuple[float, bool, bool, bool, int, int]:
            (file, edit), is_repeated = each.changes[0], len(each.changes) >= _MANY
            is_layout, is_aside, _ = plain[id(each)]
            is_secondary = is_aside or bool(SECONDARY_PATH.search(file.path))
            turns[file] += 1
            return (
                -max(self._intended.get(index, 0) for index in (*edit.removed, *edit.added)),
                self._left_behind.isdisjoint(edit.added),
                not (each is commonest and is_repeated),
                is_layout,
                turns[file] + 2 * sum((is_secondary, is_repeated)),
                len(edit.removed) + len(edit.added),
            )

        plain = {id(each): plainness(each) for each in alike}
        return sorted(sorted(alike, key=lambda each: plain[id(each)]), key=order)

    def _pairs(self, edit: Edit) -> list[list[int]]:
        """A line from each side at a time: those sought, then on from the first of note."""
        lines = self._output.lines
        old, new = ({lines[index][1:] for index in side} for side in (edit.removed, edit.added))
        moved = old & new

        def best_first(side: list[int]) -> list[int]:
            sought = [i for i in side if i in self._intended or i in self._left_behind]
            sought.sort(key=lambda index: -self._intended.get(index, 0))
            texts = enumerate(lines[index][1:] for index in side)
            notable = (at for at, t in texts if t not in moved and not IMPORT_OR_COMMENT.match(t))
            start = next(notable, 0) if len(side) > _FIRST_LINES + 1 else 0
            return [*dict.fromkeys(sought + side[start:][:_MAX_LINES] + side[:start][::-1])][
                :_MAX_LINES
            ]

        sides = best_first(edit.removed), best_first(edit.added)
        return [[index for index in pair if index is not None] for pair in zip_longest(*sides)]


def _count(indexes: Sequence[int], start: int, stop: int) -> int:
    return bisect_left(indexes, stop) - bisect_left(indexes, start)


def _counterpart(edit: Edit, index: int, lines: Sequence[str]) -> str:
    """The line at the same place on the other side of the change."""
    for side, other in ((edit.removed, edit.added), (edit.added, edit.removed)):
        at = bisect_left(side, index)
        if at < len(other) and side[at : at + 1] == [index]:
            return lines[other[at]]
    return ""


def _essence(old: str, new: str) -> tuple[object, str]:
    """What makes two changes the same, and a remark that is true of all that share it."""
    if old.count("\n") != new.count("\n"):
        return (old, new), _THE_SAME
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    pairs = zip(before, after, strict=True) if len(before) == len(after) else ()
    swaps = sorted({pair for pair in pairs if pair[0] != pair[1]})
    if 0 < len(swaps) <= _MAX_SWAPS and all(token.strip() for pair in swaps for token in pair):
        return frozenset(swaps), "only " + ", ".join(f"{a} → {b}" for a, b in swaps)
    return (old, new), _THE_SAME


def _looks_like_layout(old: str, new: str) -> bool:
    """Only a parser could prove it, so this decides what is shown first and is never claimed."""

    def meaning(text: str) -> tuple[str, list[tuple[str, str]]]:
        margin = text[: len(text) - len(text.lstrip(" \t"))] if text.strip() else ""
        return margin, [found[1:] for found in _WORD_OR_STRING.findall(text)]

    is_alike = old.translate(_LAYOUT) == new.translate(_LAYOUT)  # Much the quicker test.
    return is_alike and meaning(old) == meaning(new)
