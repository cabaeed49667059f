"""What a search looks for, spelled for each engine so that they agree.

RE2, run on a file's decoded text, decides what matches. Ripgrep sees bytes, so it gets a pattern
that means the same on ASCII lines, and on other lines matches at least what RE2 would.
"""

import contextlib
import functools
import re
import unicodedata
from typing import NamedTuple

from toolgist.text.patterns import Pattern, PatternError, compile_pattern

__all__ = ["Query"]

_ESCAPE = (
    r"\\[pP](?:\{[^}]*\}|.)|\\[xu]\{[0-9a-fA-F]{1,6}\}|\\x[0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\."
)
_TOKEN = re.compile(
    rf"\\Q.*?(?:\\E|\Z)|{_ESCAPE}|\[\^?+\]?+(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*+\]"
    r"|\(\?(?:P?<\w+>|[a-zA-Z-]*[:)])|(?:[*+?]|\{\d+(?:,\d*)?\})\??|.",
    re.DOTALL,
)
_CLASS_ITEM = re.compile(rf"\[:\^?[a-z]+:\]|{_ESCAPE}|.", re.DOTALL)
_CONTROLS = {r"\t": "\t", r"\r": "\r", r"\n": "\n", r"\f": "\f", r"\v": "\v", r"\a": "\a"}
_CLASSES = {
    "w": ("0-9A-Za-z_", r"\pL\pM\p{Nd}\p{Pc}"),
    "d": ("0-9", r"\p{Nd}"),
    "s": (r"\t\n\v\f\r ", r"\t\n\v\f\r\x{85}\pZ"),
}
_FOREIGN = r"(?-u:[\x80-\xff][\x30-\xff]{0,3})"
"""A character beyond ASCII, in UTF-8 or any code page."""

# Over a pattern's roles: a `\b` that opens or closes it, next to what can only be a word.
_WORDS = r"\((?:w[w+]*\|)*w[w+]*\)\+?"
_OPENING = re.compile(rf"(?:^|/)f*(b)(?=(?:w|{_WORDS})(?!\*))")
_CLOSING = re.compile(rf"(?:w\+?(?:w\*)?|{_WORDS})(b)(?=/|$)")


class Dialects(NamedTuple):
    ascii: str
    """For RE2 on ASCII text."""
    unicode: str
    """For RE2 on any text: its own `\\w`, `\\d`, `\\s` and `\\b` know only ASCII."""
    ripgrep: str
    is_exact: bool
    """Ripgrep is right on every line of UTF-8, whatever its ending."""
    starts_early: bool
    """A match of `unicode` may take in the character before a word."""


class _Piece(NamedTuple):
    role: str
    """w: a word character; o: another; b: `\\b`; f: flags; + and *: repeats; or ( | ) and /."""
    ascii: str
    unicode: str
    ripgrep: str
    is_exact: bool = True


_NEWLINE = _Piece("o", r"\n", r"\n", r"(?:\r?\n|\z)")


class Query:
    """Raises `PatternError`, which is the same whichever engine would have run."""

    def __init__(
        self,
        pattern: str,
        *,
        literal: bool = False,
        ignore_case: bool = False,
        multiline: bool = False,
        context: int = 0,
        fallback_encoding: str = "cp1252",
        encoding: str | None = None,
    ) -> None:
        self.ignore_case = ignore_case
        self.multiline = multiline
        self.context = context
        self.fallback_encoding = fallback_encoding
        self.encoding = encoding
        """That of every file with no byte order mark."""
        self.dialects = _spell(
            pattern, literal=literal, multiline=multiline, codec=fallback_encoding
        )
        self.seeks_carriage_return = "\r" in pattern or (not literal and r"\r" in pattern)
        try:
            self._for_ascii = self._compile(self.dialects.ascii)
        except PatternError:
            compile_pattern(pattern)  # Its error quotes the pattern as it was written.
            raise

    def pattern_for(self, text: bytes) -> Pattern:
        return self._for_ascii if text.isascii() else self._for_unicode

    def first_match(self, line: str) -> int:
        """The offset of the first match; 0 if there is none."""
        data = line.encode(errors="replace")
        match = self.pattern_for(data).search(data)
        at = len(data[: match.start()].decode(errors="replace")) if match else 0
        is_early = match and self.dialects.starts_early and not data.isascii()
        return at + 1 if is_early and not line[at : at + 1].replace("_", "a").isalnum() else at

    def _compile(self, pattern: str) -> Pattern:
        return compile_pattern(pattern, ignore_case=self.ignore_case, multiline=self.multiline)

    @functools.cached_property
    def _for_unicode(self) -> Pattern:
        try:
            return self._compile(self.dialects.unicode)
        except PatternError:  # Hundreds of Unicode classes are more than RE2 will hold.
            return self._for_ascii


def _spell(pattern: str, *, literal: bool, multiline: bool, codec: str) -> Dialects:
    if unicodedata.normalize("NFD", pattern) == pattern:
        pattern = unicodedata.normalize("NFC", pattern)  # Each letter then matches in both forms.
    pieces: list[_Piece] = []
    depth = 0
    for token in [] if literal else _TOKEN.findall(pattern):
        if token.startswith(r"\Q"):
            pieces += (_literal(c, codec) for c in token[2:].removesuffix(r"\E"))
        elif character := _character(token):
            pieces.append(_literal(character, codec))
        else:
            pieces.append(_syntax(token, depth))
            depth += {"(": 1, ")": -1}.get(pieces[-1].role, 0)
    if literal:
        pieces = [_literal(character, codec) for character in pattern]
    if not multiline and _NEWLINE in pieces:
        raise PatternError("a match cannot span lines without multiline=true")
    starts_early = _widen_boundaries(pieces)
    return Dialects(
        "".join(piece.ascii for piece in pieces),
        "".join(piece.unicode for piece in pieces),
        "".join(_across_lines(piece) if multiline else piece.ripgrep for piece in pieces),
        all(piece.is_exact for piece in pieces),
        starts_early,
    )


def _across_lines(piece: _Piece) -> str:
    """Where RE2 is given a newline, ripgrep may see CRLF or the end of the file."""
    is_open = piece.ripgrep.endswith(f"{_FOREIGN})")
    return rf"(?:{piece.ripgrep}|\r\n|\z)" if is_open else piece.ripgrep


def _character(token: str) -> str | None:
    """The one character that a token stands for."""
    if len(token) == 1:
        return None if token in ".^$|()[*+?\\" else token
    if token[0] != "\\":
        return None
    if token[1] in "xu" and len(token) > 2:
        return chr(code) if (code := int(token[2:].strip("{}"), 16)) <= 0x10FFFF else None
    return _CONTROLS.get(token, None if token[1].isalnum() else token[1])


def _escaped(character: str) -> str:
    if not character.isprintable():
        return rf"\x{{{ord(character):x}}}" if character != "\r" else r"\r"
    return "\\" + character if character in r"\.+*?()|[]{}^$#&-~" else character


def _literal(character: str, codec: str) -> _Piece:
    if character == "\n":
        return _NEWLINE
    role, text = "w" if character.isalnum() or character == "_" else "o", _escaped(character)
    if character.isascii():
        return _Piece(role, text, text, text)
    # macOS and some editors save an accent apart from its letter.
    apart = "".join(map(_escaped, unicodedata.normalize("NFD", character)))
    either = text if apart == text else f"(?:{text}|{apart})"
    forms = [either]
    for case in (character, character.lower(), character.upper()):
        with contextlib.suppress(UnicodeError):
            legacy = "(?-u:" + "".join(rf"\x{byte:02x}" for byte in case.encode(codec)) + ")"
            forms += [legacy] if not case.isascii() and legacy not in forms else []
    return _Piece(role, text, either, f"(?:{'|'.join(forms)})", is_exact=len(forms) == 1)


def _syntax(token: str, depth: int) -> _Piece:
    if token[0] == "[" and len(token) > 1:
        return _bracketed(token)
    if token[0] == "\\" and token[1:].lower() in _CLASSES:
        negation = "^" if token.isupper() else ""
        narrow, wide = (f"[{negation}{members}]" for members in _CLASSES[token[1].lower()])
        return _open("w" if token[1] in "wd" else "o", narrow, wide)
    if token == "." or token.startswith((r"\p", r"\P")):
        return _open("o", token, token)
    if token in (r"\b", r"\B"):
        return _Piece("b" if token == r"\b" else "o", token, token, f"(?-u:{token})", False)
    if token in ("$", r"\z", r"\Z"):
        return _Piece("o", r"(?:\r?$)", r"(?:\r?$)", r"(?:\r?$)")
    text = "^" if token == r"\A" else token
    return _Piece(_role(token, depth), text, text, text)


def _role(token: str, depth: int) -> str:
    if token[0] in "*+?{":
        return "*" if token.startswith(("*", "?", "{0")) else "+"
    if token[0] == "(":
        return "f" if token.endswith(")") else "("
    return {"|": "|" if depth else "/", ")": ")"}.get(token, "o")


def _open(role: str, narrow: str, wide: str) -> _Piece:
    """For what may match characters that it does not name."""
    return _Piece(role, narrow, wide, f"(?:{narrow}|{_FOREIGN})", is_exact=False)


def _bracketed(token: str) -> _Piece:
    negation = "^" if token[1] == "^" else ""
    narrow = wide = ""
    after_class, is_exact = False, not negation
    for item in _CLASS_ITEM.findall(token[1 + len(negation) : -1]):
        character = item if len(item) == 1 else _character(item)
        if item == "-" and narrow and not after_class and not narrow.endswith("-"):
            members = item, item
        elif character:
            members = _escaped(character), _escaped(character)
        else:
            members = _CLASSES.get(item[1:], (item, item))
        narrow, wide, after_class = narrow + members[0], wide + members[1], not character
        is_exact = is_exact and bool(character and character.isascii() and character.isprintable())
    narrow, wide = f"[{negation}{narrow}]", f"[{negation}{wide}]"
    return _Piece("o", narrow, narrow, narrow) if is_exact else _open("o", narrow, wide)


def _widen_boundaries(pieces: list[_Piece]) -> bool:
    """RE2 cannot look around, so a boundary at either end becomes the character beyond it."""
    roles = "".join(piece.role for piece in pieces)
    if "b" not in roles:
        return False
    for index, piece in enumerate(pieces):
        neighbours = pieces[max(0, index - 1) : index + 2]
        if piece.role == "b" and not all(other.ascii.isascii() for other in neighbours):
            pieces[index] = piece._replace(unicode="(?:)", ripgrep="(?:)")
    narrow, wide = _CLASSES["w"]
    for ends, anchor in ((_OPENING, "^"), (_CLOSING, "$")):
        for match in ends.finditer(roles):
            pieces[match.start(1)] = pieces[match.start(1)]._replace(
                unicode=rf"(?:{anchor}|[^\n{wide}])", ripgrep=f"(?:{anchor}|(?-u:[^{narrow}]))"
            )
    return _OPENING.search(roles) is not None
