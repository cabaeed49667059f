"""Any program's table: its header, its unusual and extreme rows, and counts of the usual ones."""

import csv
import heapq
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise

from toolgist.core.subject import Subject
from toolgist.core.summary import Evidence, Row, Summary
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.lines.words import ALARM_WORDS, find_alarm
from toolgist.summarize.renderings import quote
from toolgist.text.clip import clip
from toolgist.text.lines import count_of
from toolgist.text.patterns import matching_indexes

__all__ = ["amount", "rare_rows", "summarize"]

_AMOUNT = re.compile(r"\$?(-?\d[\d,]{0,20}(?:\.\d{1,20})?) ?(?:([kKMGT])i?B?|[%B]|m|ms|s)?")
_COUNTED = re.compile(r" *\d[\d.,]*[KMGT]?[ \t]+\S")
_TITLE = re.compile(r"[^\W\d][^=]{0,39}|[%#]\w*|")
_NAMED = re.compile(r"(?<=\S)\(\w+\)")
_NO_FIGURES = str.maketrans("", "", "0123456789 ")
_GAP = re.compile(r"\s{2,}|\t")
_MIN_ROWS, _MIN_SHARE = 10, 0.8
_MAX_LINES_BEFORE, _SAMPLED_ROWS = 10, 60
_SAMPLED_LINES = 2000
_MAX_COLUMNS = 30
_MAX_VALUES, _RARE_SHARE = 12, 0.1
_MAX_ALIKE, _MAX_LARGEST, _MAX_LEADING = 8, 3, 15

Split = Callable[[str], list[str]]


def summarize(subject: Subject) -> Summary | None:
    output = subject.output
    found = _find_table(output.lines) if output.complete and not subject.failed else None
    if found is None:
        return None
    start, titles, split = found
    rows = {i: cells for i in range(start, len(output.lines)) if (cells := split(output.lines[i]))}
    columns = [
        {index: cells[at] for index, cells in rows.items() if at < len(cells)}
        for at in range(min(len(titles), _MAX_COLUMNS))
    ]
    others = [i for i, line in enumerate(output.lines) if i not in rows and line.strip()]
    above, below = [i for i in others if i < start], [i for i in others if i >= start]
    wordings = "\n".join(output.lines).translate(_NO_FIGURES).split("\n")
    hinted = matching_indexes(f"(?i){ALARM_WORDS}", output.lines)
    alarming = (index for index in hinted if index in rows and _is_alarming(output.lines[index]))
    intended = interest(subject.intent, output.lines)
    scored = [
        *((index, 4) for index in [*above[::-1], *below][:_MAX_LINES_BEFORE] + below[-3:]),
        *((index, 3) for index in heapq.nlargest(_MAX_LEADING, intended, key=intended.__getitem__)),
        *((index, 2 / turn) for turn, index in enumerate(islice(alarming, _MAX_ALIKE), 1)),
        *(pair for column in columns for pair in rare_rows(column)),
        *rare_rows({index: wordings[index] for index in rows}),
        *(pair for column in columns for pair in _extreme_rows(column)),
    ]
    counts = filter(None, map(_counts, titles, columns))
    return Summary(
        f"A table of {count_of(len(rows), 'row')}",
        [
            *(Evidence([quote(output, index)], score) for index, score in scored),
            *(Evidence([Row(text)], 3.5 / turn, -1) for turn, text in enumerate(counts, 1)),
        ],
        noise=(),
        data={"rows": len(rows)},
        name="table",
    )


def amount(text: str) -> float | None:
    """The value of a number, a size or a share."""
    found = _AMOUNT.fullmatch(text)
    scale = 1024.0 ** (1 + "KMGT".index(found[2].upper())) if found and found[2] else 1
    return float(found[1].replace(",", "")) * scale if found else None


def rare_rows(column: dict[int, str]) -> Iterator[tuple[int, float]]:
    """Those with a value that few have in a column of few values, each with a score."""
    values = Counter(column.values())
    if not _has_few_values(values):
        return
    rare = {value for value, count in values.items() if count <= max(1, len(column) * _RARE_SHARE)}
    turns: Counter[str] = Counter()
    for index, value in column.items():
        if value in rare and turns[value] < _MAX_ALIKE:
            turns[value] += 1
            yield index, 1 + 1 / turns[value] - values[value] / len(column)


def _is_alarming(row: str) -> bool:
    """A profile's `json.py:20(DecodeError)` only names a thing."""
    return find_alarm(row) is not None and find_alarm(_NAMED.sub("", row)) is not None


def _find_table(lines: Sequence[str]) -> tuple[int, list[str], Split] | None:
    """The index of its first row, its titles, and what splits a row. Other lines give no cells."""
    reach = min(max(_MAX_LINES_BEFORE, len(lines) // 10), _SAMPLED_ROWS, len(lines) - _MIN_ROWS)
    for at, header in enumerate(lines[:reach]):
        rest = lines[at + 1 :]
        sample = [line for line in rest[:: max(1, len(rest) // _SAMPLED_ROWS)] if line.strip()]
        for titles, split in _readings(header):
            cells = [row for row in map(split, sample) if row]
            has_data = sum(not all(map(_TITLE.fullmatch, row)) for row in cells) * 2 > len(cells)
            is_header = len(titles) > 1 and titles[-1] and all(map(_TITLE.fullmatch, titles))
            if is_header and has_data and len(cells) >= max(_MIN_ROWS, len(sample) * _MIN_SHARE):
                return at + 1, titles, split
    # `wc`, `du` and `uniq -c` print a count and a name, with no header.
    some = lines[:: len(lines) // _SAMPLED_LINES + 1]
    if sum(map(bool, map(_COUNTED.match, some))) >= max(_MIN_ROWS, len(some) * _MIN_SHARE):
        return 0, ["", ""], lambda line: line.split(None, 1) if _COUNTED.match(line) else []
    return None


def _readings(header: str) -> Iterator[tuple[list[str], Split]]:
    def reading(split: Split, may_lack: int = 0) -> tuple[list[str], Split]:
        titles = split(header)

        def cells(line: str) -> list[str]:
            found = split(line)
            is_row = max(2, len(titles) - may_lack) <= len(found) <= len(titles)
            return found if is_row and line.strip("-+=|: ") else []

        return titles, cells

    def delimited(mark: str) -> Split:
        def split(line: str) -> list[str]:
            line = line.strip("|\r")
            cells = next(csv.reader([line], delimiter=mark)) if '"' in line else line.split(mark)
            return list(map(str.strip, cells))

        return split

    for mark in "\t,|;":
        if mark in header:
            yield reading(delimited(mark))
    if _GAP.search(header.strip()):
        yield reading(lambda line: _GAP.split(line.strip()), may_lack=1)
        if (count := len(header.split())) > 2:  # The last column may hold spaces.
            yield reading(lambda line: line.split(None, count - 1))


def _has_few_values(values: Counter[str]) -> bool:
    return 1 < len(values) <= min(_MAX_VALUES, values.total() // 3)


def _counts(title: str, column: dict[int, str]) -> str:
    values = Counter(column.values())
    if not (title and _has_few_values(values)) or all(amount(each) is not None for each in values):
        return ""
    told = (f"{count} {clip(value, 30) or 'empty'}" for value, count in values.most_common())
    return f"{title}: {', '.join(told)}"


def _extreme_rows(column: dict[int, str]) -> Iterator[tuple[int, float]]:
    known = {text: amount(text) for text in set(column.values())}
    amounts = {i: value for i, text in column.items() if (value := known[text]) is not None}
    if len(amounts) < len(column) * _MIN_SHARE or len(set(amounts.values())) < 3:
        return
    # Whoever sorts a table wants its top.
    is_sorted = all(one >= other for one, other in pairwise(amounts.values()))
    count = _MAX_LEADING if is_sorted else _MAX_LARGEST
    for turn, index in enumerate(heapq.nlargest(count, amounts, key=amounts.__getitem__), 1):
        yield index, (0.5 + 1 / turn) * (1 + is_sorted)
    yield min(amounts, key=amounts.__getitem__), 0.5
