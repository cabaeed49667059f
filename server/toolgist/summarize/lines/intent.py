"""How well a name or a line answers what the caller says it is looking for."""

import math
import re
from collections.abc import Sequence

__all__ = ["intent_words", "interest"]

_WORD = re.compile(r"\w{3,}")
_FILLER = frozenset(
    "about all and any are can check did does file files find for from get has how line lines"  # noqa: SIM905
    " look looking output see show that the this was what when where whether which why with".split()
)
_MAX_WORDS = 12
_FEW_TEXTS = 50


def intent_words(intent: str) -> list[str]:
    words = [word for word in dict.fromkeys(_WORD.findall(intent.lower())) if word not in _FILLER]
    return [word.removesuffix("s") if len(word) > 4 else word for word in words[:_MAX_WORDS]]


def interest(intent: str, texts: Sequence[str]) -> dict[int, float]:
    """By index, for the texts that hold words of `intent`. Rare words count for most."""
    words = intent_words(intent)
    lowered = [text.lower() for text in texts] if words else []
    scores: dict[int, float] = {}
    for word in words:
        holding = [index for index, text in enumerate(lowered) if word in text]
        # A word that most of a long output holds, as "test" in a test run, singles nothing out.
        if len(holding) < len(texts) and len(holding) <= max(_FEW_TEXTS, len(texts) // 2):
            for index in holding:
                scores[index] = scores.get(index, 0) + math.log(len(texts) / len(holding))
    best = max(scores.values(), default=0)
    return {index: score for index, score in scores.items() if score >= best / 2}
