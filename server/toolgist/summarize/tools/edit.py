"""A write or an edit: the path, the counts and the changed lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from toolgist.core.facts import FileChange
from toolgist.core.subject import Excerpt, Subject
from toolgist.core.summary import Evidence, Row, Summary
from toolgist.text.lines import split_lines
from toolgist.text.prefix import shared_prefix

__all__ = ["summarize"]

_NEAREST = re.compile(r"Nearest, at (lines? [\d-]+)")
_MAX_LINES = 3000
"""No budget holds more."""
_REMOVED_WEIGHT = 2
"""The lines that are there now matter more than those that were."""


def summarize(subject: Subject) -> Summary | None:
    if subject.failed:
        return _miss(subject)
    change = subject.facts if isinstance(subject.facts, FileChange) else _from_diff(subject)
    if change is None:
        return None
    data = {"added": change.added, "removed": change.removed}
    return Summary(
        change.headline, list(_changed_lines(subject.output)), data=data, recognised=True
    )


def _from_diff(subject: Subject) -> FileChange | None:
    """For a host's own edit tool, if it prints a unified diff."""
    lines = subject.output.lines
    start = next((index for index, line in enumerate(lines) if line.startswith("@@ ")), 0)
    if not (subject.output.complete and start and lines[start - 1].startswith("+++ ")):
        return None
    if any(line.startswith("+++ ") for line in lines[start:]):
        return None
    name = lines[start - 1][4:].partition("\t")[0].removeprefix("b/")
    added, removed = (sum(line.startswith(sign) for line in lines[start:]) for sign in "+-")
    return FileChange.of(f"Edited {name}", added, removed)


def _changed_lines(output: Excerpt) -> Iterator[Evidence]:
    """The first changes of every hunk come before the later changes of any."""
    # The change may be in the very part that a shortened line lacks.
    lines = split_lines(output.text) if output.text and output.shortened else output.lines
    heading: Row | None = None
    seen: Counter[str] = Counter()
    names = _file_names(lines)
    file: list[Row] = []
    for index, line in enumerate(lines[:_MAX_LINES]):
        if index in names or index + 1 in names:
            heading = None
            if index in names and len(names) > 1:
                # A deleted file has only its old name.
                at = index - 1 if line == "+++ /dev/null" else index
                file = [Row(lines[at], output.numbers[at])]
                yield Evidence(file, 0)
        elif line.startswith("@@ "):
            heading, seen = Row(line, output.numbers[index]), Counter()
        elif heading and line.startswith(("+", "-")):
            is_added = line[0] == "+"
            seen[line[0]] += 1 if is_added else _REMOVED_WEIGHT
            near = (
                reversed(lines[max(0, index - 2) : index]) if is_added else lines[index : index + 3]
            )
            other = next((each for each in near if each.startswith("-" if is_added else "+")), "")
            row = Row(line, output.numbers[index], 1 + shared_prefix(line[1:], other[1:]))
            yield Evidence([*file, heading, row], -seen[line[0]])


def _file_names(lines: Sequence[str]) -> set[int]:
    """The indexes of the `+++` lines of a diff's headers."""
    return {
        index
        for index, line in enumerate(lines[:_MAX_LINES])
        if line.startswith(("+++ b/", '+++ "b/', "+++ /dev/null"))
        and lines[index - 1][:4] == "--- "
    }


def _miss(subject: Subject) -> Summary | None:
    """The comparison of `old_string` with the nearest lines: those that differ come first."""
    output = subject.output
    rows = [Row(*pair) for pair in zip(output.lines[:_MAX_LINES], output.numbers, strict=False)]
    if not (nearest := rows and _NEAREST.match(rows[0].text)):
        return None
    evidence = [Evidence([row], 2 if row.text[:1] != " " else 1) for row in rows]
    telling = [rows[0].text, *(row.text for row in rows if row.text.startswith("+"))]
    return Summary(f"No match; the nearest text is at {nearest[1]}", evidence, telling=telling)
