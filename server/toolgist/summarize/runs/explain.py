"""`toolgist format --explain`: what each line was taken for, and what became of it."""

import contextlib
import functools
from bisect import bisect
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from itertools import groupby
from typing import NamedTuple

from toolgist.core.subject import Excerpt
from toolgist.core.summary import Summary
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import Problem
from toolgist.summarize.runs.group import Cause
from toolgist.summarize.runs.noise import Noise
from toolgist.summarize.runs.reading import Reading
from toolgist.text.clip import clip

__all__ = ["Selection", "explain", "record", "recording"]

_TEXT_CHARS = 80


class Selection(NamedTuple):
    transcript: Transcript
    reading: Reading
    causes: Sequence[Cause]
    noise: Noise
    summary: Summary


class _Line(NamedTuple):
    block: str
    kind: str
    fate: str


_selections: ContextVar[list[Selection] | None] = ContextVar("selections", default=None)


@contextlib.contextmanager
def recording() -> Iterator[list[Selection]]:
    """Collects the selector's work, which it otherwise throws away."""
    selections: list[Selection] = []
    token = _selections.set(selections)
    try:
        yield selections
    finally:
        _selections.reset(token)


def record(selection: Selection) -> None:
    if (selections := _selections.get()) is not None:
        selections.append(selection)


def explain(
    output: Excerpt, summarizer: str, unseen: Sequence[range], selections: Sequence[Selection]
) -> Iterator[str]:
    """`unseen` holds the lines that the summary does not quote. Like neighbours share a row."""
    judged: dict[int, _Line] = {}
    for selection in selections:
        is_a_part = len(selection.transcript.lines) < len(output.lines)
        if is_a_part or selection.summary.name == summarizer:  # Else another summary won.
            judged.update(_judged(selection))

    def fate(number: int) -> _Line:
        other = f"not quoted by the {summarizer} summarizer, which may count or restate it"
        line = judged.get(number, _Line("", "-", other))
        nearest = bisect(unseen, number, key=lambda lines: lines.start)
        if not nearest or number not in unseen[nearest - 1]:
            return line._replace(fate="kept")
        if output.line(number) is None:
            return _Line("", "-", "dropped by sampling: far from the ends and from rare alarms")
        return line

    yield f"Summarizer: {summarizer}"
    block = ""
    for line, run in groupby(range(1, output.total_lines + 1), fate):
        first, last = functools.reduce(lambda ends, n: (ends[0] or n, n), run, (0, 0))
        if line.block != block:
            block = line.block
            yield block and f"\n{block}"
        numbers = f"{first}-{last}" if last > first else str(first)
        text = clip((output.line(first) or "").strip(), _TEXT_CHARS)
        yield f"{numbers:>11}  {line.kind:<8}  {line.fate} | {text}".rstrip()


def _judged(selection: Selection) -> Iterator[tuple[int, _Line]]:
    transcript, reading, causes, noise, summary = selection
    numbers = transcript.output.numbers
    offered = {
        row.line: piece.score
        for piece in sorted(summary.evidence, key=lambda piece: piece.score)
        for row in piece.rows
    }
    blocks: dict[int, tuple[str, str]] = {}

    def note(problem: Problem, cause: str, dropped: str) -> None:
        span = f"{numbers[problem.span.start]}-{numbers[problem.span.stop - 1]}"
        base, *others = problem.factors
        factors = " × ".join(
            f"{f.name} {f:.2f}" for f in (base, *(f for f in others if float(f) != 1))
        )
        title = f"Block {span}, {cause}: {clip(problem.message, _TEXT_CHARS)}"
        title += f"\n  score {problem.weight:.2f} = {factors}"
        blocks.update(dict.fromkeys(problem.span, (title, problem.dropped or dropped)))

    for problem in reading.dismissed:
        note(problem, "no cause", "")
    for nth, cause in enumerate(sorted(causes, key=lambda cause: -cause.score), 1):
        for problem in cause.problems[1:]:
            note(problem, f"cause {nth}", "group: counted with the first block of its cause")
        note(cause.problem, f"cause {nth}", "")
    for index, number in enumerate(numbers):
        title, dropped = blocks.get(index, ("", ""))
        if number in offered:
            dropped = f"packer: no room at score {offered[number]:.2f}"
        elif not title and not any(index in part for part in reading.parts):
            dropped = "scope: outside the step that failed"
        elif reason := noise.reason(index):
            dropped = dropped or f"noise: {reason}"
        else:
            dropped = "packer: no room left after the evidence"
        yield number, _Line(title, transcript.kind(index).name.lower(), f"dropped by {dropped}")
