"""`git status`, short or long and in any language, and `git diff --name-status`."""

import functools
import re
from collections.abc import Iterator, Sequence

from attrs import Factory, define, evolve

from toolgist.core.subject import Subject
from toolgist.core.summary import Evidence, Group, Room, Summary
from toolgist.summarize.data.folders import FolderTree
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.renderings import items, singly, strays
from toolgist_protocol import Finding

__all__ = ["summarize"]

_SECTIONS = {
    "Unmerged paths:": "conflicted",
    "Changes to be committed:": "staged",
    "Changes not staged for commit:": "not staged",
    "Untracked files:": "untracked",
    "Ignored files:": "ignored",
}
_ORDER = {name: at for at, name in enumerate([*_SECTIONS.values(), "changed"])}
_COLON = "(?:\\s?:|\N{FULLWIDTH COLON})"
_TITLE = re.compile(rf"(\S.{{0,80}}?){_COLON}")
_ENTRY = re.compile(rf"\t(?:([^/.]{{1,40}}?){_COLON} +)?(.+)")
_SHORT = re.compile(r"([ MADRCUT?!]{2}) (\S.*)|([MADRCUT])\d{0,3}\t(.+)")
_LETTERS = {"M": "modified", "A": "new file", "D": "deleted", "R": "renamed", "C": "copied"}
_UNMERGED = {
    "UU": "both modified",
    "AA": "both added",
    "DD": "both deleted",
    "AU": "added by us",
    "UA": "added by them",
    "DU": "deleted by us",
    "UD": "deleted by them",
}
_ROUTINE = ("  (", "no changes added", "nothing added", "Auto-merging ", "hint: ")
_BRANCH = ("On branch ", "HEAD detached ", "## ")
_MAX_OTHER_LINES = 14
_MAX_INTENDED, _MAX_WHOLE = 8, 1000
_SMALL_GROUP_SHARE = 0.3
_LONG_GROUP_SHARE = 0.5
"""A long list of like changes gets at most this share of the room."""


@define
class _Status:
    groups: dict[tuple[str, str], list[str]] = Factory(dict)
    """Paths, by their section and what happened to them."""
    others: list[int] = Factory(list)

    @property
    def ordered(self) -> list[tuple[str, str]]:
        """Sections with a title in another language keep their places."""
        return sorted(self.groups, key=lambda key: _ORDER.get(key[0], 0))

    def add(self, section: str, kind: str, path: str) -> None:
        self.groups.setdefault((section, kind), []).append(path)


def summarize(subject: Subject) -> Summary | None:
    output = subject.output
    status = _read(output.lines)
    if subject.failed or not output.complete or not status.groups:
        return None
    if len(status.others) > _MAX_OTHER_LINES:
        return None
    counts = dict.fromkeys((section for section, _ in status.ordered), 0)
    for (section, _), paths in status.groups.items():
        counts[section] += len(paths)
    branch = [index for index in status.others if output.lines[index].startswith(_BRANCH)][:1]
    told = ", ".join(f"{count} {section}" for section, count in counts.items())
    others = [index for index in status.others if index not in branch]
    return Summary(
        "".join(output.lines[index].removeprefix("## ") + ": " for index in branch) + told,
        ranked=functools.partial(_ranked, subject, status, others),
        findings=[
            Finding(message=f"conflict: {kind}", path=path)
            for (section, kind), paths in status.groups.items()
            if section == "conflicted"
            for path in paths
        ],
        data={
            section.replace("not ", "un"): count
            for section, count in counts.items()
            if section in _ORDER
        },
        name="git-status",
    )


def _read(lines: Sequence[str]) -> _Status:
    status, section = _Status(), ""
    for index, line in enumerate(lines):
        if (title := _TITLE.fullmatch(line)) and _has_entries(lines[index + 1 : index + 8]):
            section = _SECTIONS.get(line, title[1])
        elif section and (entry := _ENTRY.match(line)):
            status.add(section, entry[1] or "", entry[2])
        elif (short := _SHORT.match(line)) and short[3]:
            status.add("changed", _LETTERS.get(short[3], ""), short[4].replace("\t", " -> "))
        elif short and short[1].strip():
            for place, kind in _meanings(short[1]):
                status.add(place, kind, short[2])
        elif line and not line.startswith(_ROUTINE):
            status.others.append(index)
    return status


def _has_entries(following: Sequence[str]) -> bool:
    """Whether paths follow, past the hints."""
    lines = (line for line in following if line and not line.startswith("  "))
    return next(lines, "").startswith("\t")


def _meanings(code: str) -> list[tuple[str, str]]:
    if code in _UNMERGED:
        return [("conflicted", _UNMERGED[code])]
    if code in ("??", "!!"):
        return [("untracked" if code == "??" else "ignored", "")]
    sides = zip(("staged", "not staged"), code, strict=True)
    return [(side, _LETTERS.get(letter, "typechange")) for side, letter in sides if letter != " "]


def _ranked(subject: Subject, status: _Status, others: list[int], room: Room) -> Iterator[Evidence]:
    """Conflicts, then the small groups whole, then the large ones by folder."""
    yield from strays(room, subject.output, others, _MAX_OTHER_LINES)
    ordered, large = status.ordered, []
    for key in sorted(ordered, key=lambda key: (key[0] != "conflicted", len(status.groups[key]))):
        paths, title = status.groups[key], ", ".join(filter(None, key))
        heading = Group(f"{title} ({len(paths)}):", order=ordered.index(key))
        whole = Evidence([*items(evolve(heading, text=heading.text[:-1]), paths[:_MAX_WHOLE])])
        share = 1 if key[0] == "conflicted" else _SMALL_GROUP_SHARE
        if len(paths) > _MAX_WHOLE or not (yield from room.within(share, [whole])):
            large.append((heading, [path.rpartition(" -> ")[2] for path in paths]))
    yield from singly(heading for heading, _ in large)
    # The paths of a diff are what was asked for, while those of a status are mostly expected.
    most = 1 if ordered[0][0] == "changed" else _LONG_GROUP_SHARE
    for done, (heading, paths) in enumerate(large):
        wanted = [paths[at] for at in interest(subject.intent, paths)][:_MAX_INTENDED]
        tree = FolderTree(dict.fromkeys(paths, 1), heading).evidence(wanted)
        yield from room.within(min(most, room.free / (len(large) - done)), tree)
