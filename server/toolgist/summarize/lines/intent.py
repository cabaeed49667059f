"""How well a name or a line answers what the caller says it is looking for."""

import math
import re
from collections.abc import Sequence

__all__ = ["interest"]

_WORD = re.compile(r"\w{3,}")
_FILLER = frozenset(
    "about all and any are can did does file files find for from has how look looking see show"  # noqa: SIM905
    " that the this was what when where whether which why with".split()
)
_MAX_WORDS = 12


def interest(intent: str, texts: Sequence[str]) -> dict[int, float]:
    """By index, for the texts that hold words of `intent`. Rare words count for most."""
    words = [word for word in dict.fromkeys(_WORD.findall(intent.lower())) if word not in _FILLER]
    lowered = [text.lower() for text in texts] if words else []
    scores: dict[int, float] = {}
    for word in words[:_MAX_WORDS]:
        stem = word.removesuffix("s") if len(word) > 4 else word
        holding = [index for index, text in enumerate(lowered) if stem in text]
        if len(holding) < len(texts):
            for index in holding:
                scores[index] = scores.get(index, 0) + math.log(len(texts) / len(holding))
    best = max(scores.values(), default=0)
    return {index: score for index, score in scores.items() if score >= best / 2}
