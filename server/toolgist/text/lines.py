"""Lines, where only LF ends one (`str.splitlines` knows eight more line ends)."""

from collections.abc import Sequence

__all__ = [
    "ZEROED",
    "count_of",
    "first_lines",
    "first_of",
    "indent_of",
    "line_count",
    "one_line",
    "split_lines",
]

ZEROED = bytes.maketrans(b"123456789", b"000000000")
"""For `bytes.translate`, after which lines that differ only in digits are the same."""


def split_lines(text: str) -> list[str]:
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def line_count(text: str) -> int:
    return text.count("\n") + (text[-1:] not in ("", "\n"))


def first_lines(text: str, count: int) -> str:
    """The first `count` lines, with their line ends."""
    if text.count("\n") < count:
        return text
    return text[: len(text) - len(text.split("\n", count)[-1])]


def indent_of(line: str) -> int:
    """The width of its margin, where a tab is four columns."""
    margin = line[: len(line) - len(line.lstrip())]
    return len(margin) + 3 * margin.count("\t")


def one_line(text: str) -> str:
    return " ".join(text.split("\n")).strip()


def count_of(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count} {singular if count == 1 else plural or singular + 's'}"


def first_of(items: Sequence[str], shown: int) -> str:
    """Joined by commas, with an ellipsis if there are more items than are shown."""
    return ", ".join([*items[:shown], "..."] if len(items) > shown else items)
