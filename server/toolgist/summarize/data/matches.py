"""A search's matches by file: as `grep` reports them, or read from any grep-like output."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from toolgist.core.facts import FileMatches, Matches
from toolgist.core.subject import Excerpt

__all__ = ["Hit", "hits_of", "read_matches"]

_PATH = r"(?:[A-Za-z]:)?[^\s:][^:]{0,400}"
_NUMBERED = re.compile(rf"({_PATH}):\d+:")
_UNNUMBERED = re.compile(r"((?:[A-Za-z]:)?[^\s:\"'(=\[{<]{1,400}):")
_LOOKS_LIKE_A_FILE = re.compile(r"/|\.[A-Za-z]\w*$|file$")
_TIME_START = re.compile(r"(?:[ \[]|\dT)\d+$")
_NUMBER = re.compile(r"(\d{1,10})([:-])")
_REMARK = re.compile(r"(?:[ef]?grep|rg): |Binary file .* matches$")
_MIN_SHARE = 0.9


class Hit(NamedTuple):
    output_line: int
    path: str
    number: int | None
    text: str
    is_match: bool


def hits_of(file: FileMatches, output: Excerpt, lines: Sequence[int]) -> list[Hit]:
    """Those of `lines`, which are the file's own, that are at hand."""
    sample = file.sample.decode(errors="replace").split("\n")[:-1] if not output.complete else []
    hits = []
    for line in lines:
        text, mark = output.line(line), ":"
        if text is None:
            text = sample[line - file.lines[0]] if line - file.lines[0] < len(sample) else "--"
        elif file.path and text.startswith((file.path + ":", file.path + "-")):
            mark, text = text[len(file.path)], text[len(file.path) + 1 :]
        if numbered := _NUMBER.match(text):
            number, text = int(numbered[1]), text[numbered.end() :]
            hits.append(Hit(line, file.path, number, text, numbered[2] == ":"))
        elif text != "--":
            hits.append(Hit(line, file.path, None, text, mark == ":"))
    return hits


def read_matches(output: Excerpt) -> Matches | None:
    """For what is known to be a search: a compiler's diagnostics have the same form."""
    for reader in (_with_paths(_NUMBERED), _under_headings, _with_paths(_UNNUMBERED)):
        if matches := _grouped(output, reader(output.lines)):
            return matches
    return None


_Owner = tuple[str, bool] | None
"""A line's file, and whether the line is a match."""


def _with_paths(pattern: re.Pattern[str]) -> Callable[[Sequence[str]], list[_Owner]]:
    def read(lines: Sequence[str]) -> list[_Owner]:
        found = [match[1] if (match := pattern.match(line)) else None for line in lines]
        plausible = {path for path in set(found) if path and _is_path(path)}
        owners: list[_Owner] = [(p, True) if p and p in plausible else None for p in found]
        # Context, as `path-12-text`, stands next to a match. Its text may look like one.
        for step in (1, -1):
            for index in range(len(lines))[::step][1:]:
                near = owners[index - step]
                if near and _is_context(lines[index], owners[index], lines[index - step], near[0]):
                    owners[index] = (near[0], False)
        return owners

    return read


def _is_path(text: str) -> bool:
    """Not the start of a time of day, as in `Mar 3 12:30:05`, nor a sentence."""
    if " " in text or text[-1].isdigit():
        return bool(_LOOKS_LIKE_A_FILE.search(text)) and not _TIME_START.search(text)
    return not _REMARK.match(text + ": ")


def _is_context(line: str, owner: _Owner, neighbour: str, path: str) -> bool:
    if not line.startswith(path + "-"):
        return False
    own, other = (_NUMBER.match(text, len(path) + 1) for text in (line, neighbour))
    return owner is None or bool(own and other and abs(int(own[1]) - int(other[1])) <= 1)


def _under_headings(lines: Sequence[str]) -> list[_Owner]:
    """As ripgrep prints for a terminal; or with no heading at all, for one file."""
    owners: list[_Owner] = []
    path = ""
    for index, line in enumerate(lines):
        if numbered := _NUMBER.match(line):
            owners.append((path, numbered[2] == ":"))
        elif line and (not index or not lines[index - 1]) and not _REMARK.match(line):
            path = line
            owners.append((path, False))
        else:
            owners.append(None)
    return owners


def _grouped(output: Excerpt, owners: Sequence[_Owner]) -> Matches | None:
    lines: dict[str, list[int]] = {}
    counts: dict[str, int] = {}
    others, strays = [], 0
    for index, (line, owner) in enumerate(zip(output.lines, owners, strict=True)):
        if owner is None:
            if line not in ("", "--"):
                others.append(index)
                strays += not _REMARK.match(line)
        elif line != owner[0]:
            lines.setdefault(owner[0], []).append(output.numbers[index])
            counts[owner[0]] = counts.get(owner[0], 0) + owner[1]
    if not any(counts.values()) or strays > len(owners) * (1 - _MIN_SHARE):
        return None
    return Matches([FileMatches(path, counts[path], lines[path]) for path in lines], others=others)
