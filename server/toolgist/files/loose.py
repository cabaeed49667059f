"""Finds a string that a text holds with other spacing, and changes it in the text's own.

For finding it, whitespace counts only where it ends a line or keeps two words apart. A match is
then refused wherever the other blanks could give it another meaning.
"""

import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from toolgist.core.editor import Splice
from toolgist.files.align import differences
from toolgist.files.exact import Span, line_numbers, occurrences
from toolgist.files.splices import rewrite, with_lf

__all__ = ["loose_matches", "respace", "why_spacing_matters"]

_MAX_MATCHES = 100
_MAX_COMPARED_CHARS = 1 << 22
"""Matches may overlap, so in repetitive text finding all of them takes quadratic time."""
_BLANKS = re.compile(r"[^\S\n]+")
_NOT_BETWEEN_WORDS = re.compile(r"(?<!\w) | (?!\w)")
_WORD_PAIR = re.compile(r"\w\w")
_STRING = re.compile(
    r"""(?s)(\"\"\"|'''|`)(?:\\.|.)*?\1"""
    r"""|(?<![&\\])(["'])(?:\\.|[^\n\\])*?\2"""  # Rust's `&'a` opens none.
    r"|(?<=[(=,~:]) ?/(?![/* ])(?:\\.|[^\n\\/])+/"  # A regular expression.
)
_VISIBLE = re.compile(r"\S")
_OPERATORS = frozenset("!%&*+-./:<=>?@^|~#$\\")
_SPACING_IS_SYNTAX = re.compile(
    r"(?i)[^.]*|\.env\..*|.*\.(?:(?:ba|z|fi|k)?sh|ps1|bat|cmd|mk|env|ya?ml|[ct]sv|md|rst|s?css|"
    r"less|html?|xml|properties|conf)"
)
_INDENTATION_IS_SYNTAX = re.compile(r"(?i)makefile|.*\.(?:py[iwx]?|ya?ml|mk|md|hs|fs|nim|gd|scala)")
_TOKEN = re.compile(r"\s*+(?:\w++|\S)|\s+")
_TAB_COLUMNS = 4
_SAMPLE_CHARS = 1 << 16


def loose_matches(text: str, wanted: str) -> list[Span]:
    """Each takes in the blanks at an end of it where `wanted` has some."""
    needle = _squeezed(wanted)
    if not needle.strip():
        return []
    squeezed = _squeezed(text)
    most = max(2, _MAX_COMPARED_CHARS // len(needle))
    candidates = list(itertools.islice(occurrences(squeezed, needle), most))
    starts = [
        start
        for start in candidates
        if not (_splits_word(squeezed, start) or _splits_word(squeezed, start + len(needle)))
    ][:_MAX_MATCHES]
    if len(candidates) == most and len(starts) == 1:
        return []  # It is not known to be the only one.
    lines = text.split("\n") if starts else []
    offsets = [0, *itertools.accumulate(len(line) + 1 for line in lines)]

    def place(at: int, line: int, *, past_blanks: bool) -> int:
        before = squeezed[squeezed.rfind("\n", 0, at) + 1 : at]
        visible = len(before) - before.count(" ")
        return offsets[line - 1] + _column(lines[line - 1], visible, past_blanks=past_blanks)

    keeps_lead = not wanted[0].isspace()
    takes_trail = wanted[-1] != "\n" and wanted[-1].isspace()
    return [
        (
            place(start, line, past_blanks=keeps_lead),
            place(start + len(needle), line + needle.count("\n"), past_blanks=takes_trail),
        )
        for start, line in zip(starts, line_numbers(squeezed, starts), strict=True)
    ]


def _squeezed(text: str) -> str:
    return _NOT_BETWEEN_WORDS.sub("", _BLANKS.sub(" ", text))


def _splits_word(text: str, index: int) -> bool:
    return index > 0 and bool(_WORD_PAIR.match(text, index - 1))


def _column(line: str, visible: int, *, past_blanks: bool) -> int:
    """The offset after the first `visible` characters that are not whitespace."""
    blanks = r"[^\S\r]*" if past_blanks else ""
    match = re.match(rf"(?:\s*+\S){{{visible}}}+{blanks}", line)
    assert match
    return match.end()


def why_spacing_matters(name: str, text: str, span: Span, old: str) -> str | None:
    """`old` is a loose match of `text` at `span`."""
    name, (start, end) = PurePath(name).name, span
    if _INDENTATION_IS_SYNTAX.fullmatch(name) and not _nests_alike(with_lf(text[start:end]), old):
        return "its lines are nested differently there"
    if not (gaps := list(_inner_gaps(text, span, old))):
        return None
    if _SPACING_IS_SYNTAX.fullmatch(name):
        return "the spaces within its lines differ, and count in this kind of file"
    matches = itertools.takewhile(lambda match: match.start() < end, _STRING.finditer(text))
    strings = [match.span() for match in matches if match.end() > start]
    for first, last in gaps:
        if any(opening < first and last < closing for opening, closing in strings):
            return "the spaces within a string differ"
        if first and {text[first - 1], text[last]} <= _OPERATORS:
            return "the spaces between two operators differ"
    return None


def _inner_gaps(text: str, span: Span, old: str) -> Iterator[Span]:
    """The places within lines where the blanks of `text`, or their absence, are not as in `old`."""
    at = span[0]
    for given, found in zip(_VISIBLE.split(old), _VISIBLE.split(text[slice(*span)]), strict=True):
        first, last, at = at, at + len(found), at + len(found) + 1
        if given != found and "\n" not in found:
            is_at_edge = text[first - 1 : first] in "\n" or text[last : last + 1] in "\r\n"
            if not is_at_edge:
                yield first, last


def _nests_alike(found: str, old: str) -> bool:
    pairs = list(zip(old.split("\n"), found.split("\n"), strict=True))
    if not old[0].isspace():  # It may start after the indentation of its first line.
        del pairs[0]
    depths = {(_depth(given), _depth(actual)) for given, actual in pairs if given.strip()}
    return all(a < c and b < d for (a, b), (c, d) in itertools.pairwise(sorted(depths)))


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
