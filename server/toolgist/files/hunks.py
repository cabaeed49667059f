"""Finds where a patch's hunks belong in a text. A hunk that could go in two places is refused."""

import bisect
import itertools
from collections.abc import Sequence

from attrs import evolve

from toolgist.core.editor import Splice
from toolgist.core.errors import ToolError
from toolgist.files.align import lines_with_ends
from toolgist.files.exact import Span, occurrences
from toolgist.files.loose import loose_matches
from toolgist.files.misses import why_missed
from toolgist.files.patch import Hunk
from toolgist.files.replace import Source
from toolgist.files.splices import apply_splices, compose, rewrite, with_lf

__all__ = ["apply_hunks"]

_MAX_COMPARED_CHARS = 1 << 24


def apply_hunks(source: Source, hunks: Sequence[Hunk]) -> tuple[list[Splice], list[str]]:
    """The splices, and notes for the model."""
    text, end = source.text, len(source.text)
    # The hunks are placed in whole lines; the last line's end is settled afterwards.
    has_last_end = text.endswith("\n") or not text
    padding = [] if has_last_end else [Splice(end, end, "\r\n" if "\r\n" in text else "\n")]
    padded = apply_splices(text, padding)
    placer = _Placer(evolve(source, text=padded), hunks)
    splices = placer.splices()
    for hunk in hunks:
        if any(side and not side[-1].endswith("\n") for side in (hunk.old, hunk.new)):
            has_last_end = not hunk.new or hunk.new[-1].endswith("\n")
    new = apply_splices(padded, splices)
    splices = compose(padding, splices, padded)
    if not has_last_end and new.endswith("\n"):
        last_end = Splice(len(new) - 1 - new.endswith("\r\n"), len(new), "")
        splices = compose(splices, [last_end], new)
    return [s for s in splices if text[s.start : s.end] != s.text], placer.notes


def _ended(lines: Sequence[str]) -> str:
    text = "".join(lines).removeprefix("\ufeff")
    return text + "\n" if lines and not text.endswith("\n") else text


class _Placer:
    def __init__(self, source: Source, hunks: Sequence[Hunk]) -> None:
        self.notes: list[str] = []
        self._source, self._hunks = source, hunks
        lines = lines_with_ends(source.text)
        self._starts = list(itertools.accumulate(map(len, lines), initial=0))
        # With every line end alike, and one before the first line, whole lines are substrings.
        self._plain = "\n" + with_lf(source.text)
        self._plain_starts = list(itertools.accumulate((len(with_lf(s)) for s in lines), initial=0))
        self._stripped = [line.strip() for line in lines]
        self._taken: set[int] = set()
        self._after = 0  # The line at which the last hunk ended.
        self._drift = 0  # How far it was from the line that it stated.

    def splices(self) -> list[Splice]:
        placed: list[tuple[Splice, int]] = []
        for index in range(len(self._hunks)):
            self._source.check()
            placed += ((splice, index) for splice in self._place(index))
        placed.sort(key=lambda item: item[0][:2])
        for (before, first), (after, second) in itertools.pairwise(placed):
            if after.start < before.end:
                low, high = sorted((first + 1, second + 1))
                raise ToolError(f"hunks {low} and {high} overlap in {self._source.name}")
        return [splice for splice, _ in placed]

    def _place(self, index: int) -> list[Splice]:
        source, hunk, what = self._source, self._hunks[index], f"hunk {index + 1}"
        old, new = with_lf(_ended(hunk.old)), _ended(hunk.new)
        for anchor in hunk.anchors:
            self._pass(anchor, what)
        exact = self._exact_lines(hunk, old, what) if old else [self._insertion_line(hunk, what)]
        size = len(hunk.old)
        if not (lines := exact or self._loose_lines(old)):
            raise source.miss(what, old, why_missed(source.name, source.text, old, with_lf(new)))
        line = self._choose(lines, index, what)
        self._after, self._drift = line + size, 0 if hunk.line is None else line - hunk.line
        self._taken.add(line)
        span: Span = (self._starts[line], self._starts[line + size])
        if exact:
            # Line ends are meant as given only where the hunk shows that it knows the file's own.
            own_ends = "\r" in "".join(hunk.old) + new and source.text[slice(*span)] == _ended(
                hunk.old
            )
            return rewrite(source.text, *span, new, own_ends=own_ends)
        self.notes.append(f"{what} matched with other whitespace; the file's own was kept")
        return source.respaced(span, old, with_lf(new), what)

    def _pass(self, anchor: str, what: str) -> None:
        """Moves on to the line that an `@@` names. It may be the one that the last hunk named."""
        lines = self._stripped
        found = [at for at, line in enumerate(lines) if line == anchor]
        found = found or [at for at, line in enumerate(lines) if anchor in line]
        if not found:
            raise self._source.miss(f"the line after {what}'s @@", anchor, None)
        self._after = next((at for at in found if at >= self._after), found[-1])

    def _exact_lines(self, hunk: Hunk, old: str, what: str) -> list[int]:
        starts, needle = self._plain_starts, "\n" + old
        for line in self._stated_lines(hunk):
            if 0 <= line < len(starts) and self._plain.startswith(needle, starts[line]):
                return [line]
        # Matches may overlap, so listing them all in repetitive text would take quadratic time.
        found = occurrences(self._plain, needle)
        most = max(2, _MAX_COMPARED_CHARS // len(needle))
        lines = [bisect.bisect_left(starts, start) for start in itertools.islice(found, most)]
        if next(found, None) is not None:
            raise ToolError(f"{what} matches over {most} times in {self._source.name}")
        return lines

    def _stated_lines(self, hunk: Hunk) -> list[int]:
        lines = [] if hunk.line is None else [hunk.line + self._drift, hunk.line]
        return [len(self._stripped) - len(hunk.old), *lines] if hunk.is_at_end else lines

    def _loose_lines(self, old: str) -> list[int]:
        text, starts = self._source.text, self._starts
        spans = loose_matches(text, old)
        lines = [(bisect.bisect(starts, start) - 1, start) for start, _ in spans]
        return [line for line, start in lines if not text[starts[line] : start].strip()]

    def _insertion_line(self, hunk: Hunk, what: str) -> int:
        """For a hunk with no context."""
        total = len(self._stripped)
        if hunk.line is None:
            return self._after + 1 if hunk.anchors and not hunk.is_at_end else total
        if hunk.line + self._drift > total:
            raise ToolError(f"{what} starts past the end of {self._source.name}")
        return max(0, hunk.line + self._drift)

    def _choose(self, lines: list[int], index: int, what: str) -> int:
        hunk = self._hunks[index]
        for stated in self._stated_lines(hunk):
            if stated in lines:
                return stated
        later = [line for line in lines if line >= self._after and line not in self._taken]
        if hunk.anchors and later:
            return later[0]
        lines = later or lines
        # The same hunk may be given once for each place.
        if len(lines) <= sum(other.old == hunk.old for other in self._hunks[index:]):
            return lines[0]
        advice = "; add context lines to pick one"
        raise self._source.ambiguity(what, [self._starts[line] for line in lines], advice)
