"""The values at one position of many like rows: a table's column, a JSON field or a line's slot."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import accumulate, chain, repeat

from toolgist.text.clip import clip

__all__ = ["Column", "amount", "in_turn", "rare", "rarity"]

_SECONDS = {"ns": 1e-9, "µs": 1e-6, "us": 1e-6, "ms": 1e-3, "s": 1.0}
_AMOUNT = re.compile(
    r"[$€£]?([-+]?\d{1,20}(?:,\d{3}){0,6}(?:[.,]\d{1,20})?(?:[eE][-+]?\d\d?)?) ?"
    r"(?:(?P<size>[kKMGT])i?B?|(?P<time>[nµum]?s)|[%Bm])?"
)
_THOUSANDS = re.compile(r",(?=\d{3}(?!\d))")
_WORDS = re.compile(r"[^\W_]+(?:[ _][^\W_]+)*")
_DIGITS = re.compile(r"\d+")
_MIN_VALUES = 8
_MIN_USUAL_COUNT, _TIMES_RARER = 5, 4
_RARE_SHARE, _ALL_RARE_SHARE = 0.1, 0.2
_MAX_CHOICES, _MAX_NUMERIC_CHOICES = 12, 4
_NUMERIC_SHARE = 0.8
_OUTLIER_SPREADS = 1.5
_SAMPLED_VALUES = 200


class Column:
    def __init__(self, values: Iterable[str]) -> None:
        self.counts = Counter(values)
        self.total = self.counts.total()

    @property
    def has_choices(self) -> bool:
        return 1 < len(self.counts) <= min(_MAX_CHOICES, self.total // 2)

    def tally(self, say: Callable[[str], str] = lambda value: clip(value, 40) or "empty") -> str:
        return ", ".join(f"{say(value)} ×{count}" for value, count in self.counts.most_common())

    @cached_property
    def amounts(self) -> dict[str, float]:
        """The value of each number, if the column is one of numbers."""
        if all(amount(text) is None for text in self._sample):
            return {}
        known = {text: value for text in self.counts if (value := amount(text)) is not None}
        is_numeric = sum(map(self.counts.__getitem__, known)) >= self.total * _NUMERIC_SHARE
        return known if is_numeric else {}

    @cached_property
    def odd(self) -> dict[str, float]:
        """The values that are rare, of a rare form, or extreme, each with a score of up to 1."""
        odd = rare(self.counts)
        if self.amounts and len(self.counts) - len(odd) > _MAX_NUMERIC_CHOICES:
            odd = {}  # A measure always has some values that few rows share.
        for value, score in chain(self._of_a_rare_form(), self._extreme()):
            odd[value] = max(score, odd.get(value, 0))
        return odd

    @cached_property
    def _sample(self) -> list[str]:
        return list(self.counts)[:: len(self.counts) // _SAMPLED_VALUES + 1]

    def _of_a_rare_form(self) -> Iterator[tuple[str, float]]:
        """A word among numbers, an empty cell, a date that is written another way."""
        if self.amounts:
            forms = {text: "0" if text in self.amounts else text for text in self.counts}
        elif len(self.counts) > 1 and len(set(map(_form, self._sample))) <= _MAX_CHOICES:
            forms = {text: _form(text) for text in self.counts}
        else:
            return
        uses: Counter[str] = Counter()
        for text, form in forms.items():
            uses[form] += self.counts[text]
        scores = rare(uses)
        # Names and free text take many forms without any of them being a fault.
        weight = 1 if self.amounts or len(uses) - len(scores) == 1 else 0.4
        yield from ((text, weight * scores[form]) for text, form in forms.items() if form in scores)

    def _extreme(self) -> Iterator[tuple[str, float]]:
        """Measured in spreads of the middle four fifths, which a few outliers cannot widen."""
        copies = (repeat(value, self.counts[text]) for text, value in self.amounts.items())
        ordered = sorted(chain.from_iterable(copies))
        if len(ordered) < _MIN_VALUES:
            return
        tenth = max(1, len(ordered) // 10)
        low, high = ordered[tenth], ordered[-1 - tenth]
        spread = max(high - low, abs(high) / 10) or 1
        for text, value in self.amounts.items():
            if not low <= value <= high:
                far = max(value - high, low - value) / spread
                if value < 0 <= ordered[len(ordered) // 25]:
                    yield text, 0.9
                elif far > _OUTLIER_SPREADS:
                    yield text, 1 - 1 / math.log2(2 + far)
                elif 0 <= value * 200 < ordered[len(ordered) // 50 + 1] - 200:
                    yield text, 0.5


def amount(text: str) -> float | None:
    """The value of a number, a size, a duration or a share."""
    found = _AMOUNT.fullmatch(text)
    if found is None:
        return None
    digits = _THOUSANDS.sub("", found[1]).replace(",", ".") if "," in text else found[1]
    if found["size"]:
        return float(digits) * 1024.0 ** (1 + "KMGT".index(found["size"].upper()))
    return float(digits) * _SECONDS.get(found["time"], 1)


def rare(counts: Mapping[str, int]) -> dict[str, float]:
    """The values that few have where most have a common one, each with a score of up to 1."""
    total = sum(counts.values())
    if total < _MIN_VALUES or not 1 < len(counts) <= total // 2:
        return {}
    ordered = sorted(counts.values())
    usual = next(
        n for n, sum_ in zip(ordered, accumulate(ordered), strict=True) if sum_ * 2 > total
    )
    most = min(usual / _TIMES_RARER, max(1, total * _RARE_SHARE))
    few = {value: count for value, count in counts.items() if count <= most}
    share = sum(few.values()) / total
    if usual < _MIN_USUAL_COUNT or share > _ALL_RARE_SHARE:
        return {}
    return {value: rarity(count) * (1 - share) * rarity(len(few)) for value, count in few.items()}


def rarity(count: int) -> float:
    """1 for what happens once, and slowly less from there."""
    return 1 / (1 + math.log2(count) / 8)


def in_turn(found: Iterable[tuple[int, str, float]]) -> Iterator[tuple[int, float]]:
    """Takes the rows that are odd in one column, with their values and scores.

    Each further row scores less, so that one column or one value does not take all the room.
    """
    turns: Counter[str] = Counter()
    for index, value, score in sorted(found, key=lambda each: -each[2]):
        yield index, score / (1 + turns[value] / 6 + len(turns.keys() - {value}) / 10)
        turns[value] += 1
        if turns.total() == _SAMPLED_VALUES:
            return


def _form(text: str) -> str:
    """Its punctuation, and whether words or numbers stand between."""
    return _WORDS.sub(lambda words: "0" if _DIGITS.fullmatch(words[0]) else "a", text[:100])
