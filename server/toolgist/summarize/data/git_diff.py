"""`git diff`, `git show`, and any other unified diff."""

import functools
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import evolve

from toolgist.core.subject import Excerpt, Subject
from toolgist.core.summary import Evidence, Group, Room, Row, Summary
from toolgist.summarize.data.changes import Changes, file_group
from toolgist.summarize.data.patch import FilePatch, Patch, read_patch
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.renderings import quote, singly
from toolgist.text.clip import clip
from toolgist.text.lines import count_of
from toolgist.text.notices import MASK
from toolgist_protocol import Finding

__all__ = ["summarize"]

_COMMIT = re.compile(r"(?:commit|From) ([0-9a-f]{7})[0-9a-f]{0,57}\b")
_REDUNDANT = re.compile(r'\s*$|---$| \S.* \| +(?:\d+|Bin)| \d+ files? changed|\s+\(use "git ')
_CONFLICT_MARK = re.compile(r"[+ ]?\+ ?<<<<<<< ")
_BY_WORD = re.compile(r"--word-diff|--color-words")
"""Such a diff has the headers of any other, but its lines have no signs to count."""
_SEVERAL_COMMITS = re.compile(r"\bgit [^;&|]*\b(?:log|show|format-patch)\b")
_MAX_STRAYS = 10
_MAX_NAMED_AT_ONCE = 1000
_MAX_LINES_BEFORE = 300
_MESSAGE_SHARE, _ALL_FILES_SHARE, _SOME_FILES_SHARE = 0.3, 0.6, 0.45
_MAX_FOLDERS = 4
_LINES = "line{s}"


def summarize(subject: Subject) -> Summary | None:
    output = subject.output
    # `diff` and `git diff --exit-code` exit with 1 for a difference, and formatters do so too.
    if subject.failed and not (subject.exit_code == 1 and "diff" in subject.command):
        return None
    patch = read_patch(output.lines)
    if not patch.files or _BY_WORD.search(subject.command):
        return None
    if not output.complete:  # Its last lines would come without the name of their file.
        headline = f"A diff of {count_of(output.total_lines, 'line')}, too long to count by file"
        return Summary(headline, then_start=True, name="git-diff")
    before = [index for index in patch.before if not _REDUNDANT.match(output.lines[index])]
    is_mixed = len(patch.strays) > _MAX_STRAYS and not _SEVERAL_COMMITS.search(subject.command)
    if is_mixed or len(before) > _MAX_LINES_BEFORE:
        return None
    is_series = any(_COMMIT.match(output.lines[index]) for index in patch.strays)
    commit, said = _commit(output.lines, [] if is_series else before)
    totals = {
        "files": len({file.path for file in patch.files}),
        "added": sum(len(file.added) for file in patch.files),
        "removed": sum(len(file.removed) for file in patch.files),
    }
    return Summary(
        commit + _headline(patch.files, totals),
        ranked=functools.partial(_ranked, subject, patch, [i for i in before if i not in said]),
        telling=[_headline(patch.files, totals), _label(patch.files[0])],
        findings=list(_conflicts(patch, output)),
        notes=_unseen_differences(patch, output.lines),
        files=[file.path for file in patch.files],
        data=totals,
        name="git-diff",
    )


def _commit(lines: Sequence[str], before: Sequence[int]) -> tuple[str, list[int]]:
    """The start of the headline, and the lines that it stands for."""
    if not before or not (commit := _COMMIT.match(lines[before[0]])):
        return "", []
    title = next((i for i in before if lines[i].startswith(("    ", "Subject: "))), None)
    if title is None:
        return f"commit {commit[1]}: ", [before[0]]
    subject = clip(lines[title].removeprefix("Subject: ").strip(), 120)
    return f'commit {commit[1]} "{subject}": ', [before[0], title]


def _headline(files: Sequence[FilePatch], totals: dict[str, int]) -> str:
    kinds = Counter(file.kind for file in files if file.kind)
    told = ", ".join(f"{count} {kind}" for kind, count in kinds.items())
    changed = f"{count_of(totals['files'], 'file')} changed" + (f" ({told})" if told else "")
    return f"{changed}, +{totals['added']} -{totals['removed']}"


def _conflicts(patch: Patch, output: Excerpt) -> Iterator[Finding]:
    for file in patch.files:
        for change in file.changes:
            for index in change.added:
                if _CONFLICT_MARK.match(output.lines[index]):
                    yield Finding(
                        message="conflict marker",
                        severity="warning",
                        path=file.path,
                        line=change.line + index - change.added[0],
                        output_line=output.numbers[index],
                    )


def _unseen_differences(patch: Patch, lines: Sequence[str]) -> list[str]:
    """The model reads no carriage returns, so a change of them would look like no change."""
    same = sum(
        lines[old][1:] == lines[new][1:] and MASK not in lines[old]
        for file in patch.files
        for edit in file.changes
        if len(edit.removed) == len(edit.added)
        # A mark of a missing last newline explains the change already.
        and "\\ No newline" not in "".join(lines[edit.removed[0] : edit.added[-1] + 2])
        for old, new in zip(edit.removed, edit.added, strict=True)
    )
    told = "in line endings (CRLF and LF) or another character that is not shown"
    note = f"{count_of(same, 'pair')} of - and + lines that look the same differ {told}"
    return [note] if same else []


def _ranked(subject: Subject, patch: Patch, before: list[int], room: Room) -> Iterator[Evidence]:
    output, files = subject.output, patch.files
    changes = Changes(files, output, interest(subject.intent, output.lines))
    message = Group("", order=-1, totals={"": len(before)})
    yield from room.within(_MESSAGE_SHARE, singly(quote(output, i, message) for i in before))

    units = _folder_units(files)
    top = Group("", order=0, totals=Counter(units))
    turns = {file: turn for turn, file in enumerate(files)}
    # Lines between files, such as the next commit's subject, are the heading of those that follow.
    parents, between = [top], list[Row]()
    for turn, file in enumerate(files):
        own = [index for index in file.below if not _REDUNDANT.match(output.lines[index])]
        own.sort(key=lambda index: not output.lines[index].startswith("Subject: "))
        parents.append(parents[-1] if not own else _section(output, own, top, turn))
        between += [parents[-1]] if own else []
    last = [evolve(quote(output, i, parents[-1]), order=(-1, i), unit=_LINES) for i in own[1:]]

    @functools.cache
    def group_of(file: FilePatch) -> Group:
        label = _label(file) + (" (generated: gets room last)" if file in changes.generated else "")
        turn = turns[file]
        heading = Group(label, parent=parents[turn], order=(turn, 0), unit=units[turn])
        return file_group(file, output, heading)

    yield from room.within(_MESSAGE_SHARE, singly([*between[-1:], *last, *between]))
    best = _by_importance(files, changes.files)
    everyone = Evidence([*map(group_of, best)] if len(best) <= _MAX_NAMED_AT_ONCE else [])
    yield from room.within(_ALL_FILES_SHARE, [everyone])
    yield from room.within(_SOME_FILES_SHARE if changes.files else 1, singly(map(group_of, best)))
    named = [*itertools.takewhile(lambda file: room.shows(group_of(file)), best)]
    yield from changes.evidence(
        room, {file: group_of(file) for file in sorted(named, key=turns.__getitem__)}
    )
    yield from room.within(1, singly(map(group_of, best)))


def _section(output: Excerpt, indexes: Sequence[int], top: Group, turn: int) -> Group:
    title, number = output.lines[indexes[0]], output.numbers[indexes[0]]
    return Group(title, number, parent=top, order=(turn, 1), totals={_LINES: len(indexes) - 1})


def _by_importance(files: Sequence[FilePatch], best: Sequence[FilePatch]) -> list[FilePatch]:
    """In turn: the most changed, those with the best changes, those with a rare fate."""
    fates = Counter((file.kind, bool(file.detail)) for file in files)
    unusual = [file for file in files if file.kind or file.detail]
    rankings = (
        sorted(files, key=lambda file: -len(file.added) - len(file.removed)),
        best,
        sorted(unusual, key=lambda file: fates[file.kind, bool(file.detail)]),
    )
    turns = [(turn, file) for ranking in rankings for turn, file in enumerate(ranking)]
    return list(dict.fromkeys(file for _, file in sorted(turns, key=lambda entry: entry[0])))


def _label(file: FilePatch) -> str:
    counts = f"+{len(file.added)} -{len(file.removed)}" if file.added or file.removed else ""
    return " ".join(filter(None, (file.path, file.kind, file.detail, counts)))


def _folder_units(files: Sequence[FilePatch]) -> list[str]:
    """For each file, how it is counted if it has no room for its name."""
    for depth in (3, 2, 1):
        folders = ["/".join(file.path.split("/")[:-1][:depth]) for file in files]
        if len(set(folders)) <= _MAX_FOLDERS:
            break
    largest = dict(Counter(filter(None, folders)).most_common(_MAX_FOLDERS))
    elsewhere = "file{s} elsewhere" if largest else "file{s}"
    return [f"file{{s}} in {folder}/" if folder in largest else elsewhere for folder in folders]
