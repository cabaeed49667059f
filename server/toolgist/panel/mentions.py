"""What in a line may name a source file. Generous, since the disk then decides."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from toolgist.summarize.lines.places import POSITION, in_library

__all__ = ["Mention", "Spelling", "mentions"]

_MENTION = re.compile(
    r"""(?<![\w@~+./\\-])
    (?P<url>file://(?:/(?=[A-Za-z]:))?)?
    (?P<path>(?:[A-Za-z]:(?=[\\/]))?[\w@~+./\\-](?:[\w@~+./\\-]|%[0-9A-F]{2})*+)"""
    + f"{POSITION}?",
    re.VERBOSE,
)
_EXTENSION = re.compile(r"\w\.[A-Za-z][\w+]{0,9}$")
_LETTER = re.compile(r"[^\W\d_]")
_JVM_FRAME = re.compile(r"(?<![\w$.])((?:[a-z_]\w*+\.)++)[A-Z][\w$]*+\.[\w$<>-]++\($")
_MAX_PATH_CHARS = 260
_OPENERS = (" ", " (", '"', "'")


class Spelling(NamedTuple):
    start: int
    path: str


class Mention(NamedTuple):
    spellings: list[Spelling]
    """Where it may start and the path it then names, the likeliest first."""
    end: int
    line: int | None
    column: int | None


def mentions(text: str) -> Iterator[Mention]:
    for match in _MENTION.finditer(text):
        path, start = match["path"], match.start()
        if len(path) > _MAX_PATH_CHARS:
            continue
        if match.lastindex != 2:
            if _LETTER.search(path) and not path.startswith("//"):
                line, *column = (int(number) for number in match.groups()[2:] if number)
                spellings = _spellings(text, match)
                yield Mention(spellings, match.end(), line, column[0] if column else None)
        elif _EXTENSION.search(path := path.rstrip(".")):
            spellings = [Spelling(start, unquote(path) if match["url"] else path)]
            if path.startswith(("a/", "b/")):  # A diff's.
                spellings.append(Spelling(start, path[2:]))
            yield Mention(spellings, match.start("path") + len(path), None, None)


def _spellings(text: str, match: re.Match[str]) -> list[Spelling]:
    start, path = match.start(), match["path"]
    if match["url"]:
        return [Spelling(start, unquote(path))]
    origin = max(0, start - _MAX_PATH_CHARS)
    before = text[origin:start]
    if before.endswith("(") and (frame := _JVM_FRAME.search(before)):
        # The JDK's List.java is not the project's, and Kotlin need not keep to package folders.
        in_package = Spelling(start, frame[1].replace(".", "/") + path)
        return [in_package] if in_library(text) else [in_package, Spelling(start, path)]
    # Spaces and brackets end a word, but not always a path: `app/[id]/my page.tsx:3`.
    starts = {origin + before.rfind(mark) + len(mark) for mark in _OPENERS if mark in before}
    starts.add(origin + len(before) - len(before.lstrip()))
    longer = [Spelling(at, text[at : match.end("path")]) for at in sorted(starts) if at < start]
    return [*longer, Spelling(start, path)]
