"""A service's log: its distinct errors, how often and when, and what else happened only rarely."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from operator import attrgetter

from attrs import define

from toolgist.core.subject import Excerpt, Subject
from toolgist.core.summary import Evidence, Row, Summary
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.lines.places import find_place, in_library
from toolgist.summarize.lines.records import LogRecord, read_record, read_records
from toolgist.summarize.renderings import quote
from toolgist.text.lines import count_of, split_lines
from toolgist_protocol import Finding

__all__ = ["summarize"]

_LEVELS = ("fatal", "error", "warning", "info", "debug")
_CI_MARK = re.compile(r"##\[|section_start:|\[Pipeline\]|\d\.\d{7}Z ")
_SYSLOG = re.compile(r" \S+ [\w./@-]+(?:\[\d+\])?: ")
_SAMPLED_LINES = 200
_MIN_RECORDS = 10
_MAX_WARNINGS, _MAX_RARE, _MAX_INTENDED = 5, 3, 6
_RARE_USES = 3
_FEW_RECORDS = 40
_MAX_ERRORS = _MAX_EVENTS = 200


_VARYING = re.compile(
    r"((?:status|code|errno|HTTP|returned)\W{1,2}\d{1,3}\b)"  # Kept: these tell failures apart.
    r"|(?<![\w.@-])(?=[\w.@-]{0,80}?[\d@])[\w.@-]++"
)
_FIELD = re.compile(r'\b(?!err|msg|message|reason|cause|status|code)(\w++)=(?:"[^"]*"|[^\s,]+)')
_EXCEPTION = re.compile(
    r"\s*+(?:Caused by: |\[cause\]: |---> )|(?:[\w$]+\.)*+\w*(?:Error|Exception|Timeout)\b|panic: "
)
_ZEROED = bytes.maketrans(b"123456789", b"000000000")
_MIN_VARIANTS = 4
_MAX_WORDS = 30

Line = tuple[int | None, str]


@define(eq=False)
class Event:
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
    records = read_records(
        [full if full[:1] == "{" else line for full, line in pairs], subject.check
    )
    events = group_events(records)
    errors = [event for event in events if event.first.level in ("fatal", "error")]
    levels = Counter(record.level for record in records)
    return Summary(
        _headline(output, records, levels, len(errors)),
        list(_evidence(subject, events, errors)),
        findings=[_finding(output, event) for event in errors[:_MAX_ERRORS]],
        data={"levels": dict(levels), "distinctErrors": len(errors)} if output.complete else {},
        noise=_noise(output, events),
        name="log",
    )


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
    if sum(record.is_labelled for record in records) * 2 > len(records):
        headline += ": " + ", ".join(f"{levels[name]} {name}" for name in _LEVELS if levels[name])
    return f"{headline}; {count_of(distinct, 'distinct error')}" if distinct else headline


def _evidence(subject: Subject, events: list[Event], errors: list[Event]) -> Iterator[Evidence]:
    output = subject.output
    for turn, event in enumerate(_rare_and_common(errors)[:_MAX_ERRORS]):
        score = 2 + (event.first.level == "fatal") - turn / _MAX_ERRORS
        yield (line := _event_evidence(output, event, score))
        numbered = [(text.strip(), at and output.numbers[at]) for at, text in event.trace]
        rows = [Row("  " + text, at) for text, at in numbered if text not in event.first.text]
        if rows:
            yield Evidence([*line.rows, *rows], score - 0.02, needs=line)
    warnings = [event for event in events if event.first.level == "warning"]
    for turn, event in enumerate(_rare_and_common(warnings)[:_MAX_WARNINGS]):
        yield _event_evidence(output, event, 0.9 - turn / 20)
    calm = [event for event in events if event.first.level == "info"]
    rare = [event for event in calm if len(event.records) <= _RARE_USES]
    # A restart or a deploy stands out only where nearly everything else is routine.
    if len(rare) * 20 < sum(len(event.records) for event in calm):
        marks = [event.first.index for event in errors[:20]] or [len(output.lines)]
        rare.sort(key=lambda event: min(abs(mark - event.first.index) for mark in marks))
        for event in rare[:_MAX_RARE]:
            yield _event_evidence(output, event, 0.6)
    scores = interest(subject.intent, output.lines)
    for index in sorted(scores, key=lambda index: -scores[index])[:_MAX_INTENDED]:
        yield Evidence([quote(output, index)], 1.99)
    last = next(i for i in reversed(range(len(output.lines))) if output.lines[i].strip())
    record = read_record(last, output.lines[last]) if output.lines[last][0] == "{" else None
    yield Evidence([Row(record.text if record else output.lines[last], output.numbers[last])], 1.9)
    for turn, event in enumerate([*warnings, *_rare_and_common(calm)][:_MAX_EVENTS]):
        yield _event_evidence(output, event, 0.5 - turn / 1000)


def _noise(output: Excerpt, events: Sequence[Event]) -> set[int]:
    """What recurs is counted at its first record; a trace's frames in libraries say nothing."""
    noise = set[int]()
    for event in events:
        first, *later = event.records
        if len(event.records) > _FEW_RECORDS or first.level != "info":
            noise.update(record.index for record in later)
        for record in event.records:
            for at, text in record.more or ():
                if at is not None and (record is not first or _is_idle_frame(text)):
                    noise.add(at)
    return {output.numbers[index] for index in noise}


def _is_idle_frame(text: str) -> bool:
    return text[0].isspace() and (not find_place(text[:500]) or in_library(text))


def _rare_and_common(events: Sequence[Event]) -> list[Event]:
    """The commonest, the rarest, the next commonest..."""
    ranked = sorted(events, key=lambda event: -len(event.records))
    turns = chain.from_iterable(zip(ranked[:_MAX_EVENTS], reversed(ranked), strict=False))
    return list(dict.fromkeys(turns))


def _event_evidence(output: Excerpt, event: Event, score: float) -> Evidence:
    first, count, last = event.first, len(event.records), event.records[-1].time
    text = " ".join(first.text.split())
    if count > 1:
        text += f" [×{count}, last {_since(first.time, last)}]" if last else f" [×{count}]"
    return Evidence([Row(text, output.numbers[first.index])], score)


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


def group_events(records: Sequence[LogRecord]) -> list[Event]:
    """In the order in which each first happened."""
    events: dict[tuple[str, ...], Event] = {}
    routine: dict[tuple[str, bytes], Event] = {}
    for record in records:
        shape = record.level, record.message.encode(errors="replace").translate(_ZEROED)
        if (event := routine.get(shape)) is None:
            trace = _trace_lines(record.more) if record.more else []
            roots = [_template(text) for _, text in trace if _EXCEPTION.match(text)]
            words = _template(record.message).split()[:_MAX_WORDS]
            key = (record.level + " ".join(roots), *words)
            event = events.get(key) or events.setdefault(key, Event([], trace))
            if record.level in ("info", "debug"):
                routine[shape] = event
        event.records.append(record)
    return _folded(events)


def _template(message: str) -> str:
    message = _FIELD.sub(r"\1=", message) if "=" in message else message
    return _VARYING.sub(lambda match: match[1] or "#", message)


def _folded(events: dict[tuple[str, ...], Event]) -> list[Event]:
    """Many events that differ in one word, such as a name, are one."""
    blanks = list(map(_blanks, events))
    variants = Counter(chain.from_iterable(blanks))
    folded: dict[object, Event] = {}
    for (key, event), own in zip(events.items(), blanks, strict=True):
        blank = max(own, key=variants.__getitem__, default=None)
        kept = folded.setdefault(
            blank if blank and variants[blank] >= _MIN_VARIANTS else key, event
        )
        if kept is not event:
            kept.records += event.records
    for event in folded.values():
        event.records.sort(key=attrgetter("index"))
    return list(folded.values())


def _blanks(key: tuple[str, ...]) -> list[int]:
    """For each word but the level and the first, a hash of all the others in their places."""
    hashes = list(map(hash, enumerate(key)))
    return list(map(sum(hashes).__sub__, hashes[2:]))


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
