"""Lines that belong to no family: complaints, or what another command in the same call printed."""

from collections.abc import Sequence

from toolgist.core.subject import Excerpt
from toolgist.core.summary import Row
from toolgist.text.lines import count_of

__all__ = ["quote", "stray_rows"]

_SHOWN = 4


def quote(output: Excerpt, index: int) -> Row:
    return Row(output.lines[index], output.numbers[index])


def stray_rows(output: Excerpt, indexes: Sequence[int], shown: int = _SHOWN) -> list[Row]:
    """The first few, and always the last."""
    if len(indexes) <= shown:
        return [quote(output, index) for index in indexes]
    gap = Row(f"+{count_of(len(indexes) - shown, 'more line')}")
    return [*(quote(output, i) for i in indexes[: shown - 1]), gap, quote(output, indexes[-1])]
