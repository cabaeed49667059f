"""`git log`, in full or a line a commit, with or without stats and patches."""

import functools
import itertools
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import Factory, define

from toolgist.core.subject import Subject
from toolgist.core.summary import Evidence, Gap, Group, Room, Row, Summary
from toolgist.summarize.data.changes import Changes, file_group
from toolgist.summarize.data.folders import shared_folder
from toolgist.summarize.data.patch import FilePatch, read_patch
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.renderings import items, quote, singly, strays
from toolgist.text.clip import clip
from toolgist.text.lines import count_of
from toolgist.text.patterns import matching_indexes

__all__ = ["summarize"]

_GRAPH = "*|\\/_ "
_FULL = re.compile(r"[*|\\/ ]*+commit ([0-9a-f]{7,64})\b ?(\(.*\))?")
_ONE_LINE = re.compile(r"[*|\\/ ]*+([0-9a-f]{7,40}) (?! )(.+)")
_FORK = re.compile(r"[|_ ]*+[\\/][|\\/_ ]*+(?=$|[A-Z]\w+:)")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\w{3} (\w{3} \d+) [\d:]+ (\d{4})")
_TOUCHED = re.compile(r"diff --git .* b/(.+)| (\S+) +\| +(?:\d|Bin)|[MAD]\t(.+)")
_NOTABLE = re.compile(
    r"(?i)^\W*revert\b|breaking[ -]change|^\w+(?:\(.+\))?!:|\bCVE-|security|hotfix"
)
_MIN_SHARE = 0.9
_NEWEST = 5
_MAX_NOTABLE, _MAX_FORKS = 8, 12
_SUBJECT_CHARS = 120
_MAX_DETAILED, _MAX_DRAWN = 30, 5000
_TITLES_SHARE, _TITLES_CHARS, _MIN_DETAIL_SHARE = 0.4, 360, 0.15


@define
class _Commit:
    index: int
    hash: str
    refs: str = ""
    author: str = ""
    date: str = ""
    message: list[str] = Factory(list)
    body: list[int] = Factory(list)
    """The indexes of the message's lines, but for the first."""
    files: dict[str, None] = Factory(dict)


def summarize(subject: Subject) -> Summary | None:
    output = subject.output
    if subject.failed or (subject.command and "git" not in subject.command):
        return None
    commits, others = _read_full(output.lines), list[int]()
    if not commits:
        commits, others = _read_one_line(output.lines)
    if len(commits) < 2 or len(others) > len(commits) * (1 - _MIN_SHARE):
        return None
    authors = Counter(commit.author for commit in commits if commit.author)
    headline = ("" if output.complete else "At least ") + count_of(len(commits), "commit")
    if dates := dict.fromkeys(filter(None, (commits[-1].date, commits[0].date))):
        headline += ", " + " to ".join(dates)
    if authors and output.complete:
        told = ", ".join(f"{name} ({count})" for name, count in authors.most_common(3))
        headline += f", by {told}" + (f" and {len(authors) - 3} more" if len(authors) > 3 else "")
    return Summary(
        headline,
        ranked=lambda room: _History(subject, commits).evidence(room, others),
        data={"commits": len(commits), "authors": len(authors)} if output.complete else {},
        name="git-log",
    )


def _read_full(lines: Sequence[str]) -> list[_Commit]:
    commits: list[_Commit] = []
    in_patch = False
    for index, line in enumerate(lines):
        text = line.lstrip(_GRAPH)
        if text.startswith("commit ") and line[0] != " " and (start := _FULL.match(line)):
            commits.append(_Commit(index, start[1][:7], start[2] or ""))
            in_patch = False
        elif not commits or not text:
            continue
        elif touched := (line[0] == "d" or not in_patch) and _TOUCHED.match(line):
            commits[-1].files[touched[touched.lastindex or 0]] = None
            in_patch = line[0] == "d"
        elif text.startswith("Author:") and not commits[-1].author:
            commits[-1].author = text[7:].partition("<")[0].strip()
        elif text.startswith(("Date:", "AuthorDate:")) and (date := _DATE.search(text)):
            commits[-1].date = f"{date[1]} {date[2]}" if date[1] else date[0]
        elif not in_patch and line.removesuffix(text).endswith("    "):
            commits[-1].body += [index] if commits[-1].message else []
            commits[-1].message.append(text)
    return commits


def _read_one_line(lines: Sequence[str]) -> tuple[list[_Commit], list[int]]:
    commits: list[_Commit] = []
    others = []
    for index, line in enumerate(lines):
        if commit := _ONE_LINE.match(line):
            commits.append(_Commit(index, commit[1][:12], message=[commit[2]]))
        elif commits and (touched := _TOUCHED.match(line)):
            commits[-1].files[touched[touched.lastindex or 0]] = None
        elif line.strip(_GRAPH) and not re.match(r" \d+ files? changed", line):
            others.append(index)
    is_blame = all(commit.message[0].count(") ") and "(" in commit.message[0] for commit in commits)
    return ([] if is_blame else commits), others


def _count(numbers: Sequence[int], first: int, last: int) -> int:
    return bisect_left(numbers, last + 1) - bisect_left(numbers, first)


class _History:
    def __init__(self, subject: Subject, commits: Sequence[_Commit]) -> None:
        self._output = output = subject.output
        self._commits, self._intent = commits, subject.intent
        self._starts = [*(commit.index for commit in commits), len(output.lines)]
        self._firsts = [*(output.numbers[c.index] for c in commits), output.total_lines + 1]
        self._has_one_author = len({commit.author for commit in commits}) == 1
        self._top = Group(
            "", order=0, lines=range(self._firsts[0], self._firsts[-1]), describe=self._between
        )
        self._heading = functools.cache(self._make_heading)
        self._files = functools.cache(self._make_files)

    def evidence(self, room: Room, others: Sequence[int]) -> Iterator[Evidence]:
        commits, (chosen, order) = self._commits, self._best_first()
        yield from strays(room, self._output, others)
        changed = Counter(path for commit in commits for path in commit.files).most_common(3)
        busiest = [f"{path} ({count} commits)" for path, count in changed if count > 2]

        def is_shown(at: int) -> bool:
            return room.shows(self._heading(at, True)) or room.shows(self._heading(at, False))

        def titles(is_full: bool) -> Iterator[Evidence]:
            for at in order:
                if not room.shows(self._heading(at, True)):
                    yield self._title(at, is_full or at in chosen)

        # Files that were asked for, as by `--stat`, are sure of a part of the room.
        share = _TITLES_SHARE + _TITLES_CHARS / max(1, room.size) if changed else 1
        yield from room.within(share, titles(is_full=False))
        yield Evidence([*items(Group("Most often changed", order=1), busiest)])
        shown = [*itertools.takewhile(is_shown, order)]
        if changed or len(shown) == len(commits):
            turns = shown[:_MAX_DETAILED]
            for done, at in enumerate(turns):
                share = max(_MIN_DETAIL_SHARE, room.free / (len(turns) - done))
                yield from room.within(share, self._details(room, at, share))
        yield from room.within(1, titles(is_full=False))
        if is_shown(order[-1]):
            yield from room.within(1, titles(is_full=True))
            yield from (piece for at in order for piece in self._details(room, at, 1))

    def _best_first(self) -> tuple[set[int], list[int]]:
        """The commits that get their author and date at once, and all of them in order."""
        commits = self._commits
        texts = [" ".join([c.author, *c.message, *c.files]) for c in commits if self._intent]
        scores = interest(self._intent, texts)
        owners = [at for at, commit in enumerate(commits) for _ in commit.message]
        said = matching_indexes(_NOTABLE.pattern, [line for c in commits for line in c.message])
        chosen = [
            0,
            *sorted(scores, key=lambda at: -scores[at])[: 2 * _MAX_NOTABLE],
            *range(min(_NEWEST, len(commits))),
            len(commits) - 1,
            *list(dict.fromkeys(owners[index] for index in said))[:_MAX_NOTABLE],
        ]
        tagged = [at for at, c in enumerate(commits) if "tag: " in c.refs + "".join(c.message[:1])]
        drawn = range(min(len(commits), _MAX_DRAWN)) if self._graph(0) else ()
        forks = [at for at in drawn if self._forks(at) or self._graph(at)[1:].strip()]
        return set(chosen), list(
            dict.fromkeys([*chosen, *tagged[:2], *forks[:_MAX_FORKS], *range(len(commits))])
        )

    def _between(self, first: int, last: int) -> Gap:
        count = _count(self._firsts, first, last)
        return Gap(count_of(count, "commit") if self._output.complete else "commits")

    def _title(self, at: int, is_full: bool) -> Evidence:
        """With the lines below it on which a graph forks or joins."""
        heading = self._heading(at, is_full)
        return Evidence([heading, *(Row(*fork, parent=heading) for fork in self._forks(at))])

    def _graph(self, at: int) -> str:
        line = self._output.lines[self._commits[at].index]
        return line[: len(line) - len(line.lstrip(_GRAPH))]

    def _forks(self, at: int) -> list[tuple[str, int]]:
        lines, numbers = self._output.lines, self._output.numbers
        below = range(self._starts[at] + 1, self._starts[at + 1]) if self._graph(at) else ()
        return [(fork[0].rstrip(), numbers[i]) for i in below if (fork := _FORK.match(lines[i]))]

    def _make_heading(self, at: int, is_full: bool) -> Group:
        commit, output = self._commits[at], self._output
        title = clip("".join(commit.message[:1]), _SUBJECT_CHARS)
        text = self._graph(at) + " ".join(filter(None, (commit.hash, commit.refs, title)))
        if is_full:
            paths = commit.files
            files = ", ".join(paths) if len(paths) < 3 else f"{len(paths)} files"
            about = "" if self._has_one_author else commit.author, commit.date, files
            text += f" ({told})" if (told := "; ".join(filter(None, about))) else ""
            warning = next(filter(_NOTABLE.search, commit.message[1:]), "")
            text += f": {clip(warning, _SUBJECT_CHARS)}" if warning else ""
        own = range(self._starts[at], self._starts[at + 1])
        hunks = [output.numbers[i] for i in own if output.lines[i].lstrip(_GRAPH)[:3] == "@@ "]
        body = [output.numbers[index] for index in commit.body]

        def describe(first: int, last: int) -> Gap | None:
            """The title stands for the author, the date and the files."""
            if count := _count(hunks, first, last):
                return Gap(count_of(count, "hunk"))
            return Gap() if _count(body, first, last) else None

        lines = range(self._firsts[at], self._firsts[at + 1])
        return Group(text, lines[0], parent=self._top, lines=lines, describe=describe)

    def _make_files(self, at: int) -> tuple[list[Row], Changes, dict[FilePatch, Group]]:
        """The names of the files that a commit changed, and its patch."""
        commit, output, heading = self._commits[at], self._output, self._heading(at, True)
        files = read_patch(output.lines, self._starts[at], self._starts[at + 1]).files
        fates = {file.path: f" ({file.kind})" for file in files if file.kind}
        folder = shared_folder([*commit.files]) if len(commit.files) > 2 else ""
        paths = sorted(commit.files, key=lambda path: path not in fates)
        names = [path.removeprefix(folder) + fates.get(path, "") for path in paths]
        after = output.numbers[max([commit.index, *commit.body])]
        title = f"  files in {folder}" if folder else "  files"
        listing = Group(title, parent=heading, order=after + 0.5, totals={"": len(names)})
        groups = {
            file: file_group(
                file,
                output,
                Group(f"  {file.path}", parent=heading, order=output.numbers[file.end - 1]),
            )
            for file in files
            if file.hunks
        }
        rows = list(items(listing, names)) if names[2:] or fates else []
        return rows, Changes(files, output, {}), groups

    def _details(self, room: Room, at: int, share: float) -> Iterator[Evidence]:
        """The files that it changed, its message's body and its patch."""
        names, changes, groups = self._files(at)
        part = share / 3 if groups else share
        yield self._title(at, is_full=True)
        yield from room.within(part, singly(names))
        body = (quote(self._output, i, self._heading(at, True)) for i in self._commits[at].body)
        yield from room.within(part, singly(body))
        yield from changes.evidence(room, groups)
