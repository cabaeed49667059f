"""What a declaration says: its name, and its first lines as one short line."""

import bisect
import re
from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

__all__ = ["Declared", "Span", "declared", "signature", "type_name", "value_signature"]

Span = tuple[int, int]

MAX_SIGNATURE_CHARS = 200
_MAX_VALUE_CHARS = 80
_READ_BYTES = 4000
_KEYWORDS_BEFORE = re.compile(rb"(?:\b(?:export|default|declare|const|let|var|type) )+\Z")
_PADDING = re.compile(r"(?<=[(\[]) |(?<=\w<) |,? (?=[)\]])|,(?= })|, (?=>)")
_MAX_NAME_CHARS = 200
_WRAPPERS = frozenset({"parenthesized_declarator", "reference_declarator", "attributed_declarator"})
_LAST_NAME = re.compile(r"(\w+)\W*$")


def signature(source: bytes, span: Span, noise: Sequence[Span]) -> str:
    """The text in `span` without `noise`: the file's comments and annotations, in order."""
    start, end = span
    before = _KEYWORDS_BEFORE.search(source, max(0, start - 40), start)
    kept = before[0] if before else b""
    for index in range(bisect.bisect_left(noise, (start,)), len(noise)):
        noise_start, noise_end = noise[index]
        if noise_start >= end or len(kept) > _READ_BYTES:
            break
        kept += source[start : min(noise_start, start + _READ_BYTES)]
        start = max(start, noise_end)
    kept += source[start : min(end, start + _READ_BYTES)]
    text = " ".join(kept.decode(errors="replace").replace("\\\n", " ").split())
    if b"\n" in kept:
        text = _PADDING.sub("", text)
    text = text.rstrip("{:;= ")
    if text.endswith(","):  # The body is the last argument of a call.
        text = text[:-1] + (")" if text.count("(") > text.count(")") else "")
    return _clip(text, MAX_SIGNATURE_CHARS)


def value_signature(source: bytes, span: Span, value_start: int, noise: Sequence[Span]) -> str:
    """With the value only if all of it is short: half of a secret would not be masked."""
    if span[1] - value_start <= _MAX_VALUE_CHARS and b"\n" not in source[value_start : span[1] - 1]:
        return signature(source, span, noise)
    return signature(source, (span[0], value_start), noise)


def _clip(text: str, limit: int) -> str:
    """Between words, for the same reason."""
    if len(text) <= limit:
        return text
    return text[: max(text.rfind(mark, 0, limit - 1) for mark in " ,(") + 1] + "…"


class Declared(NamedTuple):
    node: Node
    scope: str = ""
    """`A.B` of `A::B::name`."""
    is_function: bool = False
    """It takes parameters, and is not merely a pointer to something that does."""


def declared(node: Node, source: bytes) -> Declared:
    scopes, is_function = [], False
    while node.named_child_count:
        kind, inner = node.type, None
        if kind in _WRAPPERS:
            inner = next((n for n in node.named_children if "modifier" not in n.type), None)
        elif kind.endswith("_declarator"):
            inner = node.child_by_field_name("declarator")
            if kind in ("function_declarator", "pointer_declarator"):
                is_function = kind == "function_declarator"
        elif kind in ("qualified_identifier", "scope_resolution"):
            if scope := node.child_by_field_name("scope"):
                scopes.append(type_name(scope, source))
            inner = node.child_by_field_name("name")
        elif kind in ("template_function", "template_method", "template_type"):
            inner = node.child_by_field_name("name")
        if inner is None:
            break
        node = inner
    return Declared(node, ".".join(scopes), is_function)


def type_name(node: Node, source: bytes) -> str:
    """`Cart` of `&'a mut shop::Cart<T>` and of `*Cart[T]`."""
    text = source[node.start_byte : min(node.end_byte, node.start_byte + _MAX_NAME_CHARS)]
    written = " ".join(text.decode(errors="replace").split())
    match = _LAST_NAME.search(re.split(r"(?<=\w)[<\[]", written)[0])
    return match[1] if match else written
