"""The values at one position of many like rows: a table's column, a JSON field or a line's slot."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import accumulate, chain, repeat

from toolgist.text.clip import clip

__all__ = ["Column", "amount", "rare", "rarity", "spread", "without_ids"]

_SECONDS = {"ns": 1e-9, "µs": 1e-6, "us": 1e-6, "ms": 1e-3, "s": 1.0}
_AMOUNT = re.compile(
    r"[$€£]?([-+]?\d{1,20}(?:,\d{3}){0,6}(?:[.,]\d{1,20})?(?:[eE][-+]?\d\d?)?) ?"
    r"(?:(?P<size>[kKMGT])i?B?|(?P<time>[nµum]?s)|[%Bm])?"
)
_THOUSANDS = re.compile(r",(?=\d{3}(?!\d))")
_ID = re.compile(
    r"(?<![\w.@-])(?:[A-Za-z_.@-]*+\d[\w.@-]*+|[a-f]{7,}\b)(?:[:,]\d[\w.-]*+)*+", re.ASCII
)
_WORDS = re.compile(r"[\w ]+")
_NOTHING = ("", '""', "None")
_MIN_VALUES = 8
_MIN_USUAL_COUNT, _TIMES_RARER = 5, 4
_RARE_SHARE, _ALL_RARE_SHARE = 0.1, 0.2
_MAX_CHOICES, _MAX_NUMERIC_CHOICES = 12, 4
_NUMERIC_SHARE, _ONE_FORM_SHARE = 0.8, 0.93
_OUTLIER_SPREADS = 1.5
_SAMPLED_VALUES = 200


class Column:
    def __init__(self, values: Iterable[str]) -> None:
        self.counts = Counter(values)
        self.total = self.counts.total()

    @property
    def has_choices(self) -> bool:
        return 1 < len(self.counts) <= min(_MAX_CHOICES, self.total // 2)

    @property
    def has_phrases(self) -> bool:
        """Its values are many, and most are of several words or numbers."""
        spaced = sum(" " in text for text in self._sample)
        is_varied = len(self.counts) > _MAX_CHOICES
        return is_varied and spaced * 2 > len(self._sample) and not self.amounts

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
        if odd and (amounts := self.amounts):
            # A measure always has some values that few rows share, near those that many do.
            usual = [amounts[text] for text in amounts if text not in odd]
            odd = {
                text: score
                for text, score in (odd.items() if len(usual) <= _MAX_NUMERIC_CHOICES else ())
                if not any(math.isclose(amounts.get(text, math.inf), n, rel_tol=0.1) for n in usual)
            }
        for value, score in chain(self._of_a_rare_form(), self._extreme()):
            odd[value] = max(score, odd.get(value, 0))
        return odd

    @cached_property
    def _sample(self) -> list[str]:
        return list(self.counts)[:: len(self.counts) // _SAMPLED_VALUES + 1]

    def _of_a_rare_form(self) -> Iterator[tuple[str, float]]:
        """A word among numbers, an empty cell, another wording, a date written another way."""
        if self.amounts:
            if len(self.amounts) < len(self.counts):
                yield from self._rare_by(lambda text: "0" if text in self.amounts else text).items()
        elif len(self.counts) > _MAX_CHOICES:
            if not self.counts.keys().isdisjoint(_NOTHING):
                yield from self._rare_by(lambda text: str(text in _NOTHING)).items()
            for form in (without_ids, _punctuation):
                # Names and free text take many forms without any of them being a fault.
                [(usual, uses)] = Counter(map(form, self._sample)).most_common(1)
                if uses >= len(self._sample) * _ONE_FORM_SHARE and usual.strip('"'):
                    yield from ((text, 0.8 * score) for text, score in self._rare_by(form).items())
                    break

    def _rare_by(self, form: Callable[[str], str]) -> dict[str, float]:
        forms = dict(zip(self.counts, map(form, self.counts), strict=True))
        uses: Counter[str] = Counter()
        for text, each in forms.items():
            uses[each] += self.counts[text]
        scores = rare(uses)
        return {text: scores[each] for text, each in forms.items() if each in scores}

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
    if text.isdecimal() and len(text) <= 20:  # Most are, and this is three times as quick.
        return float(text)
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


def spread(found: Iterable[tuple[int, str, float]]) -> Iterator[tuple[int, float]]:
    """Takes the rows that are odd in one column, with their values and scores.

    Each further row scores less, so that one column or one value does not take all the room.
    """
    turns: Counter[str] = Counter()
    for index, value, score in sorted(found, key=lambda each: -each[2]):
        yield index, score / (1 + turns[value] / 6 + len(turns.keys() - {value}) / 10)
        turns[value] += 1
        if turns.total() == _SAMPLED_VALUES:
            return


def without_ids(text: str) -> str:
    """The same for texts that differ only in numbers, ids and times."""
    return _ID.sub("0", text)


def _punctuation(text: str) -> str:
    return _WORDS.sub("", text[:100])
