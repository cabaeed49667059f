"""Makes the model's text, and sees for every tool that the budget holds and no cut is silent.

Room goes first to the verdict, then to the notice, the headline and the evidence.
"""

from collections.abc import Callable

from attrs import evolve

from toolgist.core.subject import Excerpt
from toolgist.core.summary import Evidence, Row, Summary
from toolgist.present.frame import Frame, Packed, join, ranges_without
from toolgist.present.layout import Layout
from toolgist.text.clip import clip, natural_head
from toolgist.text.lines import count_of
from toolgist.text.notices import CHARS_GAP
from toolgist.text.window import Window

__all__ = ["head_and_tail", "pack_plain", "pack_summary", "pack_whole"]

_MIN_ROW_CHARS = 200
_ROWS_PER_BUDGET = 7
"""One row takes at most this share of the budget."""

MakeSafe = Callable[[str], str]


def head_and_tail(output: Excerpt) -> Summary:
    """The start and the end, for when no summarizer can be used."""
    last = len(output.lines) - 1
    indexes = sorted({*range(min(200, last + 1)), *range(max(0, last - 400), last + 1)})
    evidence = [
        # The end gets two lines for each one of the start.
        Evidence(
            [Row(output.lines[index], output.numbers[index])], -min(2 * index + 1, last - index)
        )
        for index in indexes
    ]
    telling = [line for line in output.lines[-20:] if line.strip()][-2:]
    return Summary(count_of(output.total_lines, "line"), evidence, telling=telling, name="ends")


def pack_whole(frame: Frame, text: str | None) -> Packed | None:
    framed = frame.whole(text) if text is not None and len(text) <= frame.budget else None
    return None if framed is None else Packed(framed, [], [])


def pack_plain(frame: Frame, output: Excerpt, start: str, lead: str = "") -> Packed:
    """`start`, which is the beginning of the output, as far as it fits below `lead`."""
    longest = _longest_notice(frame, output, column=frame.budget)
    room = frame.room(longest)
    lead = clip(lead, room - 1)
    room -= len(lead) + bool(lead)
    page = Window(natural_head(start, room - 1), reaches_end=False)
    notice = frame.cut_notice(output.total_chars - len(page.text), page.next_line, page.next_column)
    return Packed(
        frame.wrap(join(lead, page.text), notice, longest),
        ranges_without(page.whole_lines, output.total_lines),
        ranges_without(range(1, page.last_line + 1) if page.text else [], output.total_lines),
    )


def pack_summary(
    frame: Frame, output: Excerpt, summary: Summary, start: Callable[[], str], safe: MakeSafe
) -> Packed:
    if not (summary.evidence or summary.recognised or summary.marks_gaps or summary.then_start):
        summary = evolve(summary, evidence=head_and_tail(output).evidence)
    frame = frame.with_room_for(summary.headline)
    longest = _longest_notice(frame, output)
    room = frame.room(longest)
    headline = clip(summary.headline, room - 1)
    room -= len(headline) + bool(headline)
    layout = _lay_out(frame, output, summary, room // 2 if summary.then_start else room, safe)
    lines = layout.lines()
    body = join(headline, "\n".join(lines) + "\n" if lines else "")
    if summary.then_start:
        return pack_plain(frame, output, start(), body.removesuffix("\n"))

    whole = _whole_lines(layout, output)
    omitted = ranges_without(whole, output.total_lines)
    shown = sum(
        min(len(CHARS_GAP.sub("", text)), len(output.line(number) or text)) + 1
        for number, text in layout.quoted.items()
    )
    left_out = max(1, output.total_chars - shown)
    notice = frame.cut_notice(left_out, omitted[0][0] if omitted else 1)
    unseen = ranges_without({*layout.quoted, *whole}, output.total_lines)
    return Packed(frame.wrap(body, notice, longest), omitted, unseen)


def _lay_out(frame: Frame, output: Excerpt, summary: Summary, room: int, safe: MakeSafe) -> Layout:
    def empty() -> Layout:
        row_chars = max(_MIN_ROW_CHARS, frame.budget // _ROWS_PER_BUDGET)
        marks = not (summary.marks_gaps or summary.then_start)
        return Layout(output, room, row_chars, mark_gaps=marks, prepare=prepare)

    def prepare(text: str, line: int | None) -> str:
        # A row that is not a plain quote may hold text that was never cleaned or masked.
        is_quote = line is not None and output.line(line) == text
        return text if is_quote else safe(text).replace("\n", " ")

    for rendering in summary.fuller:
        layout = empty()
        if layout.add_all(rendering):
            return layout
    layout = empty()
    layout.add_best(summary.evidence)
    return layout


def _whole_lines(layout: Layout, output: Excerpt) -> set[int]:
    return {
        number
        for number, text in layout.quoted.items()
        if number not in output.shortened
        and (line := output.line(number)) is not None
        and line.strip() in text
    }


def _longest_notice(frame: Frame, output: Excerpt, column: int = 1) -> str:
    return frame.cut_notice(max(1, output.total_chars), output.total_lines + 1, column)
