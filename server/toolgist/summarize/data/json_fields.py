"""What the records of a JSON collection have in common, and which of them stand out."""

import functools
import re
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from attrs import Factory, define

from toolgist.summarize.lines.words import ALARM_WORDS
from toolgist.text.clip import clip, tail
from toolgist.text.compact import compact_json

__all__ = ["ALARMING", "Field", "brief", "fields_of", "leaves", "oddities"]

ALARMING = re.compile(f"(?i){ALARM_WORDS}|timeout")

_MAX_DEPTH = 7
_MAX_FIELDS = 300
_MAX_CHOICES = 8
_RARE_SHARE = 0.04
_FEW_CHOICES = 3
_MINORITY_SHARE = 0.1
_MIN_RECORDS_FOR_RARITY = 8
_OUTLIER_SPREADS = 8
_ABSENT = object()
_CONTAINERS = (dict, list)


@define
class Field:
    """The values at one path in all the records, and the index of each one's record."""

    values: list[Any] = Factory(list)
    owners: list[int] = Factory(list)

    def described(self, records: int) -> str:
        counts, numbers = self.counts, self.numbers
        if len(counts) == 1:
            text = brief(self.values[0], 50)
        elif len(counts) <= min(_MAX_CHOICES, len(self.values) // 2):
            text = ", ".join(f"{brief(value, 30)} ×{n}" for (_, value), n in counts.most_common())
        elif len(numbers) * 2 > len(self.values):
            text = f"{brief(min(numbers))} to {brief(max(numbers))}"
        else:
            text = f"like {brief(next((v for v in self.values if v), None), 40)}"
        holders = len(set(self.owners))
        return text + f" (in {holders})" * (holders < records)

    @property
    def varies(self) -> bool:
        return len(self.counts) > 1

    @functools.cached_property
    def counts(self) -> Counter[tuple[type, Any]]:
        return Counter(zip(map(type, self.values), self.values, strict=True))

    @functools.cached_property
    def numbers(self) -> list[float]:
        return [v for v in self.values if type(v) in (int, float) and abs(v) < 1e300]


def brief(value: Any, limit: int = 100) -> str:
    if isinstance(value, float) and abs(value) < 1e6:
        return f"{value:.8g}"
    if isinstance(value, str):
        if len(value) > limit and value.count("/") > 2 and " " not in value:
            return compact_json("…" + tail(value, limit - 1))  # Paths and URLs differ at their end.
        return compact_json(clip(value, limit))
    return clip(compact_json(value), limit)


def leaves(value: Any, path: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Each scalar, with a path such as `items[].price`. An empty array or object is `()`."""
    if not isinstance(value, _CONTAINERS):
        yield path, value
    elif not value or depth == _MAX_DEPTH:
        yield path, "…" if value else ()
    elif isinstance(value, dict):
        for key, inner in value.items():
            inner_path = f"{path}.{key}" if path else key
            if isinstance(inner, _CONTAINERS):
                yield from leaves(inner, inner_path, depth + 1)
            else:  # Most values are scalars, and a generator for each would double the time.
                yield inner_path, inner
    else:
        for inner in value:
            yield from leaves(inner, path + "[]", depth + 1)


def fields_of(records: Sequence[Any]) -> dict[str, Field]:
    fields: dict[str, Field] = {}
    for owner, record in enumerate(records):
        for path, value in leaves(record):
            if (field := fields.get(path)) is None:
                if len(fields) >= _MAX_FIELDS * (2 if ALARMING.search(path) else 1):
                    continue
                field = fields[path] = Field()
            field.values.append(value)
            field.owners.append(owner)
    return fields


def oddities(fields: dict[str, Field], records: int) -> dict[int, dict[str, tuple[float, str]]]:
    """By record and by path: how odd its value is, and how to say so."""
    odd: dict[int, dict[str, tuple[float, str]]] = {}
    few = max(1, int(records * _RARE_SHARE)) if records >= _MIN_RECORDS_FOR_RARITY else 0
    maps = _maps(fields, few)
    for path, field in fields.items():
        name, rare = (path.rpartition(".")[2], 0) if path.startswith(maps) else (path, few)
        for owner, score, value in _odd_values(name, field, records, rare):
            end = ".".join(path.split(".")[-2:]) if len(path) < 30 else path.rpartition(".")[2]
            text = f"no {end}" if value is _ABSENT else f"{end}={brief(value)}".removeprefix("=")
            odd.setdefault(owner, {}).setdefault(path, (score, text))
    return odd


def _maps(fields: dict[str, Field], few: int) -> tuple[str, ...]:
    """The objects whose keys are data, such as `dependencies.`: a rare key there is not odd."""
    keys: dict[str, dict[str, set[int]]] = {}
    for path, field in fields.items():
        parts = path.split(".")
        for depth in range(1, min(len(parts), _MAX_DEPTH)):
            holders = keys.setdefault(".".join(parts[:depth]) + ".", {})
            holders.setdefault(parts[depth], set()).update(field.owners)
    return tuple(
        parent
        for parent, holders in keys.items()
        if len(set().union(*holders.values())) > few
        and sum(len(owners) <= few for owners in holders.values()) * 2 > len(holders)
    )


def _odd_values(
    path: str, field: Field, records: int, few: int
) -> Iterator[tuple[int, float, Any]]:
    """What at most `few` records have is rare."""
    holders = set(field.owners)
    counts, kinds = field.counts, Counter(map(type, field.values))
    kinds[int] = kinds[float] = kinds[int] + kinds[float]
    common = sum(count for count in counts.values() if count > 2 * few)
    has_usual_values = common >= len(field.values) * 0.85 and len(counts) <= 3 * _MAX_CHOICES
    is_choice = has_usual_values and len(counts) <= _FEW_CHOICES
    low, high = _usual_range(field.numbers)
    alarms = {v for kind, v in counts if kind is str and ALARMING.search(v, 0, 200)}
    alarms = alarms if sum(counts[str, value] for value in alarms) * 2 < records else set()
    named_alarm = bool(ALARMING.search(path)) and sum(map(bool, field.values)) * 2 < records
    for owner, value in zip(field.owners, field.values, strict=True):
        kind = type(value)
        peers = min(len(holders), kinds[kind], counts[kind, value] if has_usual_values else records)
        is_minority = is_choice and few and kind is str and peers <= records * _MINORITY_SHARE
        score = 1 / peers if peers <= few or is_minority else 0.0
        if kind in (int, float) and not low <= value <= high:
            score = max(score, 0.6)
        if value in alarms or (named_alarm and value):
            score += 1 if score or has_usual_values or len(holders) < records else 0.3
        if score:
            yield owner, score, value
    if 0 < records - len(holders) <= few and "[]" not in path:
        for owner in set(range(records)) - holders:
            yield owner, 0.8 / (records - len(holders)), _ABSENT


def _usual_range(numbers: list[float]) -> tuple[float, float]:
    if len(numbers) < 2 * _MIN_RECORDS_FOR_RARITY:
        return -float("inf"), float("inf")
    low, *_, high = statistics.quantiles(numbers, n=10)
    reach = (high - low) * _OUTLIER_SPREADS or float("inf")
    is_rarely_negative = sum(number < 0 for number in numbers) <= len(numbers) * _RARE_SHARE
    return max(low - reach, 0) if is_rarely_negative else low - reach, high + reach
