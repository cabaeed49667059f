"""A file that is too long to show: the lines that were asked for, its outline, then its start."""

import functools
import heapq
import math
from collections.abc import Iterator, Sequence

from toolgist.code.outline import outline
from toolgist.code.symbol import VALUES, Symbol
from toolgist.core.subject import Subject
from toolgist.core.summary import Evidence, Row, Summary
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.renderings import size_of
from toolgist.summarize.tools.headings import heading_levels
from toolgist.text.clip import clip
from toolgist.text.lines import count_of

__all__ = ["summarize"]

_SOUGHT_LINES, _SOUGHT_CHARS = 6, 140
_CLOSING = Row("The file starts:")


def summarize(subject: Subject) -> Summary | None:
    if subject.failed:
        return None
    given = subject.facts or subject.arguments.get("path") or subject.arguments.get("file_path")
    path, output = given if isinstance(given, str) else "", subject.output
    is_markdown = path.lower().endswith((".md", ".markdown"))
    if output.text is None:
        symbols = []
    else:
        symbols = _sections(output.lines) if is_markdown else outline(path, output.text) or []
    headline = f"{path + ': ' if path else ''}{count_of(output.total_lines, 'line')}"
    data = {"lines": output.total_lines}
    sought = _sought(subject)
    if not symbols:
        evidence = [Evidence([_CLOSING], math.inf), *sought] if sought else []
        return Summary(headline, evidence, data=data, then_start=True)
    headline += f", {count_of(len(symbols), 'section' if is_markdown else 'definition')}"
    return Summary(
        headline,
        [*sought, *_largest(symbols)],
        render=functools.partial(_in_full, sought, symbols),
        data={**data, "symbols": len(symbols)},
        then_start=True,
    )


def _sought(subject: Subject) -> list[Evidence]:
    """The lines that best match the caller's intent. They go above the outline."""
    output = subject.output
    scores = interest(subject.intent, output.lines)
    evidence = []
    for index in heapq.nlargest(_SOUGHT_LINES, scores, key=scores.__getitem__):
        number, text = output.numbers[index], clip(output.lines[index].strip(), _SOUGHT_CHARS)
        evidence.append(Evidence([Row(f"line {number}: {text}", number)], scores[index], -1))
    return evidence


def _in_full(sought: Sequence[Evidence], symbols: Sequence[Symbol], size: int) -> list[Row]:
    """Every definition with its signature, or failing that with its name."""
    lead = sorted((piece.rows[0] for piece in sought), key=lambda row: row.line or 0)
    for label in ("signature", "name"):
        rows = [*lead, *(_row(each, getattr(each, label)) for each in symbols[:size]), _CLOSING]
        if size_of(rows) <= size:
            return rows
    return []


def _row(symbol: Symbol, label: str) -> Row:
    return Row(f"{' ' * symbol.depth}{symbol.lines}: {label}")


def _largest(symbols: Sequence[Symbol]) -> Iterator[Evidence]:
    """Outer and longer definitions first, so that what fits covers most of the file."""
    closing = Evidence([Row(f"(and smaller ones) {_CLOSING.text}")], math.inf, len(symbols))
    yield closing
    parents: list[Evidence] = [closing]
    for index, symbol in enumerate(symbols):
        del parents[symbol.depth + 1 :]
        length = 1 if symbol.kind in VALUES else symbol.end_line - symbol.line + 2
        score = min(parents[-1].score, -(4**symbol.depth) / length)
        parents.append(Evidence([_row(symbol, symbol.name)], score, index, parents[-1]))
        yield parents[-1]


def _sections(lines: Sequence[str]) -> list[Symbol]:
    levels = heading_levels(lines)
    symbols, ends = [], dict.fromkeys(range(1, 7), len(lines))
    top = min(levels.values(), default=1)
    for index, level in reversed(levels.items()):
        title = lines[index].strip()
        symbols.append(Symbol(title, "section", index + 1, ends[level], title, level - top))
        ends.update(dict.fromkeys(range(level, 7), index))
    return symbols[::-1]
