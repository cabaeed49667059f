"""A file that is too long to show: the lines that were asked for, its outline, then its start."""

import functools
import heapq
import re
from collections.abc import Iterator, Sequence

from toolgist.code.outline import outline
from toolgist.code.symbol import VALUES, Symbol
from toolgist.core.subject import Subject
from toolgist.core.summary import Evidence, Group, Room, Row, Summary
from toolgist.summarize.lines.intent import interest
from toolgist.text.clip import clip
from toolgist.text.lines import count_of

__all__ = ["heading_levels", "summarize"]

_SOUGHT_LINES, _SOUGHT_CHARS = 6, 140
_MAX_SYMBOLS = 5000
_SMALLER = "smaller one{s}"
_HEADING = re.compile(r"(#{1,6}) +\S")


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
    if symbols:
        headline += f", {count_of(len(symbols), 'section' if is_markdown else 'definition')}"
        data["symbols"] = len(symbols)
    ranked = functools.partial(_ranked, subject, symbols)
    return Summary(headline, ranked=ranked, data=data, then_start=True)


def _ranked(subject: Subject, symbols: Sequence[Symbol], room: Room) -> Iterator[Evidence]:
    """The lines that match the intent; then every signature, or else the largest ones' names."""
    output, sought = subject.output, Group("", order=-1)
    scores = interest(subject.intent, output.lines)
    if symbols or scores:
        yield Evidence([Group("The file starts:", order=1)])
    for index in heapq.nlargest(_SOUGHT_LINES, scores, key=scores.__getitem__):
        number, text = output.numbers[index], clip(output.lines[index].strip(), _SOUGHT_CHARS)
        yield Evidence([Row(f"line {number}: {text}", number, parent=sought)])
    outlined = Group("", order=0, totals={_SMALLER: len(symbols)})

    def row(at: int, label: str) -> Row:
        text = f"{' ' * symbols[at].depth}{symbols[at].lines}: {label}"
        return Row(text, parent=outlined, order=at, unit=_SMALLER)

    if len(symbols) <= _MAX_SYMBOLS:
        yield (signed := Evidence([row(at, each.signature) for at, each in enumerate(symbols)]))
        if room.shows(signed):
            return
    # Outer and longer definitions come first, so that what fits covers most of the file.
    pieces: list[Evidence] = []
    parents: list[Evidence] = []
    for at, symbol in enumerate(symbols):
        del parents[symbol.depth :]
        length = 1 if symbol.kind in VALUES else symbol.end_line - symbol.line + 2
        score = min([-(4**symbol.depth) / length, *(parent.score for parent in parents[-1:])])
        pieces.append(
            Evidence([row(at, symbol.name)], score, needs=parents[-1] if parents else None)
        )
        parents.append(pieces[-1])
    yield from sorted(pieces, key=lambda piece: -piece.score)


def heading_levels(lines: Sequence[str]) -> dict[int, int]:
    """The levels of a Markdown text's headings, by index. A code block has none."""
    levels, in_code = {}, False
    for index, line in enumerate(lines):
        if line.lstrip().startswith(("```", "~~~")):
            in_code = not in_code
        elif not in_code and (heading := _HEADING.match(line)):
            levels[index] = len(heading[1])
    return levels


def _sections(lines: Sequence[str]) -> list[Symbol]:
    levels = heading_levels(lines)
    symbols, ends = [], dict.fromkeys(range(1, 7), len(lines))
    top = min(levels.values(), default=1)
    for index, level in reversed(levels.items()):
        title = lines[index].strip()
        symbols.append(Symbol(title, "section", index + 1, ends[level], title, level - top))
        ends.update(dict.fromkeys(range(level, 7), index))
    return symbols[::-1]
