"""One collection in a JSON document: what its records have in common, and which stand out."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from attrs import Factory, define

from toolgist.core.summary import Evidence, Row
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.lines.words import ALARM_WORDS
from toolgist.summarize.renderings import size_of, wrapped
from toolgist.summarize.usual.column import Column, rare
from toolgist.text.clip import clip, tail
from toolgist.text.compact import compact_json

__all__ = ["ALARMING", "Records", "brief", "records_evidence"]

ALARMING = re.compile(f"(?i){ALARM_WORDS}|timeout")

_NAMING = re.compile(
    r"(?i:(?:^|[._])(?:id|name|key|path|title|sku|number))$|[a-z](?:Id|Name|Path)$"
)
_MAX_DEPTH, _MAX_FIELDS = 7, 300
_MAX_FIELDS_NAMED, _MAX_FIELDS_DESCRIBED = 40, 12
_MAX_ODD_RECORDS = _MAX_ODD_VALUES = 6
_WHOLE_RECORDS = 2
_MAX_ALIKE = 5
_MAX_INTENDED = 4
_FIRST_VALUES = 8
_TABLE_RECORDS, _TABLE_CHARS = 200, 1700
_ABSENT = object()

Oddities = dict[str, tuple[float, str]]
"""Of one record, by path: how odd its value is, and how to say so."""


class Records(NamedTuple):
    path: str
    keys: Sequence[Any]
    """A range, for an array."""
    values: Sequence[Any]


@define
class _Field:
    """The values at one path in all the records, and the index of each one's record."""

    values: list[Any] = Factory(list)
    owners: list[int] = Factory(list)

    @cached_property
    def texts(self) -> list[str]:
        """Quotes tell `"12"` from `12`."""
        return [f'"{value}"' if type(value) is str else str(value) for value in self.values]

    @cached_property
    def column(self) -> Column:
        return Column(self.texts)

    @property
    def varies(self) -> bool:
        return len(self.column.counts) > 1

    def described(self, records: int) -> str:
        column, values = self.column, dict(zip(self.texts, self.values, strict=True))
        if not self.varies:
            text = brief(self.values[0], 50)
        elif column.has_choices:
            text = column.tally(lambda text: brief(values[text], 30))
        elif amounts := column.amounts:
            low, high = (values[end(amounts, key=amounts.__getitem__)] for end in (min, max))
            text = f"{brief(low)} to {brief(high)}"
        else:
            text = f"like {brief(next((v for v in self.values if v), None), 40)}"
        holders = len(set(self.owners))
        return f"{text} (in {holders})" if holders < records else text


def brief(value: Any, limit: int = 100) -> str:
    if isinstance(value, float) and abs(value) < 1e6:
        return f"{value:.8g}"
    if isinstance(value, str):
        if len(value) > limit and value.count("/") > 2 and " " not in value:
            return compact_json("…" + tail(value, limit - 1))  # Paths and URLs differ at their end.
        return compact_json(clip(value, limit))
    return clip(compact_json(value), limit)


def records_evidence(records: Records, intent: str, weight: float, section: int) -> list[Evidence]:
    fields = _fields_of(records.values)
    title = Evidence(_title(records, fields), 2 * weight, section)
    scored = [
        *_described(records, fields),
        *_odd_records(records, fields),
        *((rows, 1.9) for rows in _intended(records, intent)),
        *((rows, 0.45) for rows in _table(records, fields)),
    ]
    return [title, *(Evidence(rows, weight * score, section + 1, title) for rows, score in scored)]


def _leaves(value: Any, path: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Each scalar, with a path such as `items[].price`. An empty array or object stays one."""
    if not value or not isinstance(value, dict | list):
        yield path, value
    elif depth == _MAX_DEPTH:
        yield path, "…"
    elif isinstance(value, dict):
        for key, inner in value.items():
            inner_path = f"{path}.{key}" if path else key
            if isinstance(inner, dict | list):
                yield from _leaves(inner, inner_path, depth + 1)
            else:  # Most values are scalars, and a generator for each would double the time.
                yield inner_path, inner
    else:
        for inner in value:
            yield from _leaves(inner, path + "[]", depth + 1)


def _fields_of(records: Sequence[Any]) -> dict[str, _Field]:
    fields: dict[str, _Field] = {}
    for owner, record in enumerate(records):
        for path, value in _leaves(record):
            if (field := fields.get(path)) is None:
                if len(fields) >= _MAX_FIELDS * (2 if ALARMING.search(path) else 1):
                    continue
                field = fields[path] = _Field()
            field.values.append(value)
            field.owners.append(owner)
    return fields


def _title(records: Records, fields: dict[str, _Field]) -> list[Row]:
    path, keys, values = records
    if isinstance(keys, range):
        lead = f"{path}[{len(keys)}]"
    else:
        lead = f"{path}{{{len(keys)}}} keyed {', '.join(brief(key, 40) for key in keys[:3])}, …"
    names = dict.fromkeys(re.split(r"[.\[]", name, maxsplit=1)[0] for name in fields)
    if named := list(filter(None, names)):
        return wrapped(f"{lead} of: ", _first(named, _MAX_FIELDS_NAMED))
    firsts = [brief(value, 80) for value in values[: _FIRST_VALUES + 1]]
    return wrapped(f"{lead}: ", _first(firsts, _FIRST_VALUES))


def _first(items: list[str], count: int) -> list[str]:
    return [*items[:count], "…"] if len(items) > count else items


def _described(records: Records, fields: dict[str, _Field]) -> Iterator[tuple[list[Row], float]]:
    """Fields with a few values first: their counts say the most."""
    count = len(records.keys)
    ranked = sorted(
        fields,
        key=lambda name: (
            len(fields[name].owners) * 9 < count,
            not fields[name].column.has_choices,
            name.count("."),
        ),
    )
    for turn, name in enumerate(ranked[:_MAX_FIELDS_DESCRIBED]):
        text = fields[name].described(count)
        if name or (count > _FIRST_VALUES and not text.startswith("like ")):
            yield [Row(f"  {name or 'values'}: {text}")], 1.1 - turn / 20


def _odd_records(records: Records, fields: dict[str, _Field]) -> Iterator[tuple[list[Row], float]]:
    """The oddest records. Of many that are odd in the same fields, the first few."""
    count = len(records.keys)
    odd = _oddities(fields, count)
    naming = [name for name in fields if _NAMING.search(name) and "[]" not in name]
    naming = [name for name in naming if len(fields[name].column.counts) * 2 > count][:2]
    alike: dict[frozenset[str], list[int]] = {}
    for owner in sorted(odd, key=lambda owner: (-max(odd[owner].values())[0], owner)):
        alike.setdefault(frozenset(odd[owner]), []).append(owner)
    for turn, owners in enumerate(list(alike.values())[:_MAX_ODD_RECORDS]):
        for nth, owner in enumerate(owners[:_MAX_ALIKE]):
            own = dict(_leaves(records.values[owner]))
            known = [f"{name}={brief(own[name], 60)}" for name in naming if name in own]
            oddest = sorted(odd[owner].values(), key=lambda entry: -entry[0])[:_MAX_ODD_VALUES]
            said = dict.fromkeys([*known, *(text for _, text in oddest)])
            rows = wrapped(f"  odd: [{brief(records.keys[owner])}] ", said)
            if (oddest[0][0] > 1 or len(oddest) > 1) and not nth and turn < _WHOLE_RECORDS:
                rows += _rest_of(own, fields, [*naming, *odd[owner]])
            yield rows, (1.8 - turn / 6) / (1 + nth / 6)


def _oddities(fields: dict[str, _Field], records: int) -> dict[int, Oddities]:
    odd: dict[int, Oddities] = {}
    maps = _maps(fields)
    for path, field in fields.items():
        end = path if len(path) < 30 or "." not in path else "…" + path[path.rindex(".") :]
        for owner, score, value in _odd_values(path, field, records, in_map=path.startswith(maps)):
            text = f"no {end}" if value is _ABSENT else f"{end}={brief(value)}".removeprefix("=")
            odd.setdefault(owner, {}).setdefault(path, (score, text))
    return odd


def _maps(fields: dict[str, _Field]) -> tuple[str, ...]:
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
        for everyone in [len(set().union(*holders.values()))]
        if sum(len(owners) * 4 <= everyone for owners in holders.values()) * 2 > len(holders)
    )


def _odd_values(
    path: str, field: _Field, records: int, *, in_map: bool
) -> Iterator[tuple[int, float, Any]]:
    holders, counts = set(field.owners), field.column.counts
    presence = {} if in_map else rare(+Counter(has=len(holders), lacks=records - len(holders)))
    odd = {} if in_map else field.column.odd
    alarms = {text for text in counts if ALARMING.search(text, 0, 200)}
    alarms = alarms if sum(map(counts.__getitem__, alarms)) * 2 < records else set()
    name = path.rpartition(".")[2] if in_map else path
    named_alarm = ALARMING.search(name) and sum(map(bool, field.values)) * 2 < records
    for owner, value, text in zip(field.owners, field.values, field.texts, strict=True):
        score = max(odd.get(text, 0), presence.get("has", 0))
        if text in alarms or (named_alarm and value):
            score += 1 if score or field.column.has_choices or len(holders) < records else 0.3
        if score:
            yield owner, score, value
    if "lacks" in presence and "[]" not in path:
        for owner in set(range(records)) - holders:
            yield owner, 0.8 * presence["lacks"], _ABSENT


def _rest_of(record: dict[str, Any], fields: dict[str, _Field], said: Sequence[str]) -> list[Row]:
    """What else tells the record from the others, since it is the one that will be read."""
    others = [p for p in record if p not in said and p in fields and fields[p].varies]
    told = [f"{path}={brief(record[path], 60)}" for path in others if "[]" not in path]
    return wrapped("    and ", _first(told, _MAX_ODD_VALUES)) if told else []


def _intended(records: Records, intent: str) -> Iterator[list[Row]]:
    if intent:
        pairs = zip(records.keys, records.values, strict=True)
        scores = interest(intent, [json.dumps(pair, ensure_ascii=False) for pair in pairs])
        for owner in sorted(scores, key=lambda owner: -scores[owner])[:_MAX_INTENDED]:
            values = [f"{path}={brief(value)}" for path, value in _leaves(records.values[owner])]
            yield wrapped(f"  [{brief(records.keys[owner])}] ", _first(values, 2 * _FIRST_VALUES))


def _table(records: Records, fields: dict[str, _Field]) -> Iterator[list[Row]]:
    """Every value, where without their keys they are few enough."""
    if len(records.keys) > _TABLE_RECORDS or (len(records.keys) <= _FIRST_VALUES and "" in fields):
        return
    items = []
    for key, record in zip(records.keys, records.values, strict=True):
        varying = [v for path, v in _leaves(record) if path in fields and fields[path].varies]
        cells = varying if isinstance(records.keys, range) else [key, *varying]
        items.append(" ".join(brief(cell).strip('"') for cell in cells))
    rows = wrapped("  all: ", items)
    if any(items) and size_of(rows) <= _TABLE_CHARS:
        yield rows
