"""Finds where a patch's hunks belong in a text. A hunk that could go in two places is refused."""

import bisect
import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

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
_MAX_ANCHORS = 200
_BOM = "\ufeff"
_ENDS_NO_BLOCK = re.compile(r"\s*(?:$|[{})\]#]|//|end\b|where\b|(?:public|private|protected):)")
"""Blank lines, brackets, comments and labels may stand at the depth of a block's heading."""


def apply_hunks(
    source: Source, hunks: Sequence[Hunk], *, has_mark: bool = False, is_deletion: bool = False
) -> tuple[list[Splice], list[str]]:
    """The splices, and notes for the model. `has_mark` says that a BOM precedes the text."""
    text, end = source.text, len(source.text)
    if has_mark:
        if not is_deletion and any(_has_mark(h.old) != _has_mark(h.new) for h in hunks):
            raise ToolError(f"{source.name} has a byte order mark, which a patch cannot change")
        hunks = [evolve(h, old=_unmarked(h.old), new=_unmarked(h.new)) for h in hunks]
    # The hunks are placed in whole lines; the last line's end is settled afterwards.
    has_last_end = text.endswith("\n") or not text
    padding = [] if has_last_end else [Splice(end, end, "\r\n" if "\r\n" in text else "\n")]
    padded = apply_splices(text, padding)
    placer = _Placer(evolve(source, text=padded), hunks, has_last_end=has_last_end)
    splices = placer.splices()
    for hunk in hunks:
        if _lacks_end(hunk.old) or _lacks_end(hunk.new):
            has_last_end = not _lacks_end(hunk.new)
    new = apply_splices(padded, splices)
    splices = compose(padding, splices, padded)
    if not has_last_end and new.endswith("\n"):
        last_end = Splice(len(new) - (2 if new.endswith("\r\n") else 1), len(new), "")
        splices = compose(splices, [last_end], new)
    return [s for s in splices if text[s.start : s.end] != s.text], placer.notes


def _has_mark(lines: Sequence[str]) -> bool:
    return bool(lines) and lines[0].startswith(_BOM)


def _unmarked(lines: list[str]) -> list[str]:
    return [lines[0][1:], *lines[1:]] if _has_mark(lines) else lines


def _lacks_end(lines: Sequence[str]) -> bool:
    return bool(lines) and not lines[-1].endswith("\n")


def _ended(lines: Sequence[str]) -> str:
    return "".join(lines) + ("\n" if _lacks_end(lines) else "")


class _Region(NamedTuple):
    """The lines that an `@@` line stands for."""

    anchor: int
    end: int
    """Of the indented block that it opens; if it opens none, of the text."""


class _Placer:
    def __init__(self, source: Source, hunks: Sequence[Hunk], *, has_last_end: bool) -> None:
        self.notes: list[str] = []
        self._source, self._hunks, self._has_last_end = source, hunks, has_last_end
        self._lines = lines = lines_with_ends(source.text)
        self._starts = list(itertools.accumulate(map(len, lines), initial=0))
        # With every line end alike, and one before the first line, whole lines are substrings.
        self._plain = "\n" + with_lf(source.text)
        self._plain_starts = list(itertools.accumulate((len(with_lf(s)) for s in lines), initial=0))
        self._after = 0  # The line at which the last hunk ended.
        self._drift = 0  # How far it was from the line that it stated.

    def splices(self) -> list[Splice]:
        placed: list[tuple[Splice, int]] = []
        for index in range(len(self._hunks)):
            self._source.check()
            placed += ((splice, index) for splice in self._place(index))
        placed.sort(key=lambda item: item[0][:2])
        for (before, first), (after, second) in itertools.pairwise(placed):
            if after.start < before.end or (after == before and first != second):
                low, high = sorted((first + 1, second + 1))
                raise ToolError(f"hunks {low} and {high} overlap in {self._source.name}")
        return [splice for splice, _ in placed]

    def _place(self, index: int) -> list[Splice]:
        source, hunk = self._source, self._hunks[index]
        what = f"hunk {index + 1} (line {hunk.row + 1} of `patch`)"
        old, new = with_lf(_ended(hunk.old)), _ended(hunk.new)
        line = self._choose(self._fits(hunk, old, what), index, what)
        self._after = line + len(hunk.old)
        self._drift = 0 if hunk.line is None else line - hunk.line
        self._check_last_end(hunk, what)
        span: Span = (self._starts[line], self._starts[self._after])
        found = source.text[slice(*span)]
        if with_lf(found) == old:
            # Line ends are meant as given only where the hunk shows that it knows the file's own.
            given = "".join(hunk.old)
            own_ends = found.startswith(given) and (hunk.is_generated or "\r" in given + new)
            return rewrite(source.text, *span, new, own_ends=own_ends)
        self.notes.append(
            f"hunk {index + 1} matched with other whitespace; the file's own was kept"
        )
        return source.respaced(span, old, with_lf(new), what)

    def _check_last_end(self, hunk: Hunk, what: str) -> None:
        """A model cannot see whether the last line is ended, so only its claims are checked."""
        is_last = self._after == len(self._lines) and bool(hunk.old)
        if _lacks_end(hunk.old) and self._has_last_end:
            raise ToolError(f"{what} says that {self._source.name} has no newline at its end")
        if is_last and hunk.is_generated and not (self._has_last_end or _lacks_end(hunk.old)):
            raise ToolError(
                f"{what} lacks `\\ No newline at end of file`, which is true of the file"
            )

    def _fits(self, hunk: Hunk, old: str, what: str) -> list[int]:
        """The lines at which it could start. Raises if there are none."""
        source, starts = self._source, self._plain_starts
        stated = -1 if hunk.line is None else hunk.line + self._drift
        is_there = 0 <= stated < len(starts) and self._plain.startswith("\n" + old, starts[stated])
        is_trusted = hunk.is_generated or not hunk.anchors or not old
        if is_there and is_trusted and self._allowed(hunk, [stated], []):
            if not (old or stated or hunk.is_generated) and self._lines:
                raise ToolError(f"{what} has no context, and {source.name} is not empty")
            return [stated]
        if not old and hunk.line is not None:
            raise ToolError(
                f"{what} has no context, and its line number does not fit {source.name}"
            )
        regions = self._regions(hunk, what)
        if not old:
            is_appended = hunk.is_at_end or not regions
            return [len(self._lines)] if is_appended else [region.anchor + 1 for region in regions]
        exact = self._exact_lines(old, what)
        if fits := self._allowed(hunk, exact, regions):
            return fits
        loose = self._loose_lines(old)
        if fits := self._allowed(hunk, loose, regions):
            return fits
        if elsewhere := exact or loose:
            where = "at the end of the file" if hunk.is_at_end else f"under `@@ {hunk.anchors[-1]}`"
            raise ToolError(
                f"{what} fits {source.name} at line {elsewhere[0] + 1}, but not {where}"
            )
        new = with_lf(_ended(hunk.new))
        raise source.miss(what, old, why_missed(source.name, source.text, old, new))

    def _allowed(self, hunk: Hunk, lines: list[int], regions: list[_Region]) -> list[int]:
        size = len(hunk.old)
        if hunk.is_at_end:
            lines = [line for line in lines if line + size == len(self._lines)]
        if not regions:
            return lines
        inside = [n for n in lines if any(r.anchor < n + size and n < r.end for r in regions)]
        # An anchor may also be just an earlier line, if the hunk itself shows where it is.
        first = regions[0].anchor
        top = next((line for line in hunk.old if not _ENDS_NO_BLOCK.match(line)), None)
        shows_place = top is not None and _depth(top) <= _depth(self._lines[first])
        return inside or [line for line in lines if line > first and shows_place]

    def _regions(self, hunk: Hunk, what: str) -> list[_Region]:
        """Those of its last anchor, within those of the anchors before it."""
        regions: list[_Region] = []
        for anchor in hunk.anchors:
            found = [at for at, line in enumerate(self._lines) if anchor in line]
            if regions:
                found = [at for at in found if any(r.anchor < at < r.end for r in regions)]
            name = re.compile(rf"(?<!\w(?=\w)){re.escape(anchor)}(?!(?<=\w)\w)")
            found = (
                [at for at in found if self._lines[at].strip() == anchor]
                or [at for at in found if name.search(self._lines[at])]
                or found
            )
            if not found and hunk.line is not None:
                return []  # The text after a numbered `@@` may be out of date, like its numbers.
            if not found:
                raise self._source.miss(f"the line after the @@ of {what}", anchor, None)
            if len(found) > _MAX_ANCHORS:
                raise ToolError(f"the line after the @@ of {what} matches {len(found)} lines")
            # A definition counts, and not a declaration or a call with the same words.
            blocks = [_Region(at, end) for at in found if (end := self._block_end(at))]
            regions = blocks or [_Region(at, len(self._lines)) for at in found]
        return regions

    def _block_end(self, anchor: int) -> int | None:
        lines, depth, is_open = self._lines, _depth(self._lines[anchor]), False
        for at in range(anchor + 1, len(lines)):
            if _depth(lines[at]) > depth and lines[at].strip():
                is_open = True
            elif not _ENDS_NO_BLOCK.match(lines[at]):
                return at if is_open else None
        return len(lines) if is_open else None

    def _exact_lines(self, old: str, what: str) -> list[int]:
        # Matches may overlap, so listing them all in repetitive text would take quadratic time.
        found = occurrences(self._plain, "\n" + old)
        most = max(2, _MAX_COMPARED_CHARS // (len(old) + 1))
        lines = [bisect.bisect_left(self._plain_starts, at) for at in itertools.islice(found, most)]
        if next(found, None) is not None:
            raise ToolError(f"{what} matches over {most} times in {self._source.name}")
        return lines

    def _loose_lines(self, old: str) -> list[int]:
        text, starts = self._source.text, self._starts
        spans = loose_matches(text, old)
        lines = [(bisect.bisect(starts, start) - 1, start) for start, _ in spans]
        return [line for line, start in lines if not text[starts[line] : start].strip()]

    def _choose(self, lines: list[int], index: int, what: str) -> int:
        hunk = self._hunks[index]
        if hunk.line is not None and hunk.line + self._drift in lines:
            return hunk.line + self._drift
        lines = [line for line in lines if line >= self._after] or lines  # Hunks come in order.
        # The same hunk may be given once for each place.
        alike = (h for h in self._hunks[index:] if (h.old, h.anchors) == (hunk.old, hunk.anchors))
        if len(lines) == 1 or len(lines) <= sum(1 for _ in alike):
            return lines[0]
        advice = "; add context lines, or an `@@` line that names the enclosing definition"
        raise self._source.ambiguity(what, [self._starts[line] for line in lines], advice)


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))
