"""`git status`, long or short, and `git diff --name-status`."""

import re
from collections.abc import Sequence

from attrs import Factory, define

from toolgist.core.subject import Subject
from toolgist.core.summary import Render, Row, Summary
from toolgist.summarize.data.folders import FolderTree
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.renderings import lazily, size_of, stray_rows, wrapped
from toolgist_protocol import Finding

__all__ = ["summarize"]

_SECTIONS = {
    "Unmerged paths:": "conflicted",
    "Changes to be committed:": "staged",
    "Changes not staged for commit:": "not staged",
    "Untracked files:": "untracked",
    "Ignored files:": "ignored",
}
_ORDER = [*_SECTIONS.values(), "changed"]
_ENTRY = re.compile(r"\t(?:([a-z ]{4,16}): +)?(.+)")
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
_FEW_PATHS = 8
_MIN_PARTS = 2
"""A long list of like changes gets at most one of so many parts of the room."""


@define
class _Status:
    groups: dict[tuple[str, str], list[str]] = Factory(dict)
    """Paths, by their section and what happened to them."""
    others: list[int] = Factory(list)

    def add(self, section: str, kind: str, path: str) -> None:
        self.groups.setdefault((section, kind), []).append(path)


def summarize(subject: Subject) -> Summary | None:
    output = subject.output
    status = _read(output.lines)
    if subject.failed or not output.complete or not status.groups:
        return None
    if len(status.others) > _MAX_OTHER_LINES:
        return None
    counts = dict.fromkeys(sorted((section for section, _ in status.groups), key=_ORDER.index), 0)
    for (section, _), paths in status.groups.items():
        counts[section] += len(paths)
    branch = [index for index in status.others if output.lines[index].startswith(_BRANCH)][:1]
    told = ", ".join(f"{count} {section}" for section, count in counts.items())
    lead = stray_rows(output, [i for i in status.others if i not in branch], _MAX_OTHER_LINES)
    return Summary(
        "".join(output.lines[index].removeprefix("## ") + ": " for index in branch) + told,
        render=lazily(lambda: _renderer(status, lead, subject.intent)),
        findings=[
            Finding(message=f"conflict: {kind}", path=path)
            for (section, kind), paths in status.groups.items()
            if section == "conflicted"
            for path in paths
        ],
        data={section.replace("not ", "un"): count for section, count in counts.items()},
        marks_gaps=True,
        name="git-status",
    )


def _read(lines: Sequence[str]) -> _Status:
    status, section = _Status(), ""
    for index, line in enumerate(lines):
        if line in _SECTIONS:
            section = _SECTIONS[line]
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


def _meanings(code: str) -> list[tuple[str, str]]:
    if code in _UNMERGED:
        return [("conflicted", _UNMERGED[code])]
    if code in ("??", "!!"):
        return [("untracked" if code == "??" else "ignored", "")]
    sides = zip(("staged", "not staged"), code, strict=True)
    return [(side, _LETTERS.get(letter, "typechange")) for side, letter in sides if letter != " "]


def _renderer(status: _Status, lead: list[Row], intent: str) -> Render:
    trees = {
        group: FolderTree(
            dict.fromkeys((path.rpartition(" -> ")[2] for path in paths), 1),
            first=[paths[at].rpartition(" -> ")[2] for at in interest(intent, paths)][:_FEW_PATHS],
        )
        for group, paths in status.groups.items()
    }
    smallest_first = sorted(trees, key=lambda g: (g[0] != "conflicted", len(status.groups[g])))

    def render(size: int) -> list[Row]:
        rows, room = {}, size - size_of(lead)
        for done, group in enumerate(smallest_first):
            paths, title = status.groups[group], ", ".join(filter(None, group))
            title = f"{title} ({len(paths)}):"
            share = room // (1 if group[0] == "conflicted" else max(_MIN_PARTS, len(trees) - done))
            rows[group] = wrapped(title + " ", paths[: share // 2])
            is_few = len(paths) <= _FEW_PATHS or group[0] == "conflicted"
            if (
                not is_few
                or len(paths) > share // 2
                or size_of(rows[group]) > max(share, room // 2)
            ):
                inner = trees[group].rows(share - len(title))
                rows[group] = [Row(title), *(Row("  " + row.text) for row in inner)]
            room = max(0, room - size_of(rows[group]))
        ordered = sorted(rows, key=lambda group: _ORDER.index(group[0]))
        return [*lead, *(row for group in ordered for row in rows[group])]

    return render
