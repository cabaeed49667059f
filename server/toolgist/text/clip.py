"""Cuts that fall between graphemes, and at a line or word where one is near."""

from toolgist.text.notices import CHARS_GAP, chars_gap

__all__ = ["boundary", "clip", "head", "natural_head", "shorten", "tail"]

NEWLINE_REACH_CHARS = 200
SPACE_REACH_CHARS = 50
_CONTEXT_CHARS = 4096
_START_CHARS = 64
"""Enough of a line to know it by, after a line number and some indentation."""
_REGIONAL = "".join(map(chr, range(0x1F1E6, 0x1F200)))


def boundary(text: str, index: int) -> int:
    """The last grapheme boundary at or before `index`."""
    if index <= 0 or index >= len(text):
        return max(0, min(index, len(text)))
    if text[index - 1 : index + 1].isascii():
        return index
    if text[index] in _REGIONAL and text[index - 1] in _REGIONAL:
        # Flags pair up from the start of their run, however far back that is.
        return index - (index - len(text[:index].rstrip(_REGIONAL))) % 2
    import regex  # Slow to import, and most cuts fall in ASCII.

    start = max(0, index - _CONTEXT_CHARS)
    if start and text[start] in _REGIONAL:
        start -= (start - len(text[:start].rstrip(_REGIONAL))) % 2
    return index + 1 - len(regex.findall(r"\X", text[start : index + 1])[-1])


def head(text: str, limit: int) -> str:
    return text[: boundary(text, limit)]


def tail(text: str, limit: int) -> str:
    start = max(0, len(text) - limit)
    for index in range(start, min(len(text), start + 64)):
        if boundary(text, index) == index:
            return text[index:]
    return ""


def natural_head(text: str, limit: int) -> str:
    """The start of `text`, up to a nearby newline, else a nearby space, else a grapheme."""
    if len(text) <= limit:
        return text
    limit = max(0, limit)
    newline = text.rfind("\n", max(0, limit - NEWLINE_REACH_CHARS), limit)
    if newline >= 0:
        return text[: newline + 1]
    space = text.rfind(" ", max(0, limit - SPACE_REACH_CHARS), limit)
    return head(text, space if space > 0 else limit)


def clip(text: str, limit: int) -> str:
    """At most `limit` characters, ending in an ellipsis where some are missing."""
    if len(text) <= limit:
        return text
    return head(text, limit - 1) + "…" if limit > 0 else ""


def shorten(line: str, limit: int, focus: int = 0) -> str:
    """At most `limit` characters of one line: its start, and its end or the part round `focus`.

    A line may be shortened again, and its marks then count all that it has lost.
    """
    if len(line) <= limit:
        return line
    marks = list(CHARS_GAP.finditer(line))

    def cut_at(index: int) -> int:
        inside = (mark.start() for mark in marks if mark.start() < index < mark.end())
        return next(inside, None) or boundary(line, index)

    def gap(start: int, end: int) -> str:
        lost = sum(int(mark[1]) - len(mark[0]) for mark in marks if start <= mark.start() < end)
        return chars_gap(end - start + lost)

    room = limit - 2 * len(gap(0, len(line)))
    if room < 24:
        return clip(line, limit)
    shows_end = focus < room // 2
    start = cut_at(room * 3 // 4 if shows_end else max(room // 4, min(room // 2, _START_CHARS)))
    width = room // 4 if shows_end else room - start
    begin = len(line) - width if shows_end else min(focus - width // 4, len(line) - width)
    begin = max(start, cut_at(begin))
    end = (
        len(line)
        if len(line) - begin <= room - start + len(chars_gap(1))
        else cut_at(begin + width)
    )
    return line[:start] + gap(start, begin) + line[begin:end] + gap(end, len(line))
