"""Any program's table: its header, its odd rows, and counts of the usual ones."""

import csv
import heapq
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise, zip_longest
from typing import NamedTuple

from toolgist.core.subject import Subject
from toolgist.core.summary import Evidence, Row, Summary
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.lines.words import ALARM_WORDS, find_alarm
from toolgist.summarize.renderings import quote
from toolgist.summarize.usual.column import Column, spread
from toolgist.summarize.usual.lines import odd_values
from toolgist.text.lines import count_of
from toolgist.text.patterns import matching_indexes

__all__ = ["summarize"]

_COUNTED = re.compile(r" *\d[\d.,]*[KMGT]?[ \t]+\S")
_SENTENCE = re.compile(r"[^\W\d][:=]? ?(?<=[ =:])\d")
"""A line with a number after a word is a log's, whatever it starts with."""
_TITLE = re.compile(r"[^\W\d][^=]{0,39}|[%#]\w*|")
_NAMED = re.compile(r"(?<=\S)\(\w+\)")
_RULE_MARKS = "-+=|: \t─━═┼│├┤┌┐└┘┬┴"
_NO_FIGURES = str.maketrans("", "", "0123456789 ")
_MIN_ROWS, _MIN_SHARE = 10, 0.8
_MAX_LINES_BEFORE, _SAMPLED_ROWS = 10, 60
_SAMPLED_LINES = 2000
_MAX_COLUMNS = 30
_FEW_TABLES, _SMALL_TABLE_LINES = 3, 20
_MAX_ALARMING, _MAX_LARGEST, _MAX_LEADING = 8, 5, 15


class _Format(NamedTuple):
    titles: list[str]
    split: Callable[[str], list[str]]
    """Gives no cells for a line that is not a row."""
    gutters: Sequence[tuple[int, int]] = ()
    """The spaces between aligned columns."""


def summarize(subject: Subject) -> Summary | None:
    output, lines = subject.output, subject.output.lines
    found = _find_table(lines) if output.complete and not subject.failed else None
    if found is None:
        return None
    start, form = found
    header = lines[start - 1] if start else None
    # Many small tables are the turns of a loop, whose rows need their labels.
    if header and lines.count(header) > max(_FEW_TABLES, len(lines) // _SMALL_TABLE_LINES):
        return None
    body = [
        i for i in range(start, len(lines)) if lines[i] != header and lines[i].strip(_RULE_MARKS)
    ]
    rows = {index: cells for index in body if (cells := form.split(lines[index]))}
    # A few rows of nothing but words may be the headers of further tables.
    worded = [index for index, cells in rows.items() if start and _are_titles(cells)]
    for index in worded if len(worded) * 20 < len(rows) else ():
        del rows[index]
    strays = [index for index in body if index not in rows]
    last = max(rows, default=0)
    is_counted = all(i > last and not _may_be_a_row(lines[i]) for i in strays)

    columns = list(islice(zip(*rows.values(), strict=True), _MAX_COLUMNS))
    if not start:
        columns.append(tuple(lines[index].translate(_NO_FIGURES) for index in rows))
    profiles = list(map(Column, columns))
    above = [index for index in reversed(range(start)) if lines[index].strip()]
    hinted = matching_indexes(f"(?i){ALARM_WORDS}", lines)
    alarming = (index for index in hinted if index in rows and _is_alarming(lines[index]))
    intended = interest(subject.intent, lines)
    scored = [
        *((index, 4.0) for index in [*above, *strays][:_MAX_LINES_BEFORE] + strays[-3:]),
        *((index, 3.0) for index in heapq.nlargest(_MAX_LEADING, intended, intended.__getitem__)),
        *((index, 2 / turn) for turn, index in enumerate(islice(alarming, _MAX_ALARMING), 1)),
        *_odd_rows(list(rows), columns, profiles),
    ]
    tallies = _tallies(form, profiles, [lines[index] for index in rows]) if is_counted else ()
    return Summary(
        f"A table of {count_of(len(rows), 'row')}"
        if is_counted
        else f"A table in {count_of(len(lines), 'line')}",
        [
            *(Evidence([quote(output, index)], score) for index, score in scored),
            *(Evidence([Row(text)], 2.5 / turn, -1) for turn, text in enumerate(tallies, 1)),
        ],
        noise=(),
        data={"rows": len(rows)} if is_counted else {},
        name="table",
    )


def _odd_rows(
    indexes: Sequence[int], columns: Sequence[Sequence[str]], profiles: Sequence[Column]
) -> Iterator[tuple[int, float]]:
    measures = [each for each in profiles if len(each.amounts) > 2 and not each.has_choices]
    for cells, column in zip(columns, profiles, strict=True):
        pairs, odd = list(zip(indexes, cells, strict=True)), odd_values(column, cells)
        for index, score in spread((i, cell, odd[cell]) for i, cell in pairs if cell in odd):
            yield index, 2.5 * score
        if column in measures:
            amounts = {i: column.amounts[cell] for i, cell in pairs if cell in column.amounts}
            # Whoever sorts a table wants its top.
            is_sorted = all(one >= other for one, other in pairwise(amounts.values()))
            count = _MAX_LEADING if is_sorted else _MAX_LARGEST if len(columns) <= 3 else 1
            for turn, index in enumerate(heapq.nlargest(count, amounts, amounts.__getitem__), 1):
                yield index, 1.5 + 1 / turn if is_sorted else 0.5 + 0.5 / turn


def _tallies(form: _Format, profiles: Sequence[Column], rows: Sequence[str]) -> Iterator[str]:
    """Only for a column that no row spills into or out of, since its cells are then certain."""
    for at, (title, column) in enumerate(zip(form.titles, profiles, strict=False)):
        gutters = form.gutters[max(0, at - 1) : at + 1]
        spills = (" " not in row[a:b].ljust(b - a) for a, b in gutters for row in rows)
        if title and column.has_choices and not any(spills):
            yield f"{title}: {column.tally()}"


def _is_alarming(row: str) -> bool:
    """A profile's `json.py:20(DecodeError)` only names a thing."""
    return find_alarm(row) is not None and find_alarm(_NAMED.sub("", row)) is not None


def _are_titles(cells: Sequence[str]) -> bool:
    return all(map(_TITLE.fullmatch, cells))


def _may_be_a_row(line: str) -> bool:
    return re.search(r"[\t,|;]|  ", line.strip()) is not None


def _find_table(lines: Sequence[str]) -> tuple[int, _Format] | None:
    """The index of the line after its header, and how to read its rows."""
    reach = min(max(_MAX_LINES_BEFORE, len(lines) // 10), _SAMPLED_ROWS, len(lines) - _MIN_ROWS)
    for at, header in enumerate(lines[:reach]):
        spaced = lines[at + 1 :: max(1, (len(lines) - at) // _SAMPLED_ROWS)]
        sample = [line for line in spaced if line.strip(_RULE_MARKS)]
        for form in _formats(header, sample):
            if sum(map(bool, form.titles)) > 1 and form.titles[-1] and _are_titles(form.titles):
                rows = [cells for cells in map(form.split, sample) if cells]
                has_data = sum(map(_are_titles, rows)) * 2 < len(rows)
                if has_data and len(rows) >= max(_MIN_ROWS, len(sample) * _MIN_SHARE):
                    return at + 1, form
    # `wc`, `du` and `uniq -c` print a count and a name, with no header.
    some = lines[:: len(lines) // _SAMPLED_LINES + 1]
    counted = [line for line in some if _COUNTED.match(line) and not _SENTENCE.search(line)]
    if len(counted) >= max(_MIN_ROWS, len(some) * _MIN_SHARE):
        return 0, _Format([], lambda line: line.split(None, 1) if _COUNTED.match(line) else [])
    return None


def _formats(header: str, sample: Sequence[str]) -> Iterator[_Format]:
    yield from (_delimited(header, mark) for mark in "\t,|│;" if mark in header)
    titles = re.split(" {2,}", header.strip())
    if titles[1:] and _are_titles(titles) and not re.search(r"[=:] |\t", header):
        yield _aligned(header, sample)


def _delimited(header: str, mark: str) -> _Format:
    is_boxed = header.lstrip().startswith(("|", "│"))

    def cells(line: str) -> list[str]:
        line = (line.strip().strip(mark) if is_boxed else line).replace("\r", "")
        found = next(csv.reader([line], delimiter=mark)) if '"' in line else line.split(mark)
        return list(map(str.strip, found))

    titles = cells(header)
    return _Format(titles, lambda line: row if len(row := cells(line)) == len(titles) else [])


def _aligned(header: str, sample: Sequence[str]) -> _Format:
    """Columns meet where nearly every line has a space, so a cell may be empty or hold spaces."""
    inked = "".join(
        "x" if title != " " or below.count(" ") * 10 < len(below) * 9 else " "
        for title, *below in zip_longest(header, *(line[:400] for line in sample), fillvalue=" ")
    )
    spans = [span.span() for span in re.finditer("x+", inked[: len(header.rstrip())])]
    titled = [bool(header[start:stop].strip()) for start, stop in spans]
    titled[0] = True  # An index may have no title.
    # A single space parts two columns only if each has a title.
    gutters = [
        (left[1], right[0])
        for (left, right), has_titles in zip(pairwise(spans), pairwise(titled), strict=True)
        if right[0] - left[1] > 1 or all(has_titles)
    ]

    starts = [0, *(stop for _, stop in gutters)]
    cells_and_gutters = zip(starts, gutters, strict=False)
    within = re.compile(
        "".join(f"(.{{{a - at}}}) {{{b - a}}}" for at, (a, b) in cells_and_gutters) + "(.*)"
    )

    def split(line: str) -> list[str]:
        line = line.ljust(len(header))
        if tidy := within.fullmatch(line):
            cells = list(map(str.strip, tidy.groups()))
            return cells if len(cells) - cells.count("") > 1 else []
        cuts = [max(line.find("  ", a, b), line.find(" ", a, b)) for a, b in gutters]
        if cuts.count(-1) * 2 > len(cuts):
            return []
        cuts = [stop if cut < 0 else cut for cut, (_, stop) in zip(cuts, gutters, strict=True)]
        cells = [line[start:stop].strip() for start, stop in pairwise([0, *cuts, len(line)])]
        return cells if len(cells) - cells.count("") > 1 else []

    return _Format(split(header), split, gutters)
