"""Raises the lines that match what the caller says it is looking for."""

import math
import re
from collections.abc import Iterator

from attrs import evolve

from toolgist.core.summary import Evidence
from toolgist.summarize.lines.transcript import Transcript

__all__ = ["intended_lines"]

_WORD = re.compile(r"\w[\w.:/-]*\w")
_FILLER = frozenset(
    "about all and any are can check did does find for from get has how in is it line lines look"  # noqa: SIM905
    " looking of on or output see show that the this to was what when where whether which why"
    " with".split()
)
_MAX_WORDS = 12
_MAX_LINES = 12
_LEADING_LINES = 4
_LINES_PER_SHAPE = 3


def intended_lines(transcript: Transcript, intent: str) -> Iterator[Evidence]:
    """Rare words count for most, and the best few lines outrank everything else."""
    words = [word for word in dict.fromkeys(_WORD.findall(intent.lower())) if word not in _FILLER]
    lines = [line.lower() for line in transcript.lines] if words else []
    scores: dict[int, float] = {}
    for word in map(_stem, words[:_MAX_WORDS]):
        holding = [index for index, line in enumerate(lines) if word in line]
        for index in holding:
            scores[index] = scores.get(index, 0) + math.log(1 + len(lines) / len(holding))
    best = sorted(scores, key=lambda index: -scores[index])
    uses: dict[object, int] = {}
    for shown, index in enumerate(best[:_MAX_LINES]):
        if scores[index] < scores[best[0]] / 2:
            return
        shape = transcript.shape(index), scores[index]
        uses[shape] = uses.get(shape, 0) + 1
        leads = shown < _LEADING_LINES and uses[shape] <= _LINES_PER_SHAPE
        row = transcript.row(index)
        focus = max(row.text.lower().find(_stem(word)) for word in words[:_MAX_WORDS])
        yield Evidence([evolve(row, focus=max(0, focus))], (1.5 if leads else 0.6) - 0.01 * shown)


def _stem(word: str) -> str:
    return word[:-1] if len(word) > 4 and word.endswith("s") else word
