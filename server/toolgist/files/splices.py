"""A change to a text, as the smallest replacements that make it."""

import itertools
from collections.abc import Iterator, Sequence

from toolgist.core.editor import Splice
from toolgist.files.align import differences, lines_with_ends
from toolgist.text.prefix import shared_prefix

__all__ = ["apply_splices", "compose", "cr_as_lf", "rewrite", "with_lf"]


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n")


def cr_as_lf(text: str) -> str:
    """A text with no LF at all has CR for its line ends, as old Mac programs write them."""
    return text if "\n" in text else text.replace("\r", "\n")


def apply_splices(text: str, splices: Sequence[Splice]) -> str:
    parts: list[str] = []
    position = 0
    for splice in splices:
        parts += text[position : splice.start], splice.text
        position = splice.end
    return "".join([*parts, text[position:]])


def compose(first: Sequence[Splice], second: Sequence[Splice], middle: str) -> list[Splice]:
    """The splices that do both in turn. `middle` is the text between the two."""
    if not (first and second):
        return [*first, *second]
    # Each is placed in `middle`, with how much longer it made the text, or with itself.
    placed: list[tuple[int, int, int, Splice | None]] = [(s.start, s.end, 0, s) for s in second]
    shift = 0
    for start, end, text in first:
        placed.append((start + shift, start + shift + len(text), len(text) - (end - start), None))
        shift += len(text) - (end - start)
    placed.sort(key=lambda item: item[:2])
    splices, shift, index = [], 0, 0
    while index < len(placed):
        start = end = placed[index][0]
        old_start, inner = start - shift, []
        while index < len(placed) and placed[index][0] <= end:
            _, stop, growth, later = placed[index]
            end, shift, index = max(end, stop), shift + growth, index + 1
            inner += [Splice(later.start - start, later.end - start, later.text)] if later else []
        splices.append(Splice(old_start, end - shift, apply_splices(middle[start:end], inner)))
    return splices


def rewrite(text: str, start: int, end: int, new: str, *, own_ends: bool = False) -> list[Splice]:
    """What turns `text[start:end]` into `new`, leaving alone all that is the same in both.

    A line keeps its ending, and a new line takes that of its neighbour, unless `own_ends` says
    that those in `new` are meant.
    """
    old_lines = lines_with_ends(text[start:end])
    new_lines = lines_with_ends(new if own_ends else with_lf(new))
    offsets = list(itertools.accumulate(map(len, old_lines), initial=start))
    comparable = old_lines if own_ends else [with_lf(line) for line in old_lines]
    splices = []
    for old, added in differences(comparable, new_lines):
        lines = new_lines[added.start : added.stop]
        if not own_ends:
            places = [offsets[index] for index in old] or [max(start, offsets[old.start] - 1)]
            lines = list(_with_endings(lines, text, places))
        if len(old) == len(lines):
            pairs = zip(old, lines, strict=True)
            splices += [_trimmed(old_lines[index], line, offsets[index]) for index, line in pairs]
        else:
            at = offsets[old.start]
            splices.append(_trimmed(text[at : offsets[old.stop]], "".join(lines), at))
    return splices


def _with_endings(lines: Sequence[str], text: str, places: Sequence[int]) -> Iterator[str]:
    """Each line ends as the line of `text` at its place does; those left over, as the last."""
    ending = ""
    for index, line in enumerate(lines):
        if not line.endswith("\n"):
            yield line
            continue
        if index < len(places):
            newline = text.find("\n", places[index])
            newline = text.rfind("\n") if newline < 0 else newline
            ending = "\r\n" if newline > 0 and text[newline - 1] == "\r" else "\n"
        yield line[:-1] + ending


def _trimmed(old: str, new: str, at: int) -> Splice:
    """Never splits a CRLF, since an editor has no position within one."""
    same = shared_prefix(old, new)
    same -= old[:same].endswith("\r")
    old, new = old[same:], new[same:]
    same_end = shared_prefix(old[::-1], new[::-1])
    old_end, new_end = len(old) - same_end, len(new) - same_end
    if same_end and old[old_end] == "\n" and "\r" in (old[:old_end][-1:], new[:new_end][-1:]):
        old_end, new_end = old_end + 1, new_end + 1
    return Splice(at + same, at + same + old_end, new[:new_end])
