"""In a configuration file there is no code, so any literal under a secret's name is secret."""

import functools
import re
from collections.abc import Iterator

from toolgist.text.patterns import Pattern, compile_pattern
from toolgist.text.secrets.names import NAME_PATTERN, TYPES, is_secret_setting, secrecy, words_of
from toolgist.text.secrets.rule import Span, word_set

__all__ = ["CONFIG_SUFFIXES", "config_values", "is_config_file"]

CONFIG_SUFFIXES = (
    "ya?ml|toml|ini|cfg|cnf|conf|config|properties|json[c5]?|hcl|tf|tfvars|tfstate|xml"
)

_CONFIG_FILE = re.compile(
    rf"(?:\.(?:{CONFIG_SUFFIXES})|(?:^|/)config)(?:\.(?:bak|old|orig|local))?$"
)
_OTHER_DATA = re.compile(
    r"(?:^|/)(?:_?locales?|i18n|l10n|langs?|translations?)/"
    r"|(?:^|/)(?:package|strings|(?:messages[._-])?[a-z]{2}[_-][a-z]{2}|messages|en|de|fr|es)\.\w+$"
    r"|(?:lock|shrinkwrap|schema|nls|tmlanguage)\.\w+$"
)
"""Translations, lists of packages and schemas name a password without holding one."""
_OF_A_LABEL = word_set(
    "bad change confirm enter err error existing expired forgot hide invalid missing reset show"
    " unexpected wrong"
)
_NO_CREDENTIAL = re.compile(r"read|write|inherit|[\^~<>=v]*\d+\.[\d.x*]+|[\^~<>=]+\d.*|\w+://.*")
_REACH_BYTES = 4096
_KEY_START = re.compile(
    rb"""(?:^[ \t]*(?P<comment>[#;]+ *)?(?:- +)?|(?P<inline>[{,] *))["']?[\w.-]*\Z"""
)
_VALUE = re.compile(
    rb"""["']?(?P<sign>[ \t]*[:=][ \t]*|>|[ \t]+)(?:(?:&[\w-]+|!!str) +)?"""
    rb"""(?:"{1,3}(?!")(?P<double>(?:[^"\\\n]|\\.)++)"|'{1,3}(?!')(?P<single>(?:[^'\n]|'')++)'"""
    rb"""|(?P<block>[|>][-+]?[ \t]*\r?\n)|(?P<bare>[^\s"'\[{*!&<#][^\r\n]*))"""
)
_COUNT = re.compile(rb"""["']?\s*[:=]\s*\d+\b""")
_PAIR = re.compile(
    rb"""name"?: *["']?(?P<before>[\w.-]++)["']?,?\s++(?:#.*+\s++){,3}"?(?P<key>value)\b"""
    rb"""|- (?P<first>value):.*+\s++name: *["']?(?P<after>[\w.-]++)"""
)
"""A list's item that has a `name` and a `value`."""
_INDENTED = re.compile(rb"( *)(\S[^\r\n]*)\r?\n?")


def is_config_file(path: str) -> bool:
    path = path.replace("\\", "/").lower()
    return bool(_CONFIG_FILE.search(path)) and not _OTHER_DATA.search(path)


def config_values(path: str, data: bytes) -> Iterator[Span]:
    for match in _names().finditer(data):
        start, end = match.span()
        name = data[start:end][-_REACH_BYTES:].decode()
        name = "password" if name == "pass" and not _COUNT.match(data, end) else name
        if secrecy(name) in ("password", "secret") and _OF_A_LABEL.isdisjoint(words_of(name)):
            yield from _literal(path, data, name, start, end)
    if b"value" in data:
        for pair in _PAIR.finditer(data):
            name = (pair["before"] or pair["after"]).decode()
            at = pair.span("key" if pair["before"] else "first")
            if secrecy(name) in ("password", "secret"):
                yield from _literal(path, data, name, *at)


def _literal(path: str, data: bytes, name: str, start: int, end: int) -> Iterator[Span]:
    value = _VALUE.match(data, end, end + _REACH_BYTES)
    if not value or not (form := value.lastgroup):
        return
    lead = data[max(0, start - 200) : start].rpartition(b"\n")[2]
    key, sign = _KEY_START.search(lead), value["sign"]
    is_element = sign == b">" and lead.endswith(b"<")
    is_attribute = sign == b"=" and form != "bare" and path.endswith((".xml", ".config"))
    is_directive = path.endswith(".conf") and secrecy(name) == "password"
    if not (is_element or is_attribute or (key and (sign.strip() or is_directive))):
        return
    if form == "bare" and path.endswith((".tf", ".hcl")):  # There it is an expression.
        return
    if form == "block":
        yield from _block(data, value.end(), len(lead))
        return
    literal = value[form]
    if form == "bare":
        ending = rb"<" if is_element else rb"[,}]" if key and key["inline"] else rb"[ \t]#"
        literal = re.split(ending, literal, maxsplit=1)[0].rstrip()
    text = literal.decode(errors="replace")
    may_be_prose = (
        secrecy(name) != "password" or "password" in text.lower() or (key and key["comment"])
    )
    if (" " in text and may_be_prose) or text.lower() in TYPES or _NO_CREDENTIAL.fullmatch(text):
        return
    if is_secret_setting(name, text):
        yield value.start(form), value.start(form) + len(literal)


def _block(data: bytes, position: int, indent: int) -> Iterator[Span]:
    """The lines of a YAML block, whose key stands at `indent`."""
    while (line := _INDENTED.match(data, position)) and len(line[1]) > indent:
        if b"-----" not in line[2] and b"{{" not in line[2]:
            yield line.span(2)
        position = line.end()


@functools.cache
def _names() -> Pattern:
    return compile_pattern(NAME_PATTERN, latin1=True)
