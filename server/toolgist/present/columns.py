"""Turns the columns that compilers report into code points.

GCC counts the cells of a terminal, with tabs at every eighth; Clang and Go count bytes.
"""

import itertools
import re
import unicodedata
from collections.abc import Callable, Sequence

__all__ = ["code_point_column"]

_C_FAMILY = re.compile(r"\.(?:[ch](?:c|h|pp|xx|\+\+)?|tcc|inl|inc|mm?)$", re.IGNORECASE)
_GUTTER = re.compile(r"(?: *\d+ \| )?")
_TOKEN = re.compile(r"\b\w|[^\w\s]")
_TAB_STOP = 8
_MAX_LINE_BYTES = 10_000


def code_point_column(
    column: int, name: str, source: bytes, report: Callable[[], Sequence[str]], command: str
) -> int:
    """`source` is the line in the file `name`; `report` gives the output's lines about it."""
    is_go = name.endswith(".go")
    is_plain = source.isascii() and b"\t" not in source
    if is_plain or len(source) > _MAX_LINE_BYTES or not (is_go or _C_FAMILY.search(name)):
        return column
    text = source.decode(errors="surrogateescape")
    if not is_go and (by_caret := _by_caret(text, report())):
        return by_caret
    # With no caret, the likeliest way of counting that leads to the start of a token is taken.
    sizes = (len(char.encode(errors="surrogateescape")) for char in text)
    by_bytes = list(itertools.accumulate(sizes, initial=0))
    ways = [by_bytes] if is_go or "clang" in command else [_cells(text), by_bytes]
    indexes = [starts.index(column - 1) for starts in ways if column - 1 in starts] + [column - 1]
    return 1 + next((index for index in indexes if _TOKEN.match(text, index)), indexes[0])


def _by_caret(text: str, report: Sequence[str]) -> int | None:
    """Every compiler draws the line with a caret under it, though each spaces it differently."""
    for quoted, marks in itertools.pairwise(report):
        gutter = match.end() if (match := _GUTTER.match(quoted)) else 0
        quote, cell = quoted[gutter:], marks.find("^") - gutter
        if cell >= 0 and text.strip() and quote.split() == text.split():
            at = sum(start < cell for start in _cells(quote)[:-1])
            before = len("".join(quote[:at].split()))
            printed = [index for index, char in enumerate(text) if not char.isspace()]
            if quote[at : at + 1].strip():
                return printed[before] + 1
            return printed[before - 1] + 2 if before else 1  # As after a missing semicolon.
    return None


def _cells(text: str) -> list[int]:
    """The cell at which each character starts, and then the end's."""

    def after(cell: int, char: str) -> int:
        if char == "\t":
            return (cell // _TAB_STOP + 1) * _TAB_STOP
        if unicodedata.combining(char):
            return cell
        return cell + (2 if unicodedata.east_asian_width(char) in "WF" else 1)

    return list(itertools.accumulate(text, after, initial=0))
