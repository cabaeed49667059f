"""`ls -l`, `ls -R`, `ls -lR` and `tree`."""

import heapq
import re
from collections import Counter
from collections.abc import Sequence

from attrs import Factory, define, evolve

from toolgist.core.subject import Excerpt, Subject
from toolgist.core.summary import Row, Summary
from toolgist.summarize.data.paths import summarize_paths
from toolgist.summarize.renderings import quote, size_of, stray_rows, wrapped
from toolgist.summarize.usual.column import amount, rare
from toolgist.text.notices import lines_gap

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
    lead = [*stray_rows(output, listed.strays), *_notable(listed, output)]
    summary = summarize_paths(paths, subject.intent, lead)
    return _with_whole_lines(summary, output) if listed.entries else summary


def _read_ls(lines: Sequence[str]) -> _Listed:
    listed, folder, has_headings = _Listed(), "", False
    is_long = any(map(_LONG.match, lines[:12]))
    for index, line in enumerate(lines):
        if entry := is_long and _LONG.match(line):
            name, arrow, _ = entry["name"].partition(" -> ")
            if name.rstrip("/") not in (".", ".."):
                path = folder + name.rstrip("/") + "/" * (entry["type"] == "d")
                listed.paths[path] = None
                listed.links += [folder + entry["name"]] * bool(arrow)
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


def _notable(listed: _Listed, output: Excerpt) -> list[Row]:
    """What a long listing says beyond names: the largest files, links, and odd modes or owners."""
    files = {index: entry for index, entry in listed.entries.items() if entry["type"] == "-"}
    largest = heapq.nlargest(_LARGEST, files, key=lambda index: amount(files[index]["size"]) or 0)
    sizes = [f"{listed.names[index]} ({files[index]['size']})" for index in largest]
    rows = wrapped("Largest: ", sizes) if sizes else []
    if listed.links:
        more = [f"+{len(listed.links) - 2} more"] * (len(listed.links) > 2)
        rows += wrapped("Links: ", [*listed.links[:2], *more])
    access = {
        index: " ".join([entry[0][:10], *entry[0][: entry.start("size")].split()[2:]])
        for index, entry in files.items()
    }
    scores = rare(Counter(access.values()))
    scored = [(index, scores[mode]) for index, mode in access.items() if mode in scores]
    if odd := heapq.nlargest(_MAX_ODD, scored, key=lambda pair: pair[1]):
        [(usual, count)] = Counter(access.values()).most_common(1)
        rows.append(Row(f"{count} files are {usual}, but not:"))
        rows += [Row(f"  {access[index]} {listed.names[index]}") for index, _ in sorted(odd)]
    return rows


def _with_whole_lines(summary: Summary, output: Excerpt) -> Summary:
    """Once every name has room, the rest goes to the listing's own lines, from its start."""

    def render(size: int) -> list[Row]:
        rows = [*summary.render(size)] if summary.render else []
        room = size - size_of(rows)
        if room < size // 4:
            return rows
        for index, line in enumerate(output.lines):
            if (room := room - len(line) - 1) < 0:
                return [*rows, Row(lines_gap(index + 1, output.total_lines))]
            rows.append(quote(output, index))
        return rows

    return evolve(summary, render=render)
