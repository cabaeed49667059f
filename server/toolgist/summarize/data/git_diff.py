"""`git diff`, `git show`, and any other unified diff."""

import bisect
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from toolgist.core.subject import Excerpt, Subject
from toolgist.core.summary import Render, Row, Summary
from toolgist.summarize.data.changes import Changes
from toolgist.summarize.data.patch import FilePatch, Patch, read_patch
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.renderings import at_most, lazily, quote, size_of, wrapped
from toolgist.text.clip import clip
from toolgist.text.lines import count_of
from toolgist.text.notices import MASK
from toolgist_protocol import Finding

__all__ = ["summarize"]

_COMMIT = re.compile(r"(?:commit|From) ([0-9a-f]{7})[0-9a-f]{0,57}\b")
_REDUNDANT = re.compile(r'\s*$|---$| \S.* \| +(?:\d+|Bin)| \d+ files? changed|\s+\(use "git ')
_CONFLICT_MARK = re.compile(r"[+ ]?\+ ?<<<<<<< ")
_MAX_STRAYS = 10
_MAX_LINES_BEFORE = 300
_MESSAGE_SHARE, _ALL_FILES_SHARE, _SOME_FILES_SHARE = 0.3, 0.6, 0.45
_MAX_FOLDERS = 6


def summarize(subject: Subject) -> Summary | None:
    output = subject.output
    # `diff` and `git diff --exit-code` exit with 1 for a difference, and formatters do so too.
    if subject.failed and not (subject.exit_code == 1 and "diff" in subject.command):
        return None
    patch = read_patch(output.lines)
    if not patch.files:
        return None
    if not output.complete:
        headline = f"A diff of {count_of(output.total_lines, 'line')}, too long to count by file"
        return Summary(headline, noise=(), name="git-diff")
    before = [index for index in patch.before if not _REDUNDANT.match(output.lines[index])]
    if len(patch.strays) > _MAX_STRAYS or len(before) > _MAX_LINES_BEFORE:
        return None
    commit, said = _commit(output.lines, before)
    totals = {
        "files": len({file.path for file in patch.files}),
        "added": sum(file.added for file in patch.files),
        "removed": sum(file.removed for file in patch.files),
    }
    return Summary(
        commit + _headline(patch.files, totals),
        render=lazily(
            lambda: _renderer(subject, patch, [index for index in before if index not in said])
        ),
        telling=[_headline(patch.files, totals), _label(patch.files[0])],
        findings=list(_conflicts(patch, output)),
        notes=_unseen_differences(patch, output.lines),
        files=[file.path for file in patch.files],
        data=totals,
        marks_gaps=True,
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
    changed = f"{count_of(totals['files'], 'file')} changed" + f" ({told})" * bool(told)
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
    return [f"{count_of(same, 'pair')} of - and + lines that look the same differ {told}"] * (
        same > 0
    )


def _renderer(subject: Subject, patch: Patch, before: list[int]) -> Render:
    output = subject.output
    changes = Changes(patch.files, output, interest(subject.intent, output.lines))
    ranked = _by_importance(patch.files, changes.files)

    def render(size: int) -> list[Row]:
        lead, room = list[Row](), size * _MESSAGE_SHARE
        for index in before:
            if (room := room - len(output.lines[index])) < 0:
                lead.append(Row(f"+{count_of(len(before) - len(lead), 'more line')}"))
                break
            lead.append(quote(output, index))
        costs = list(itertools.accumulate(len(_label(file)) + 1 for file in ranked))
        share = _ALL_FILES_SHARE if costs[-1] <= size * _ALL_FILES_SHARE else _SOME_FILES_SHARE
        count = bisect.bisect(costs, size * (share if changes.files else 1))
        end, strays = _others(ranked[count:]), [quote(output, index) for index in patch.strays]
        room = size - size_of([*lead, *end, *strays]) - (costs[count - 1] if count else 0)
        shown, rows = changes.rows(ranked[:count], room), lead
        for file in patch.files:
            rows += [Row(_label(file)), *shown[file]] if file in shown else []
            rows += [quote(output, index) for index in file.below]
        return [*rows, *end]

    return render


def _by_importance(files: Sequence[FilePatch], best: Sequence[FilePatch]) -> list[FilePatch]:
    """In turn: the most changed, those with the best changes, those with a rare fate."""
    fates = Counter((file.kind, bool(file.detail)) for file in files)
    unusual = [file for file in files if file.kind or file.detail]
    rankings = (
        sorted(files, key=lambda file: -file.added - file.removed),
        best,
        sorted(unusual, key=lambda file: fates[file.kind, bool(file.detail)]),
    )
    turns = [(turn, file) for ranking in rankings for turn, file in enumerate(ranking)]
    return list(dict.fromkeys(file for _, file in sorted(turns, key=lambda entry: entry[0])))


def _label(file: FilePatch) -> str:
    counts = f"+{file.added} -{file.removed}" if file.added or file.removed else ""
    return " ".join(filter(None, (file.path, file.kind, file.detail, counts)))


def _others(files: Sequence[FilePatch]) -> list[Row]:
    if not files:
        return []
    for depth in (3, 2, 1):
        folders = Counter("/".join(file.path.split("/")[:-1][:depth]) or "." for file in files)
        if len(folders) <= _MAX_FOLDERS:
            break
    told = [f"{folder}/ ({count})" for folder, count in folders.most_common()]
    return wrapped(f"+{count_of(len(files), 'more file')} in ", at_most(told, _MAX_FOLDERS))
