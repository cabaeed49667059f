"""What a value looks like."""

import re

__all__ = [
    "has_letter_and_digit",
    "is_password",
    "is_path",
    "is_placeholder",
    "is_random",
    "word_set",
]


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_NOT_SECRET = word_set(
    "true false yes no on off none null nil undefined default required optional string redacted"
    " enabled disabled always never auto pass passwd password pwd secret token key"
)
# Left as text, for `re` to compile on first use: most runs of the command line need none.
_PLACEHOLDER = (
    r"\$[{(]|\$\$?(?:[A-Z_][A-Z0-9_]*|[A-Za-z_:]+|[0-9@*])(?![\w$])|`"  # A variable.
    r"|[#%]?\{|%(?:[sdrvq]$|\(|[A-Z_]+%)|(?i:your[ _-])|\[toolgist:|[\W_]*$|[xX]+$"  # A slot.
    r"""|<[\w -]+(?:>|$)|<.*>$|[\[(][\w ]*(?:[\])"']|$)"""  # A tag.
    r"|[(?:]*(?:\.[*+]|\\[A-Za-z1-9][*+{)]|\[(?:\^|\w-\w))"  # A regular expression.
)
_CAMEL_CASE = (
    r"(?:\w++\.)*+(?:[A-Z]?[a-z]++\d*+|[A-Z]++\d++){,2}"
    r"(?:[A-Z][a-z]{2,}+|By|I[dn]|O[fn]|To|Up){2,}+(?:[V$]?\d)?"
)
_UUID = r"(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
_SWITCH = r"[a-z](?=[A-Z](?![a-z]{2}))|[A-Za-z](?=\d)|\d(?=[A-Za-z])"
"""A change of case, or between letters and digits, that does not start a word."""


def is_placeholder(value: str) -> bool:
    """A reference, a template's slot, a pattern, a switch, or something that is masked already."""
    return value.lower() in _NOT_SECRET or bool(re.match(_PLACEHOLDER, value))


def is_random(value: str, min_chars: int = 16) -> bool:
    """As a machine would make it up: long, and not a run of words."""
    if len(value) < min_chars or " " in value or "://" in value or not value.isascii():
        return False
    if re.fullmatch(_CAMEL_CASE, value):
        return False
    runs = re.findall(f"{_UUID}|[A-Za-z0-9]{{12,}}", value)
    has_long_run = not all(run.isalpha() and run.islower() for run in runs)
    if len(value) >= 16 and has_long_run and has_letter_and_digit(value):
        return True
    switches, symbols = len(re.findall(_SWITCH, value)), len(re.findall("[!@#$%^&*+=()]", value))
    is_code = re.search(r"[\\,;{\[]", value)
    return not is_code and switches >= 3 and switches + symbols >= min(max(4, len(value) / 4), 10)


def is_password(value: str) -> bool:
    """As a person would make it up, and unlike a word of prose or code."""
    return len(value) >= 6 and " " not in value and has_letter_and_digit(value)


def has_letter_and_digit(value: str) -> bool:
    return bool(re.search("[0-9]", value) and re.search("[A-Za-z]", value))


def is_path(value: str) -> bool:
    """Base64 may start with a slash too, but seldom with a word between two."""
    if re.match(r"[~.]+/|[A-Za-z]:[\\/]|/[A-Z]?[a-z]{3,}/|/.*\.", value):
        return True
    return value.startswith("/") and not (is_random(value) and value != value.lower())
