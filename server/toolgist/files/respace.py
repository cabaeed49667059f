"""Makes a change that was written with one spacing in the spacing of the file."""

import itertools
import re
from collections.abc import Sequence

from toolgist.core.editor import Splice
from toolgist.files.align import differences
from toolgist.files.exact import Span
from toolgist.files.splices import rewrite, with_lf

__all__ = ["respace"]

_TOKEN = re.compile(r"\s*+(?:\w++|\S)|\s+")
_TAB_COLUMNS = 4
_SAMPLE_CHARS = 1 << 16


def respace(text: str, span: Span, old: str, new: str) -> list[Splice]:
    """The change from `old` to `new`, made at `span`, which differs from `old` only in blanks."""
    start, end = span
    lead = text[text.rfind("\n", 0, start) + 1 : start]
    if lead.isspace() and (new.partition("\n")[0].strip() or old.endswith("\n")):
        # The edit starts after the indentation. Either it is all outdented, or just that line.
        start -= len(lead)
        later = zip(old.split("\n")[1:], text[start:end].split("\n")[1:], strict=True)
        if all(_depth(given) == _depth(actual) for given, actual in later if given.strip()):
            old, new = lead + old, new and lead + new
        lead = ""
    lines = _changed_lines(text, with_lf(text[start:end]), old, new, is_mid_line=bool(lead))
    return rewrite(text, start, end, "\n".join(lines))


def _changed_lines(text: str, found: str, old: str, new: str, *, is_mid_line: bool) -> list[str]:
    found_lines, old_lines, new_lines = found.split("\n"), old.split("\n"), new.split("\n")
    pairs = list(zip(old_lines, found_lines, strict=True))
    indents = _Indents(text, [("", ""), *pairs[1:]] if is_mid_line else pairs, new_lines)
    lines, position = [], 0
    for removed, added in differences(old_lines, new_lines):
        lines += found_lines[position : removed.start]
        position = removed.stop
        for before, after in enumerate(added, removed.start):
            line = given = new_lines[after]
            is_placed = not given.strip() or (is_mid_line and after == 0)
            if before in removed and given.strip() and old_lines[before].strip():
                line = _with_same_gaps(found_lines[before], old_lines[before], given)
                is_placed |= _indent(old_lines[before]) == _indent(given)
            if not is_placed:
                line = indents.convert(_depth(given), min(before, removed.stop)) + line.lstrip()
            lines.append(line)
    return [*lines, *found_lines[position:]]


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _depth(line: str) -> int:
    return len(_indent(line).expandtabs(_TAB_COLUMNS))


def _with_same_gaps(found: str, old: str, new: str) -> str:
    """`new`, spaced like `found` at its indentation and in the words that it shares with `old`."""
    found_tokens, old_tokens, new_tokens = (_TOKEN.findall(s.strip()) for s in (found, old, new))
    start = _shared(old_tokens, new_tokens)
    end = _shared(old_tokens[start:][::-1], new_tokens[start:][::-1])
    middle = new_tokens[start : len(new_tokens) - end]
    if middle and start < len(old_tokens) and _indent(middle[0]) == _indent(old_tokens[start]):
        gap = _indent(found_tokens[start])
        middle[0] = gap + middle[0].lstrip() if gap else middle[0]
    tokens = [*found_tokens[:start], *middle, *found_tokens[len(found_tokens) - end :]]
    found_trail, old_trail, new_trail = (line[len(line.rstrip()) :] for line in (found, old, new))
    words = "".join(tokens)
    if re.findall(r"\w+", words) != re.findall(r"\w+", new):
        words = new.strip()  # The file's gap would have run two words together.
    return _indent(found) + words + (found_trail if old_trail == new_trail else new_trail)


def _shared(left: Sequence[str], right: Sequence[str]) -> int:
    pairs = zip(left, right, strict=False)
    return sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], pairs))


class _Indents:
    """How the edit's indentation corresponds to the file's, judged by the lines that matched."""

    def __init__(self, text: str, pairs: Sequence[tuple[str, str]], new: Sequence[str]) -> None:
        self._known = [
            (index, _depth(given), _indent(actual))
            for index, (given, actual) in enumerate(pairs)
            if given.strip()
        ]
        given_depths = [depth for _, depth, _ in self._known]
        actual = [indent for _, _, indent in self._known if indent]
        in_file = re.findall(r"(?m)^[ \t]+(?=[^\s*])", text[:_SAMPLE_CHARS])
        tabbed = [indent.startswith("\t") for indent in actual or in_file]
        self._given_step = _step([*given_depths, *(_depth(s) for s in new if s.strip())])
        if sum(tabbed) * 2 > len(tabbed):
            self._level = "\t"
        elif actual and all(depth == _depth(indent) for _, depth, indent in self._known):
            self._level = " " * self._given_step
        else:
            self._level = " " * (_step([0, *map(len, in_file)]) if in_file else self._given_step)

    def convert(self, depth: int, near: int) -> str:
        """The file's indentation for a line at `depth`, going by the most similar known line."""
        _, known_depth, known = min(
            self._known or [(0, 0, "")],
            key=lambda entry: (abs(entry[1] - depth), abs(entry[0] - near)),
        )
        levels, rest = divmod(depth - known_depth, self._given_step)
        if levels < 0:
            known = known[: max(0, len(known) + levels * len(self._level))]
        return known + self._level * levels + " " * rest


def _step(depths: Sequence[int]) -> int:
    """The usual size of one level of indentation."""
    steps = [abs(after - before) for before, after in itertools.pairwise(depths)]
    steps = [step for step in steps if 1 < step <= 8]
    return min(set(steps), key=lambda step: (-steps.count(step), step), default=_TAB_COLUMNS)
