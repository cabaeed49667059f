"""Splices as LSP text edits, and LSP changes as text, in the client's own way of counting."""

import bisect
import itertools
import re
from collections.abc import Iterator, Sequence

from lsprotocol import types

from toolgist.core.editor import Splice

__all__ = ["changed", "text_edits"]

_LINE_END = re.compile(r"\r\n?|\n")
"""Unlike ours, LSP's lines also end at a lone CR."""


def text_edits(text: str, splices: Sequence[Splice], encoding: str) -> list[types.TextEdit]:
    offsets = [offset for splice in splices for offset in (splice.start, splice.end)]
    positions = _positions(text, offsets, encoding)
    return [
        types.TextEdit(types.Range(next(positions), next(positions)), splice.text)
        for splice in splices
    ]


def changed(text: str, change: types.TextDocumentContentChangeEvent, encoding: str) -> str:
    """Whole texts are asked for. A client that sends a range anyway must not be misread."""
    if not isinstance(change, types.TextDocumentContentChangePartial):
        return change.text
    start, end = (_offset(text, side, encoding) for side in (change.range.start, change.range.end))
    return text[:start] + change.text + text[max(start, end) :]


def _offset(text: str, position: types.Position, encoding: str) -> int:
    starts = itertools.chain([0], (line_end.end() for line_end in _LINE_END.finditer(text)))
    start = next(itertools.islice(starts, position.line, None), len(text))
    line_end = _LINE_END.search(text, start)
    offsets = range(start, line_end.start() if line_end else len(text))
    return start + bisect.bisect_left(
        offsets, position.character, key=lambda offset: _units(text[start:offset], encoding)
    )


def _positions(text: str, offsets: Sequence[int], encoding: str) -> Iterator[types.Position]:
    line = character = passed = 0
    for offset in offsets:
        for line_end in _LINE_END.finditer(text, passed, offset):
            line, character, passed = line + 1, 0, line_end.end()
        character += _units(text[passed:offset], encoding)
        passed = offset
        yield types.Position(line, character)


def _units(text: str, encoding: str) -> int:
    if encoding == types.PositionEncodingKind.Utf8:
        return len(text.encode())
    if encoding == types.PositionEncodingKind.Utf32:
        return len(text)
    return len(text.encode("utf-16-le")) // 2
