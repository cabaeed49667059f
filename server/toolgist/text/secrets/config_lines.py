"""Tells a line of a configuration file, whose value is a literal, from code that looks like one."""

import re

from toolgist.text.secrets.names import secrecy
from toolgist.text.secrets.rule import LINE_PREFIX
from toolgist.text.secrets.values import word_set

__all__ = ["is_config_line"]

_REACH_BYTES = 200
_TYPES = word_set(
    "any anystr bool boolean buffer bytes classvar final float int number object secret secretbytes"
    " secretstr str string symbol text unknown"
)
_OF_A_MESSAGE = word_set(
    "bad change confirm err error expired forgot invalid missing reset unexpected wrong"
)
"""Words in the names of actions and errors, such as `INVALID_TOKEN`."""
_SYNTAX = r"[(\[{<,;]|^[|>*&!]|^0x|^[A-Za-z_]+\.[A-Za-z_.]+$"
_LINE_END = rb"""["']?[ \t]*(?:[ \t]#[^\n]*)?\r?(?:\n|\Z)"""
_USER_LINE = rf"(?m)^{LINE_PREFIX}[- \t]*user(?:name)?: *[^\s,;(]+\r?$".encode()


def is_config_line(data: bytes, name: str, match: re.Match[bytes]) -> bool:
    """`match` starts after the name, and its last group is the value."""
    assert match.lastgroup
    sign, level = data[match.start() : match.end("sign")].decode(), secrecy(name)
    text, is_bare = match[match.lastgroup].decode(errors="replace"), match.lastgroup == "bare"
    if level == "maybe" or _OF_A_MESSAGE.intersection(name.lower().split("_")):
        return False
    if name.isupper() and re.fullmatch(r"""\\?["']: ?""", sign):  # An environment, as JSON.
        return not is_bare and " " not in text
    is_constant = level != "password" and text.isidentifier() and not text.islower()
    if is_bare and (is_constant or text.lower() in _TYPES or re.search(_SYNTAX, text)):
        return False
    name_at = match.start() - len(name)
    above, _, lead = data[max(0, name_at - _REACH_BYTES) : name_at].rpartition(b"\n")
    after = data[match.end() : match.end() + _REACH_BYTES]
    if not re.match(_LINE_END, after) or above.rstrip().endswith((b",", b"{", b"(")):
        return False
    if sign == "=":  # A properties file. Code is indented, or has spaces round the sign.
        is_whole_line = re.fullmatch(rf"{LINE_PREFIX}[^\s(]*".encode(), lead)
        return level == "password" and is_bare and bool(is_whole_line)
    neighbours = b"\n".join([above.rpartition(b"\n")[2], *after.split(b"\n")[1:2]])
    is_login = level == "password" and bool(re.search(_USER_LINE, neighbours))
    return sign.rstrip() == ":" and (name.isupper() or is_login)
