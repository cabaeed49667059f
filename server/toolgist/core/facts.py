"""What built-in tools know beyond their output, and hand to their summarizers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from attrs import frozen

from toolgist.text.lines import count_of

__all__ = ["FileChange", "FileMatches", "Listing", "Matches"]


@frozen
class Listing:
    paths: Sequence[str]
    """All of the output's lines. A folder's path ends in a slash."""


class FileMatches(NamedTuple):
    path: str
    """Empty where the output names no file."""
    matches: int
    lines: Sequence[int]
    """The output's lines that belong to it, context included."""
    sample: bytes = b""
    """The first of those, without the path and unmasked, for when the excerpt lacks them."""


@frozen
class Matches:
    files: Sequence[FileMatches]
    symbols: Sequence[str] = ()
    """The definitions that hold matches, the busiest first."""
    first_match: Callable[[str], int] = lambda _: 0
    """The offset of the first match in a line's text."""
    others: Sequence[int] = ()
    """The indexes of the excerpt's lines that belong to no file, such as complaints."""


@frozen
class FileChange:
    headline: str
    added: int
    removed: int

    @classmethod
    def of(cls, what: str, added: int, removed: int) -> "FileChange":
        return cls(f"{what}: {count_of(added, 'line')} added, {removed} removed", added, removed)
