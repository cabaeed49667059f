"""Whether two texts that differ only in blanks mean the same. Where in doubt, they do not."""

import itertools
import re
from collections.abc import Iterator
from pathlib import PurePath

from toolgist.files.exact import Span
from toolgist.files.splices import with_lf

__all__ = ["why_spacing_matters"]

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


def _depth(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
