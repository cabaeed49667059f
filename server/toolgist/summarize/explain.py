"""`--explain`: what each line was taken for, and what became of it."""

import functools
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from toolgist.core.summary import Part, Reason, Summary
from toolgist.text.clip import clip

__all__ = ["explain"]

_TEXT_CHARS = 80


def explain(whole: Part, unseen: Sequence[range]) -> Iterator[str]:
    """`unseen` holds the lines that the model's text does not quote."""

    def is_kept(number: int) -> bool:
        nearest = bisect(unseen, number, key=lambda lines: lines.start)
        return not nearest or number not in unseen[nearest - 1]

    yield f"Summarizer: {whole.summary.name}"
    for part in whole.summary.parts:
        lines = f"{part.offset + 1}-{part.offset + part.output.total_lines}"
        yield f"\nPart {lines} of the chain: {part.summary.name}"
        yield from _rows(part, is_kept)
    if not whole.summary.parts:
        yield from _rows(whole, is_kept)


def _rows(part: Part, is_kept: Callable[[int], bool]) -> Iterator[str]:
    """Neighbours with one kind and one fate share a row."""
    output, summary, offset = part.output, part.summary, part.offset
    reasons = summary.reasons()
    by_score = sorted(summary.evidence, key=lambda piece: piece.score)
    scores = {row.line: piece.score for piece in by_score for row in piece.rows}

    def fate(number: int) -> Reason:
        reason = reasons.get(number) or Reason(summary.name)
        if is_kept(offset + number):
            return reason._replace(dropped="")
        if output.line(number) is None or (reasons and number not in reasons):
            return Reason("-", "", "sampling: far from the ends and from rare alarms")
        if number in scores:
            return reason._replace(dropped=f"packer: no room at score {scores[number]:.2f}")
        return reason._replace(dropped=reason.dropped or _why_unquoted(summary, number))

    block = ""
    for reason, run in groupby(range(1, output.total_lines + 1), fate):
        first, last = functools.reduce(lambda ends, n: (ends[0] or n, n), run, (0, 0))
        if reason.block != block:
            block = reason.block
            yield block and f"\n{block}"
        numbers = f"{offset + first}-{offset + last}" if last > first else str(offset + first)
        told = f"dropped by {reason.dropped}" if reason.dropped else "kept"
        text = clip((output.line(first) or "").strip(), _TEXT_CHARS)
        yield f"{numbers:>11}  {reason.kind:<8}  {told} | {text}".rstrip()


def _why_unquoted(summary: Summary, number: int) -> str:
    if summary.noise is None or number in summary.noise:
        return f"{summary.name}: not quoted, but counted or restated as far as there is room"
    if number in summary.minor:
        return "packer: a long comment, which gets room last"
    return "packer: no room left, filling from both ends"
