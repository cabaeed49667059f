"""JSON: its shape, its counts, and the records that are not like the others."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from toolgist.core.subject import Subject
from toolgist.core.summary import Evidence, Row, Summary
from toolgist.summarize.data.json_records import ALARMING, Records, brief, records_evidence
from toolgist.summarize.lines.intent import interest
from toolgist.text.clip import clip
from toolgist.text.lines import count_of, split_lines

__all__ = ["summarize"]

_START = re.compile(r"""(?m)^[ \t]*+(?:\{\s*+["}]|\[\s*+["\[{\]\d\-tfn])""")
_SPACE = re.compile(r"\s*")
_HEADER = re.compile(r"[\w-]+: |\s*$|\s*(?:% Total|Dload|\d+ +[\d.]+[kM]? +\d+ )")
_MAX_PREAMBLE_CHARS = 4000
_MAX_OTHER_LINES = 4
_MIN_CHARS_AMONG_OTHERS = 200
_MIN_RECORDS = 4
_MIN_KEYED_RECORDS = 10
_MAX_DEPTH = 8
_MAX_COLLECTIONS = 12
_FIRST_SECTION = -3 * _MAX_COLLECTIONS
"""The description stands above the document's own lines, which fill the room that it leaves."""
_MAX_SCALARS = 400
_SHORT_VALUE_CHARS = 40


def summarize(subject: Subject) -> Summary | None:
    try:
        parsed = _parse(subject.output.text or "")
    except (ValueError, RecursionError):
        return None
    if parsed is None:
        return None
    documents, others = parsed
    document = documents[0] if len(documents) == 1 else documents
    scalars: list[tuple[str, Any]] = []
    collections: list[Records] = []
    _sort_out(document, "", scalars, collections)
    collections.sort(key=lambda records: -len(records.keys))
    evidence = [Evidence([Row(line)], 3, _FIRST_SECTION - len(scalars) - 1) for line in others]
    evidence += _scalar_evidence(scalars, subject.intent)
    for rank, records in enumerate(collections[:_MAX_COLLECTIONS]):
        section = _FIRST_SECTION + 2 * rank
        evidence += records_evidence(
            records, subject.intent, 1 / (1 + rank / 4 + records.path.count(".") / 8), section
        )
    return Summary(
        f"{len(documents)} JSON documents" if documents[1:] else _headline(document, collections),
        evidence,
        data={"collections": {path or ".": len(keys) for path, keys, _ in collections[:20]}},
        # More records like those that are described would add nothing.
        noise=range(subject.output.total_lines + 1) if collections else (),
        name="json",
    )


def _parse(text: str) -> tuple[list[Any], list[str]] | None:
    """One document or a stream of them, and the few lines round it that are not HTTP headers."""
    start = _START.search(text, 0, _MAX_PREAMBLE_CHARS)
    if start is None:
        return None
    documents, at, decoder = [], start.end() - len(start[0].lstrip()), json.JSONDecoder()
    while text.startswith(("{", "["), at):
        document, at = decoder.raw_decode(text, at)
        documents.append(document)
        at += len(space[0]) if (space := _SPACE.match(text, at)) else 0
    before = split_lines(text[: start.start()])
    if before and (before[0].startswith("HTTP/") or "% Total" in before[0]):
        before = [line for line in before if not _HEADER.match(line)]
    others = [line for line in (*before, *split_lines(text[at:])) if line.strip()]
    is_aside = others and at - start.start() < _MIN_CHARS_AMONG_OTHERS
    if len(others) > _MAX_OTHER_LINES or len(text) - at > at or is_aside:
        return None
    return documents, others


def _sort_out(
    value: Any, path: str, scalars: list[tuple[str, Any]], collections: list[Records]
) -> None:
    """Into what is said once, and what is said of many records."""
    if isinstance(value, list) and len(value) >= _MIN_RECORDS:
        collections.append(Records(path, range(len(value)), value))
    elif isinstance(value, dict) and _is_keyed_records(value):
        collections.append(Records(path, list(value), list(value.values())))
    elif not value or not isinstance(value, dict | list) or _is_short_list(value):
        scalars.append((path, value))
    elif path.count(".") + path.count("[") >= _MAX_DEPTH:
        scalars.append((path, "…"))
    elif isinstance(value, dict):
        for key, inner in value.items():
            _sort_out(inner, f"{path}.{key}" if path else key, scalars, collections)
    else:
        for index, inner in enumerate(value):
            _sort_out(inner, f"{path}[{index}]", scalars, collections)


def _is_short_list(value: Any) -> bool:
    return isinstance(value, list) and all(
        not isinstance(inner, dict | list) and len(str(inner)) <= _SHORT_VALUE_CHARS
        for inner in value
    )


def _is_keyed_records(value: dict[str, Any]) -> bool:
    """As in a lock file, where names are keys and their values are alike."""
    if len(value) < _MIN_KEYED_RECORDS:
        return False
    if not all(isinstance(inner, dict) for inner in value.values()):
        return len(value) > 10 * _MIN_KEYED_RECORDS and len(set(map(type, value.values()))) == 1
    keys = Counter(key for inner in value.values() for key in inner)
    return max(keys.values(), default=0) * 3 > len(value)


def _headline(document: Any, collections: Sequence[Records]) -> str:
    if isinstance(document, list):
        return f"JSON array of {count_of(len(document), 'item')}"
    headline = f"JSON object with {count_of(len(document), 'key')}"
    told = [f"{clip(path, 60)}: {len(keys)} items" for path, keys, _ in collections[:3] if path]
    more = [f"{len(collections) - 3} more lists"] if len(collections) > 3 else []
    return "; ".join([headline, *told, *more])


def _scalar_evidence(scalars: Sequence[tuple[str, Any]], intent: str) -> Iterator[Evidence]:
    """Shallow values first, and from each part of the document in turn."""
    texts = [f"{clip(path, 120)}: {brief(value, 160)}" for path, value in scalars]
    intended = interest(intent, texts)
    turns: Counter[str] = Counter()
    scores = []
    for index, (path, value) in enumerate(scalars):
        part = re.split(r"[.\[]", path, maxsplit=1)[0]
        turns[part] += 1
        is_alarming = value and ALARMING.search(texts[index])
        lateness = turns[part] / 20 + (index / 200 if part == path else 0)
        score = 1.3 / (1 + path.count(".") / 4 + lateness) + (0.4 if is_alarming else 0)
        scores.append(3 if index in intended else score)
    kept = sorted(range(len(texts)), key=lambda index: -scores[index])[:_MAX_SCALARS]
    # Sections keep the document's order, ahead of the collections'.
    for index in kept:
        yield Evidence([Row(texts[index])], scores[index], _FIRST_SECTION + index - len(texts))
