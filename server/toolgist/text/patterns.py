"""Regular expressions from models and people, run by RE2 so that none can hang the daemon."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, pairwise
from typing import Any

__all__ = [
    "Pattern",
    "PatternError",
    "compile_pattern",
    "line_indexes",
    "matching_indexes",
    "matching_lines",
]

Pattern = Any  # google-re2 ships no types.

_NEEDS_BACKTRACKING = ("(?=", "(?!", "(?<=", "(?<!", *(rf"\{group}" for group in range(1, 10)))


class PatternError(ValueError):
    pass


def compile_pattern(
    pattern: str, *, ignore_case: bool = False, latin1: bool = False, multiline: bool = False
) -> Pattern:
    """A pattern over bytes, within one line unless `multiline`. `latin1` takes any bytes."""
    import re2

    options = re2.Options()
    options.log_errors = False
    options.never_nl, options.dot_nl = not multiline, multiline
    options.never_capture = True
    options.case_sensitive = not ignore_case
    if latin1:
        options.encoding = re2.Options.Encoding.LATIN1
    try:
        return re2.compile(b"(?m)" + pattern.encode(errors="replace"), options)
    except re2.error as error:
        reason = error.args[0]
        reason = reason.decode(errors="replace") if isinstance(reason, bytes) else str(reason)
        if reason.endswith(_NEEDS_BACKTRACKING):
            reason += " (there is no look-around, and there are no backreferences)"
        raise PatternError(f"invalid pattern (RE2 syntax): {reason.replace('(?m)', '')}") from None


def matching_lines(
    pattern: Pattern, data: bytes, position: int = 0
) -> Iterator[tuple[int, int, int]]:
    """For each line that matches, the offsets of its start, its first match and its end."""
    while position < len(data) and (match := pattern.search(data, position)):
        at = match.start()
        if at == len(data) and data.endswith(b"\n"):
            return
        end = data.find(b"\n", at)
        end = len(data) if end < 0 else end
        yield max(position, data.rfind(b"\n", position, at) + 1), at, end
        position = end + 1


def matching_indexes(pattern: str, lines: Sequence[str]) -> Iterator[int]:
    """Where few lines match, one search of them all is many times quicker than one for each."""
    data = "\n".join(lines).encode(errors="replace")
    return line_indexes(data, (start for start, _, _ in matching_lines(_compiled(pattern), data)))


def line_indexes(data: bytes, offsets: Iterable[int]) -> Iterator[int]:
    """Of the lines at ascending offsets."""
    return accumulate(data.count(b"\n", start, end) for start, end in pairwise(chain([0], offsets)))


@functools.cache
def _compiled(pattern: str) -> Pattern:
    return compile_pattern(pattern)
