"""The lines on which a name is used."""

import bisect
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from toolgist.code.outline import definitions
from toolgist.code.parse import Check, Parsed
from toolgist.code.signatures import Span
from toolgist.code.symbol import Symbol
from toolgist.text.decode import encode

__all__ = ["Show", "Use", "code_uses", "word_uses"]

_PROSE = re.compile(
    "comment|string|heredoc|regex|escape|char|rune|shebang|hash_bang|jsx_text|format_|uninterpreted"
)
_PROSE_IN_MACRO = re.compile(rb""""(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|//.*|/\*.*?(?:\*/|$)""")
_MACRO_REACH_BYTES = 2000


Show = Callable[[str, int], str]
"""What to show of a line, given the offset of its first use."""


class Use(NamedTuple):
    line: int
    text: str
    times: int = 1
    enclosing: str = ""
    defines: str = ""
    """The kind of definition, where the line is one of the name."""


def word_uses(text: str, name: str, show: Show, check: Check) -> list[Use]:
    source = encode(text)
    return _by_line(source, (start for start, _ in _words(source, name, check)), show)


def code_uses(parsed: Parsed, name: str, show: Show, check: Check) -> tuple[list[Use], int]:
    """The uses, and how many mentions in comments and strings are not among them."""
    starts, mentions = [], 0
    for start, end, ancestors in _in_tree(parsed.root, _words(parsed.source, name, check)):
        node = ancestors[-1]
        if _is_prose(parsed.source, ancestors, start, end):
            mentions += 1
        elif not _is_longer_name(parsed.source, node, name):
            starts.append(start)
    uses = _by_line(parsed.source, starts, show)
    return (_placed(uses, definitions(parsed, check) or [], name) if uses else []), mentions


def _words(source: bytes, name: str, check: Check) -> Iterator[tuple[int, int]]:
    for match in re.finditer(re.escape(encode(name)) + rb"(?!\w)", source):
        check()
        start, end = match.span()
        before = source[max(0, start - 4) : start].decode(errors="ignore")[-1:]
        after = source[end : end + 4].decode(errors="ignore")[:1]
        if not ((_is_word(before) and _is_word(name[0])) or _is_word(after)):
            yield start, end


def _in_tree(root: Node, spans: Iterable[Span]) -> Iterator[tuple[int, int, list[Node]]]:
    """Each span, in the text's order, with the innermost three named nodes that hold it.

    The tree is walked once. Looking each span up from the root, or asking a node for its
    parent, costs the tree's depth, and a chain of n terms is n deep.
    """
    path, ahead = [root], [root.named_children[::-1]]
    for start, end in spans:
        while len(path) > 1 and path[-1].end_byte < end:
            del path[-1], ahead[-1]
        while ahead[-1] and ahead[-1][-1].start_byte <= start:
            if (child := ahead[-1].pop()).end_byte >= end:
                path.append(child)
                ahead.append(child.named_children[::-1])
        yield start, end, path[-3:]


def _is_word(character: str) -> bool:
    return character.isalnum() or character == "_"


def _is_prose(source: bytes, ancestors: list[Node], start: int, end: int) -> bool:
    node = ancestors[-1]
    if node.type == "preproc_arg":  # The grammar leaves a macro's body as plain text.
        reach = (max(node.start_byte, start - _MACRO_REACH_BYTES), end + _MACRO_REACH_BYTES)
        stretches = _PROSE_IN_MACRO.finditer(source, reach[0], min(node.end_byte, reach[1]))
        return any(prose.start() < start < prose.end() for prose in stretches)
    if not _PROSE.search(node.type):
        return False
    return not (ancestors[0].type == "token_tree" and _is_format_argument(source, node, start, end))


def _is_format_argument(source: bytes, node: Node, start: int, end: int) -> bool:
    """Rust's `println!("{name}")`, which its grammar takes for plain text."""
    before = source[max(node.start_byte, start - 9) : start]
    return (len(before) - len(before.rstrip(b"{"))) % 2 == 1 and source[end : end + 1] in b"}:"


def _is_longer_name(source: bytes, node: Node, name: str) -> bool:
    """Such as `valid?` or `valid$`, for `valid`."""
    if node.child_count or not node.type.endswith(("identifier", "symbol")):
        return False
    return source[node.start_byte : node.end_byte].lstrip(b"@#:") != encode(name).lstrip(b"@#:")


def _by_line(source: bytes, starts: Iterable[int], show: Show) -> list[Use]:
    uses: list[Use] = []
    line, counted, line_end = 1, 0, -1
    for start in starts:
        if start < line_end:
            uses[-1] = uses[-1]._replace(times=uses[-1].times + 1)
            continue
        line, counted = line + source.count(b"\n", counted, start), start
        line_start, line_end = source.rfind(b"\n", 0, start) + 1, source.find(b"\n", start)
        line_end = len(source) if line_end < 0 else line_end
        before = source[line_start:start].decode()
        uses.append(Use(line, show(before + source[start:line_end].decode(), len(before))))
    return uses


def _placed(uses: Sequence[Use], symbols: Sequence[Symbol], name: str) -> list[Use]:
    """Each use with the innermost definition round it, other than the one that it names."""
    lines = [use.line for use in uses]
    enclosing, defined = [""] * len(uses), {}
    for symbol in symbols:  # Outer ones come first.
        first = bisect.bisect_left(lines, symbol.line)
        if symbol.name.lstrip("#") == name.lstrip("#") and symbol.kind not in ("impl", "test"):
            defined[symbol.line] = symbol
            first = bisect.bisect_right(lines, symbol.line)
        if symbol.kind != "field":
            last = bisect.bisect_right(lines, symbol.end_line)
            enclosing[first:last] = [symbol.qualified_name] * (last - first)
    return [
        use._replace(enclosing=own.container or around, defines=own.kind)
        if (own := defined.get(use.line))
        else use._replace(enclosing=around)
        for use, around in zip(uses, enclosing, strict=True)
    ]
