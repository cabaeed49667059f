"""The definitions in a text, found by the patterns in queries/.

A pattern captures a definition under the name of its kind, and with it:

    @name   its name, or a C declarator that holds the name
    @body   where the signature ends, if the definition has no `body` field
    @owner  the type that it belongs to, where it is written outside that type

`@noise` is what a signature leaves out, and `@local` is an unnamed function: like a named one, it
hides its variables.
"""

from typing import NamedTuple

from tree_sitter import Node, QueryCursor

from toolgist.code.languages import definitions_query
from toolgist.code.parse import Brake, Check, Parsed, parse
from toolgist.code.signatures import Declared, Span, declared, signature, type_name, value_signature
from toolgist.code.symbol import CALLABLES, VALUES, Symbol

__all__ = ["Symbol", "definitions", "outline"]

_MAX_TREE_DEPTH = 120
"""A query slows down with the square of the depth, and people define nothing this deep."""
_MAX_NAME_BYTES = 200
_PARTS = frozenset({"name", "body", "owner"})
_TYPES = frozenset({"class", "struct", "union", "enum", "interface", "trait", "impl"})
_LEAVES = VALUES | {"type", "macro"}
_BODIES = CALLABLES | {"test", "property", "local"}

Captures = dict[str, list[Node]]


class _Match(NamedTuple):
    start: int
    end: int
    kind: str
    name: Declared
    captures: Captures


class _Scope(NamedTuple):
    end: int
    kind: str = ""
    name: str = ""
    depth: int = 0


def outline(path: str, text: str) -> list[Symbol] | None:
    """In the text's order, without fields. `None` where the text cannot be parsed."""
    parsed = parse(path, text)
    symbols = definitions(parsed) if parsed else None
    return symbols and [symbol for symbol in symbols if symbol.kind != "field"]


def definitions(parsed: Parsed, check: Check = lambda: None) -> list[Symbol] | None:
    """`None` where finding them takes too long."""
    brake = Brake(check)
    matches, noise = _matches(parsed, brake)
    if brake.was_applied():
        return None
    symbols = []
    scopes = [_Scope(len(parsed.source) + 1)]
    for match in matches:
        check()
        while match.start >= scopes[-1].end:
            scopes.pop()
        scope = scopes[-1]
        if match.kind == "local":
            scopes.append(scope._replace(end=match.end, kind="local"))
        elif match.kind not in VALUES or scope.kind not in _BODIES:
            symbol = _symbol(parsed.source, match, scope, noise)
            symbols.append(symbol)
            if match.kind not in _LEAVES:
                name = "" if symbol.kind == "test" else symbol.qualified_name
                scopes.append(_Scope(match.end, symbol.kind, name, scope.depth + 1))
    return symbols


def _matches(parsed: Parsed, brake: Brake) -> tuple[list[_Match], list[Span]]:
    """The definitions, outer ones first, and the noise."""
    cursor = QueryCursor(definitions_query(parsed.language))
    cursor.set_max_start_depth(_MAX_TREE_DEPTH)
    found = cursor.matches(parsed.root, progress_callback=brake)
    by_name: dict[Span, _Match] = {}
    noise = []
    for _, captures in sorted(found, key=lambda match: match[0]):
        kind = next(key for key in captures if key not in _PARTS and key[0] != "_")
        node = captures[kind][0]
        if kind == "noise":
            noise.append(node.byte_range)
            continue
        name = declared(captures["name"][0], parsed.source) if kind != "local" else Declared(node)
        if not name.node.has_error:
            by_name.setdefault(name.node.byte_range, _Match(*node.byte_range, kind, name, captures))
    matches = sorted(by_name.values(), key=lambda m: (m.start, -m.end, m.name.node.start_byte))
    return matches, sorted(noise)


def _symbol(source: bytes, match: _Match, scope: _Scope, noise: list[Span]) -> Symbol:
    node, name = match.captures[match.kind][0], _name(source, match)
    owners = match.captures.get("owner")
    owner = type_name(owners[0], source) if owners else match.name.scope
    body = match.captures["body"][0] if "body" in match.captures else None
    line = match.name.node.start_point.row + 1
    if body and body.end_byte <= match.name.node.start_byte:  # typedef struct { ... } Name;
        line = node.start_point.row + 1
        text = f"{signature(source, (match.start, body.start_byte), noise)} {{…}} {name}"
    elif match.kind in _LEAVES and not match.name.is_function:
        value_start = body.start_byte if body else match.name.node.end_byte
        text = value_signature(source, node.byte_range, value_start, noise)
    else:
        body = body or node.child_by_field_name("body")
        text = signature(source, (match.start, body.start_byte if body else match.end), noise)
    end_row, end_column = node.end_point
    return Symbol(
        name=name,
        kind=_kind(match, name, is_member=bool(owner) or scope.kind in _TYPES),
        line=line,
        end_line=max(line, end_row + (end_column > 0)),
        signature=text,
        depth=scope.depth,
        container=".".join(filter(None, (scope.name, owner))),
    )


def _name(source: bytes, match: _Match) -> str:
    node = match.name.node
    if match.kind == "impl":
        return type_name(node, source)
    text = source[node.start_byte : min(node.end_byte, node.start_byte + _MAX_NAME_BYTES)]
    return " ".join(text.decode(errors="replace").split()).lstrip(":").strip("'\"`")


def _kind(match: _Match, name: str, *, is_member: bool) -> str:
    if match.kind in VALUES and match.name.is_function:
        return "prototype"
    if match.kind == "variable":
        return "field" if is_member else "constant" if name.isupper() else "variable"
    return "method" if match.kind == "function" and is_member else match.kind
