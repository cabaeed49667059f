"""Finds the source file that a path in an output stands for."""

import bisect
import functools
import itertools
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import unquote

from attrs import evolve

from toolgist.files.anchors import Anchor, anchor_at, checksums, source_lines
from toolgist.present.columns import code_point_column
from toolgist.search.ignores import Ignores
from toolgist.search.walk import Skipped, walk
from toolgist.store.output import Output
from toolgist.store.reader import Reader
from toolgist.store.record import Record
from toolgist.text.shell import commands_of
from toolgist.text.terminal import strip_escapes
from toolgist_protocol import Finding

__all__ = [
    "Sources",
    "anchors_of",
    "entered_folders",
    "folder_option",
    "located",
    "path_of",
    "source_folders",
]

_MAX_ENTRIES = 20_000
"""In a larger tree, finding a file by the end of its path would hold up the reply."""
_REMEMBERED_PATHS = 4096
_KEPT_SOURCES = 8
_REPORT_LINES = 4
_REPORT_CHARS = 4000
_TAKES_A_FOLDER = re.compile(r"g?make|ninja|go|cargo|p?npm|yarn|uv|poetry")
_FOLDER_OPTION = re.compile(r"(?:-[kswB]*C|--(?:directory|prefix|cwd|dir)(?:=|$))(.*)")
_ANNOUNCEMENT = re.compile(
    r"(?:make|ninja)(?:\.exe)?(?:\[(\d{1,3})\])?\s?: "
    r"([\w ]{1,40})[`'‘\"„“”«「]\s?(.+?)\s?['’\"“”»」]([\w ]{0,40})\s*$"
)
"""A folder's name in quotes, between words in any of make's languages."""
_MAKE = re.compile(rb"make[\[:.\xc2]")
_ANNOUNCED_WITHIN_BYTES = 8 << 20
"""An output that enters no folder in this much of its start is not searched further."""
_ANNOUNCEMENT_BYTES = 1024


class Entered(NamedTuple):
    """From `line` of an output on, a build works in `folders`: several, if it runs in parallel."""

    line: int
    folders: tuple[Path, ...]


class Sources:
    """Remembers what it has seen of the disk, so make one for each use."""

    def __init__(self, folders: Sequence[Path], entered: Sequence[Entered] = ()) -> None:
        """`folders` are tried in order, after those that a build has entered."""
        self._folders = list(dict.fromkeys(folders))
        self._entered = entered
        self._look_up = functools.lru_cache(_REMEMBERED_PATHS)(self._files)

    @classmethod
    def of(cls, record: Record, workspace: Sequence[Path], output: Output) -> Self:
        folders = source_folders(record, workspace)
        options = (
            folder_option(one.words, folders[0]) for one in commands_of(record.command or "")
        )
        named = tuple(dict.fromkeys(filter(None, options)))
        announced = list(entered_folders(output, folders[0]))
        # A build that names the folders that it enters is in none of them elsewhere.
        silent = tuple(set(named).difference(*(one.folders for one in announced)))
        entered = [Entered(line, inside or silent) for line, inside in [(0, ()), *announced]]
        return cls(folders, entered)

    def exact(self, path: str, line: int = 0) -> Path | None:
        """`line` is where the output has `path`."""
        found = self._look_up(path, self._entered_at(line))
        return found[0] if len(found) == 1 else None

    def find(self, path: str, line: int = 0) -> Path | None:
        """As `exact`; else the only file whose path ends so, as Go and Java tools name them."""
        if self._look_up(path, self._entered_at(line)):
            return self.exact(path, line)
        return self._by_ending(path, [*self._entered_at(line), *self._folders][0])

    def _entered_at(self, line: int) -> tuple[Path, ...]:
        count = bisect.bisect_right(self._entered, line, key=lambda entered: entered.line)
        return self._entered[count - 1].folders if count else ()

    def _files(self, path: str, entered: Sequence[Path]) -> list[Path]:
        """Those that `path` may as well stand for."""
        if not _is_local(path):
            return []
        for folders in (entered, *([folder] for folder in self._folders)):
            candidates = {os.path.normpath(os.path.join(folder, path)) for folder in folders}
            if files := [Path(one) for one in candidates if os.path.isfile(one)]:
                return files
        return []

    def _by_ending(self, path: str, folder: Path) -> Path | None:
        parts = [part for part in re.split(r"[/\\]", path) if part.strip(".")]
        if os.path.isabs(path) or not parts or "." not in parts[-1]:
            return None
        ending = "/" + "/".join(parts)
        matches = [Path(file) for file in self._by_name.get(parts[-1], ()) if file.endswith(ending)]
        nearest = [file for file in matches if file.is_relative_to(folder)] or matches
        return nearest[0] if len(nearest) == 1 else None

    @functools.cached_property
    def _by_name(self) -> dict[str, list[str]]:
        """It is empty for a very large tree: part of one cannot show that a name is unique."""
        outermost = [one for one in self._folders if set(one.parents).isdisjoint(self._folders)]
        entries = itertools.chain.from_iterable(
            walk(folder, Ignores.inside(folder, folder), Skipped(), check=lambda: None)
            for folder in outermost
        )
        by_name: dict[str, list[str]] = {}
        for count, (path, kind) in enumerate(entries):
            if count == _MAX_ENTRIES:
                return {}
            if kind == "file":
                by_name.setdefault(path.rpartition("/")[2], []).append(path)
        return by_name


def source_folders(record: Record, workspace: Sequence[Path]) -> list[Path]:
    """Where the paths in a result's output may start, the likeliest first."""
    cwd = Path(record.details.cwd or workspace[0])
    folders = [cwd, *workspace]
    for command in commands_of(record.command or ""):
        if command.program == "cd" and len(command.words) == 2:
            folders.insert(0, _joined(folders[0], command.words[1]))
    return folders


def folder_option(words: Sequence[str], start: Path) -> Path | None:
    """The folder that a program is told to work in, as by `make -C lib`."""
    if not (words and _TAKES_A_FOLDER.fullmatch(os.path.basename(words[0]))):
        return None
    folder = start
    for word, following in itertools.pairwise([*words[1:], ""]):
        if word == "--":
            break
        if option := _FOLDER_OPTION.match(word):
            folder = _joined(folder, option[1] or following)
    return folder if folder != start and os.path.isdir(folder) else None


def entered_folders(output: Output, start: Path) -> Iterator[Entered]:
    """Follows the lines in which make and ninja say "Entering directory".

    In a translation, the first words that make says of a folder are those for entering.
    """
    inside: list[tuple[int, Path]] = []
    entering = ""
    for line, (depth, before, name, after) in _announcements(output):
        place, words = (int(depth or 0), _joined(start, name)), before + after
        is_translated = not words.endswith("ing directory ")
        if is_translated and not (_is_local(name) and os.path.isabs(name) and os.path.isdir(name)):
            continue
        if is_translated:
            entering = entering or words
        if words in (entering, "Entering directory "):
            # Only sub-makes run side by side, and ninja never says that it leaves.
            inside = [*inside, place] if depth else [place]
        elif place in inside:
            inside.remove(place)
        deepest = max((level for level, _ in inside), default=0)
        yield Entered(line, tuple(folder for level, folder in inside if level == deepest))


def located(
    findings: Sequence[Finding], record: Record, workspace: Sequence[Path], reader: Reader
) -> list[Finding]:
    """Each with the address of its file, if that exists, and with its column in code points."""
    sources = Sources.of(record, workspace, reader.output)
    lines_of = functools.lru_cache(_KEPT_SOURCES)(source_lines)

    def locate(finding: Finding) -> Finding:
        at, line, column = finding.output_line or 0, finding.line, finding.column
        if not (source := finding.path and sources.find(finding.path, at)):
            return evolve(finding, uri=None)
        if column and line and line <= len(lines := lines_of(source)):
            column = code_point_column(
                column,
                source.name,
                lines[line - 1].removesuffix(b"\r"),
                lambda: reader.window(at or 1, 1, _REPORT_CHARS, _REPORT_LINES).text.split("\n"),
                record.command or "",
            )
        return evolve(finding, uri=source.as_uri(), column=column)

    return list(map(locate, findings))


def anchors_of(findings: Sequence[Finding]) -> list[Anchor | None]:
    """What each finding's line is like now, so that an editor can find it after any edits."""
    sums_of = functools.lru_cache(_KEPT_SOURCES)(checksums)

    def anchor(uri: str | None, line: int | None) -> Anchor | None:
        sums = sums_of(path_of(uri)) if uri and line else []
        return anchor_at(sums, line - 1) if line and line <= len(sums) else None

    return [anchor(finding.uri, finding.line) for finding in findings]


def path_of(uri: str) -> Path:
    """Undoes `Path.as_uri`."""
    path = re.sub(r"^file:(?:///(?=[A-Za-z]:)|//(?=/))?", "", uri)
    return Path(unquote(path, errors="surrogateescape"))


def _announcements(output: Output) -> Iterator[tuple[int, Sequence[str]]]:
    last_line, offset, line, rest = 0, 0, 1, b""
    for chunk in output.chunks():
        if offset > _ANNOUNCED_WITHIN_BYTES and not last_line:
            return
        whole, newline, rest = (rest[-_ANNOUNCEMENT_BYTES:] + chunk).rpartition(b"\n")
        for number, data in enumerate(whole.split(b"\n") if _may_announce(whole) else (), line):
            if not _may_announce(end := data[-_ANNOUNCEMENT_BYTES:]):
                continue
            if match := _ANNOUNCEMENT.search(strip_escapes(end.decode(errors="surrogateescape"))):
                last_line = number
                yield number, match.groups()
        offset, line = offset + len(chunk), line + whole.count(b"\n") + len(newline)


def _may_announce(data: bytes) -> bool:
    """Many times quicker than the whole pattern."""
    return b"ing directory " in data or bool(_MAKE.search(data))


def _is_local(path: str) -> bool:
    """On Windows, looking for any other would contact the host that an output names."""
    return not path.replace("\\", "/").startswith("//")


def _joined(folder: Path, name: str) -> Path:
    return Path(os.path.normpath(folder / os.path.expanduser(name)))
