"""A service's log: its distinct errors, how often and when, and what else happened only rarely."""

import heapq
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import TypeVar, cast

from attrs import define, evolve

from toolgist.core.subject import Excerpt, Subject
from toolgist.core.summary import Evidence, Row, Summary
from toolgist.store.scan import by_oddness
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.lines.places import find_place, in_library
from toolgist.summarize.lines.records import LogRecord, read_record, read_records
from toolgist.summarize.usual.column import without_ids
from toolgist.summarize.usual.lines import Usual, count_row
from toolgist.summarize.usual.templates import find_templates
from toolgist.text.lines import count_of, split_lines
from toolgist_protocol import Finding

__all__ = ["summarize"]

_LEVELS = ("fatal", "error", "warning", "info", "debug")
_CI_MARK = re.compile(r"##\[|section_start:|\[Pipeline\]|\d\.\d{7}Z ")
_SYSLOG = re.compile(r" \S+ [\w./@-]+(?:\[\d+\])?: ")
_SAMPLED_LINES = 200
_MIN_RECORDS = 10
_MAX_WARNINGS, _MAX_INTENDED = 5, 6
_MAX_EVENTS, _MAX_VARIANTS = 200, 6
_MAX_SORTED_EVENTS, _MAX_COUNTED_TEMPLATES = 3000, 10
_GRAVE, _TROUBLE = ("fatal", "error"), ("fatal", "error", "warning")

_CODE = re.compile(r"(?:status|code|errno|HTTP|returned)\W{1,3}(\d{1,3})\b")
"""A number that tells one failure from another."""
_EXCEPTION = re.compile(
    r"\s*+(?:Caused by: |\[cause\]: |---> )|(?:[\w$]+\.)*+\w*(?:Error|Exception|Timeout)\b|panic: "
)

Line = tuple[int | None, str]
T = TypeVar("T")


@define(eq=False)
class Event:
    """Records that differ only in numbers, ids and times."""

    records: list[LogRecord]
    trace: Sequence[Line]
    """The lines worth showing of what follows its first record."""

    @property
    def first(self) -> LogRecord:
        return self.records[0]


def summarize(subject: Subject) -> Summary | None:
    output = subject.output
    if subject.status == "failed" or not _is_log(output.lines):
        return None
    # A JSON record cannot be read once it is shortened.
    whole = split_lines(output.text) if output.shortened and output.text else output.lines
    pairs = zip(whole, output.lines, strict=True)
    lines = [full if full[:1] == "{" else line for full, line in pairs]
    records = read_records(lines, subject.check)
    events = _events(lines, [record for record in records if record.level in _TROUBLE])
    errors = [event for event in events if event.first.level in _GRAVE]
    levels = Counter(record.level for record in records if record.is_labelled)
    log = _Log(subject, lines, records, events)
    return Summary(
        _headline(output, records, levels, len(errors)),
        list(log.errors()),
        ranked=lambda _: log.the_rest(),
        findings=[_finding(output, event) for event in errors[:_MAX_EVENTS]],
        data={"levels": dict(levels), "distinctErrors": len(errors)} if output.complete else {},
        noise=log,
        name="log",
    )


class _Log:
    """Ranks a log's lines. As a container, it holds those that are not worth showing."""

    def __init__(
        self, subject: Subject, lines: Sequence[str], records: list[LogRecord], events: list[Event]
    ) -> None:
        self._subject, self._output, self._lines, self._events = (
            subject,
            subject.output,
            lines,
            events,
        )
        self._retold = {
            each.index: each.text for each in records if lines[each.index].endswith("}")
        }
        self._last = records[-1].index
        told = [record for event in events for record in event.records]
        self._told = {record.index for record in told}
        self._told.update(at for each in told for at, _ in each.more or () if at is not None)
        self._usual = Usual(lines, subject.check, self._told)

    def errors(self) -> Iterator[Evidence]:
        errors = [event for event in self._events if event.first.level in _GRAVE]
        for turn, (event, count) in enumerate(self._ranked(errors)):
            score = (3 if event.first.level == "fatal" else 2) - turn / _MAX_EVENTS
            yield (line := Evidence([self._event_row(event), *count], score))
            numbered = [(text.strip(), at and self._output.numbers[at]) for at, text in event.trace]
            if rows := [
                Row("  " + text, at) for text, at in numbered if text not in event.first.text
            ]:
                yield Evidence([*line.rows[:1], *rows], score - 0.02, needs=line)
        scores = interest(self._subject.intent, self._output.lines)
        for index in heapq.nlargest(_MAX_INTENDED, scores, scores.__getitem__):
            yield Evidence([self._row(index)], 1.99)
        yield Evidence([self._row(self._last)], 1.9)

    def the_rest(self) -> Iterator[Evidence]:
        warnings = self._ranked([each for each in self._events if each.first.level == "warning"])
        scored = [
            Evidence([self._event_row(event), *count], 1 if turn < _MAX_WARNINGS else 0.3)
            for turn, (event, count) in enumerate(warnings)
        ]
        usual = self._usual.evidence(self._row, is_whole=self._output.complete)
        return heapq.merge(scored, usual, key=lambda piece: -piece.score)

    def __contains__(self, number: object) -> bool:
        index = bisect_left(self._output.numbers, cast(int, number))
        return index in self._told or self._usual.is_routine(index)

    def _ranked(self, events: Sequence[Event]) -> list[tuple[Event, list[Row]]]:
        """One of each template first. Of a template with many events, a few and a count."""
        if len(events) > _MAX_SORTED_EVENTS:
            odd = by_oddness([each.first.message.encode(errors="replace") for each in events])
            kept = {
                *heapq.nlargest(_MAX_EVENTS, events, _size),
                *(events[at] for at in odd[:_MAX_SORTED_EVENTS]),
            }
            events = [each for each in events if each in kept]
        templates = find_templates([each.first.message for each in events], self._subject.check)
        groups = [_rare_and_common([events[at] for at in each.lines], _size) for each in templates]
        queues: list[list[tuple[Event, list[Row]]]] = []
        for group in _rare_and_common(groups, lambda group: sum(map(_size, group))):
            alike = [self._lines[record.index] for event in group for record in event.records]
            is_cut = len(group) > _MAX_VARIANTS and len(queues) < _MAX_COUNTED_TEMPLATES
            count = count_row(alike, self._lines) if is_cut and self._output.complete else []
            queues.append([(group[0], count), *((each, []) for each in group[1:_MAX_VARIANTS])])
        return [each for turn in zip_longest(*queues) for each in turn if each][:_MAX_EVENTS]

    def _event_row(self, event: Event) -> Row:
        row, count, last = self._row(event.first.index), _size(event), event.records[-1].time
        if count == 1:
            return row
        until = f", last {_since(event.first.time, last)}" if last != event.first.time else ""
        return evolve(row, text=f"{row.text} [×{count}{until}]")

    def _row(self, index: int) -> Row:
        """A JSON record reads better as text, and is shorter."""
        line = self._output.lines[index]
        text = self._retold.get(index, line) if '{"' in line else line
        return Row(" ".join(text.split()), self._output.numbers[index])


def _is_log(lines: Sequence[str]) -> bool:
    """Most lines start a record, stack traces apart, and they say their levels or their sources."""
    sample = lines[:: max(1, len(lines) // _SAMPLED_LINES)]
    sample = [line for line in sample if line and not line[0].isspace()]
    if any(map(_CI_MARK.search, sample)):
        return False
    records = [record for line in sample if (record := read_record(0, line))]
    known = sum(record.is_labelled or bool(_SYSLOG.match(record.message)) for record in records)
    return known >= _MIN_RECORDS and len(records) > len(sample) * 0.6 and known * 2 > len(records)


def _headline(
    output: Excerpt, records: Sequence[LogRecord], levels: Counter[str], distinct: int
) -> str:
    headline = f"Log of {count_of(output.total_lines, 'line')}"
    if times := [record.time for record in records if record.time]:
        headline += f", {times[0]} to {_since(times[0], times[-1])}"
    if not output.complete:
        return f"{headline}; read in part, so counts are lower bounds"
    if levels.total() * 2 > len(records):
        headline += ": " + ", ".join(f"{levels[name]} {name}" for name in _LEVELS if levels[name])
    return f"{headline}; {count_of(distinct, 'distinct error')}" if distinct else headline


def _size(event: Event) -> int:
    return len(event.records)


def _rare_and_common(items: Sequence[T], size: Callable[[T], int]) -> list[T]:
    """The commonest, the rarest, the next commonest..."""
    ranked = sorted(items, key=size, reverse=True)
    return [ranked[turn // 2 if turn % 2 == 0 else -1 - turn // 2] for turn in range(len(ranked))][
        :_MAX_EVENTS
    ]


def _since(first: str, last: str) -> str:
    """`last`, without its date if that is the same."""
    clock = re.search(r"\d\d:\d\d:\d\d(?!:)", last)
    return clock[0] if clock and first.startswith(last[: clock.start()]) else last


def _finding(output: Excerpt, event: Event) -> Finding:
    place = next(filter(None, (find_place(text[:500]) for _, text in event.trace)), None)
    return Finding(
        message=event.first.message.strip(" ]:-"),
        path=place.path if place else None,
        line=place.line if place else None,
        output_line=output.numbers[event.first.index],
    )


def _events(lines: Sequence[str], records: Sequence[LogRecord]) -> list[Event]:
    """In the order in which each first happened."""
    events: dict[tuple[str, ...], Event] = {}
    for record in records:
        trace = _trace_lines(record.more) if record.more else []
        roots = [without_ids(text) for _, text in trace if _EXCEPTION.match(text)]
        key = (
            record.level,
            without_ids(lines[record.index]),
            *_CODE.findall(record.message),
            *roots,
        )
        events.setdefault(key, Event([], trace)).records.append(record)
    return list(events.values())


def _trace_lines(lines: Sequence[Line]) -> list[Line]:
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
