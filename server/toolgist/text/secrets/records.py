"""Secrets that are named without a sign between name and value: .netrc, `name`/`value`, SQL."""

import re
from collections.abc import Iterator

from toolgist.text.secrets.names import is_secret_setting
from toolgist.text.secrets.rule import LINE_PREFIX, Rule, Span
from toolgist.text.secrets.values import is_placeholder

__all__ = ["NAMED_VALUES", "NETRC_PASSWORDS", "SQL_PASSWORDS"]

_GAP = rf"(?:[ \t]+|[ \t\r]*\n{LINE_PREFIX}[ \t]*)"


def _netrc_passwords(data: bytes, matches: Iterator[Span]) -> Iterator[Span]:
    for _, end in matches:
        password = re.compile(rb'"(?:[^"\\\n]|\\.)*+"|\S*').match(data, end)
        if password and not is_placeholder(password[0].decode("latin-1").strip('"')):
            yield password.span()


NETRC_PASSWORDS = Rule(
    rf"(?:(?:machine [\w.-]+|default){_GAP}login +\S+|machine [\w-]+\.[\w.-]+){_GAP}password[ \t]+",
    _netrc_passwords,
)


def _named_values(data: bytes, matches: Iterator[Span]) -> Iterator[Span]:
    name_pattern = re.compile(rb"[A-Z0-9_]{2,}")
    value_pattern = re.compile(rb""""([^"\n]*)"|'([^'\n]*)'|(\S+)""")
    for start, end in matches:
        name, value = name_pattern.search(data, start, end), value_pattern.match(data, end)
        if name and value and value.lastindex:
            text = value[value.lastindex].decode(errors="replace")
            if is_secret_setting(name[0].decode(), text):
                yield value.span(value.lastindex)


# An environment as Kubernetes and ECS list it.
NAMED_VALUES = Rule(
    r'[Nn]ame"?: *"?[A-Z0-9_]*(?:PASS|PWD|SECRET|TOKEN|KEY)[A-Z0-9_]*"?,?'
    rf'(?:{_GAP})?"?[Vv]alue"?: *',
    _named_values,
)


def _sql_passwords(data: bytes, matches: Iterator[Span]) -> Iterator[Span]:
    for start, end in matches:
        first = data.rindex(b"'", start, end - 1) + 1
        if not is_placeholder(data[first : end - 1].decode("latin-1")):
            yield first, end - 1


SQL_PASSWORDS = Rule(
    r"""(?:PASSWORD|IDENTIFIED BY|(?:with|encrypted) password|user \S+ identified by) '[^\s'"]+'""",
    _sql_passwords,
)
