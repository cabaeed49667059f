"""Groups a log's records into events: the same thing happening, whatever its ids and figures."""

import re
from collections import Counter
from collections.abc import Sequence

from attrs import define

from toolgist.summarize.data.log_records import Record
from toolgist.summarize.runs.places import find_place, in_library

__all__ = ["Event", "Line", "group_events"]

_VARYING = re.compile(
    r"((?:status|code|errno|HTTP|returned)\W{1,2}\d{1,3}\b)"  # Kept: these tell failures apart.
    r"|(?<![\w.@-])(?=[\w.@-]{0,80}?[\d@])[\w.@-]++"
)
_FIELD = re.compile(r'\b(?!err|msg|message|reason|cause|status|code)(\w++)=(?:"[^"]*"|[^\s,]+)')
_EXCEPTION = re.compile(
    r"\s*+(?:Caused by: |\[cause\]: |---> )|(?:[\w$]+\.)*+\w*(?:Error|Exception|Timeout)\b|panic: "
)
_ZEROED = str.maketrans("123456789", "000000000")
_MIN_VARIANTS = 4
_MAX_WORDS = 30

Line = tuple[int | None, str]


@define(eq=False)
class Event:
    records: list[Record]
    trace: Sequence[Line]
    """The lines worth showing of what follows its first record."""

    @property
    def first(self) -> Record:
        return self.records[0]


def group_events(records: Sequence[Record]) -> list[Event]:
    """In the order in which each first happened."""
    events: dict[tuple[str, ...], Event] = {}
    routine: dict[str, Event] = {}
    for record in records:
        is_calm = record.level in ("info", "debug")
        shape = record.level + record.message.translate(_ZEROED) if is_calm else ""
        if (event := routine.get(shape)) is None:
            trace = _telling(record.more) if record.more else []
            roots = (_template(text) for _, text in trace if _EXCEPTION.match(text))
            words = _template(record.message).split()[:_MAX_WORDS]
            key = (record.level + " ".join(roots), *words)
            event = events.setdefault(key, Event([], trace))
            if is_calm:
                routine[shape] = event
        event.records.append(record)
    return _folded(events)


def _template(message: str) -> str:
    return _VARYING.sub(lambda match: match[1] or "#", _FIELD.sub(r"\1=", message))


def _folded(events: dict[tuple[str, ...], Event]) -> list[Event]:
    """Many events that differ in one word, such as a name, are one."""

    def blanks(key: tuple[str, ...]) -> list[tuple[int, int]]:
        return [(at, hash(key[:at] + key[at + 1 :])) for at in range(2, len(key))]

    variants = Counter(blank for key in events for blank in blanks(key))
    folded: dict[object, Event] = {}
    for key, event in events.items():
        blank = max(blanks(key), key=variants.__getitem__, default=None)
        kept = folded.setdefault(
            blank if blank and variants[blank] >= _MIN_VARIANTS else key, event
        )
        if kept is not event:
            kept.records += event.records
    for event in folded.values():
        event.records.sort(key=lambda record: record.index)
    return list(folded.values())


def _telling(lines: Sequence[Line]) -> list[Line]:
    """Of a stack trace: what was thrown, its root, and the root's innermost frame of the user's."""
    is_python = any(text.lstrip().startswith('File "') for _, text in lines)
    frames = [at for at, (_, text) in enumerate(lines) if text[0].isspace() and find_place(text)]
    if not frames:
        return list(lines[:2])
    own = [at for at in frames if not in_library(lines[at][1])]
    if is_python:
        ends = range(1, len(lines))
        thrown = [at for at in ends if lines[at - 1][1][0].isspace() > lines[at][1][0].isspace()]
        frame = [at for at in own if not thrown or at < thrown[0]][-1:] or own[-1:]
    else:
        thrown = [at for at, (_, text) in enumerate(lines) if _EXCEPTION.match(text)]
        frame = [at for at in own if not thrown or at > thrown[-1]][:1] or own[:1]
    return [lines[at] for at in sorted({*thrown[:1], *thrown[-1:], *frame})]
