"""Reads a unified diff, as git, `diff` or a model writes it. No line of it is passed over unread.

Text that is no part of the diff may stand before it, after its closing fence, and in the message
and signature of a commit. Anywhere else it would be a line that has lost its sign.
"""

import codecs
import itertools
import os
import re
from collections.abc import Callable
from typing import NamedTuple

from toolgist.core.errors import ToolError
from toolgist.files.patch import RANGES, SECTION, FilePatch, Hunk, Rows, read_envelope

__all__ = ["parse_patch"]

_NO_FILE = "/dev/null"
_MAX_HEADER_CHARS = 10_000
_GIT_HEADER = re.compile(
    r"(rename from|rename to|(?:old|new|new file|deleted file) mode(?= \d+$)"
    r"|(?:dis)?similarity index(?= \d+%)|index(?= \w+\.\.)) (.+)"
)
_UNSUPPORTED = re.compile(
    r"GIT binary patch|Binary files .* differ$|copy from \S+$|diff --(?:cc|combined) "
    r"|Submodule \S+ |(?:index \S+|(?:old|new|new file|deleted file) mode) 1[26]0000$"
)
_COMMIT = re.compile(r"(?:From|commit) [0-9a-f]{40}")
_BETWEEN_FILES = re.compile(r"\s*$|diff -|Index: |={20}|Only in .*: |Common subdirectories: ")
_MAY_END_A_HUNK = re.compile(r"$|@@|```|~~~|EOF$|diff -|Index: ")
_OPENING = re.compile(r"(```+|~~~+)|.*<<-? *['\"]?(\w+)['\"]?$")
_PART_OF_A_DIFF = re.compile(r"[-+]|\s*(?:@@|\*\*\*|--- |\+\+\+ |diff --git )")
_NAME_AND_TIME = re.compile(r"(.*?)(?:\t(.*)|(?<! ) +(\d{4}-\d\d-\d\d \d\d:\d\d.*))?")
_EPOCH = re.compile(r"1970-01-01 |1969-12-31 |\w+ (?:Jan  1 \S+ 1970|Dec 31 \S+ 1969)")
_EMPTY_BLOBS = ("e69de29", "473a0f4")
"""The hashes of an empty file, by SHA-1 and by SHA-256."""
_BACKUP = re.compile(r"(?:\.(?:orig|bak|old|new)|~)$")
_CUT = "so the patch may have been cut short"


class _Side(NamedTuple):
    """What a `---` or a `+++` line says."""

    name: str | None
    time: str


def parse_patch(patch: str, exists: Callable[[str], bool]) -> list[FilePatch]:
    """In either form. `exists` tells which file is meant where a header has two names."""
    rows = Rows(patch)
    is_enveloped = any(SECTION.fullmatch(row) or row == "*** Begin Patch" for row in rows.all)
    if not (files := read_envelope(rows) if is_enveloped else _read_unified(rows, exists)):
        raise ToolError(
            "`patch` names no file. Send a unified diff (`--- a/PATH`, `+++ b/PATH`, `@@`) or"
            " `*** Begin Patch`, `*** Update File: PATH`, `@@`, the lines, `*** End Patch`"
        )
    return files


def _starts_file(rows: Rows, ahead: int = 0) -> bool:
    first, second = rows.peek(ahead), rows.peek(ahead + 1)
    return first.startswith("diff --git ") or (first[:4], second[:4]) == ("--- ", "+++ ")


def _read_unified(rows: Rows, exists: Callable[[str], bool]) -> list[FilePatch]:
    files: list[FilePatch] = []
    commit, closing = 0, None
    is_prose, is_message = True, False
    # Beside /dev/null, `b/new` is a path of its own only if other headers show no prefixes.
    pairs = itertools.pairwise(rows.all)
    has_prefixes = not any(a[:4] == "--- " and b == f"+++ {a[4:]}" for a, b in pairs)
    while rows:
        row = rows.peek()
        if _starts_file(rows):
            is_git = row.startswith("diff --git ")
            files.append(
                _read_git(rows, exists) if is_git else _read_plain(rows, exists, has_prefixes)
            )
            files[-1].commit, is_prose, is_message = commit, False, False
            continue
        if _COMMIT.match(row) or (row == "-- " and files):
            commit, is_prose, is_message = commit + 1, True, True
        elif row.rstrip() == closing:
            closing, is_prose = None, True
        elif is_prose and not is_message and (opening := _OPENING.match(row[:200])):
            closing = opening[1] or opening[2]
        elif _UNSUPPORTED.match(row) and not is_message:
            raise rows.error("is about a binary file, a link, a copy or a merge")
        elif _GIT_HEADER.fullmatch(row) or RANGES.match(row):
            raise rows.error("has no `diff --git`, or `---` and `+++`, above it")
        elif (not is_message and _PART_OF_A_DIFF.match(row)) or not (
            is_prose or _BETWEEN_FILES.match(row)
        ):
            raise rows.error("is in no hunk: it, or a line above it, lacks its space, `+` or `-`")
        rows.at += 1
    return files


def _read_git(rows: Rows, exists: Callable[[str], bool]) -> FilePatch:
    start, both = rows.at, rows.peek().removeprefix("diff --git ").rstrip("\r")
    said = _read_git_header(rows)
    if "rename from" in said:
        old, new = _unquoted(said["rename from"]), _unquoted(said["rename to"])
    else:
        old = new = _git_name(both) or ""
    file = FilePatch(old, new, is_move="rename from" in said)
    if rows.peek().startswith("--- "):
        sides = _read_sides(rows)
        if not old:  # As from `git diff --no-index`.
            file.old_name, file.new_name = _plain_names(rows, sides, exists, has_prefixes=True)
        elif not all(map(_agrees, sides, (old, new))):
            raise rows.error("names another file than the lines below it do", start)
        file.old_name, file.new_name = (
            sides[0].name and file.old_name,
            sides[1].name and file.new_name,
        )
        file.hunks = _read_hunks(rows, file.new_name, is_generated="index" in said)
    elif not old:
        raise rows.error("has two names, but no `rename from`", start)
    elif not _is_whole_without_hunks(said):
        raise rows.error(f"has no `---`, `+++` and hunk under it, {_CUT}", start)
    if "new file mode" in said:
        file.old_name = None
    if "deleted file mode" in said:
        file.new_name = None
    if mode := said.get("new mode") or said.get("new file mode"):
        file.is_executable = mode.endswith("755")
    return file


def _read_git_header(rows: Rows) -> dict[str, str]:
    start, said = rows.at, dict[str, str]()
    rows.at += 1
    while True:
        if _UNSUPPORTED.match(rows.peek()):
            raise rows.error("is about a binary file, a link, a copy or a merge")
        if not (header := _GIT_HEADER.fullmatch(rows.peek())):
            break
        if header[1] in said or "index" in said:
            raise rows.error("has no `diff --git` of its own above it")
        said[header[1]] = header[2]
        rows.at += 1
    for first, second in (("rename from", "rename to"), ("old mode", "new mode")):
        if (first in said) != (second in said):
            raise rows.error(f"needs both `{first}` and `{second}` under it", start)
    return said


def _is_whole_without_hunks(said: dict[str, str]) -> bool:
    if "new file mode" in said or "deleted file mode" in said:
        return any(blob.startswith(_EMPTY_BLOBS) for blob in said.get("index", "").split(".."))
    is_same = "index" not in said and said.get("similarity index", "100%") == "100%"
    return is_same and ("rename to" in said or "new mode" in said)


def _git_name(both: str) -> str | None:
    """The file that `diff --git` names twice, with no prefix or with any folder for one."""
    for space in re.finditer(" ", both[:_MAX_HEADER_CHARS]):
        old, new = _unquoted(both[: space.start()]), _unquoted(both[space.end() :])
        if old == new:
            return old
        if (name := old.partition("/")[2]) and name == new.partition("/")[2]:
            return name
    return None


def _agrees(side: _Side, name: str) -> bool:
    return side.name is None or name in (side.name, side.name.partition("/")[2])


def _read_plain(rows: Rows, exists: Callable[[str], bool], has_prefixes: bool) -> FilePatch:
    sides = _read_sides(rows)
    old, new = _plain_names(rows, sides, exists, has_prefixes=has_prefixes)
    hunks = _read_hunks(rows, new, is_generated=bool(sides[0].time and sides[1].time))
    # `diff -N` gives a file that is absent the date 0.
    if _EPOCH.match(sides[0].time) and [(hunk.line, hunk.old) for hunk in hunks] == [(0, [])]:
        old = None
    elif _EPOCH.match(sides[1].time) and [hunk.new for hunk in hunks] == [[]]:
        new = None
    return FilePatch(old, new, hunks)


def _has_prefixes(rows: Rows, sides: tuple[_Side, _Side]) -> bool:
    """Beside /dev/null, `b/new` is a path of its own only if other headers show no prefixes."""
    if sides[0].name and sides[1].name:
        return True
    pairs = zip(rows.all, rows.all[1:], strict=False)
    return not any(a[:4] == "--- " and b[:4] == "+++ " and a[4:] == b[4:] for a, b in pairs)


def _plain_names(
    rows: Rows, sides: tuple[_Side, _Side], exists: Callable[[str], bool], *, has_prefixes: bool
) -> tuple[str | None, str | None]:
    old, new = sides[0].name, sides[1].name
    if old == new:
        return old, new
    looks_prefixed = (old or "a/").startswith("a/") and (new or "b/").startswith("b/")
    if looks_prefixed and (has_prefixes or (old and new)):
        old, new = old and old[2:], new and new[2:]
    elif old and new and (name := old.partition("/")[2]) and name == new.partition("/")[2]:
        return name, name  # As from `diff -r old new`.
    if not old or not new or old == new:
        return old, new
    if _BACKUP.sub("", old) == (name := _BACKUP.sub("", new)) and exists(name):
        return name, name
    # With only the old one here, a model means a rename; `diff` compared it with a copy elsewhere.
    here = [name for name in (old, new) if exists(name)]
    if here == [new] or (here == [old] and sides[0].time):
        return here[0], here[0]
    problem = f"names another file than {old}; to rename one, use `*** Move to:` or git's header"
    raise rows.error(problem, rows.at - 1)


def _read_sides(rows: Rows) -> tuple[_Side, _Side]:
    if not rows.peek(1).startswith("+++ "):
        raise rows.error("has no `+++` line under it")
    old, new = _side(rows.peek()), _side(rows.peek(1))
    if not (old.name or new.name):
        raise rows.error("and the next line name no file")
    rows.at += 2
    return old, new


def _side(row: str) -> _Side:
    match = _NAME_AND_TIME.fullmatch(row[4:_MAX_HEADER_CHARS].rstrip("\r"))
    assert match
    # Git ends a name that holds a space with a tab, so a space before a tab is the name's own.
    name = _unquoted(match[1] if match[2] is not None else match[1].strip())
    return _Side(None if name == _NO_FILE else name, match[2] or match[3] or "")


def _unquoted(name: str) -> str:
    """Git puts an unusual name in quotes, with its bytes as C escapes."""
    if not re.fullmatch(r'"(?:[^\\"]|\\[0-3][0-7]{2}|\\[abfnrtv"\\])+"', name):
        return name
    return os.fsdecode(codecs.decode(name[1:-1].encode(), "unicode_escape").encode("latin-1"))


def _read_hunks(rows: Rows, new_name: str | None, *, is_generated: bool) -> list[Hunk]:
    hunks = []
    while rows.peek(rows.after_blanks()).startswith("@@"):
        rows.at += rows.after_blanks()
        hunks.append(_read_hunk(rows, is_generated=is_generated))
    if not hunks and (new_name or is_generated):
        raise rows.error(f"has no `@@` line under it, {_CUT}", rows.at - 1)
    return hunks


def _read_hunk(rows: Rows, *, is_generated: bool) -> Hunk:
    start, ranges = rows.at, RANGES.match(rows.peek())
    counts = ranges and (int(ranges[2] or 1), int(ranges[3] or 1))
    hunk = Hunk(start, is_generated=is_generated)
    hunk.read_header(rows.peek())
    rows.at += 1
    while rows:
        blanks = rows.after_blanks()
        owed = (counts[0] - len(hunk.old), counts[1] - len(hunk.new)) if counts else (-1, -1)
        if _goes_on(rows, blanks, is_counted=owed == (0, 0)):
            for _ in range(blanks + 1):
                hunk.read_line(rows)
        elif 0 < owed[0] == owed[1] <= blanks:  # Empty lines at its end are context if they count.
            for _ in range(owed[0]):
                hunk.read_line(rows)
        else:
            break
    is_miscounted = counts != (len(hunk.old), len(hunk.new))
    if counts and is_miscounted and not (_starts_file(rows) or _MAY_END_A_HUNK.match(rows.peek())):
        raise rows.error("is in no hunk: it lacks its space, `+` or `-`")
    if not set(hunk.signs) - {" "}:
        raise rows.error(f"starts a hunk that changes nothing, {_CUT}", start)
    if counts and is_miscounted:
        _check_miscount(rows, hunk, counts)
    elif not counts and not hunk.old and not hunk.anchors:
        hunk.line = 0  # With nothing to place it by, it can only fill an empty file.
    return hunk


def _goes_on(rows: Rows, ahead: int, *, is_counted: bool) -> bool:
    """Whether the line that far ahead is one of the hunk's."""
    row = rows.peek(ahead)
    if row[:1] not in (" ", "+", "-", "\\") and row != "\r":
        return False
    if _starts_file(rows, ahead):  # Or `-- a` is replaced by `++ b`.
        return not is_counted and not rows.peek(ahead + 2).startswith("@@")
    return not (is_counted and row == "-- ")


def _check_miscount(rows: Rows, hunk: Hunk, counts: tuple[int, int]) -> None:
    """Models often miscount, which is forgiven unless it may be a sign of lines that were lost."""
    absent_old, absent_new = counts[0] - len(hunk.old), counts[1] - len(hunk.new)
    if hunk.is_generated:  # A program counts rightly, so only added context is harmless.
        is_harmless = absent_old == absent_new < 0
    elif absent_old >= 0 and absent_new >= 0:
        is_harmless = absent_old == absent_new and hunk.signs[-1] == " "
    else:  # Without old lines, nothing would show that it is in the wrong place.
        is_harmless = bool(hunk.old) or not hunk.line
    # A `+++` header that has lost its `---` looks like an added line.
    if not is_harmless or any(line.startswith("++ ") for line in hunk.new):
        has = f"has {len(hunk.old)} old and {len(hunk.new)} new lines under it, {_CUT}"
        raise rows.error(f"{has}. If it is whole, mend the counts or write a bare `@@`", hunk.row)
