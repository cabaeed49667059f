"""Patterns learnt from a sample, which tell at the speed of `re` that a line holds no surprise."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

__all__ = ["Form", "find_forms"]

_LETTERS = "A-Za-z_À-ӿ"
_WORD = re.compile(f"([0-9{_LETTERS}]+)")
_ANY_WORD, _ANY_ID = f"[0-9{_LETTERS}]++", f"[{_LETTERS}]*+[0-9][0-9{_LETTERS}]*+"
_NUMBER = re.compile("([0-9]{1,20})([A-Za-z]{0,3})")
_UNIT = re.compile(r"\d ?([kKMGT]i?B?|[num]?s)\b")
_DIGIT, _PADDING = re.compile("[0-9]"), re.compile(" +")
_MIN_LINES, _MIN_CHOICE_USES = 10, 3
_MAX_NUMERIC_CHOICES, _LINES_A_CHOICE = 12, 10


class Form(NamedTuple):
    pattern: str
    """It has no groups."""
    lines: list[int]
    """The indexes of the lines that it was learnt from."""

    @property
    def for_re2(self) -> str:
        """RE2 never backtracks, so it has no possessive quantifiers."""
        return re.sub(r"(?<=[\] ][*+])\+", "", self.pattern)


def find_forms(lines: Iterable[tuple[int, str]]) -> Iterator[Form]:
    """One for each common way in which the lines of a template are punctuated."""
    alike: dict[tuple[str, ...], dict[int, list[str]]] = defaultdict(dict)
    for index, line in lines:
        pieces = _WORD.split(_PADDING.sub(" ", line))
        # A number that is usual in one unit may be extreme in another.
        alike[" ".join(_UNIT.findall(line)), *pieces[::2]][index] = pieces[1::2]
    for (_, *marks), rows in alike.items():
        if len(rows) >= _MIN_LINES:
            slots = [*map(_slot, zip(*rows.values(), strict=True)), ""]
            literals = (re.escape(each).replace(r"\ ", " ++") for each in marks)
            yield Form("".join(map(str.__add__, literals, slots)), list(rows))


def _slot(words: Sequence[str]) -> str:
    """Matches the words that are usual at one position, and no rare choice or extreme number."""
    counts = Counter(words)
    has_choices = len(counts) * _LINES_A_CHOICE <= len(words)
    numbers = [found for found in map(_NUMBER.fullmatch, words) if found]
    is_numeric = len(numbers) >= len(words) * 0.8
    if is_numeric and not (has_choices and len(counts) <= _MAX_NUMERIC_CHOICES):
        [(unit, _)] = Counter(found[2] for found in numbers).most_common(1)
        return _usual_numbers([found[1] for found in numbers]) + unit
    if has_choices:
        usual = [word for word, count in counts.most_common() if count >= _MIN_CHOICE_USES]
        return usual[0] if len(usual) == 1 else f"(?:{'|'.join(usual)})"
    ids = sum(count for word, count in counts.items() if _DIGIT.search(word))
    if ids >= len(words) * 0.8:
        return _ANY_ID
    return _ANY_WORD if ids >= _MIN_CHOICE_USES else f"[{_LETTERS}]++"


def _usual_numbers(numbers: list[str]) -> str:
    """Matches those within one spread of the middle four fifths, which is short of extreme."""
    values = sorted(map(int, numbers))
    tenth, hundredth = len(values) // 10, max(1, len(values) // 100)
    low, high = values[tenth], values[-1 - tenth]
    least = min(max(2 * low - high, values[hundredth] // 100), values[hundredth])
    most = max(2 * high - low, values[-1 - hundredth])
    ranges = (
        _between(str(least).zfill(width), str(min(most, 10**width - 1)).zfill(width))
        for width in range(min(map(len, numbers)), max(map(len, [*numbers, str(most)])) + 1)
        if least < 10**width  # Some are padded with zeros.
    )
    return f"(?:{'|'.join(ranges)})"


def _between(low: str, high: str) -> str:
    """Matches the numbers from one to the other, all of one width."""
    if not (low.strip("0") or high.strip("9")):
        return f"[0-9]{{{len(low)}}}" if low else ""
    if low[0] == high[0]:
        return low[0] + _between(low[1:], high[1:])
    zeros, nines = "0" * len(low[1:]), "9" * len(low[1:])
    parts = [low[0] + _between(low[1:], nines), high[0] + _between(zeros, high[1:])]
    if int(high[0]) - int(low[0]) > 1:
        parts.append(f"[{int(low[0]) + 1}-{int(high[0]) - 1}]{_between(zeros, nines)}")
    return f"(?:{'|'.join(parts)})"
