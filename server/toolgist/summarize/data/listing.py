"""Lists of paths: from `find` and the like, `ls`, `tree`, or a tool."""

import heapq
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import Factory, define, evolve

from toolgist.core.facts import Listing
from toolgist.core.subject import Subject
from toolgist.core.summary import ALL_NAMED, Evidence, Group, Room, Row, Summary
from toolgist.summarize.data.folders import FolderTree, shared_folder
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.renderings import items, listed, quote, strays
from toolgist.summarize.usual.column import amount, rare
from toolgist.text.lines import count_of

__all__ = ["listing_headline", "summarize_find", "summarize_ls", "summarize_tool"]

_PATH = re.compile(r"(?:[A-Za-z]:)?(?:[^\s:]++ ?){1,6}")
_SIZE_OR_MODE = re.compile(r"[\d.,]+[KMG]? |[-dl][-rwx]{9}")
_ONLY_FILES = re.compile(r"-t(?:ype)? ?f\b|-i?name \S*\.\w|-files|--name-only|\b(?:rg|grep) ")
_MAX_FOLDERS, _MAX_FILES = 3, 10
_HEADLINE_BYTES = 260
"""80 tokens, with room to spare for names that tokenize badly."""
_MAX_INTENDED = 30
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


def summarize_tool(subject: Subject) -> Summary | None:
    """For `glob` and `list_directory`, ours or a host's."""
    if isinstance(subject.facts, Listing):
        return _summarize_paths(subject, subject.facts.paths, _Listed())
    if subject.failed:
        return None
    if summary := summarize_ls(subject):
        return summary
    output = subject.output
    paths = [line.strip() for line in output.lines if line.strip()]
    if all(path.startswith(("{", "[")) and path.endswith(("}", "]")) for path in paths):
        return None  # Records, which are better read as JSON.
    if output.complete and any(path.count(" ") <= 2 for path in paths):
        return _summarize_paths(subject, paths, _Listed())
    # These lines are not paths, or too many to count by folder.
    headline = f"Listed {count_of(output.total_lines, 'item')}"
    return Summary(headline, noise=(), name="listing") if output.total_lines > 1 else None


def summarize_find(subject: Subject) -> Summary | None:
    """For a path on each line: find, fd, git ls-files, grep -l, a plain ls."""
    output = subject.output
    paths, others = [], []
    for index, line in enumerate(output.lines):
        if _PATH.fullmatch(line) and not _SIZE_OR_MODE.match(line) and _stands_alone(line):
            paths.append(line.removeprefix("./"))
        elif line:
            others.append(index)
    if len(paths) < len(output.lines) * (1 - _MAX_STRAY_SHARE) or (subject.failed and not others):
        return None
    if not output.complete:
        return Summary(count_of(output.total_lines, "line"), noise=(), name="listing")
    # Only a path that has others below it is known to be a folder.
    folders = {path.rpartition("/")[0] for path in paths}
    only_folders = bool(re.search(r"-t(?:ype)? ?d\b", subject.command))
    paths = [
        path.rstrip("/") + "/" if only_folders or path in folders else path
        for path in paths
        if path != "."
    ]
    summary = _summarize_paths(subject, paths, _Listed(strays=others))
    if only_folders or _ONLY_FILES.search(subject.command):
        return summary
    if not summary.data["directories"]:
        return evolve(
            summary, headline=f"Listed {count_of(len(paths), 'item')}", opening=None, data={}
        )
    unsure = summary.headline.replace(" files,", " files or empty directories,", 1)
    return evolve(summary, headline=unsure, opening=unsure.partition(". ")[0])


def _stands_alone(line: str) -> bool:
    """Words before the first slash, or with no slash or extension, are likelier a sentence."""
    first, slash, _ = line.partition("/")
    return " " not in first or (not slash and "." in line[-6:-1])


def _summarize_paths(subject: Subject, paths: Sequence[str], listed: _Listed) -> Summary:
    def ranked(room: Room) -> Iterator[Evidence]:
        has_strays = yield from strays(room, subject.output, listed.strays)
        yield from _notable(listed)
        scores = interest(subject.intent, paths)
        wanted = heapq.nlargest(_MAX_INTENDED, scores, key=scores.__getitem__)
        tree = FolderTree(dict.fromkeys(paths, 1), Group("", order=0))
        has_names = yield from room.within(1, tree.evidence(paths[index] for index in wanted))
        if has_names and has_strays and not (listed.entries or listed.links[2:]):
            yield ALL_NAMED
        if room.free > _WORTH_LINES:  # Sizes and dates were asked for too.
            lines = (quote(subject.output, index) for index in listed.entries)
            yield from room.within(1, (Evidence([row], section=1) for row in lines))

    folders = sum(path.endswith("/") for path in paths)
    headline = listing_headline(paths)
    return Summary(
        headline,
        opening=headline.partition(". ")[0],
        ranked=ranked,
        data={"files": len(paths) - folders, "directories": folders},
        name="listing",
    )


def listing_headline(paths: Sequence[str]) -> str:
    folders = [path for path in paths if path.endswith("/")]
    files = [path for path in paths if not path.endswith("/")]
    counts = f"{count_of(len(files), 'file')}, {count_of(len(folders), 'directory', 'directories')}"
    total = f"Listed {count_of(len(paths), 'item')} ({counts})"
    cut = len(shared_folder(paths))

    def outermost(group: list[str], count: int) -> list[str]:
        shallow = sorted(group, key=lambda path: path.count("/"))[: count + 1]
        return [path[cut:].removesuffix("/") for path in shallow]

    folders, files = outermost(folders, _MAX_FOLDERS), outermost(files, _MAX_FILES)
    for room in range(_MAX_FILES, -1, -1):
        parts = (
            listed("Directories", folders, min(room, _MAX_FOLDERS)),
            listed("Files", files, room),
        )
        headline = ". ".join(filter(None, (total, *parts))).replace("....", "...")
        if len(headline.encode(errors="replace")) <= _HEADLINE_BYTES:
            break
    return headline


def summarize_ls(subject: Subject) -> Summary | None:
    """For `ls -l`, `ls -R`, `ls -lR` and `tree`."""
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
    return _summarize_paths(subject, paths, listed)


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
            listed.links += [folders[-1] + branch[2]] if " -> " in branch[2] else []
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
        group = Group("", parent=group, totals={"": len(files) - count})
        yield Evidence(
            [Row(f"  {access[at]} {listed.names[at]}", parent=group) for at, _ in sorted(odd)]
        )
