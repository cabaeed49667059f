"""`ls -l`, `ls -R`, `ls -lR` and `tree`."""

import heapq
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import Factory, define, evolve

from toolgist.core.subject import Subject
from toolgist.core.summary import Evidence, Group, Room, Row, Summary
from toolgist.summarize.data.paths import summarize_paths
from toolgist.summarize.renderings import items, quote, strays
from toolgist.summarize.usual.column import amount, rare

__all__ = ["summarize"]

_LONG = re.compile(
    r"(?P<type>[-dlcbps])[-rwxsStT]{9}\S? +\d+ +(?:\S+ +){0,3}?(?P<size>[\d.,]+[BKMGT]?) +"
    r"(?:\S+ +\S+ +(?:\d\d?:\d\d|\d{4})|\d{4}-\d\d-\d\d [\d:.]+(?: [+-]\d{4})?) (?P<name>.+)"
)
_TOTAL = re.compile(r"total [\d.,]+[BKMGT]?|\d+ director(?:y|ies)(?:, \d+ files?)?")
_BRANCH = re.compile(r"((?:[│| \xa0][ \xa0]{3})*+)[├└|`][─-]{2} (.+)")
_MAX_ODD = 5
_LARGEST = 3
_MAX_STRAY_SHARE = 0.2
_WORTH_LINES = 0.25


@define
class _Listed:
    paths: dict[str, None] = Factory(dict)
    entries: dict[int, re.Match[str]] = Factory(dict)
    """The lines of a long listing, by index."""
    names: dict[int, str] = Factory(dict)
    links: list[str] = Factory(list)
    strays: list[int] = Factory(list)


def summarize(subject: Subject) -> Summary | None:
    output = subject.output
    if not output.complete:
        return None
    is_tree = any(map(_BRANCH.match, output.lines[:3]))
    listed = _read_tree(output.lines) if is_tree else _read_ls(output.lines)
    if not listed.paths or len(listed.strays) > len(output.lines) * _MAX_STRAY_SHARE:
        return None
    if subject.failed and not listed.strays:
        return None
    paths = [path for path in listed.paths if path + "/" not in listed.paths]

    def lead(room: Room) -> Iterator[Evidence]:
        yield from strays(room, output, listed.strays)
        yield from _notable(listed)

    def ranked(room: Room) -> Iterator[Evidence]:
        """Once every name has room, the rest goes to the listing's own lines."""
        yield from names.ranked(room) if names.ranked else ()
        lines = (quote(output, index) for index in listed.entries)
        if room.free > _WORTH_LINES:
            yield from room.within(1, (Evidence([row], section=1) for row in lines))

    names = summarize_paths(paths, subject.intent, lead)
    return evolve(names, ranked=ranked)


def _read_ls(lines: Sequence[str]) -> _Listed:
    listed, folder, has_headings = _Listed(), "", False
    is_long = any(map(_LONG.match, lines[:12]))
    for index, line in enumerate(lines):
        if entry := is_long and _LONG.match(line):
            name, arrow, _ = entry["name"].partition(" -> ")
            if name.rstrip("/") not in (".", ".."):
                path = folder + name.rstrip("/") + ("/" if entry["type"] == "d" else "")
                listed.paths[path] = None
                listed.links += [folder + entry["name"]] if arrow else []
                listed.entries[index] = entry
                listed.names[index] = path
        elif line.endswith(":") and not (index and lines[index - 1]):
            folder, has_headings = (line[:-1].rstrip("/") + "/").removeprefix("./"), True
            if index and folder:
                listed.paths[folder] = None
        elif line in ("", ".", "..") or _TOTAL.fullmatch(line):
            continue
        elif is_long or line.startswith("ls: "):
            listed.strays.append(index)
        else:
            listed.paths[folder + line] = None
    return listed if is_long or has_headings else _Listed()


def _read_tree(lines: Sequence[str]) -> _Listed:
    listed = _Listed()
    folders = [(lines[0].rstrip("/") + "/").removeprefix("./")]
    for index, line in enumerate(lines[1:], 1):
        if branch := _BRANCH.match(line):
            del folders[len(branch[1]) // 4 + 1 :]
            if len(folders) > 1:
                listed.paths[folders[-1]] = None
            path = folders[-1] + branch[2].partition(" -> ")[0]
            listed.paths[path] = None
            folders.append(path.rstrip("/") + "/")
        elif line and not _TOTAL.fullmatch(line):
            listed.strays.append(index)
    return listed


def _notable(listed: _Listed) -> Iterator[Evidence]:
    """What a long listing says beyond names: the largest files, links, and odd modes or owners."""
    files = {index: entry for index, entry in listed.entries.items() if entry["type"] == "-"}
    largest = heapq.nlargest(_LARGEST, files, key=lambda index: amount(files[index]["size"]) or 0)
    sizes = [f"{listed.names[index]} ({files[index]['size']})" for index in largest]
    yield Evidence([*items(Group("Largest", order=-0.9), sizes)])
    links = Group("Links", order=-0.8, totals={"": len(listed.links)})
    yield Evidence([*items(links, listed.links[:2])])
    access = {
        index: " ".join([entry[0][:10], *entry[0][: entry.start("size")].split()[2:]])
        for index, entry in files.items()
    }
    scores = rare(Counter(access.values()))
    scored = [(index, scores[mode]) for index, mode in access.items() if mode in scores]
    if odd := heapq.nlargest(_MAX_ODD, scored, key=lambda pair: pair[1]):
        [(usual, count)] = Counter(access.values()).most_common(1)
        group = Group(f"{count} files are {usual}, but not:", order=-0.7)
        yield Evidence(
            [Row(f"  {access[at]} {listed.names[at]}", parent=group) for at, _ in sorted(odd)]
        )
