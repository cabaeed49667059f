"""One collection in a JSON document: what its records have in common, and which stand out."""

import heapq
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from attrs import Factory, define, evolve

from toolgist.core.summary import Evidence, Group, Row
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.lines.words import ALARM_WORDS
from toolgist.summarize.renderings import items
from toolgist.summarize.usual.column import Column, rare, without_ids
from toolgist.summarize.usual.lines import odd_values
from toolgist.text.clip import clip, tail
from toolgist.text.compact import compact_json
from toolgist.text.patterns import matching_indexes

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
_LISTED_RECORDS, _SHORT_RECORD_CHARS = 200, 40
_MAX_PROSE_RECORDS, _PROSE_CHARS = 1000, 240
_FIELDS = "field{s}"
_ONE_WORD = re.compile(r'"[^\s",]+"')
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

    @cached_property
    def is_prose(self) -> bool:
        """Each record says something of its own here, so none stands for the others."""
        some = self.texts[:_LISTED_RECORDS]
        sentences = {
            without_ids(text)
            for text in some
            if text.count(" ") > 2 or len(text.encode(errors="replace")) > 2 * len(text)
        }
        return len(sentences) * 2 > max(len(some), _FIRST_VALUES)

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
        *_whole_records(records, fields, intent),
        *_each_record(records, fields),
    ]
    return [title, *(Evidence(rows, weight * score, section + 1, title) for rows, score in scored)]


def _listing(title: str, order: int, texts: Sequence[str], shown: int, unit: str) -> list[Row]:
    """One row, on which the packer counts the texts that are not shown."""
    group = Group(title, order=order, totals={unit: len(texts)})
    return [group, *(evolve(row, unit=unit) for row in items(group, texts[:shown]))]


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
    path, keys, _ = records
    if isinstance(keys, range):
        lead = f"{path}[{len(keys)}]"
    else:
        lead = f"{path}{{{len(keys)}}} keyed {', '.join(brief(key, 40) for key in keys[:3])}, …"
    names = dict.fromkeys(re.split(r"[.\[]", name, maxsplit=1)[0] for name in fields)
    if named := list(filter(None, names)):
        return _listing(f"{lead} of", 0, named, _MAX_FIELDS_NAMED, _FIELDS)
    return [Row(lead)]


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
    naming = _naming(fields, count)
    alike: dict[frozenset[str], list[int]] = {}
    for owner in sorted(odd, key=lambda owner: (-max(odd[owner].values())[0], owner)):
        alike.setdefault(frozenset(odd[owner]), []).append(owner)
    for turn, owners in enumerate(list(alike.values())[:_MAX_ODD_RECORDS]):
        for nth, owner in enumerate(owners[:_MAX_ALIKE]):
            own = dict(_leaves(records.values[owner]))
            known = [f"{name}={brief(own[name], 60)}" for name in naming if name in own]
            oddest = sorted(odd[owner].values(), key=lambda entry: -entry[0])
            said = [*dict.fromkeys([*known, *(text for _, text in oddest[:_MAX_ODD_VALUES])])]
            shown = len(said)
            # The first odd records will be read, so they get what else tells them from the others.
            if (oddest[0][0] > 1 or len(oddest) > 1) and not nth and turn < _WHOLE_RECORDS:
                others = [p for p in own if p in fields and fields[p].varies and "[]" not in p]
                said += [
                    f"{p}={brief(own[p], 60)}" for p in others if p not in (*naming, *odd[owner])
                ]
                shown += _MAX_ODD_VALUES
            title = f"  odd [{brief(records.keys[owner])}]"
            score = (min(1.8, 0.8 + oddest[0][0]) - turn / 8) / (1 + nth / 6)
            yield _listing(title, 1 + owner, said, shown, _FIELDS), score


def _naming(fields: dict[str, _Field], records: int) -> list[str]:
    """The fields by which a record is known."""
    names = [name for name in fields if _NAMING.search(name) and "[]" not in name]
    return [name for name in names if len(fields[name].column.counts) * 2 > records][:2]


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
    odd = {} if in_map else odd_values(field.column, field.texts)
    texts = [text for text in counts if text[0] == '"']
    starts = [text[:200].replace("\n", " ") for text in texts]
    alarms = {texts[at] for at in matching_indexes(ALARMING.pattern, starts)}
    alarms = alarms if sum(map(counts.__getitem__, alarms)) * 2 < records else set()
    name = path.rpartition(".")[2] if in_map else path
    named_alarm = ALARMING.search(name) and sum(map(bool, field.values)) * 2 < records
    everything = zip(field.owners, field.values, field.texts, strict=True)
    for owner, value, text in everything if odd or alarms or named_alarm or presence else ():
        score = max(odd.get(text, 0), presence.get("has", 0))
        if text in alarms or (named_alarm and value):
            score += 1 if score or field.column.has_choices or len(holders) < records else 0.3
        if score:
            yield owner, score, value
    if "lacks" in presence and "[]" not in path:
        for owner in set(range(records)) - holders:
            yield owner, 0.8 * presence["lacks"], _ABSENT


def _whole_records(
    records: Records, fields: dict[str, _Field], intent: str
) -> Iterator[tuple[list[Row], float]]:
    """Those that `intent` names, and the first as an example; or all, if each has its own text."""
    pairs = zip(records.keys, records.values, strict=True) if intent else ()
    scores = interest(intent, [json.dumps(pair, ensure_ascii=False) for pair in pairs])
    best = dict.fromkeys(heapq.nlargest(_MAX_INTENDED, scores, scores.__getitem__), 1.9)
    prose = [name for name, field in fields.items() if name and field.is_prose]
    first = range(min(len(records.keys), _MAX_PROSE_RECORDS) if prose else 1)
    leading = [*_naming(fields, len(records.keys)), *prose]
    for owner, score in ({owner: 0.4 - owner / 10_000 for owner in first} | best).items():
        leaves = list(_leaves(records.values[owner]))
        if owner and owner not in best:
            leaves = [
                (path, value) for path, value in leaves if path in fields and fields[path].varies
            ]
        leaves.sort(key=lambda leaf: leaf[0] not in leading if prose else 0)
        if isinstance(records.values[owner], dict | list) or owner in best:
            values = [f"{path}={brief(value, _PROSE_CHARS)}" for path, value in leaves]
            title, order = f"  [{brief(records.keys[owner])}]", 1 + len(records.keys) + owner
            yield _listing(title, order, values, _MAX_FIELDS_DESCRIBED, _FIELDS), score


def _each_record(records: Records, fields: dict[str, _Field]) -> Iterator[tuple[list[Row], float]]:
    """What varies among the records, or where that is long, their names. Of many, the first few."""
    count = len(records.keys)
    everyone = list(range(count))
    columns = [name for name, each in fields.items() if each.owners == everyone and each.varies]
    if sum(len(fields[name].texts[0]) for name in columns) > _SHORT_RECORD_CHARS:
        columns = [name for name in columns if name in ("", *_naming(fields, count))]
    is_keyed = not isinstance(records.keys, range)
    if not (columns or is_keyed) or (
        columns != [""] and any(each.is_prose for each in fields.values())
    ):
        return
    names = " ".join(["key", *columns] if is_keyed else columns) or "values"
    group = Group(f"  each {names}", order=1 + 2 * count, totals={"item{s}": count})
    for owner in range(count if count <= _LISTED_RECORDS else _FIRST_VALUES):
        key = [records.keys[owner]] if is_keyed else []
        cells = [brief(cell) for cell in (*key, *(fields[name].values[owner] for name in columns))]
        text = " ".join(cell.strip('"') if _ONE_WORD.fullmatch(cell) else cell for cell in cells)
        row = Row(text, parent=group, order=owner, is_item=True, unit="item{s}")
        yield [row], (1.2 if columns == [""] and owner < _FIRST_VALUES else 0.45) - owner / 1000
