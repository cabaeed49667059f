"""Verbatim pages, each of which names the call for the next."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from toolgist.core.errors import ToolError
from toolgist.core.outcome import Recalled
from toolgist.present.frame import Frame, Packed, ranges_without
from toolgist.store.reader import Reader
from toolgist.text.clip import clip
from toolgist.text.lines import count_of
from toolgist.text.notices import NO_OUTPUT, notice
from toolgist.text.window import Window

if TYPE_CHECKING:
    from toolgist_protocol import OutputMatch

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
        from toolgist.store.search import search  # Loads RE2, which most runs never need.

        limit = min(wanted.limit or frame.budget, frame.budget // 3)
        found = search(
            reader, wanted.pattern, limit=limit, line_chars=_MATCH_CHARS, first_line=wanted.offset
        )
        packed = _pack_matches(
            frame, found.matches, found.total, total, reader.renderer.safe(wanted.pattern)
        )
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
    frame: Frame, matches: Sequence["OutputMatch"], total: int, total_lines: int, pattern: str
) -> Packed:
    """Numbered lines, each with a window round its match where it is long."""

    def more(shown: int, offset: int) -> str:
        quoted = pattern if len(pattern) < frame.budget // 10 else "…"
        recall = frame.recall(offset, pattern=quoted)
        return notice(f"{shown} of {count_of(total, 'matching line')} shown; {recall}")

    longest = clip(more(total, total_lines), frame.budget - 40)
    room, whole = frame.room(longest), []
    rows: list[str] = []
    for match in matches:
        row = f"{match.line}:{match.text}"
        width = _MATCH_CHARS + _PLACE_CHARS if rows else room - 1
        if len(row) > width or "[…+" in row:
            row = clip(f"{match.line}:{match.column}:{match.text}", width)
        else:
            whole.append(match.line)
        if len(row) >= room:
            break
        rows.append(row)
        room -= len(row) + 1
    seen = [match.line for match in matches[: len(rows)]]
    closing = more(len(rows), seen[-1] + 1 if seen else 1) if len(rows) < total else ""
    body = "\n".join(rows) if total else f"No line matches, of {total_lines}."
    return Packed(
        frame.wrap(body, clip(closing, len(longest)), longest),
        ranges_without(set(whole) & set(seen), total_lines),
        ranges_without(seen, total_lines),
    )
