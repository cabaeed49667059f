"""Loads what a summarizer sees: an ordinary output whole, and the notable parts of a large one."""

import functools
import re
from collections import deque
from collections.abc import Callable, Iterator

from toolgist.core.cancellation import CancelledError
from toolgist.core.subject import MAX_LINE_CHARS, Excerpt
from toolgist.store.reader import Reader
from toolgist.store.scan import find_distinct
from toolgist.summarize.lines.prefixes import may_be_a_job, step_marks
from toolgist.summarize.lines.words import ALARM_WORDS, FAILURE_WORDS
from toolgist.summarize.usual.large import find_odd
from toolgist.text.clip import shorten
from toolgist.text.decode import encode
from toolgist.text.lines import split_lines
from toolgist.text.notices import chars_gap
from toolgist.text.patterns import Pattern, compile_pattern

__all__ = ["load_excerpt"]

_WHOLE_BYTES = 8 << 20
_WHOLE_LINES = 80_000
_START_BYTES, _START_LINES = 32 << 10, 200
_END_BYTES, _END_LINES = 256 << 10, 1500
_CANDIDATES, _MAX_ALARMS = 1000, 150
_MAX_RARE, _RARE_BYTES, _ALL_RARE_BYTES = 24, 32 << 20, 512 << 20
"""Looking for rare lines is slower than for words, so it reads more where words find nothing."""
_BEFORE_ALARM_BYTES, _AFTER_ALARM_BYTES = 2500, 4000
_LINES_ROUND_ALARM = 40
_CHUNK_BYTES, _MAX_STEP_MARKS = 1 << 20, 200
_EDGE_CHARS = 300
"""Dropped where a long line was cut before masking, since half a secret looks like none."""

Span = tuple[int, int]
Check = Callable[[], None]


def load_excerpt(reader: Reader, intent: str = "", check: Check = lambda: None) -> Excerpt:
    """Once `check` raises `CancelledError`, only the ends of a large output are loaded."""
    output = reader.output
    pattern = "|".join([ALARM_WORDS, *re.findall(r"[A-Za-z0-9_]{4,}", intent)[:8]])
    text = None
    if output.size <= _WHOLE_BYTES and output.total_lines <= _WHOLE_LINES:
        text = reader.text()
        lines = split_lines(text)
        numbers: range | list[int] = range(1, len(lines) + 1)
    else:
        sampled = _sample(reader, pattern, check)
        numbers, lines = list(sampled), list(sampled.values())
    has_long = max(map(len, lines), default=0) > MAX_LINE_CHARS
    long = [i for i, line in enumerate(lines if has_long else ()) if len(line) > MAX_LINE_CHARS]
    for index in long:
        lines[index] = shorten(lines[index], MAX_LINE_CHARS, _focus(lines[index], pattern))
    return Excerpt(
        lines=lines,
        numbers=numbers,
        total_lines=output.total_lines,
        total_chars=output.chars if text is None else len(text),
        text=text,
        shortened=frozenset(numbers[index] for index in long),
    )


def _sample(reader: Reader, pattern: str, check: Check) -> dict[int, str]:
    lines: dict[int, str] = {}
    previous_end = 0
    for start, end in _merged(_spans(reader, pattern, check)):
        for number, line in _lines_in(reader, start, end):
            if number in lines:  # A further part of a long line.
                line = lines[number] + chars_gap(start - previous_end + 2 * _EDGE_CHARS) + line
            lines[number] = line
        previous_end = end
    return lines


def _spans(reader: Reader, pattern: str, check: Check) -> Iterator[Span]:
    output = reader.output
    yield 0, min(_START_BYTES, output.offset_of(_START_LINES + 1))
    try:
        found = find_distinct(output, f"{pattern}|{FAILURE_WORDS}", _CANDIDATES, check)
        rare = find_odd(output, _MAX_RARE, _RARE_BYTES if found else _ALL_RARE_BYTES, check)
        marks = deque(_step_marks(reader, check), _MAX_STEP_MARKS)
    except CancelledError:
        found, rare, marks = [], [], deque()
    # Mild words such as "unknown" get only the places that alarming ones leave.
    found.sort(key=lambda at: not _compiled(pattern).search(output.read(at, 200).split(b"\n")[0]))
    for offset in [*found[:_MAX_ALARMS], *rare, *marks]:
        start = max(0, offset - _BEFORE_ALARM_BYTES)
        before = output.read(start, offset - start).rsplit(b"\n", _LINES_ROUND_ALARM // 2)
        after = output.read(offset, _AFTER_ALARM_BYTES).split(b"\n", _LINES_ROUND_ALARM)
        if len(before) > _LINES_ROUND_ALARM // 2:
            start += len(before[0])
        end = min(output.size, offset + _AFTER_ALARM_BYTES)
        yield start, end - (len(after[-1]) if len(after) > _LINES_ROUND_ALARM else 0)
    end_lines = output.offset_of(output.total_lines - _END_LINES)
    yield max(output.size - _END_BYTES, end_lines), output.size


def _step_marks(reader: Reader, check: Check) -> Iterator[int]:
    """Without all of them, a CI job's failure would be put down to the wrong step."""
    output = reader.output
    if may_be_a_job(output.read(0, _START_BYTES)):
        for start in range(0, output.size, _CHUNK_BYTES):
            check()
            offsets = step_marks(output.read(start, _CHUNK_BYTES + _EDGE_CHARS))
            yield from (start + offset for offset in offsets if offset < _CHUNK_BYTES)


def _merged(spans: Iterator[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _lines_in(reader: Reader, start: int, end: int) -> Iterator[tuple[int, str]]:
    """Whole lines, and such parts of lines at either edge as are long enough to matter."""
    output = reader.output
    lines = reader.render(start, output.read(start, end - start)).split("\n")
    starts_within = start > 0 and output.read(start - 1, 1) != b"\n"
    for index, line in enumerate(lines, first := output.line_at(start)):
        is_last = index == first + len(lines) - 1
        cut_before = _EDGE_CHARS if index == first and starts_within else 0
        cut_after = _EDGE_CHARS if is_last and end < output.size else 0
        if not (cut_before or cut_after):
            if line or not is_last:
                yield index, line
        elif len(line) > MAX_LINE_CHARS + cut_before + cut_after:
            yield index, line[cut_before : len(line) - cut_after]


def _focus(line: str, pattern: str) -> int:
    data = encode(line)
    match = _compiled(pattern).search(data)
    return len(data[: match.start()].decode(errors="ignore")) if match else 0


@functools.lru_cache(maxsize=8)
def _compiled(pattern: str) -> Pattern:
    return compile_pattern(pattern, ignore_case=True)
