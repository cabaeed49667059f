"""`git log`, in full or a line a commit, with or without stats and patches."""

import bisect
import functools
import itertools
import re
from collections import Counter
from collections.abc import Sequence

from attrs import Factory, define

from toolgist.core.subject import Excerpt, Subject
from toolgist.core.summary import Render, Row, Summary
from toolgist.summarize.data.changes import Changes
from toolgist.summarize.data.folders import shared_folder
from toolgist.summarize.data.patch import FilePatch, read_patch
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.renderings import (
    ROW_CHARS,
    at_most,
    lazily,
    quote,
    size_of,
    stray_rows,
    wrapped,
)
from toolgist.text.clip import clip
from toolgist.text.lines import count_of
from toolgist.text.patterns import matching_indexes

__all__ = ["summarize"]

_GRAPH = "*|\\/_ "
_FULL = re.compile(r"[*|\\/ ]*+commit ([0-9a-f]{7,64})\b ?(\(.*\))?")
_ONE_LINE = re.compile(r"[*|\\/ ]*+([0-9a-f]{7,40}) (?! )(.+)")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\w{3} (\w{3} \d+) [\d:]+ (\d{4})")
_TOUCHED = re.compile(r"diff --git .* b/(.+)| (\S+) +\| +(?:\d|Bin)|[MAD]\t(.+)")
_NOTABLE = re.compile(
    r"(?i)^\W*revert\b|breaking[ -]change|^\w+(?:\(.+\))?!:|\bCVE-|security|hotfix"
)
_MIN_SHARE = 0.9
_NEWEST = 5
_MAX_NOTABLE = 8
_SUBJECT_CHARS = 120
_MAX_DETAILED = 30
_MIN_DETAIL_CHARS, _FILES_SHARE = 300, 0.6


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
    commits, strays = _read_full(output.lines), list[int]()
    if not commits:
        commits, strays = _read_one_line(output.lines)
    if len(commits) < 2 or len(strays) > len(commits) * (1 - _MIN_SHARE):
        return None
    authors = Counter(commit.author for commit in commits if commit.author)
    headline = "At least " * (not output.complete) + count_of(len(commits), "commit")
    if dates := dict.fromkeys(filter(None, (commits[-1].date, commits[0].date))):
        headline += ", " + " to ".join(dates)
    if authors and output.complete:
        told = ", ".join(f"{name} ({count})" for name, count in authors.most_common(3))
        headline += f", by {told}" + f" and {len(authors) - 3} more" * (len(authors) > 3)
    return Summary(
        headline,
        render=lazily(lambda: _renderer(subject, commits, stray_rows(output, strays))),
        data={"commits": len(commits), "authors": len(authors)} if output.complete else {},
        marks_gaps=True,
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
            commits[-1].body += [index] * bool(commits[-1].message)
            commits[-1].message.append(text)
    return commits


def _read_one_line(lines: Sequence[str]) -> tuple[list[_Commit], list[int]]:
    commits: list[_Commit] = []
    strays = []
    for index, line in enumerate(lines):
        if commit := _ONE_LINE.match(line):
            commits.append(_Commit(index, commit[1][:12], message=[commit[2]]))
        elif commits and (touched := _TOUCHED.match(line)):
            commits[-1].files[touched[touched.lastindex or 0]] = None
        elif line.strip(_GRAPH) and not re.match(r" \d+ files? changed", line):
            strays.append(index)
    is_blame = all(commit.message[0].count(") ") and "(" in commit.message[0] for commit in commits)
    return ([] if is_blame else commits), strays


def _renderer(subject: Subject, commits: Sequence[_Commit], strays: list[Row]) -> Render:
    texts = [" ".join([c.author, *c.message, *c.files]) for c in commits if subject.intent]
    scores = interest(subject.intent, texts)
    owners = [at for at, commit in enumerate(commits) for _ in commit.message]
    said = matching_indexes(_NOTABLE.pattern, [line for c in commits for line in c.message])
    notable = list(dict.fromkeys(owners[index] for index in said))
    tagged = [at for at, c in enumerate(commits) if "tag: " in c.refs + "".join(c.message[:1])]
    order = [
        0,
        *sorted(scores, key=lambda at: -scores[at])[: 2 * _MAX_NOTABLE],
        *range(min(_NEWEST, len(commits))),
        len(commits) - 1,
        *notable[:_MAX_NOTABLE],
        *tagged[:2],
        *range(len(commits)),
    ]
    order = list(dict.fromkeys(order))
    changed = Counter(path for commit in commits for path in commit.files).most_common(3)
    busiest = [f"{path} ({count})" for path, count in changed if count > 2]
    end = [*(wrapped("Most often changed: ", busiest) if busiest else []), *strays]
    has_one_author = len({commit.author for commit in commits}) == 1
    detailed = {*range(_NEWEST), len(commits) - 1, *notable[:_MAX_NOTABLE], *scores}

    output = subject.output
    starts = [*(commit.index for commit in commits), len(output.lines)]

    @functools.cache
    def patch_of(at: int) -> tuple[list[FilePatch], Changes]:
        files = read_patch(output.lines, starts[at], starts[at + 1]).files
        return files, Changes(files, output, {})

    def render(size: int) -> list[Row]:
        is_roomy = size > len(commits) * ROW_CHARS
        shown: dict[int, list[Row]] = {}

        def describe(room: int) -> int:
            """Adds a row for as many more commits as fit, and returns the room that is left."""
            for at in (at for at in order if at not in shown):
                commit, is_detailed = commits[at], is_roomy or at in detailed
                about = [commit.author * (not has_one_author), commit.date] * is_detailed
                row = Row(_described(commit, about), output.numbers[commit.index])
                if size_of([row]) > room:
                    break
                shown[at] = [row]
                room -= size_of([row])
            return room

        # Files that were asked for, as by `--stat`, are sure of a part of the room.
        reserved = int(max(0, size - _MIN_DETAIL_CHARS * 2) * _FILES_SHARE) * bool(changed)
        size = describe(size - size_of(end) - reserved) + reserved
        turns = [*shown][:_MAX_DETAILED] if changed or len(shown) == len(commits) else []
        if size >= _MIN_DETAIL_CHARS * len(turns):  # What short ones leave goes to the long ones.
            turns.sort(key=lambda at: starts[at + 1] - starts[at])
        for done, at in enumerate(turns):
            share = min(size, max(_MIN_DETAIL_CHARS, size // (len(turns) - done)))
            tries = (
                _details(commits[at], output, *patch_of(at), share * n // 10) for n in (9, 7, 5)
            )
            shown[at] += next((rows for rows in tries if size_of(rows) <= share), [])
            size -= size_of(shown[at][1:])
        describe(size)
        rows, previous = [], -1
        for at in [*sorted(shown), len(commits)]:
            if at > previous + 1:
                rows.append(Row(f"… {at - previous - 1} more"))
            rows += shown.get(at, [])
            previous = at
        return [*rows, *end]

    return render


def _described(commit: _Commit, about: Sequence[str]) -> str:
    title = clip("".join(commit.message[:1]), _SUBJECT_CHARS)
    text = " ".join(filter(None, (commit.hash, commit.refs, title)))
    if not about:
        return text
    files = ", ".join(commit.files) if len(commit.files) < 3 else f"{len(commit.files)} files"
    told = "; ".join(filter(None, (*about, files)))
    warning = next(filter(_NOTABLE.search, commit.message[1:]), "")
    return text + f" ({told})" * bool(told) + f": {clip(warning, _SUBJECT_CHARS)}" * bool(warning)


def _details(
    commit: _Commit, output: Excerpt, files: list[FilePatch], changes: Changes, size: int
) -> list[Row]:
    """The files that it changed, its message's body and its patch, in about `size` characters."""
    fates = {file.path: f" ({file.kind})" for file in files if file.kind}
    folder = shared_folder([*commit.files]) if len(commit.files) > 2 else ""
    paths = sorted(commit.files, key=lambda path: path not in fates)
    paths = [path.removeprefix(folder) + fates.get(path, "") for path in paths]
    lead = f"  files in {folder}: " if folder else "  files: "
    costs = list(itertools.accumulate(len(path) + 2 for path in paths))
    count = bisect.bisect(costs, size // (2 if changes.files else 1))
    rows = wrapped(lead, at_most(paths, count)) if count and (paths[2:] or fates) else []
    costs = list(itertools.accumulate(len(output.lines[index]) + 1 for index in commit.body))
    count = bisect.bisect(costs, (size - size_of(rows)) // (2 if changes.files else 1))
    body = [quote(output, index) for index in commit.body[:count]]
    rows[:0] = body + [Row("[…]")] * (0 < count < len(commit.body))
    for file, its_rows in changes.rows(files, size - size_of(rows)).items():
        rows += [Row(f"  {file.path}"), *its_rows] if its_rows else []
    return rows
