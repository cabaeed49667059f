"""Passwords after the short options of well-known programs, as `ps` and `set -x` show them."""

import re
from collections.abc import Iterator

from toolgist.text.secrets.rule import Rule, Span
from toolgist.text.secrets.values import is_path, is_placeholder

__all__ = ["SHORT_OPTIONS"]

_WORD = r"""(?:"[^"\n]+"|'[^'\n]+'|[^\s"'`;&|<\\-][^\s"'`;&|\\]*)"""
_OTHER_WORDS = r"(?:[^\n|;&]*? )??"
_MAX_WORD_BYTES = 4096


def _last_word(data: bytes, start: int, end: int) -> Span:
    """Without its quotes, or the `-p` that it is joined to."""
    if (quote := data[end - 1 : end]) in (b'"', b"'"):
        return data.rindex(quote, start, end - 1) + 1, end - 1
    first = data.rindex(b" ", start, end) + 1
    return first + len(b"-p") * data.startswith(b"-p", first), end


def _passwords(data: bytes, matches: Iterator[Span]) -> Iterator[Span]:
    for start, end in matches:
        span = _last_word(data, start, end)
        value = data[slice(*span)][:_MAX_WORD_BYTES].decode("latin-1")
        if not (is_placeholder(value) or is_path(value) or re.fullmatch(r"[A-Z_]+|\[.*", value)):
            yield span


SHORT_OPTIONS = Rule(
    rf"(?:(?:mysql|mysqldump|mysqladmin|mariadb) {_OTHER_WORDS}-p|sshpass -p ?"
    rf"|(?:docker|podman|registry|az) login {_OTHER_WORDS}(?:-p|--password) "
    rf"|redis-cli {_OTHER_WORDS}-a ){_WORD}",
    _passwords,
)
