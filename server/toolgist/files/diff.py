"""A change as a unified diff, at a cost that depends on the change more than on the file."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from toolgist.core.editor import Splice
from toolgist.files.align import differences, lines_with_ends
from toolgist.files.splices import apply_splices

__all__ = ["Diff", "unified_diff"]

_CONTEXT_LINES = 2


class Diff(NamedTuple):
    text: str
    added: int
    removed: int
    first_line: int
    """Of the new text, the first that differs."""


def unified_diff(name: str, text: str, splices: Sequence[Splice]) -> Diff:
    rows = [f"--- {_quoted('a/' + name)}\n", f"+++ {_quoted('b/' + name)}\n"]
    added = removed = counted = first_line = 0
    line = 1
    for start, end, group in _hunks(text, splices):
        line += text.count("\n", counted, start)
        counted = start
        moved = [Splice(splice.start - start, splice.end - start, splice.text) for splice in group]
        old = lines_with_ends(text[start:end])
        new = lines_with_ends(apply_splices(text[start:end], moved))
        new_line = line + added - removed
        rows.append(f"@@ -{_range(line, len(old))} +{_range(new_line, len(new))} @@\n")
        position = 0
        for gone, come in differences(old, new):
            rows += _signed(" ", old[position : gone.start])
            rows += _signed("-", old[gone.start : gone.stop])
            rows += _signed("+", new[come.start : come.stop])
            added, removed, position = added + len(come), removed + len(gone), gone.stop
            first_line = first_line or new_line + come.start
        rows += _signed(" ", old[position:])
    return Diff("".join(rows), added, removed, first_line)


def _hunks(text: str, splices: Sequence[Splice]) -> list[tuple[int, int, list[Splice]]]:
    """Stretches of whole lines, context included, each with the splices in it."""
    hunks: list[tuple[int, int, list[Splice]]] = []
    line_end = -1
    for splice in splices:
        if splice.end < line_end:  # On the same line as the last, which may be a very long one.
            hunks[-1][2].append(splice)
            continue
        start, end = splice.start, splice.end
        for _ in range(_CONTEXT_LINES + 1):
            start = max(0, text.rfind("\n", 0, start))
            end = text.find("\n", end) + 1 or len(text)
        start += text.count("\n", start, splice.start) > _CONTEXT_LINES
        line_end = text.find("\n", splice.end) + 1 or len(text)
        group = [splice]
        if hunks and start <= hunks[-1][1]:
            start, _, group = hunks.pop()
            group.append(splice)
        hunks.append((start, end, group))
    return hunks


def _signed(sign: str, lines: Sequence[str]) -> Iterator[str]:
    for line in lines:
        yield sign + line + ("" if line.endswith("\n") else "\n\\ No newline at end of file\n")


def _range(first: int, count: int) -> str:
    return str(first) if count == 1 else f"{first - (not count)},{count}"


def _quoted(name: str) -> str:
    return name if name.isprintable() and '"' not in name else json.dumps(name, ensure_ascii=False)
