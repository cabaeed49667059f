"""Finds the results in a history that a later call has made needless."""

import json
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from attrs import frozen

from toolgist.catalog import entry_for, main_name
from toolgist.context.entries import Entry, Result, ToolUse
from toolgist.context.originals import fetchable
from toolgist.core.errors import ToolError
from toolgist.engine import Engine

__all__ = ["Superseded", "find_superseded"]

_PATH_KEYS = ("path", "file_path", "filePath", "file", "filename", "target_file")
_RANGE = ("offset", "limit")
_INCIDENTAL = ("intent", "max_chars", "timeout_seconds", "description")
"""Arguments that do not change what a call does."""


@frozen
class Superseded:
    stale: set[Result]
    """Reads of a file that a later call changed."""
    repeated: set[Result]
    """Results of a call that was made again, and reads whose lines a later one holds."""


def find_superseded(
    engine: Engine, entries: Sequence[Entry], calls: Mapping[Result, ToolUse]
) -> Superseded:
    results = {call: result for result, call in calls.items()}
    found = Superseded(set(), set())
    changed_later: set[Path | None] = set()
    read_later: defaultdict[tuple[Path, str], list[tuple[float, float]]] = defaultdict(list)
    called_later: set[str] = set()
    for call in reversed(entries):
        if not isinstance(call, ToolUse) or (result := results.get(call)) is None:
            continue
        tool, kind = main_name(call.name), entry_for(call.name).kind
        named = next(filter(None, map(call.arguments.get, _PATH_KEYS)), None)
        path = _locate(engine, named)
        if kind == "write":
            if not result.failed:
                changed_later.update([path] if path else _files_of(engine, result))
            continue
        given = {key: value for key, value in call.arguments.items() if key not in _INCIDENTAL}
        if (key := json.dumps([tool, given], sort_keys=True)) in called_later:
            found.repeated.add(result)
        if kind == "command" or not result.failed:  # A command that fails has still run.
            called_later.add(key)
        if tool == "file_read" and path and not result.failed:
            first, end = _lines(call)
            others = [it for it in sorted(given.items()) if it[0] not in (*_PATH_KEYS, *_RANGE)]
            ranges = read_later[path, repr(others)]
            if path in changed_later:
                found.stale.add(result)
            elif any(start <= first and end <= stop for start, stop in ranges):
                found.repeated.add(result)
            if _is_whole(engine, result):
                ranges.append((first, end))
    return found


def _lines(read: ToolUse) -> tuple[float, float]:
    """The first line that was asked for, and the one after the last."""
    offset, limit = read.arguments.get("offset"), read.arguments.get("limit")
    first = max(offset, 1) if isinstance(offset, int) else 1
    return first, first + limit if isinstance(limit, int) else math.inf


def _is_whole(engine: Engine, result: Result) -> bool:
    """Whether the model has all that was asked for, rather than an outline or a first page."""
    record = fetchable(engine, result.data.get("result_id"))
    if record and (stored := record.result):
        return not stored["omitted"] and stored["llmContent"] == result.output
    return True


def _files_of(engine: Engine, result: Result) -> list[Path | None]:
    """What a write changed, where its arguments do not say, as those of a patch do not."""
    record = fetchable(engine, result.data.get("result_id"))
    names = record.result["metadata"]["files"] if record and record.result else []
    return [_locate(engine, name) for name in names]


def _locate(engine: Engine, name: object) -> Path | None:
    try:
        return engine.roots.locate(name) if isinstance(name, str) else None
    except ToolError:
        return None
