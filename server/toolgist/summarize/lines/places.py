"""Places in source files, however a tool writes them, and whose code they are in."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from toolgist.text.lines import indent_of

__all__ = [
    "POSITION",
    "Place",
    "file_heading",
    "find_place",
    "in_library",
    "is_listed_row",
    "is_path",
    "leading_place",
    "named_file",
    "row_place",
    "without_row",
]

POSITION = r"""
    (?: :(\d{1,7})(?!\d)(?:[:.](\d{1,5})(?!\d))?                # a.c:3:7
      | (?::\ ?|\ )?[(\[](\d{1,7})[,:]\ ?(\d{1,5})[)\],]        # a.ts(3,7)  A.java:[3,7]
      | :\ (\d{1,7})(?=:\ )                                     # a.groovy: 3:
      | \((?P<bracketed>\d{1,7})\)                              # a.c(3)
      | ["']?[,:]?\ ?(?:on\ |at\ |\()?line\ (\d{1,7})(?:,\ (?:col\w*|characters?)\ (\d{1,5}))?
    )"""
"""What follows a path, as a verbose pattern. The groups that match are the line and the column."""
_PLACE = re.compile(
    r"(?<![\w@~+./\\-])(?P<path>(?:[A-Za-z]:(?=[\\/]))?[\w@~+./\\-]++)" + POSITION, re.VERBOSE
)
_FILE_NAME = re.compile(r"(?:\.[A-Za-z][\w+]{0,9}|[Mm]akefile|Dockerfile|Rakefile|Gemfile)$")
_HOST = re.compile(r"^//[^/]+$|^[^/]*\.(?:com|org|net|io|dev|internal|local|test|example|invalid)$")
_PATH = re.compile(r"(?:[A-Za-z]:)?[\w@~+./\\\[\]()-]+")
_LIBRARY = re.compile(
    r"(?:site|dist)-packages|node_modules|\bnode:|\(internal/|<frozen |<internal:|\(<anonymous>\)"
    r"|/usr/(?:local/)?(?:lib|include|share|go)\b|/lib/(?:python|ruby|perl|x86_64|aarch64)"
    r"|/rustc/|\.cargo/registry|\.rustup/|/gems/|\bvendor/|/pkg/mod/|hostedtoolcache|/include/c\+\+"
    r"|/src/(?:runtime|testing|reflect)/|_testmain\.go|/sysdeps/|/libsanitizer/|/csu/"
    r"|\(str[a-z]+\.c:|/usr/bin/\w+:\d|\(index \d"
    r"|File \"\w[\w/]*\.(?:pyx|pxi|pxd)\"|Native Method|Unknown Source|\b(?:java|jdk)\.[a-z]+[/@]"
    r"|^\s*(?:at )?(?:\w+//)?(?:javax?|jdk|sun|junit|kotlinx?|scala|groovy|clojure|reactor"
    r"|worker\.org|io\.netty|com\.(?:sun|fasterxml|intellij)|System|Microsoft|Xunit|NUnit"
    r"|org\.(?:junit|opentest4j|gradle|apache\.(?:maven|tools|catalina|tomcat|coyote)"
    r"|springframework|testng|assertj|hamcrest|mockito"
    r"|codehaus|eclipse|hibernate|scalatest))\.[\w.$<>`]+ ?\("
)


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


class Place(NamedTuple):
    path: str
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


def find_place(text: str) -> Place | None:
    return next(filter(None, map(_place, _PLACE.finditer(text))), None)


def leading_place(text: str) -> tuple[Place, str] | None:
    """The place that `text` starts with, and what follows it."""
    match = _PLACE.match(text.lstrip().removeprefix("file://"))
    place = _place(match) if match else None
    return (place, match.string[match.end() :]) if match and place else None


def is_path(text: str) -> bool:
    return bool(_PATH.fullmatch(text) and _FILE_NAME.search(text[-12:]))


def in_library(text: str) -> bool:
    return _LIBRARY.search(text) is not None


def _place(match: re.Match[str]) -> Place | None:
    path = match["path"]
    if not _FILE_NAME.search(path[-12:]) or _HOST.search(path):
        return None
    if match["bracketed"] and not match.string.startswith((":", " :"), match.end()):
        return None  # A call, such as `items.add(3)`.
    line, *column = (int(number) for number in match.groups()[1:] if number)
    path = path[2:] if path.startswith(("///", "./")) else path
    return Place(path, line, column[0] if column else None)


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


def file_heading(lines: Sequence[str], row: int) -> int | None:
    margin = indent_of(lines[row])
    for index in range(row - 1, max(0, row - _REACH_LINES) - 1, -1):
        text = lines[index]
        if text[:1].isspace():
            if indent_of(text) <= margin and named_file(text):
                return index
        elif text and not (_ROW.match(text) or _COUNT.match(text)):
            return index if named_file(text) else None
    return None
