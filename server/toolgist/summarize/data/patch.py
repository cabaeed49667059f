"""Reads a unified diff: git's, `diff -u`'s, or a merge's combined one."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from attrs import Factory, define

__all__ = ["Edit", "FilePatch", "Hunk", "Patch", "read_patch"]

_HUNK = re.compile(r"(@@+) -\d+(?:,(\d{1,9}))? (?:-\S+ )*\+(\d{1,9})(?:,(\d{1,9}))? @@+ ?(.*)")
_GIT_PATHS = re.compile(r'diff --(?:git "?(?:\w/)?.+? "?(?:\w/)|cc |combined )(.+?)"?$')
_ONLY_IN = re.compile(r"Only in (.+?)/?: (.+)")
_BINARY = re.compile(r"Binary files .+? and (.+) differ$")
_DETAIL = ("index ", "similarity ", "dissimilarity ", "rename to ", "copy to ", "\\ ", "=====")


class Hunk(NamedTuple):
    header: int
    """The index of its `@@` line in the output."""
    line: int
    """In the new file."""
    within: str


@define(eq=False)
class Edit:
    """A run of removed and added lines, by their indexes in the output."""

    line: int
    """In the new file."""
    removed: list[int] = Factory(list)
    added: list[int] = Factory(list)
    before: list[int] = Factory(list)
    after: list[int] = Factory(list)
    """The unchanged lines on either side, as far as the next change."""


@define(eq=False)
class FilePatch:
    path: str
    kind: str = ""
    """Such as `new`, `deleted` or `renamed`; empty for a file that was only edited."""
    detail: str = ""
    changes: list[Edit] = Factory(list)
    hunks: list[Hunk] = Factory(list)
    added: list[int] = Factory(list)
    removed: list[int] = Factory(list)
    absent: list[int] = Factory(list)
    """The indexes of the hunks' lines that are no lines of the new file."""
    end: int = 0
    """The index after its last hunk."""
    below: list[int] = Factory(list)
    """The stray lines between it and the next file, such as the title of the next commit."""


@define
class Patch:
    files: list[FilePatch] = Factory(list)
    before: list[int] = Factory(list)
    """The lines before the first file."""
    end: int = 0
    """The index after its last line."""

    @property
    def strays(self) -> list[int]:
        return [index for file in self.files for index in file.below]


def read_patch(
    lines: Sequence[str], start: int = 0, stop: int | None = None, *, alone: bool = False
) -> Patch:
    """With `alone`, it stops at the first line that is not a part of the diff."""
    patch, index, awaits_names = Patch(), start, False
    while index < (stop or len(lines)):
        line = lines[index]
        following = lines[index + 1] if index + 1 < len(lines) else ""
        if line.startswith(("diff -", "Index: ")):
            named = _GIT_PATHS.match(line)
            patch.files.append(FilePatch(named[1] if named else line.rpartition(" ")[2]))
            awaits_names = True
        elif line.startswith("--- ") and following.startswith("+++ "):
            if not awaits_names:
                patch.files.append(
                    FilePatch(_name(line if "/dev/null" in following else following))
                )
            awaits_names, index = False, index + 1
        elif not awaits_names and (binary := _BINARY.match(line)):  # As `diff -r` tells of one.
            patch.files.append(FilePatch(binary[1], detail="binary"))
        elif only := _ONLY_IN.match(line):
            patch.files.append(FilePatch(f"{only[1]}/{only[2]}", "on one side only"))
        elif patch.files and (hunk := _HUNK.match(line)):
            index = _read_hunk(lines, index + 1, hunk, patch.files[-1]) - 1
        elif alone and not (patch.files and _note_header(line, patch.files[-1])):
            break
        elif not patch.files:
            patch.before.append(index)
        elif line and not _note_header(line, patch.files[-1]):
            patch.files[-1].below.append(index)
        index += 1
    patch.end = index
    return patch


def _name(line: str) -> str:
    return re.sub(r"^[ab]/", "", line[4:].partition("\t")[0].strip('"'))


def _note_header(line: str, file: FilePatch) -> bool:
    if line.startswith(("new file mode", "deleted file mode")):
        file.kind = line.partition(" ")[0]
    elif line.startswith(("rename from ", "copy from ")):
        file.kind = "renamed" if line[0] == "r" else "copied"
        file.detail = line.partition(" ")[2]
    elif line.startswith(("old mode ", "new mode ")):
        file.detail = f"{file.detail} → {line[9:]}" if line[0] == "n" else line[4:]
    elif line.startswith(("Binary files ", "GIT binary patch")):
        file.detail = "binary"
    else:
        return line.startswith(_DETAIL)
    return True


def _read_hunk(lines: Sequence[str], index: int, hunk: re.Match[str], file: FilePatch) -> int:
    """Returns the index after it. Its own counts say where that is, so `--- x` can be content."""
    columns = len(hunk[1]) - 1
    old, new, number = int(hunk[2] or 1), int(hunk[4] or 1), int(hunk[3])
    change, context = None, list[int]()
    file.hunks.append(Hunk(index - 1, number, hunk[5]))
    while index < len(lines) and (old > 0 or new > 0 or columns > 1):
        marks = lines[index][:columns]
        if marks.strip(" +-\\"):
            break
        is_added, is_removed = "+" in marks, "-" in marks
        if is_added or is_removed:
            if change is None:
                change = Edit(number, before=context)
                context = change.after
                file.changes.append(change)
            (change.added if is_added else change.removed).append(index)
            (file.added if is_added else file.removed).append(index)
        elif "\\" not in marks:
            change = None
            context.append(index)
        if is_removed or "\\" in marks:
            file.absent.append(index)
        if "\\" not in marks:
            old, new = old - (not is_added), new - (not is_removed)
            number += not is_removed
        index += 1
    file.end = index
    return index
