"""What to say of one collection in a JSON document."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from toolgist.core.summary import Evidence, Row
from toolgist.summarize.data.json_fields import Field, brief, fields_of, leaves, oddities
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.renderings import size_of, wrapped

__all__ = ["Records", "records_evidence"]

_NAMING = re.compile(
    r"(?i:(?:^|[._])(?:id|name|key|path|title|sku|number))$|[a-z](?:Id|Name|Path)$"
)
_MAX_FIELDS_NAMED, _MAX_FIELDS_DESCRIBED = 40, 12
_MAX_ODD_RECORDS = _MAX_ODD_VALUES = 6
_ALARMING_SCORE = 1
_WHOLE_RECORDS = 2
_MAX_ALIKE = 3
_MAX_INTENDED = 4
_FIRST_VALUES = 8
_TABLE_RECORDS, _TABLE_CHARS = 200, 1700


class Records(NamedTuple):
    path: str
    keys: Sequence[Any]
    """A range, for an array."""
    values: Sequence[Any]


def records_evidence(records: Records, intent: str, weight: float, section: int) -> list[Evidence]:
    fields = fields_of(records.values)
    title = Evidence(_title(records, fields), 2 * weight, section)
    scored = [
        *((rows, weight * score) for rows, score in _described(records, fields)),
        *((rows, weight * score) for rows, score in _odd(records, fields)),
        *((rows, 1.9 * weight) for rows in _intended(records, intent)),
        *((rows, 0.45 * weight) for rows in _table(records, fields)),
    ]
    return [title, *(Evidence(rows, score, section + 1, title) for rows, score in scored)]


def _title(records: Records, fields: dict[str, Field]) -> list[Row]:
    path, keys, values = records
    if isinstance(keys, range):
        lead = f"{path}[{len(keys)}]"
    else:
        lead = f"{path}{{{len(keys)}}} keyed {', '.join(brief(key, 40) for key in keys[:3])}, …"
    names = list(dict.fromkeys(re.split(r"[.\[]", name, maxsplit=1)[0] for name in fields))
    if any(names):
        more = ["…"] * (len(names) > _MAX_FIELDS_NAMED)
        return wrapped(f"{lead} of: ", [*filter(None, names[:_MAX_FIELDS_NAMED]), *more])
    more = ["…"] * (len(values) > _FIRST_VALUES)
    return wrapped(f"{lead}: ", [*(brief(value, 80) for value in values[:_FIRST_VALUES]), *more])


def _described(records: Records, fields: dict[str, Field]) -> Iterator[tuple[list[Row], float]]:
    """Fields with a few values first: their counts say the most."""
    count = len(records.keys)
    texts = {name: field.described(count) for name, field in fields.items()}
    ranked = sorted(
        texts,
        key=lambda name: (
            len(fields[name].owners) * 9 < count,
            " ×" not in texts[name],
            name.count("."),
        ),
    )
    for turn, name in enumerate(ranked[:_MAX_FIELDS_DESCRIBED]):
        if name or (count > _FIRST_VALUES and not texts[name].startswith("like ")):
            yield [Row(f"  {name or 'values'}: {texts[name]}")], 1.1 - turn / 20


def _odd(records: Records, fields: dict[str, Field]) -> Iterator[tuple[list[Row], float]]:
    """The oddest records. Of many that are odd in the same way, one and a count."""
    count = len(records.keys)
    odd = oddities(fields, count)
    naming = [name for name in fields if _NAMING.search(name) and "[]" not in name]
    naming = [name for name in naming if len(fields[name].counts) * 2 > count][:2]
    alike: dict[frozenset[str], list[int]] = {}
    for owner in sorted(odd, key=lambda owner: (-max(odd[owner].values())[0], owner)):
        ways = (text if len(text) < 40 else path for path, (_, text) in odd[owner].items())
        alike.setdefault(frozenset(way.rstrip("0123456789.") for way in ways), []).append(owner)
    for turn, owners in enumerate(list(alike.values())[:_MAX_ODD_RECORDS]):
        for owner in owners if len(owners) <= _MAX_ALIKE else owners[:1]:
            own = dict(leaves(records.values[owner]))
            known = [f"{name}={brief(own[name], 60)}" for name in naming if name in own]
            oddest = sorted(odd[owner].values(), key=lambda entry: -entry[0])[:_MAX_ODD_VALUES]
            more = [f"and {len(owners) - 1} like it"] * (len(owners) > _MAX_ALIKE)
            said = dict.fromkeys([*known, *(text for _, text in oddest), *more])
            rows = wrapped(f"  odd: [{brief(records.keys[owner])}] ", said)
            stands_out = oddest[0][0] > _ALARMING_SCORE or len(oddest) > 1
            if stands_out and owner == owners[0] and turn < _WHOLE_RECORDS:
                rows += _rest_of(own, fields, [*naming, *odd[owner]])
            yield rows, 1.8 - turn / 6


def _rest_of(record: dict[str, Any], fields: dict[str, Field], said: Sequence[str]) -> list[Row]:
    """What else tells the record from the others, since it is the one that will be read."""
    telling = [p for p in record if p not in said and p in fields and fields[p].varies]
    told = [f"{path}={brief(record[path], 60)}" for path in telling if "[]" not in path]
    return wrapped("    and ", told[:_MAX_ODD_VALUES])[:2] if told else []


def _intended(records: Records, intent: str) -> Iterator[list[Row]]:
    if intent:
        pairs = zip(records.keys, records.values, strict=True)
        scores = interest(intent, [json.dumps(pair, ensure_ascii=False) for pair in pairs])
        for owner in sorted(scores, key=lambda owner: -scores[owner])[:_MAX_INTENDED]:
            values = (f"{path}={brief(value)}" for path, value in leaves(records.values[owner]))
            yield wrapped(f"  [{brief(records.keys[owner])}] ", values)[:3]


def _table(records: Records, fields: dict[str, Field]) -> Iterator[list[Row]]:
    """Every value, where without their keys they are few enough."""
    if len(records.keys) > _TABLE_RECORDS or (len(records.keys) <= _FIRST_VALUES and "" in fields):
        return
    items = []
    for key, record in zip(records.keys, records.values, strict=True):
        varying = [v for path, v in leaves(record) if path in fields and fields[path].varies]
        cells = varying if isinstance(records.keys, range) else [key, *varying]
        items.append(" ".join(brief(cell).strip('"') for cell in cells))
    rows = wrapped("  all: ", items)
    if any(items) and size_of(rows) <= _TABLE_CHARS:
        yield rows
