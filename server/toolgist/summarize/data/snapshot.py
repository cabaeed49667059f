"""A browser's page as Playwright gives it: what it warns of, its headings and its controls."""

import heapq
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from toolgist.core.subject import Subject
from toolgist.core.summary import Evidence, Row, Summary
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.usual import Usual
from toolgist.text.lines import count_of

__all__ = ["summarize"]

_NODE = re.compile(r" *- '?([a-z]+)\b.*?\[ref=\w+\]")
_ALERTS = ("alert", "alertdialog", "dialog", "status")
_CONTROLS = ("textbox", "searchbox", "combobox", "checkbox", "radio", "switch", "tab", "button")
_MIN_NODES, _SAMPLED_LINES = 10, 400
_LINES_BELOW, _OUTER_LINES = 8, 12
_MAX_ROLES, _MAX_INTENDED, _MAX_OF_A_ROLE = 6, 8, 200


def summarize(subject: Subject) -> Summary | None:
    output, lines = subject.output, subject.output.lines
    sample = lines[:: len(lines) // _SAMPLED_LINES + 1]
    if sum("[ref=" in line for line in sample) < max(_MIN_NODES, len(sample) / 5):
        return None
    roles = {index: node[1] for index, line in enumerate(lines) if (node := _NODE.match(line))}
    if len(roles) < _MIN_NODES:
        return None

    def row(index: int) -> Row:
        return Row(lines[index].lstrip(), output.numbers[index])

    headline = f"Page snapshot of {count_of(output.total_lines, 'line')}"
    if output.complete:
        counts = Counter(role for role in roles.values() if role != "generic")
        told = ", ".join(f"{role} ×{count}" for role, count in counts.most_common(_MAX_ROLES))
        headline += f"; its commonest roles with a ref: {told}" if told else ""
    usual = Usual(lines, subject.check)
    return Summary(
        headline,
        [Evidence([row(index)], score) for index, score in _scored(lines, roles, subject.intent)],
        ranked=lambda _: (
            usual.evidence(row, is_whole=output.complete) if usual.is_repetitive else ()
        ),
        noise={
            output.numbers[i]
            for i, role in roles.items()
            if role == "generic" and lines[i].endswith(":")
        },
        name="snapshot",
    )


def _scored(
    lines: Sequence[str], roles: dict[int, str], intent: str
) -> Iterator[tuple[int, float]]:
    # The address, the title and the console's messages stand above the tree or below it.
    around = [*range(min(roles)), *range(max(roles) + 1, len(lines))]
    outer = (index for index in around if not lines[index].startswith((" ", "```")))
    yield from ((index, 3) for index in islice((i for i in outer if lines[i]), _OUTER_LINES))
    scores = interest(intent, lines)
    yield from ((index, 2.5) for index in heapq.nlargest(_MAX_INTENDED, scores, scores.__getitem__))
    turns: Counter[str] = Counter()
    for index, role in roles.items():
        line = lines[index]
        # A control's name tells it from the others; many rows have the same button.
        name = line.partition("[")[0].strip()
        turns.update([role, name])
        if turns[role] > _MAX_OF_A_ROLE and "[invalid" not in line:
            continue
        if role in _ALERTS or "[invalid" in line:
            yield index, 4 / (1 + turns[role] / 20)
            yield from ((below, 3.5 / (1 + turns[role] / 20)) for below in _within(lines, index))
        elif role == "heading":
            level = re.search(r"\[level=(\d)", line)
            yield index, 2.4 / (1 + turns[role] / 20 + int(level[1] if level else 2) / 10)
        elif role in _CONTROLS and turns[name] == 1:
            yield index, 2 / (1 + turns[role] / 6)


def _within(lines: Sequence[str], index: int) -> Iterator[int]:
    margin = lines[index][: lines[index].index("-")] + " "
    below = range(index + 1, len(lines))
    return islice(takewhile(lambda at: lines[at].startswith(margin), below), _LINES_BELOW)
