"""Findings that a tool lists by row, under a line that names their file."""

import re
from collections.abc import Sequence

from toolgist.summarize.runs.places import Place, is_path

__all__ = ["file_heading", "is_listed_row", "named_file", "row_place", "without_row"]

_ROW = re.compile(
    r"\s*+(?:[Ll]ine |L: *)?(?P<line>\d{1,7})"
    r"(?:(?::| \| P: *)(?P<column>\d{1,5}))?(?::?\s++(?:\| *)?)"
)
_LISTED = re.compile(
    r"\s+\d+:\d+:? +\w|\d+:\d+ +[A-Z]+\d|L: *\d+ \| P: *\d+ \||\s*+\d+ \| (?:ERROR|WARNING) +\|"
)
_CAPTIONED = re.compile(r"\W*+(?:(?:FILE|File|Line)\b:? +)?\[?([^\s\]]+?)\]?:?(?: FAIL)?")
_COUNT = re.compile(r"(?i)found \d|\W+$")
_REACH_LINES = 300
_MAX_HEADING_CHARS = 300


def is_listed_row(text: str) -> bool:
    """Whether it is one for certain, whatever its words."""
    return _LISTED.match(text) is not None


def without_row(text: str) -> str | None:
    """What follows the row and column that `text` starts with."""
    row = _ROW.match(text)
    return text[row.end() :] if row else None


def row_place(text: str, path: str) -> Place:
    row = _ROW.match(text)
    return Place(path, int(row["line"]), int(row["column"] or 0) or None) if row else Place(path)


def named_file(heading: str) -> str | None:
    if is_path(path := heading.strip().rstrip(":")):
        return path
    named = _CAPTIONED.fullmatch(heading) if len(heading) < _MAX_HEADING_CHARS else None
    return named[1] if named and is_path(named[1]) else None


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def file_heading(lines: Sequence[str], row: int) -> int | None:
    margin = _indent(lines[row])
    for index in range(row - 1, max(0, row - _REACH_LINES) - 1, -1):
        text = lines[index]
        if text[:1].isspace():
            if _indent(text) <= margin and named_file(text):
                return index
        elif text and not (_ROW.match(text) or _COUNT.match(text)):
            return index if named_file(text) else None
    return None
