"""A change as a unified diff, at a cost that depends on the change more than on the file."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from toolgist.core.editor import Splice
from toolgist.files.align import differences, lines_with_ends
from toolgist.files.splices import apply_splices
from toolgist.text.lines import line_count

__all__ = ["Diff", "diff_header", "unified_diff"]

_CONTEXT_LINES = 2
_STRETCH_CHARS = 1 << 16
"""About this much is compared at a time, so that memory stays near the size of the text."""


class Diff(NamedTuple):
    hunks: str
    added: int
    removed: int
    first_line: int
    """Of the new text, the first that differs."""


class _Changed(NamedTuple):
    """Whole lines of the old text, and the rows that replace them."""

    start: int
    end: int
    removed: int
    added: int
    rows: str


def diff_header(old_name: str | None, new_name: str | None) -> str:
    """`None` stands for no file."""
    old = _quoted(f"a/{old_name}") if old_name else "/dev/null"
    new = _quoted(f"b/{new_name}") if new_name else "/dev/null"
    return f"--- {old}\n+++ {new}\n"


def unified_diff(text: str, splices: Sequence[Splice]) -> Diff:
    rows: list[str] = []
    added = removed = counted = first_line = 0
    line = 1
    for hunk in _hunks(text, splices):
        start, end = hunk[0].start, hunk[-1].end
        for _ in range(_CONTEXT_LINES):
            start = text.rfind("\n", 0, max(0, start - 1)) + 1
            end = text.find("\n", end) + 1 or len(text)
        line += text.count("\n", counted, start)
        counted, new_line = start, line + added - removed
        first = next(changed.start for changed in hunk if changed.rows)
        first_line = first_line or new_line + text.count("\n", start, first)
        size = line_count(text[start:end])
        growth = sum(changed.added - changed.removed for changed in hunk)
        rows.append(f"@@ -{_range(line, size)} +{_range(new_line, size + growth)} @@\n")
        for changed in hunk:
            rows += _signed(" ", lines_with_ends(text[start : changed.start])), changed.rows
            added, removed, start = added + changed.added, removed + changed.removed, changed.end
        rows.append(_signed(" ", lines_with_ends(text[start:end])))
    return Diff("".join(rows), added, removed, first_line)


def _hunks(text: str, splices: Sequence[Splice]) -> list[list[_Changed]]:
    hunks: list[list[_Changed]] = []
    for changed in _changes(text, splices):
        if not hunks or text.count("\n", hunks[-1][-1].end, changed.start) > 2 * _CONTEXT_LINES:
            hunks.append([])
        hunks[-1].append(changed)
    return [hunk for hunk in hunks if any(changed.rows for changed in hunk)]


def _changes(text: str, splices: Sequence[Splice]) -> Iterator[_Changed]:
    """The empty ones mark the lines that a splice touches, from which context is counted."""
    for start, end, group in _stretches(text, splices):
        moved = [Splice(splice.start - start, splice.end - start, splice.text) for splice in group]
        old = lines_with_ends(text[start:end])
        new = lines_with_ends(apply_splices(text[start:end], moved))
        at, passed = start, 0
        yield _Changed(start, start, 0, 0, "")
        for gone, come in differences(old, new):
            lines = old[gone.start : gone.stop]
            first = at + sum(map(len, old[passed : gone.start]))
            at, passed = first + sum(map(len, lines)), gone.stop
            rows = _signed("-", lines) + _signed("+", new[come.start : come.stop])
            yield _Changed(first, at, len(gone), len(come), rows)
        yield _Changed(end, end, 0, 0, "")


def _stretches(text: str, splices: Sequence[Splice]) -> Iterator[tuple[int, int, list[Splice]]]:
    """Runs of whole lines, each with the splices in it."""
    start = end = 0
    group: list[Splice] = []
    for splice in splices:
        if not group or (splice.start >= end and text[end - 1] == "\n"):
            line_start = text.rfind("\n", 0, splice.start) + 1
            if group and (line_start > end or end - start > _STRETCH_CHARS):
                yield start, end, group
                group = []
            start = start if group else line_start
        group.append(splice)
        if splice.end >= end:  # Otherwise it is on the same line, which may be a very long one.
            end = text.find("\n", splice.end) + 1 or len(text)
    if group:
        yield start, end, group


def _signed(sign: str, lines: Sequence[str]) -> str:
    if not lines:
        return ""
    ending = "" if lines[-1].endswith("\n") else "\n\\ No newline at end of file\n"
    return sign + sign.join(lines) + ending


def _range(first: int, count: int) -> str:
    return str(first) if count == 1 else f"{first if count else first - 1},{count}"


def _quoted(name: str) -> str:
    return name if name.isprintable() and '"' not in name else json.dumps(name, ensure_ascii=False)
