"""Places in source files, however a tool writes them, and whose code they are in."""

import re

from attrs import frozen

__all__ = ["Place", "find_place", "in_library", "is_path", "leading_place"]

_PLACE = re.compile(
    r"""(?<![\w@~+./\\-])(?P<path>(?:[A-Za-z]:(?=[\\/]))?[\w@~+./\\-]++)
    (?: :(\d{1,7})(?!\d)(?:[:.](\d{1,5})(?!\d))?                # a.c:3:7
      | (?::\ ?|\ )?[(\[](\d{1,7})[,:]\ ?(\d{1,5})[)\],]        # a.ts(3,7)  A.java:[3,7]
      | :\ (\d{1,7})(?=:\ )                                     # a.groovy: 3:
      | \((\d{1,7})\)(?=\ ?:)                                   # a.c(3):
      | ["']?[,:]?\ ?(?:on\ |at\ |\()?line\ (\d{1,7})(?:,\ (?:col\w*|characters?)\ (\d{1,5}))?
    )""",
    re.VERBOSE,
)
_FILE_NAME = re.compile(r"(?:\.[A-Za-z][\w+]{0,9}|[Mm]akefile|Dockerfile|Rakefile|Gemfile)$")
_HOST = re.compile(r"^//[^/]|^[^/]*\.(?:com|org|net|io|dev|internal|local|test|example|invalid)$")
_PATH = re.compile(r"(?:[A-Za-z]:)?[\w@~+./\\\[\]()-]+")
_LIBRARY = re.compile(
    r"(?:site|dist)-packages|node_modules|\bnode:|\(internal/|<frozen |<internal:|\(<anonymous>\)"
    r"|/usr/(?:local/)?(?:lib|include|share|go)\b|/lib/(?:python|ruby|perl|x86_64|aarch64)"
    r"|/rustc/|\.cargo/registry|\.rustup/|/gems/|\bvendor/|/pkg/mod/|hostedtoolcache|/include/c\+\+"
    r"|/src/(?:runtime|testing|reflect)/|_testmain\.go|/sysdeps/|/libsanitizer/|/csu/"
    r"|\(str[a-z]+\.c:|/usr/bin/\w+:\d|\(index \d"
    r"|File \"\w[\w/]*\.(?:pyx|pxi|pxd)\"|Native Method|Unknown Source|\bjava\.base[/@]"
    r"|^\s*(?:at )?(?:\w+//)?(?:javax?|jdk|sun|junit|kotlinx?|scala|groovy|clojure|reactor"
    r"|worker\.org|io\.netty|com\.(?:sun|fasterxml|intellij)|System|Microsoft|Xunit|NUnit"
    r"|org\.(?:junit|opentest4j|gradle|apache\.(?:maven|tools|catalina|tomcat|coyote)"
    r"|springframework|testng|assertj|hamcrest|mockito"
    r"|codehaus|eclipse|hibernate|scalatest))\.[\w.$<>`]+ ?\("
)


@frozen
class Place:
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
    line, *column = (int(number) for number in match.groups()[1:] if number)
    path = path[2:] if path.startswith(("///", "./")) else path
    return Place(path, line, column[0] if column else None)
