"""What a patch says, and the reader of its `*** Begin Patch` form."""

import re

from attrs import define, field

from toolgist.core.errors import ToolError
from toolgist.files.splices import with_lf
from toolgist.text.clip import clip

__all__ = ["RANGES", "SECTION", "FilePatch", "Hunk", "Rows", "read_envelope"]

SECTION = re.compile(r"\*\*\* (Add File|Update File|Delete File|Move to): *(\S(?:.*\S)?)\s*")
RANGES = re.compile(r"@@+ -(\d{1,12})(?:,(\d{1,12}))? \+\d+(?:,(\d{1,12}))?(?= |$)")
_DECORATED = re.compile(r"""(["'`]).*\1|.*\*\*+""")
_HEADING = re.compile(r"@@(?:@* [-+.…][^@]* @@+|@*)(.*)")
_NO_NEWLINE = "\\ No newline at end of file"
_PART_OF_A_PATCH = re.compile(r"[-+]|\s*(?:@@|\*\*\*)|diff --git ")


class Rows:
    """A patch's lines, and how far they have been read."""

    def __init__(self, patch: str) -> None:
        if patch.count("\r\n") == patch.count("\n"):  # Its own lines end so, not just its files'.
            patch = with_lf(patch).removesuffix("\r")
        self.all = patch.removeprefix("\ufeff").removesuffix("\n").split("\n")
        self.at = 0

    def __bool__(self) -> bool:
        return self.at < len(self.all)

    def peek(self, ahead: int = 0) -> str:
        """Past the end it is empty."""
        return self.all[self.at + ahead] if self.at + ahead < len(self.all) else ""

    def after_blanks(self) -> int:
        """How far ahead the next line is that is not empty."""
        ahead = 0
        while self.at + ahead < len(self.all) and not self.peek(ahead):
            ahead += 1
        return ahead

    def error(self, problem: str, at: int | None = None) -> ToolError:
        at = min(self.at if at is None else at, len(self.all) - 1)
        return ToolError(f"line {at + 1} of `patch`, {clip(self.all[at], 80)!r}, {problem}")


@define
class Hunk:
    row: int
    """Where it starts in the patch, from 0."""
    old: list[str] = field(factory=list)
    new: list[str] = field(factory=list)
    """Lines with their ends. Both sides have the context."""
    line: int | None = None
    """Where a unified diff says that `old` starts, from 0."""
    anchors: list[str] = field(factory=list)
    """The lines, named after `@@`, that it is under."""
    is_at_end: bool = False
    is_generated: bool = False
    """A program wrote it, so its line number and its line ends are meant as they stand."""
    signs: list[str] = field(factory=list)

    def read_header(self, row: str) -> None:
        if ranges := RANGES.match(row):
            # A hunk with no old lines names the line before it.
            self.line = max(0, int(ranges[1]) - 1) if ranges[2] != "0" else int(ranges[1])
        heading = _HEADING.fullmatch(row)
        is_bare = ranges and "@@" not in row[ranges.end() :]
        if (
            heading
            and not is_bare
            and (anchor := heading[1].strip().removesuffix("@@").strip()).strip(".…")
        ):
            self.anchors.append(anchor)

    def read_line(self, rows: Rows) -> None:
        """Takes one line. An empty one is a context line whose space was trimmed."""
        row = rows.peek()
        sign, line = (" ", f"{row}\n") if row in ("", "\r") else (row[0], f"{row[1:]}\n")
        if sign == "\\" and row.rstrip() == _NO_NEWLINE and self.signs:
            self.is_at_end = True
            for side in self._sides(self.signs[-1]):
                side[-1] = side[-1].removesuffix("\n")
        elif sign in " +-":
            self.signs.append(sign)
            for side in self._sides(sign):
                if side and not side[-1].endswith("\n"):
                    raise rows.error("comes after the line that was said to be the file's last")
                side.append(line)
        else:
            raise rows.error("must start with a space, `+`, `-` or `@@`")
        rows.at += 1

    def _sides(self, sign: str) -> list[list[str]]:
        return {" ": [self.old, self.new], "-": [self.old], "+": [self.new]}[sign]


@define
class FilePatch:
    old_name: str | None
    """`None` for a file that is added."""
    new_name: str | None
    """`None` for one that is deleted."""
    hunks: list[Hunk] = field(factory=list)
    is_move: bool = False
    is_executable: bool | None = None
    commit: int | None = None
    """For a unified diff, how many commits of a series have begun before it."""


def read_envelope(rows: Rows) -> list[FilePatch]:
    files: list[FilePatch] = []
    is_open = False
    while rows:
        row = rows.peek().rstrip()
        if section := SECTION.fullmatch(row):
            files.append(_read_section(rows, section[1], _name(rows, section[2])))
            is_open = True
            continue
        if row == ("*** End Patch" if is_open else "*** Begin Patch"):
            is_open = not is_open
        elif row and (is_open or _PART_OF_A_PATCH.match(row)):
            raise rows.error(
                "is under no `*** Update File:`, `*** Add File:` or `*** Delete File:`"
            )
        rows.at += 1
    if is_open:
        raise ToolError("`patch` has no `*** End Patch`, so it may have been cut short")
    return files


def _name(rows: Rows, given: str) -> str:
    if _DECORATED.fullmatch(given):
        raise rows.error("must give the path bare, with no quotes round it or stars after it")
    return given


def _read_section(rows: Rows, kind: str, name: str) -> FilePatch:
    start = rows.at
    file = FilePatch(None if kind == "Add File" else name, None if kind == "Delete File" else name)
    if kind == "Move to":
        raise rows.error("must follow `*** Update File:`")
    rows.at += 1
    hunks, is_closed = file.hunks, False
    while rows:
        row, blanks = rows.peek(), rows.after_blanks()
        section = SECTION.fullmatch(row)
        if blanks and rows.peek(blanks)[:1] in "*@":  # They only set the next part apart.
            rows.at += blanks
        elif blanks and hunks and not is_closed:
            for _ in range(blanks):
                hunks[-1].read_line(rows)
        elif section and section[1] == "Move to" and kind == "Update File" and not file.is_move:
            file.new_name, file.is_move = _name(rows, section[2]), True
            rows.at += 1
        elif section or row.rstrip() == "*** End Patch":
            break
        elif row.rstrip() == "*** End of File" and hunks:
            hunks[-1].is_at_end = is_closed = True
            rows.at += 1
        elif kind == "Add File" and row[:1] not in "+" and row.rstrip() != _NO_NEWLINE:
            raise rows.error("must start with `+`, as every line of a new file does")
        elif row.startswith("@@"):
            if not hunks or hunks[-1].signs:
                hunks.append(Hunk(rows.at))
            hunks[-1].read_header(row)
            rows.at, is_closed = rows.at + 1, False
        elif is_closed:
            raise rows.error("comes after `*** End of File`")
        else:
            hunks += [] if hunks else [Hunk(rows.at)]
            hunks[-1].read_line(rows)
    if rows and hunks and not hunks[-1].signs:
        raise rows.error("has no lines under it", hunks[-1].row)
    if rows and kind == "Update File" and not (hunks or file.is_move):
        raise rows.error("has no hunk under it", start)
    return file
