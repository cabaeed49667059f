"""What every way of finding secrets shares: its type, and what a value looks like."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

__all__ = [
    "LINE_PREFIX",
    "Rule",
    "Span",
    "closes_string",
    "has_letter_and_digit",
    "is_password",
    "is_path",
    "is_placeholder",
    "is_random",
    "line_before",
    "where",
    "word_set",
]

Span = tuple[int, int]
Finder = Callable[[bytes, Iterator[Span]], Iterable[Span]]

LINE_PREFIX = r"(?:\S*[:-]\d+[:-]| *\d+[:\t-]|[+-])?"
"""What grep, `cat -n` or a diff may have put before a line."""
_LINE_BYTES = 256


class Rule(NamedTuple):
    pattern: str
    """RE2 finds the places that deserve a closer look: the last group, or else the whole match."""
    secrets: Finder = lambda _, places: places
    """This goes from those places to the secrets, none of which crosses a line's end."""


def where(is_secret: Callable[[str], object]) -> Finder:
    """Keeps the places whose own text passes a test."""
    return lambda data, places: (
        (start, end) for start, end in places if is_secret(data[start:end].decode("latin-1"))
    )


def line_before(data: bytes, at: int, reach: int) -> bytes:
    """What stands before `at` on its line, as far back as `reach`."""
    return data[max(0, at - reach) : at].rpartition(b"\n")[2]


def closes_string(data: bytes, after: int) -> bool:
    """Whether the quote before `after` ends a string that the name is in: `grep "^TOKEN=" f`."""
    line = line_before(data, after, _LINE_BYTES)
    quote = line[-2:] if line.endswith(b'\\"') else line[-1:]
    return line.count(quote) % 2 == 0 and not data[after : after + 1].isalnum()


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_NOT_SECRET = word_set(
    "true false yes no on off none null nil undefined default required optional string redacted"
    " enabled disabled always never auto pass passwd password pwd secret token key"
    " blank changed empty error expired fail failed incorrect invalid missing passed set skipped"
    " unset valid"
)
_PLACEHOLDER = re.compile(
    r"\$[{(]|\$\$?(?:[A-Z_][A-Z0-9_]*|[A-Za-z_:]+|[0-9@*])(?![\w$])|`"  # A variable.
    r"|[#%]?\{|%(?:[sdrvq]$|\(|[A-Z_]+%)|(?i:your[ _-])|\[toolgist:|[\W_]*$|[xX]+$"  # A slot.
    r"""|<[\w -]+(?:>|$)|<.*>$|[\[(][\w ]*(?:[\])"']|$)"""  # A tag.
    r"|[(?:]*(?:\.[*+]|\\[A-Za-z1-9][*+{)]|\[(?:\^|\w-\w))"  # A regular expression.
)
_CAMEL_CASE = re.compile(
    r"(?:\w++\.)*+(?:[A-Z]?[a-z]++\d*+|[A-Z]++\d++){,2}"
    r"(?:[A-Z][a-z]{2,}+|By|I[dn]|O[fn]|To|Up){2,}+(?:[V$]?\d)?"
)
_UUID = r"(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
_SWITCH = r"[a-z](?=[A-Z](?![a-z]{2}))|[A-Za-z](?=\d)|\d(?=[A-Za-z])"
"""A change of case, or between letters and digits, that does not start a word."""


def is_placeholder(value: str) -> bool:
    """Whether it is a reference, a template's slot, a pattern, a switch, or masked already."""
    return value.lower() in _NOT_SECRET or bool(_PLACEHOLDER.match(value))


def is_random(value: str, min_chars: int = 16) -> bool:
    """Whether a machine may have made it up: it is long, and not a run of words."""
    if len(value) < min_chars or " " in value or "://" in value or not value.isascii():
        return False
    if _CAMEL_CASE.fullmatch(value):
        return False
    runs = re.findall(f"{_UUID}|[A-Za-z0-9]{{12,}}", value)
    has_long_run = not all(run.isalpha() and run.islower() for run in runs)
    if len(value) >= 16 and has_long_run and has_letter_and_digit(value):
        return True
    switches, symbols = len(re.findall(_SWITCH, value)), len(re.findall("[!@#$%^&*+=()]", value))
    is_code = re.search(r"[\\,;{\[]", value)
    return not is_code and switches >= 3 and switches + symbols >= min(max(4, len(value) / 4), 10)


def is_password(value: str) -> bool:
    """Whether a person may have made it up, since it is no word of prose or code."""
    return len(value) >= 6 and " " not in value and has_letter_and_digit(value)


def has_letter_and_digit(value: str) -> bool:
    return bool(re.search("[0-9]", value) and re.search("[A-Za-z]", value))


def is_path(value: str) -> bool:
    """Base64 may start with a slash too, but seldom with a word between two."""
    if re.match(r"[~.]+/|[A-Za-z]:[\\/]|/[A-Z]?[a-z]{3,}/|/.*\.", value):
        return True
    return value.startswith("/") and not (is_random(value) and value != value.lower())
