"""Parses a text within limits on size and time, so that no file can hold up the daemon."""

import re
import time
from collections.abc import Callable

import tree_sitter
from attrs import frozen

from toolgist.code.languages import CPP, C, Language, grammar, language_of
from toolgist.text.decode import encode

__all__ = ["Brake", "Check", "Parsed", "parse"]

MAX_PARSE_BYTES = 4 << 20
"""A syntax tree takes some 30 to 100 times the memory of its source."""
MAX_PARSE_CPU_SECONDS = 5.0
_CHUNK_BYTES = 16 << 10

Check = Callable[[], None]
"""Raises to abandon the work."""
_DIRECTIVE = rb"^[ \t]*#(?:\\\r?\n|[^\n])*+"
_DECORATIONS = (
    # class EXPORTED Cart {
    rb"(?:(?<=\bclass )|(?<=\bstruct ))[A-Z_][A-Z0-9_]++(?:\([^()\n]{0,200}\))?"
    rb"(?= \w++\s*+(?:final\b|[{:]))(?! final\b)",
    # SHOP_API int total(
    rb"\b[A-Z_][A-Z0-9_]{0,60}(?:_API|EXPORT|EXTERN|INLINE)_{0,2}(?=\s++[A-Za-z_])",
    # SHOP_BEGIN_NAMESPACE, alone on its line
    rb"^(?:[A-Z_]{0,60}(?:BEGIN|END)_[A-Z_]++|[A-Z_]{0,60}_(?:BEGIN|END))(?=\r?$)",
    rb"\bQ_OBJECT\b",
)
_PATTERN = re.compile(b"(%b)|%b" % (_DIRECTIVE, b"|".join(_DECORATIONS)), re.MULTILINE)


@frozen
class Parsed:
    language: Language
    source: bytes
    root: tree_sitter.Node


class Brake:
    """A progress callback for tree-sitter, which stops it on a cancel or when its time is up.

    Tree-sitter holds the interpreter's lock, so this is also where other threads get their turn.
    """

    def __init__(self, check: Check) -> None:
        self._check = check
        self._deadline = time.thread_time() + MAX_PARSE_CPU_SECONDS
        self._is_late = False

    def __call__(self, *_progress: object) -> bool:
        try:
            self._check()
        except Exception:  # It cannot pass through tree-sitter; `was_applied` raises it again.
            return True
        self._is_late = time.thread_time() > self._deadline
        return self._is_late

    def was_applied(self) -> bool:
        self._check()
        return self._is_late


def parse(path: str, text: str, check: Check = lambda: None) -> Parsed | None:
    """`None` for a language without a grammar, and for a text that is over a limit."""
    language = language_of(path, text) if len(text) <= MAX_PARSE_BYTES else None
    if language is None or len(source := encode(text)) > MAX_PARSE_BYTES:
        return None
    root = _root(language, _without_decorations(source) if language in (C, CPP) else source, check)
    return None if root is None else Parsed(language, source, root)


def _root(language: Language, source: bytes, check: Check) -> tree_sitter.Node | None:
    def read(offset: int, _point: object) -> bytes:  # Progress is reported only with a reader.
        return source[offset : offset + _CHUNK_BYTES]

    brake = Brake(check)
    try:
        return tree_sitter.Parser(grammar(language)).parse(read, progress_callback=brake).root_node
    except ValueError:
        if brake.was_applied():
            return None
        raise


def _without_decorations(source: bytes) -> bytes:
    """Blanks the macros that a grammar would take for a name. Other bytes keep their places."""
    return _PATTERN.sub(lambda match: match[1] or b" " * len(match[0]), source)
