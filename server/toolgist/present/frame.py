"""What surrounds the output in a model's text: the verdict above, notes and the notice below."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from toolgist.text.clip import clip
from toolgist.text.notices import call_text, notice

__all__ = ["Frame", "Packed", "join", "ranges_without"]

_MAX_TOOL_NAME_CHARS = 32
_MIN_NOTE_CHARS = 40
LineRanges = list[tuple[int, int]]


class Packed(NamedTuple):
    text: str
    omitted: LineRanges
    """Lines that the model lacks, whole or in part."""
    unseen: LineRanges
    """Lines of which it has nothing."""
    names_all: bool = False
    """It is of a search or a listing, or a chain of them, and names every path and line number."""


class Frame(NamedTuple):
    tool: str
    result_id: str
    budget: int
    verdict: str = ""
    notes: Sequence[str] = ()
    stored: bool = True
    way_of_recall: Callable[..., str] | None = None
    headline_chars: int = 0
    """Room that notes may not take."""
    about_left_out: str = ""

    def with_room_for(self, headline: str) -> "Frame":
        return self._replace(headline_chars=len(headline) + 1)

    def whole(self, text: str, closing: str = "") -> str | None:
        """`text` unchanged in its frame, if that fits."""
        framed = join(self.verdict, text, *map(notice, self.notes), closing)
        return framed if len(framed) <= self.budget else None

    def headline_only(self, headline: str, total_lines: int, total_chars: int) -> Packed:
        closing = self.cut_notice(total_chars, 1)
        everything = ranges_without([], total_lines)
        frame = self.with_room_for(headline)
        body = clip(headline, frame.room(closing) - 1)
        return Packed(frame.wrap(body, closing, closing), everything, everything)

    def cut_notice(self, left_out: int, offset: int, column: int = 1) -> str:
        return notice(f"{self.left_out(left_out)}; {self.recall(offset, column)}")

    def left_out(self, count: int) -> str:
        tool = clip(self.tool, _MAX_TOOL_NAME_CHARS)
        return f"{count} characters of {tool} output left out{self.about_left_out}"

    def recall(self, offset: int, column: int = 1, **more: object) -> str:
        if not self.stored:
            return "they could not be stored"
        place = {"offset": offset, "column": column if column > 1 else None}
        way = self.way_of_recall or functools.partial(call_text, "read_output")
        return way(id=self.result_id, **place, **more)

    def room(self, longest_notice: str) -> int:
        """The characters left for a body, its last newline included."""
        verdict, notes = self._fitted(longest_notice)
        return self.budget - len(join(verdict, *notes, longest_notice))

    def wrap(self, body: str, actual_notice: str, longest_notice: str) -> str:
        verdict, notes = self._fitted(longest_notice)
        return join(verdict, body, *notes, actual_notice)

    def _fitted(self, longest_notice: str) -> tuple[str, list[str]]:
        room = self.budget - len(longest_notice)
        verdict = clip(self.verdict, room - 1)
        room -= len(verdict) + bool(verdict)
        # Notes share at most two thirds of what is left, so that some output always shows.
        room, notes = min(room * 2 // 3, room - self.headline_chars), []
        for note in self.notes:
            if room >= _MIN_NOTE_CHARS:
                notes.append(notice(clip(note, room - len(notice("")) - 1)))
                room -= len(notes[-1]) + 1
        return verdict, notes


def join(*parts: str) -> str:
    """Each part that is not empty, starting on a line of its own."""
    text = ""
    for part in filter(None, parts):
        text += part if not text or text.endswith("\n") else "\n" + part
    return text


def ranges_without(shown: Iterable[int], total_lines: int) -> LineRanges:
    ranges, first = [], 1
    for number in [*sorted(shown), total_lines + 1]:
        if number > first:
            ranges.append((first, number - 1))
        first = number + 1
    return ranges
