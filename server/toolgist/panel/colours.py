"""Where a document's text was coloured in the terminal, reduced to sixteen colours."""

import colorsys
import functools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from toolgist.panel.document import Document
from toolgist.text.terminal import ESCAPE, strip_escapes

__all__ = ["ATTRIBUTES", "COLOURS", "PLAIN", "Segment", "Style", "coloured_rows", "restyle"]

COLOURS = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
ATTRIBUTES = ("bold", "dim", "italic", "underline")
"""In the order of their codes, from 1."""

_BRIGHT = len(COLOURS)
_SWITCHED_OFF = {22: 0b0011, 23: 0b0100, 24: 0b1000}
_BY_HUE = tuple(map(COLOURS.index, ("red", "yellow", "green", "cyan", "blue", "magenta")))
_CUBE_LEVELS = (0, 95, 135, 175, 215, 255)
_ESCAPES_APART = re.compile(f"({ESCAPE.pattern})")
_RENDITION = re.compile(r"\x1b\[([0-9;:]{0,100})m")
_REDRAW = re.compile(r"\r|\x1b\[[01]?G")


class Style(NamedTuple):
    foreground: int | None = None
    """An index into `COLOURS`, plus 8 if it is bright."""
    background: int | None = None
    attributes: int = 0
    """One bit for each of `ATTRIBUTES`."""


PLAIN = Style()


@functools.lru_cache(maxsize=1024)
def restyle(style: Style, parameters: str) -> Style:
    """`style` after the sequence `ESC [ parameters m`."""
    foreground, background, attributes = style
    groups = iter(parameters.split(";"))
    for group in groups:
        code, *details = map(_number, group.split(":"))
        if code == 0:
            foreground, background, attributes = PLAIN
        elif (code, details) == (4, [0]):
            attributes &= ~_SWITCHED_OFF[24]
        elif code <= len(ATTRIBUTES):
            attributes |= 1 << (code - 1)
        elif code in _SWITCHED_OFF:
            attributes &= ~_SWITCHED_OFF[code]
        elif code // 10 in (3, 4, 9, 10) or code == 58:
            if len(details) > 4:  # The form with colons may name a colour space.
                del details[1]
            colour = _colour(code, iter(details) if details else map(_number, groups))
            foreground = colour if code // 10 in (3, 9) else foreground
            background = colour if code // 10 in (4, 10) else background
    return Style(foreground, background, attributes)


def _number(digits: str) -> int:
    return int(digits[:9] or 0)


def _colour(code: int, details: Iterator[int]) -> int | None:
    if code % 10 < len(COLOURS):
        return code % 10 + (_BRIGHT if code >= 90 else 0)
    kind = next(details, 0) if code % 10 == 8 else None
    if kind == 2:
        return _nearest(next(details, 0), next(details, 0), next(details, 0))
    return _indexed(next(details, 0)) if kind == 5 else None


def _indexed(index: int) -> int:
    """Of xterm's 256: the sixteen, a cube of 6 × 6 × 6, then greys."""
    if index < 16:
        return index
    if index >= 232:
        return _nearest(*[8 + 10 * (index - 232)] * 3)
    return _nearest(*(_CUBE_LEVELS[(index - 16) // step % 6] for step in (36, 6, 1)))


def _nearest(red: int, green: int, blue: int) -> int:
    """By hue, since by distance every pastel is nearest to white."""
    hue, saturation, value = colorsys.rgb_to_hsv(red / 255, green / 255, blue / 255)
    if saturation > 0.2:
        return _BY_HUE[round(hue * 6) % 6]
    return COLOURS.index("white") if value > 0.75 else COLOURS.index("black") + _BRIGHT


class Segment(NamedTuple):
    text: str
    style: Style


def coloured_rows(document: Document, *, redraws: bool) -> Iterator[tuple[int, list[Segment]]]:
    """Each row that may have colour, with runs that add up to it."""
    if not any(stretch.raw for stretch in document.stretches):
        return
    rows = document.rows()
    for stretch in document.stretches:
        style = PLAIN
        lines = (stretch.raw or "").removeprefix("\ufeff").split("\n")[: len(stretch.lines)]
        for row, line in enumerate(lines, stretch.row):
            if style == PLAIN and "\x1b" not in line:
                continue
            line = line.removesuffix("\r")
            before, shown, after = _round_last_state(line) if redraws else ("", line, "")
            runs, style = _runs(shown, _style_after(before, style))
            style = _style_after(after, style)
            if fitted := _fitted(runs, rows[row]):
                yield row, fitted


def _round_last_state(line: str) -> tuple[str, str, str]:
    """What a redrawn line ended up showing, between what was written before and after that."""
    states = _REDRAW.split(line)
    last = len(states) - 1
    while last and not strip_escapes(states[last]).strip():
        last -= 1
    return "".join(states[:last]), states[last], "".join(states[last + 1 :])


def _style_after(text: str, style: Style) -> Style:
    return functools.reduce(restyle, _RENDITION.findall(text), style) if text else style


def _runs(text: str, style: Style) -> tuple[list[Segment], Style]:
    runs: list[Segment] = []
    for index, part in enumerate(_ESCAPES_APART.split(text)):
        if index % 2:
            if rendition := _RENDITION.fullmatch(part):
                style = restyle(style, rendition[1])
        elif runs and runs[-1].style == style:
            runs[-1] = Segment(runs[-1].text + part, style)
        elif part:
            runs.append(Segment(part, style))
    return runs, style


def _fitted(runs: Sequence[Segment], row: str) -> list[Segment]:
    """The runs with the row's own characters. Where backspaces moved them, there are none."""
    fitted, start = [], 0
    for text, style in runs:
        fitted.append(Segment(row[start : start + len(text)], style))
        start += len(text)
    return fitted if start == len(row) else []
