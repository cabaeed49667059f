"""Reads a service's log as records: text with times or levels, logfmt, JSON lines, access logs."""

import datetime
import json
import re
from collections.abc import Callable, Sequence
from typing import Any

from attrs import define

from toolgist.summarize.lines.words import find_alarm

__all__ = ["LogRecord", "read_record", "read_records"]

_TIME = (
    r"(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d |\d\d[ /-][A-Z][a-z]{2}[ /-]\d{4}[ :])?"
    r"\d\d:\d\d:\d\d"
)
_SOURCE = r"(?:[\w.-]{1,60} +\| |\[[\w./-]{1,120}\] |[\w./-]{1,120}:(?:\d{1,9}:)?(?=\[?\d{4}))?"
_LEVELS = {
    "fatal": ("FATAL", "CRITICAL", "CRIT", "PANIC", "EMERG", "ALERT", "FTL", "F"),
    "error": ("ERROR", "ERR", "ERRO", "SEVERE", "E"),
    "warning": ("WARNING", "WARN", "WRN", "W"),
    "info": ("INFO", "INF", "NOTICE", "LOG", "NOTE", "I"),
    "debug": ("DEBUG", "DBG", "DEBU", "TRACE", "FINE", "D"),
}
_LEVEL_OF = {word: level for level, words in _LEVELS.items() for word in words}
_WORDS = "|".join(word for word in _LEVEL_OF if len(word) > 1)
_LEVEL = re.compile(
    rf"\b({_WORDS})\b|(?<!\S)({_WORDS.lower()}):"
    rf"|(?:\[(?:\w+:)?|\b(?:level|lvl|severity)=\"?|<|\t)((?i:{_WORDS}))(?:[\]\">\t ]|$)"
)
_BEFORE_TIME = (
    r"(?:time|ts|t|timestamp)=\"?|\d+:[A-Z] |[A-Z][a-z]{2} (?=[A-Z])|[A-Z], \["
    rf"|(?:level=)?(?P<first>(?i:{_WORDS}))\W+(?:ts=|time=\"?)?"
)
_START = re.compile(
    rf"{_SOURCE}(?:(?P<letter>[IWEF])\d{{4}} |\W{{0,2}}(?:{_BEFORE_TIME})?)"
    rf"(?P<time>{_TIME})(?:[.,]\d+)?(?:Z|[+-][\d:]{{4,5}})?"
    rf"|{_SOURCE}(?:\[|level=)?(?P<alone>{_WORDS}|(?<==)(?i:{_WORDS}))\b"
    # Any other stamp, if a level follows it.
    rf"|{_SOURCE}\W{{0,5}}(?P<stamp>\d(?: ?[\d.:/_T-]){{5,30}}+)(?=.{{0,60}}?\b(?:{_WORDS})\b)"
)
_ACCESS = re.compile(
    _SOURCE
    + r'\S+ \S+ \S+ \[(?P<time>[^\] ]+)[^\]]*\] "(?P<request>\S+ \S+)[^"]*" (?P<status>\d{3})'
)
_POSTGRES_DETAIL = re.compile(r"\b(?:DETAIL|STATEMENT|HINT|CONTEXT):  ")
_CRASH = re.compile(
    r"panic: |fatal error: |Traceback \(most|Exception in thread |thread '.*' panicked"
    r"|(?:Uncaught )?[\w.]*(?:Error|Exception): |Segmentation fault|Killed$"
)
_LEVEL_CHARS = 90
_TIME_KEYS = ("time", "timestamp", "@timestamp", "ts", "asctime", "t")
_LEVEL_KEYS = ("level", "severity", "lvl", "levelname", "log.level")
_LEVEL_KEY = re.compile(f'"(?:{"|".join(_LEVEL_KEYS)})"')
_MESSAGE_KEYS = ("msg", "message", "event", "error", "err", "exception")
_TRACE_KEYS = ("stack", "stacktrace", "stack_trace", "exc_info", "traceback", "exception")
_NOISE_KEYS = frozenset({"pid", "hostname", "v", "@version"})


@define
class LogRecord:
    index: int
    time: str
    level: str
    """fatal, error, warning, info or debug."""
    message: str
    """What makes it the event that it is."""
    text: str
    """All that is worth showing."""
    is_labelled: bool = True
    """Its level is written, not guessed."""
    more: list[tuple[int | None, str]] | None = None
    """The lines that continue it, such as a stack trace, each with its index if it has one."""


def read_records(lines: Sequence[str], check: Callable[[], None]) -> list[LogRecord]:
    records: list[LogRecord] = []
    for index, line in enumerate(lines):
        check()
        record = read_record(index, line)
        if record is None:
            bare = line.partition(" | ")[2] if re.match(r"[\w.-]+ +\| ", line) else line
            last = records[-1] if records else None
            is_calm = last is None or (last.level in ("info", "debug") and not last.more)
            if is_calm and _CRASH.match(bare):
                level = "error" if "Error" in bare or bare[0] == "T" else "fatal"
                record = LogRecord(index, last.time if last else "", level, bare, line, False, [])
            elif last and bare.strip() and not is_calm:
                last.more = last.more or []
                last.more.append((index, bare))
        if record:
            records.append(record)
    return records


def read_record(index: int, line: str) -> LogRecord | None:
    if line.endswith("}") and (brace := line.find('{"', 0, 100)) >= 0:
        if record := _from_json(index, line[brace:]):
            return record
        if not brace:
            return None
    if start := _START.match(line):
        return _from_text(index, line, start)
    if access := _ACCESS.match(line):
        level = {"5": "error", "4": "warning"}.get(access["status"][0], "info")
        message = f"{access['request'].partition('?')[0]} status {access['status']}"
        return LogRecord(index, access["time"], level, message, line[: access.end()])
    return None


def _from_text(index: int, line: str, start: re.Match[str]) -> LogRecord | None:
    time, rest = start["time"] or start["stamp"] or "", line[start.end() :]
    word = start["letter"] or start["first"] or start["alone"]
    if not word and (found := _LEVEL.search(rest, 0, _LEVEL_CHARS)):
        word = found[found.lastindex or 0]
    if word:
        return LogRecord(index, time, _LEVEL_OF[word.upper()], rest, line)
    if _POSTGRES_DETAIL.search(rest, 0, _LEVEL_CHARS):
        return None
    return LogRecord(
        index, time, "info" if find_alarm(rest) is None else "error", rest, line, False
    )


def _from_json(index: int, text: str) -> LogRecord | None:
    if not _LEVEL_KEY.search(text):  # Quicker than parsing, for JSON that is not a log.
        return None
    try:
        fields: dict[str, Any] = json.loads(text)
    except (ValueError, RecursionError):
        return None
    level, time = _take(fields, _LEVEL_KEYS), _take(fields, _TIME_KEYS)
    if type(level) is int and level >= 10:  # As pino and bunyan number them.
        level = "DDDIWEF"[min(6, level // 10)]
    level = _LEVEL_OF.get(str(level).upper())
    if level is None or not (time or fields.keys() & _MESSAGE_KEYS):
        return None
    trace = []
    if level not in ("info", "debug"):
        for holder in (fields, *(value for value in fields.values() if isinstance(value, dict))):
            for key in _TRACE_KEYS:
                if isinstance(holder.get(key), str) and "\n" in holder[key]:
                    trace += holder.pop(key).split("\n")
    message = ": ".join([_plain(fields.pop(key)) for key in _MESSAGE_KEYS if key in fields])
    rest = [f"{key}={_plain(value)}" for key, value in fields.items() if key not in _NOISE_KEYS]
    time = _clock(time)
    shown = " ".join(filter(None, (time, level.upper(), message, *rest)))
    return LogRecord(
        index, time, level, message, shown, more=[(None, t) for t in trace if t.strip()]
    )


def _take(fields: dict[str, Any], keys: Sequence[str]) -> Any:
    for key in keys:
        if key in fields:
            return fields.pop(key)
    return None


def _plain(value: Any) -> str:
    if isinstance(value, dict) and "message" in value:  # An error, serialized.
        value = f"{value.get('type') or value.get('name') or 'Error'}: {value['message']}"
    return str(value)[:1000].replace("\n", " ")


def _clock(time: Any) -> str:
    if type(time) in (int, float) and 1e9 < time < 1e13:
        moment = datetime.datetime.fromtimestamp(time / 1000 if time > 1e11 else time, datetime.UTC)
        return moment.strftime("%Y-%m-%dT%H:%M:%SZ")
    return str(time or "")[:40]
