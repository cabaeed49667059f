"""Verbatim pages, each of which names the call for the next."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from toolgist.core.errors import ToolError
from toolgist.core.outcome import Recalled
from toolgist.present.frame import Frame, Packed, ranges_without
from toolgist.store.reader import Reader
from toolgist.store.search import search, with_context
from toolgist.text.clip import clip
from toolgist.text.lines import count_of
from toolgist.text.notices import NO_OUTPUT, notice
from toolgist.text.window import Window
from toolgist_protocol import OutputMatch, SearchOutputResult

__all__ = ["pack_page", "pack_recalled"]

_MATCH_CHARS = 300
_PLACE_CHARS = 24


def pack_page(
    frame: Frame,
    window: Window,
    total_lines: int,
    total_chars: int,
    *,
    limit: int | None = None,
    next_call: Callable[[int], str] | None = None,
    closing: str = "",
) -> Packed:
    """As much of `window` as fits. `next_call` names another way to go on from a line.

    `closing` is a notice for when the page is the whole output.
    """

    def page_notice(page: Window) -> str:
        place = f"lines {page.line}-{page.last_line} of {total_lines}"
        if page.reaches_end:
            is_everything = (page.line, page.column) == (1, 1)
            return (
                (closing and notice(closing))
                if is_everything
                else notice(f"{place}; end of output")
            )
        return more(max(1, total_chars - len(page.text)), place, page.next_line, page.next_column)

    def more(left_out: int, place: str, line: int, column: int) -> str:
        recall = frame.recall(line, column, limit=limit)
        if next_call is None:
            return notice(f"{place}, {frame.left_out(left_out)}; {recall}")
        # No place: these lines of the output would be taken for those of its source.
        if column == 1 and len(other := next_call(line)) < frame.budget // 4:
            recall += f", or {other}"
        return notice(f"{frame.left_out(left_out)}; {recall}")

    page = window
    text = frame.whole(page.text, page_notice(page))
    if text is None:
        widest = f"lines {window.line}-{total_lines} of {total_lines}"
        columns = (1, window.column + frame.budget)
        places = [(line, at) for line in (total_lines, total_lines + 1) for at in columns]
        longest = max((more(total_chars, widest, *place) for place in places), key=len)
        if next_call:  # From an earlier line, the limit that it names has more digits.
            longest += str(total_lines)
        page = window.cut(max(1, frame.room(longest) - 1))
        text = frame.wrap(page.text, clip(page_notice(page), len(longest)), longest)
    seen = range(page.line, page.last_line + 1)
    return Packed(
        text, ranges_without(page.whole_lines, total_lines), ranges_without(seen, total_lines)
    )


def pack_recalled(
    frame: Frame, reader: Reader, wanted: Recalled, binary_description: str
) -> tuple[Packed, str]:
    """The part of an earlier output that was asked for, and its headline."""
    total = reader.output.total_lines
    if binary_description and wanted.pattern is None:
        text = binary_description
    elif not total:
        text = NO_OUTPUT
    elif wanted.offset > total:
        if not frame.verdict:  # With one, the read has still told the model how the run stands.
            problem = f"`offset` {wanted.offset} is past the end: it has {count_of(total, 'line')}"
            raise ToolError("; ".join([problem, *frame.notes]))
        text = f"(nothing after line {total})"
    elif wanted.pattern is not None:
        limit = min(wanted.limit or frame.budget, frame.budget // 3)
        found = search(reader, wanted.pattern, wanted.offset, limit=limit, line_chars=_MATCH_CHARS)
        packed = _pack_matches(frame, reader, found, wanted)
        return packed, count_of(found.total, "matching line")
    else:
        window = reader.window(
            wanted.offset, wanted.column, frame.budget + 1, wanted.limit, whole_lines=False
        )
        packed = pack_page(frame, window, total, reader.output.chars, limit=wanted.limit)
        return packed, f"From line {wanted.offset} of {total}"
    everything = ranges_without([], total)
    return Packed(frame.wrap("", text, text), everything, everything), text


def _pack_matches(
    frame: Frame, reader: Reader, found: SearchOutputResult, wanted: Recalled
) -> Packed:
    """Numbered lines, as grep prints them. The context shrinks if not one match has room for it."""
    total_lines, pattern = reader.output.total_lines, reader.renderer.safe(wanted.pattern or "")

    def closing(shown: int, offset: int, context: int) -> str:
        parts = [f"context cut to {context}"] if context < wanted.context else []
        if shown < found.total:
            quoted = pattern if len(pattern) < frame.budget // 10 else "…"
            recall = frame.recall(offset, pattern=quoted, context=wanted.context or None)
            parts += [f"{shown} of {count_of(found.total, 'matching line')} shown", recall]
        return notice("; ".join(parts)) if parts else ""

    widest = closing(found.total - 1, total_lines, max(0, wanted.context - 1))
    longest, context = clip(widest, frame.budget - 40), wanted.context
    while True:
        rows = _match_rows(reader, found.matches, context, frame.room(longest))
        if rows or not (context and found.matches):
            break
        context = min(context, frame.budget // 4) * 3 // 4
    shown = [row.line for row in rows if row.is_answered]
    end = closing(len(shown), shown[-1] + 1 if shown else 1, context)
    body = (
        "\n".join(row.text for row in rows)
        if found.total
        else f"No line matches, of {total_lines}."
    )
    return Packed(
        frame.wrap(body, clip(end, len(longest)), longest),
        ranges_without([row.line for row in rows if row.is_whole], total_lines),
        ranges_without([row.line for row in rows], total_lines),
    )


class _MatchRow(NamedTuple):
    line: int
    text: str
    is_whole: bool
    is_answered: bool
    """It is a match, and all of its context is shown."""


def _match_rows(
    reader: Reader, matches: Sequence[OutputMatch], context: int, room: int
) -> list[_MatchRow]:
    """They end with the context of the last match that has all of it."""
    rows: list[_MatchRow] = []
    for found in with_context(reader, matches, context):
        is_match = found.column > 0
        text = f"{found.line}:{found.text}" if is_match else f"{found.line}-{found.text}"
        width = _MATCH_CHARS + _PLACE_CHARS if rows or context else room - 1
        is_whole = len(text) <= width and "[…+" not in text
        if not is_whole:
            text = clip(f"{found.line}:{found.column}:{found.text}" if is_match else text, width)
        if context and rows and found.line > rows[-1].line + 1:
            text = f"--\n{text}"
        if (room := room - len(text) - 1) < 0:
            answered = [
                row.line for row in rows if row.is_answered and row.line + context < found.line
            ]
            last = answered[-1] if answered else -context
            return [
                row._replace(is_answered=row.is_answered and row.line <= last)
                for row in rows
                if row.line <= last + context
            ]
        rows.append(_MatchRow(found.line, text, is_whole, is_match))
    return rows
