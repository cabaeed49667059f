"""Reads a patch: a unified diff, git's included, or the `*** Begin Patch` form."""

import codecs
import os
import re

from attrs import define, field

from toolgist.core.errors import ToolError
from toolgist.files.splices import with_lf
from toolgist.text.clip import clip

__all__ = ["FilePatch", "Hunk", "parse_patch"]

_SECTION = re.compile(r"\*\*\* (Add File|Update File|Delete File|Move to): *(\S.*?)\s*")
_RANGES = re.compile(r"@@+ -(\d{1,12})(?:,(\d{1,12}))? \+\d+(?:,(\d{1,12}))? @@")
_GIT_NAMES = re.compile(r'diff --git ("?a/.*?|\S+) ("?b/.*|\S+)')
_GIT_HEADER = re.compile(r"(rename from|rename to|new file mode|deleted file mode|new mode) (.+)")
_UNSUPPORTED = re.compile(
    r"GIT binary patch|Binary files .* differ|copy from |diff --cc |index .* 1[26]0000"
)
_NO_FILE = "/dev/null"


@define
class Hunk:
    old: list[str] = field(factory=list)
    new: list[str] = field(factory=list)
    """Lines with their ends. Both sides have the context."""
    line: int | None = None
    """Where a unified diff says that `old` starts, from 0."""
    anchors: list[str] = field(factory=list)
    """The lines, named after `@@`, that come before it."""
    is_at_end: bool = False
    signs: str = ""

    def add(self, row: str) -> None:
        """An empty row is a context line whose space was trimmed."""
        sign, line = (" ", f"{row}\n") if row in ("", "\r") else (row[0], f"{row[1:]}\n")
        if sign == "\\":  # "\ No newline at end of file"
            self.is_at_end = True
            for side in self._sides(self.signs[-1:]):
                side[-1] = side[-1].removesuffix("\n")
            return
        self.signs += sign
        for side in self._sides(sign):
            side.append(line)

    def _sides(self, sign: str) -> list[list[str]]:
        return {" ": [self.old, self.new], "-": [self.old], "+": [self.new]}.get(sign, [])


@define
class FilePatch:
    old_name: str | None
    """`None` for a file that is added."""
    new_name: str | None
    """`None` for one that is deleted."""
    hunks: list[Hunk] = field(factory=list)
    is_move: bool = False
    is_executable: bool | None = None


def parse_patch(patch: str) -> list[FilePatch]:
    if patch.count("\r\n") == patch.count("\n"):  # Its own lines end so, not just its files'.
        patch = with_lf(patch).removesuffix("\r")
    rows = patch.removeprefix("\ufeff").rstrip("\n").split("\n")
    is_unified = not any(_SECTION.fullmatch(row) for row in rows)
    files = _unified(rows) if is_unified else _enveloped(rows)
    if not files:
        raise ToolError(
            "`patch` names no file. Send a unified diff (`--- a/PATH`, `+++ b/PATH`, `@@`) or"
            " `*** Begin Patch`, `*** Update File: PATH`, `@@`, the lines, `*** End Patch`"
        )
    return files


def _enveloped(rows: list[str]) -> list[FilePatch]:
    files: list[FilePatch] = []
    is_open = False
    for index, row in enumerate(rows):
        if section := _SECTION.fullmatch(row):
            kind, name = section.groups()
            if kind != "Move to":
                old, new = (None if kind.startswith(word) else name for word in ("Add", "Delete"))
                files.append(FilePatch(old, new))
                is_open = True
            elif is_open and files[-1].old_name and files[-1].new_name:
                files[-1].new_name, files[-1].is_move = name, True
            else:
                raise _bad_row(rows, index, "must follow `*** Update File:`")
        elif row.rstrip() == "*** End Patch":
            is_open = False
        elif not is_open:
            if row.startswith(("@@", "+", "-")):
                raise _bad_row(rows, index, "belongs to no `*** Update File:`")
        elif row.strip() or not _ends_section(rows, index):
            _add_enveloped(files[-1], rows, index)
    if is_open:
        raise ToolError("`patch` has no `*** End Patch`, so it may have been cut short")
    return files


def _add_enveloped(file: FilePatch, rows: list[str], index: int) -> None:
    row, hunks = rows[index], file.hunks
    if not hunks or (row.startswith("@@") and hunks[-1].signs):
        hunks.append(Hunk())
    if file.old_name is None and row[:1] not in "+\\":
        raise _bad_row(rows, index, "must start with `+`, as every line of a new file does")
    if ranges := _RANGES.match(row):
        hunks[-1].line = _first_line(ranges)
    elif row.startswith("@@"):
        hunks[-1].anchors += filter(None, [row.removeprefix("@@").removesuffix("@@").strip()])
    elif row.rstrip() == "*** End of File":
        hunks[-1].is_at_end = True
    elif row[:1] in " +-\\\r":
        hunks[-1].add(row)
    else:
        raise _bad_row(rows, index, "must start with a space, `+`, `-` or `@@`")


def _ends_section(rows: list[str], index: int) -> bool:
    """Whether this is an empty row that only sets the next hunk or file apart."""
    following = next((rows[at] for at in range(index, len(rows)) if rows[at]), "@@")
    return (not rows[index] and following[0] not in " +-\\") or _starts_file(rows, index + 1)


def _unified(rows: list[str]) -> list[FilePatch]:
    files: list[FilePatch] = []
    is_in_git_header = is_counted = False
    index = 0
    while index < len(rows):
        row = rows[index]
        if _UNSUPPORTED.match(row):
            raise _bad_row(rows, index, "is about a binary file, a link, a copy or a merge")
        if names := _GIT_NAMES.fullmatch(row):
            files.append(FilePatch(*_names(names[1], names[2])))
            is_in_git_header = True
        elif is_in_git_header and (header := _GIT_HEADER.fullmatch(row)):
            _read_git_header(files[-1], header[1], header[2])
        elif _starts_file(rows, index):
            if not is_in_git_header:
                files.append(FilePatch(None, None))
            file, index, is_in_git_header = files[-1], index + 1, False
            if not file.is_move:
                file.old_name, file.new_name = _names(row[4:], rows[index][4:])
        elif files and row.startswith("@@"):
            is_in_git_header = False
            index, is_counted = _read_hunk(files[-1], rows, index)
        elif files and row.startswith(("+", "-")) and not (is_counted and row[:2] == "--"):
            raise _bad_row(rows, index, "is in no hunk: a line above it lacks its space or `@@`")
        index += 1
    return files


def _starts_file(rows: list[str], index: int) -> bool:
    return [row[:4] for row in rows[index : index + 2]] == ["--- ", "+++ "]


def _read_hunk(file: FilePatch, rows: list[str], index: int) -> tuple[int, bool]:
    """Returns its last row, and whether its counts were right: models often miscount."""
    ranges = _RANGES.match(rows[index])
    hunk = Hunk(line=_first_line(ranges) if ranges else None)
    file.hunks.append(hunk)
    counts = ranges and (int(ranges[2] or 1), int(ranges[3] or 1))
    for at in range(index + 1, len(rows) + 1):
        is_counted = counts == (len(hunk.old), len(hunk.new))
        row = rows[at] if at < len(rows) else "@@"
        is_header = _starts_file(rows, at) and "".join(rows[at + 2 : at + 3]).startswith("@@")
        is_signature = is_counted and row == "-- "  # As `git format-patch` writes it.
        if row[:1] not in " +-\\\r" or is_header or is_signature:
            break
        if not row and _ends_section(rows, at):
            break
        hunk.add(row)
    return at - 1, is_counted


def _first_line(ranges: re.Match[str]) -> int:
    """A hunk with no old lines names the line before it."""
    return max(0, int(ranges[1]) - (ranges[2] != "0"))


def _read_git_header(file: FilePatch, header: str, value: str) -> None:
    if header.endswith("mode") and not value.startswith("100"):
        raise ToolError(f"{file.new_name} is a link or a submodule; use git to change it")
    if header == "rename from":
        file.old_name, file.is_move = _unquoted(value), True
    elif header == "rename to":
        file.new_name = _unquoted(value)
    elif header == "deleted file mode":
        file.new_name = None
    else:
        file.is_executable = value.endswith("755")
        file.old_name = None if header == "new file mode" else file.old_name


def _names(*given: str) -> tuple[str | None, str | None]:
    old, new = (_unquoted(name.partition("\t")[0].rstrip()) for name in given)
    if old.startswith(("a/", _NO_FILE)) and new.startswith(("b/", _NO_FILE)):
        old, new = old.removeprefix("a/"), new.removeprefix("b/")
    if old == new == _NO_FILE:
        raise ToolError(f"`patch` has {_NO_FILE} for both the old and the new name of a file")
    return None if old == _NO_FILE else old, None if new == _NO_FILE else new


def _unquoted(name: str) -> str:
    """Git puts an unusual name in quotes, with its bytes as C escapes."""
    if not re.fullmatch(r'"(?:[^\\]|\\[0-3][0-7]{2}|\\[abfnrtv"\\])+"', name):
        return name
    return os.fsdecode(codecs.decode(name[1:-1].encode(), "unicode_escape").encode("latin-1"))


def _bad_row(rows: list[str], index: int, problem: str) -> ToolError:
    return ToolError(f"line {index + 1} of `patch`, {clip(rows[index], 80)!r}, {problem}")
