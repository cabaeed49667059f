"""Makes the model's text, and sees for every tool that the budget holds and no cut is silent.

Room goes first to the verdict, then to the notice, the headline and the evidence.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from toolgist.core.subject import Excerpt
from toolgist.core.summary import ALL_NAMED, Part, Summary
from toolgist.present.frame import Frame, Packed, join, ranges_without
from toolgist.present.layout import Layout
from toolgist.text.clip import clip, natural_head
from toolgist.text.lines import count_of, one_line
from toolgist.text.notices import CHARS_GAP, lines_gap
from toolgist.text.window import Window

__all__ = ["head_and_tail", "pack_condensed", "pack_plain", "pack_summary", "pack_whole"]

_MIN_ROW_CHARS = 200
_ROWS_PER_BUDGET = 7
"""One row takes at most this share of the budget."""
_MIN_PART_CHARS = 200
"""With less, a part of a chain is left out whole, under a mark."""
_GAP_CHARS = len(lines_gap(10_000, 20_000)) + 1
_NEARLY_WHOLE, _NEARLY_WHOLE_CHARS = 1.5, 3000
"""Up to so many times the room, and so many characters, leaving out noise would save less than
one more call costs."""

MakeSafe = Callable[[str], str]


def head_and_tail(output: Excerpt) -> Summary:
    """The start and the end, for when no summarizer can be used."""
    telling = [line for line in output.lines[-20:] if line.strip()][-2:]
    return Summary(count_of(output.total_lines, "line"), noise=(), telling=telling, name="ends")


def pack_whole(frame: Frame, text: str | None) -> Packed | None:
    framed = frame.whole(text) if text is not None and len(text) <= frame.budget else None
    return None if framed is None else Packed(framed, [], [])


def pack_plain(frame: Frame, output: Excerpt, start: str, lead: str = "") -> Packed:
    """`start`, which is the beginning of the output, as far as it fits below `lead`."""
    longest = _longest_notice(frame, output, column=frame.budget)
    room = frame.room(longest)
    lead = clip(lead, room - 1)
    room -= _line_chars(lead)
    page = Window(natural_head(start, room - 1), reaches_end=False)
    notice = frame.cut_notice(output.total_chars - len(page.text), page.next_line, page.next_column)
    return Packed(
        frame.wrap(join(lead, page.text), notice, longest),
        ranges_without(page.whole_lines, output.total_lines),
        ranges_without(range(1, page.last_line + 1) if page.text else [], output.total_lines),
    )


def pack_condensed(
    frame: Frame, output: Excerpt, summary: Summary, start: Callable[[], str], safe: MakeSafe
) -> Packed:
    """Sets `names_all` for a run too, if only its dispensable lines are left out.

    The text is true only with `names_all`: its notice spares the model a needless second call.
    """
    if (dispensable := summary.dispensable) is None or summary.parts:
        frame = frame._replace(about_left_out=", but no path or line number")
        return pack_summary(frame, output, summary, start, safe)
    frame = frame._replace(about_left_out=", all noise or repeats")
    verbatim = Summary(summary.headline, noise=dispensable)
    packed = pack_summary(frame, output, verbatim, start, safe, is_condensed=True)
    omitted = (number for first, last in packed.omitted for number in range(first, last + 1))
    lost = (n for n in omitted if n not in dispensable and (output.whole_line(n) or "").strip())
    return packed._replace(names_all=output.complete and not any(lost))


def pack_summary(
    frame: Frame,
    output: Excerpt,
    summary: Summary,
    start: Callable[[], str],
    safe: MakeSafe,
    *,
    is_condensed: bool = False,
) -> Packed:
    opening = summary.headline if summary.opening is None else one_line(safe(summary.opening))
    frame = frame.with_room_for(opening)
    longest = _longest_notice(frame, output)
    room = frame.room(longest)
    opening = clip(opening, room - 1)
    room -= _line_chars(opening)
    packer = _Packer(max(_MIN_ROW_CHARS, frame.budget // _ROWS_PER_BUDGET), safe, is_condensed)
    if summary.parts:
        lines, quoted, names_all = packer.chain(summary.parts, room)
    else:
        share = room // 2 if summary.then_start else room
        lines, quoted, names_all = packer.one(Part(0, output, summary), share)
    body = join(opening, "\n".join(lines) + "\n" if lines else "")
    if summary.then_start:
        return pack_plain(frame, output, start(), body.removesuffix("\n"))

    whole = {number for number, text in quoted.items() if _is_whole(output, number, text)}
    omitted = ranges_without(whole, output.total_lines)
    shown = sum(
        min(len(CHARS_GAP.sub("", text)), len(output.whole_line(number) or text)) + 1
        for number, text in quoted.items()
    )
    left_out = max(1, output.total_chars - shown)
    notice = frame.cut_notice(left_out, omitted[0][0] if omitted else 1)
    unseen = ranges_without(quoted, output.total_lines)
    return Packed(frame.wrap(body, notice, longest), omitted, unseen, names_all)


class _Shown(NamedTuple):
    lines: list[str]
    quoted: dict[int, str]
    """The text of each output line that they quote."""
    names_all: bool = False


class _Packer(NamedTuple):
    row_chars: int
    safe: MakeSafe
    is_condensed: bool

    def one(self, part: Part, room: int) -> _Shown:
        summary, output = part.summary, part.output
        layout, noise = Layout(part, room, self.row_chars, self.safe), summary.noise
        says_more = summary.evidence or summary.ranked or summary.recognised or summary.then_start
        if noise is None and not says_more:
            noise = ()
        layout.add_best(summary.evidence)
        if summary.ranked:
            layout.add_ranked(summary.ranked(layout))
        if noise is not None:
            is_nearly_whole = output.total_chars <= min(_NEARLY_WHOLE * room, _NEARLY_WHOLE_CHARS)
            layout.fill(noise, summary.minor, with_noise=is_nearly_whole and not self.is_condensed)
        layout.lengthen()
        quoted = {part.offset + number: text for number, text in layout.quoted().items()}
        return _Shown(layout.lines(), quoted, layout.shows(ALL_NAMED))

    def chain(self, parts: Sequence[Part], room: int) -> _Shown:
        """Equal shares, and what one part does not use goes to the others."""
        waiting = list(parts)
        shown: dict[int, _Shown] = {}
        if dropped := _too_many(parts, room):
            room -= _GAP_CHARS
            first, last = parts[dropped.start], parts[dropped.stop - 1]
            mark = lines_gap(first.offset + 1, last.offset + last.output.total_lines)
            shown[first.offset] = _Shown([mark] if room >= 0 else [], {})
            del waiting[dropped.start : dropped.stop]
        waiting.sort(key=lambda part: (not _is_title(part), part.output.total_chars))
        while waiting:
            share, part = room // len(waiting), waiting[0]
            if _is_title(part):
                share = room
            elif part.output.total_chars > share >= _MIN_PART_CHARS:
                # A recognised run seldom needs all of its share.
                part = next((each for each in waiting if each.summary.recognised), part)
            elif part.output.total_chars > share:
                # Some must go so that the others can be read: the last ones, and a run least.
                part = max(waiting, key=lambda each: (not each.summary.recognised, each.offset))
            waiting = [each for each in waiting if each is not part]
            shown[part.offset] = self._part(part, share)
            room -= sum(len(line) + 1 for line in shown[part.offset].lines)
        return _Shown(
            [line for offset in sorted(shown) for line in shown[offset].lines],
            {number: text for each in shown.values() for number, text in each.quoted.items()},
            all(each.names_all for each in shown.values()),
        )

    def _part(self, part: Part, room: int) -> _Shown:
        output, summary = part.output, part.summary
        if output.total_chars <= room:
            lines = [output.whole_line(number) or "" for number in output.numbers]
            return _Shown(lines, dict(enumerate(lines, part.offset + 1)), names_all=True)
        gone = lines_gap(part.offset + 1, part.offset + output.total_lines)
        if room < _MIN_PART_CHARS:
            return _Shown([gone], {})
        opening = summary.headline if summary.opening is None else summary.opening
        opening = clip(one_line(self.safe(opening)), room // 2)
        shown = self.one(part, room - _line_chars(opening) - _GAP_CHARS)
        if not (shown.lines and (shown.quoted or summary.ranked)):
            shown.lines.append(gone)
        return shown._replace(lines=[opening, *shown.lines]) if opening else shown


def _line_chars(text: str) -> int:
    return len(text) + 1 if text else 0


def _is_title(part: Part) -> bool:
    return part.summary.name == "echo" and part.output.total_chars < _MIN_PART_CHARS


def _too_many(parts: Sequence[Part], room: int) -> range:
    """The parts in the middle that must go, so that the others have room for a title or a mark."""
    least = [
        p.output.total_chars if _is_title(p) else min(p.output.total_chars, _GAP_CHARS)
        for p in parts
    ]
    start = stop = len(parts) // 2
    lack = sum(least) - room + _GAP_CHARS if sum(least) > room else 0
    while lack > 0 and stop - start < len(parts):
        if start < len(parts) - stop:
            lack, stop = lack - least[stop], stop + 1
        else:
            lack, start = lack - least[start - 1], start - 1
    # What stands under a title, such as a file's name, is not shown without it.
    if start < stop < len(parts) and _is_title(parts[stop - 1]):
        stop += 1
    return range(start, stop)


def _is_whole(output: Excerpt, number: int, text: str) -> bool:
    line = output.whole_line(number)
    return line is not None and line.strip() in text


def _longest_notice(frame: Frame, output: Excerpt, column: int = 1) -> str:
    return frame.cut_notice(max(1, output.total_chars), output.total_lines + 1, column)
