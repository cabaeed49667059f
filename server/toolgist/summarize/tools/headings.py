"""The headings of a Markdown text."""

import re
from collections.abc import Sequence

__all__ = ["heading_levels"]

_HEADING = re.compile(r"(#{1,6}) +\S")


def heading_levels(lines: Sequence[str]) -> dict[int, int]:
    """By index. A comment in a code block is no heading."""
    levels, in_code = {}, False
    for index, line in enumerate(lines):
        if line.lstrip().startswith(("```", "~~~")):
            in_code = not in_code
        elif not in_code and (heading := _HEADING.match(line)):
            levels[index] = len(heading[1])
    return levels
