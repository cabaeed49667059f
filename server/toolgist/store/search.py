"""Finds the lines of a stored output that match a pattern."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator

from attrs import evolve

from toolgist.store.reader import Reader
from toolgist.text.clip import shorten
from toolgist.text.decode import encode
from toolgist.text.lines import split_lines
from toolgist.text.patterns import compile_pattern, matching_lines
from toolgist_protocol import OutputMatch, SearchOutputResult

__all__ = ["matches", "search", "search_backward", "with_context"]

_SEEK_LINES = 2000
"""To skip more lines than this, seeking is quicker than reading on."""

_Hit = tuple[int, int, bytes, int]  # The line, the column of `text`, `text`, the match's offset.


def matches(reader: Reader, pattern: str, first_line: int = 1) -> Iterator[OutputMatch]:
    """One for each matching line. Of a very long line, `text` is the part that matched."""
    return (_match(hit)[0] for hit in _hits(reader, pattern, first_line))


def search(
    reader: Reader, pattern: str, first_line: int = 1, *, limit: int, line_chars: int
) -> SearchOutputResult:
    """The first `limit` matching lines, each shortened round its first match, and their total."""
    hits = _hits(reader, pattern, first_line)
    found = [_shortened(hit, line_chars) for hit in itertools.islice(hits, limit)]
    return SearchOutputResult(matches=found, total=len(found) + sum(1 for _ in hits))


def search_backward(
    reader: Reader, pattern: str, before_line: int, *, limit: int, line_chars: int
) -> SearchOutputResult:
    """As `search`, for the lines before `before_line`, the nearest first."""
    hits = itertools.takewhile(lambda hit: hit[0] < before_line, _hits(reader, pattern, 1))
    last = deque(enumerate(hits, 1), maxlen=max(1, limit))
    found = [_shortened(hit, line_chars) for _, hit in reversed(last)][:limit]
    return SearchOutputResult(matches=found, total=last[-1][0] if last else 0)


def with_context(
    reader: Reader, found: Iterable[OutputMatch], context: int
) -> Iterator[OutputMatch]:
    """The matches among the `context` lines on each side of them, which have the column 0."""
    lines, reached = _numbered_lines(reader, 1), 0

    def between(first: int, last: int) -> Iterator[OutputMatch]:
        nonlocal lines, reached
        if first <= last and first - reached > _SEEK_LINES:
            lines = _numbered_lines(reader, first)
        while max(first, reached + 1) <= last and (line := next(lines, None)):
            reached, text = line
            if reached >= first:
                yield OutputMatch(line=reached, column=0, text=text)

    previous, context_end = 0, 0
    for match in found:
        yield from between(previous + 1, min(context_end, match.line - 1))
        yield from between(max(context_end + 1, match.line - context), match.line - 1)
        yield match
        previous, context_end = match.line, match.line + context
    yield from between(previous + 1, context_end)


def _numbered_lines(reader: Reader, first: int) -> Iterator[tuple[int, str]]:
    """Of a very long line, only the first part."""
    for piece in reader.pieces(first):
        lines = enumerate(split_lines(piece.text), piece.line)
        yield from itertools.islice(lines, 0 if piece.column == 1 else 1, None)


def _shortened(hit: _Hit, chars: int) -> OutputMatch:
    match, focus = _match(hit)
    return evolve(match, text=shorten(match.text, chars, focus))


def _hits(reader: Reader, pattern: str, first_line: int) -> Iterator[_Hit]:
    compiled = compile_pattern(pattern)
    last_hit = 0
    for piece in reader.pieces(first_line):
        data = encode(piece.text)
        line, counted = piece.line, 0
        for start, at, end in matching_lines(compiled, data):
            line += data.count(b"\n", counted, start)
            counted = start
            if line != last_hit:  # A long line may match again in its next part.
                last_hit = line
                yield line, 1 if start else piece.column, data[start:end], at - start


def _match(hit: _Hit) -> tuple[OutputMatch, int]:
    line, column, text, at = hit
    focus = len(text[:at].decode(errors="ignore"))
    return OutputMatch(line=line, column=column + focus, text=text.decode()), focus
