"""Secrets that their own form gives away: tokens, URLs, headers, options and records."""

import binascii
import re
from collections.abc import Iterator

from toolgist.text.secrets.names import is_secret_setting
from toolgist.text.secrets.rule import (
    LINE_PREFIX,
    Rule,
    Span,
    has_letter_and_digit,
    is_path,
    is_placeholder,
    is_random,
    where,
)

__all__ = ["SHAPES"]

_ALNUM = "[A-Za-z0-9]"
_URL_SAFE = "[A-Za-z0-9_-]"

# Prefixes, and what follows them. These are known wherever they stand.
_DISTINCT = {
    "ghp_ gho_ ghu_ ghs_ ghr_": _ALNUM + "{20,}",
    "github_pat_": r"\w{22,}",
    "glpat- gldt- glrt- glptt-": _URL_SAFE + r"{20,}(?:\.\w\w\.\w+)?",
    "sk_live_ sk_test_ rk_live_ rk_test_ whsec_": _ALNUM + "{16,}",
    "xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-": "[0-9][A-Za-z0-9-]{9,}",
    "pypi-AgE GOCSPX- dckr_pat_ sntrys_ sntryu_ ATATT3 ya29.": _URL_SAFE + "{20,}",
    "dop_v1_ doo_v1_ dor_v1_ shpat_ shpss_ shpca_ lin_api_ glsa_": r"\w{32,}",
    "AGE-SECRET-KEY-1": "[A-Z0-9]{50,}",
    "eyJ": rf"{_URL_SAFE}{{8,}}\.eyJ{_URL_SAFE}{{4,}}\.{_URL_SAFE}{{8,}}",  # A signed JWT.
}
# These could be the end of a word, or occur by chance in base64.
_AT_WORD_START = {
    "AKIA ASIA": r"[A-Z0-9]{16}\b",
    "AIza": _URL_SAFE + r"{35,45}(?:\b|$)",
    "sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or- sk-live- sk-test-": _URL_SAFE + "{16,}",
    "sk-": rf"{_ALNUM}{{20}}{_URL_SAFE}*",
    "npm_ hf_ gsk_ xai- pplx- r8_ sbp_": _ALNUM + "{30,}",
    "hvs. hvb.": _URL_SAFE + "{24,}",
    "SG.": rf"{_URL_SAFE}{{20,}}\.{_URL_SAFE}{{20,}}",
}

_GAP = rf"(?:[ \t]+|[ \t\r]*\n{LINE_PREFIX}[ \t]*)"
_OTHER_WORDS = r"(?:[^\n|;&]*? )??"
_SHELL_WORD = r"""(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'`;&|<\\-][^\s"'`;&|\\]*))"""
_MAX_WORD_CHARS = 4096
_BEARER_TOKEN = r" +([A-Za-z0-9._~+/-]{6,}=*)"

_COOKIE_VALUE = r"""[^\s;,"'`\\\]]*"""
_COOKIE = rf"""[\w.%-]+=(?:\\?"{_COOKIE_VALUE}\\?"|{_COOKIE_VALUE})"""
_COOKIE_PARTS = re.compile(rf"""([\w.%-]++)=(?:\\?")?+({_COOKIE_VALUE}+)""".encode())
_ATTRIBUTES = (b"domain", b"path", b"expires", b"max-age")
_SESSION_NAME = rb"(?i)sess|sid\b|auth|token|jwt|[cx]srf|login|remember"
_OBJECT_BYTES = 1 << 15
_SECRET_DATA = re.compile(rb"(?m)^( *)(?:data|stringData):\r?((?:\n\1 .*+)++)")
_SECRET_ENTRY = re.compile(rb"""(?m)^ +[\w.-]+: +["']?([^\s"'|>{$<][^\r\n"']*)""")
_NAME_AND_VALUE = re.compile(rb"""(?s).*?([A-Z0-9_]{2,}).*?[Vv]alue"?: *["']?""")


def _any_of(shapes: dict[str, str]) -> str:
    return "|".join(
        f"(?:{prefixes.replace(' ', '|').replace('.', '[.]')}){rest}"
        for prefixes, rest in shapes.items()
    )


def _is_literal(value: str) -> bool:
    return not is_placeholder(value.strip('"'))


def _is_url_token(name: str) -> bool:
    """Git hosts take a token in place of the user's name."""
    return is_random(name) and len(re.findall(r"\d+", name)) > 2


def _is_http_credential(value: str) -> bool:
    return not (is_placeholder(value) or re.fullmatch(r"[A-Z_]+|[a-z]{,11}\.?", value))


def _is_option_password(value: str) -> bool:
    value = value[:_MAX_WORD_CHARS]
    return not (is_placeholder(value) or is_path(value) or re.fullmatch(r"[A-Z_]+|\[.*", value))


def _is_encoded_file(value: str) -> bool:
    """Whether it is a private key or Docker's logins in base64, as Kubernetes keeps them."""
    opening = binascii.a2b_base64(value[: min(64, len(value.rstrip("=")) // 4 * 4)])
    return b"PRIVATE KEY" in opening or opening.startswith(b'{"auths"')


def _is_session(name: bytes, value: bytes) -> bool:
    """A preference such as `theme=dark` is left, since it may be what is being debugged."""
    text = value.decode("latin-1")
    if name.lower() in _ATTRIBUTES or is_placeholder(text) or re.search(r"[({<]", text):
        return False
    if is_random(text):
        return True
    is_code = re.fullmatch(r"[A-Za-z]+(?:[._][A-Za-z]+)+\)*", text)
    is_long = len(text) >= (6 if has_letter_and_digit(text) else 8)
    return bool(re.search(_SESSION_NAME, name)) and is_long and not is_code


def _header_cookies(data: bytes, places: Iterator[Span]) -> Iterator[Span]:
    cookies = (cookie for place in places for cookie in _COOKIE_PARTS.finditer(data, *place))
    return (cookie.span(2) for cookie in cookies if _is_session(cookie[1], cookie[2]))


def _jar_cookies(data: bytes, places: Iterator[Span]) -> Iterator[Span]:
    for start, end in places:
        name, value = data[start:end].split(b"\t")
        if _is_session(name, value):
            yield end - len(value), end


def _named_values(data: bytes, places: Iterator[Span]) -> Iterator[Span]:
    for start, end in places:
        if lead := _NAME_AND_VALUE.match(data, start, end):
            value = data[lead.end() : end].decode(errors="replace")
            if is_secret_setting(lead[1].decode(), value):
                yield lead.end(), end


def _secret_objects(data: bytes, places: Iterator[Span]) -> Iterator[Span]:
    """The values in a Kubernetes Secret, whose `data` may stand above its `kind` or below."""
    for start, end in places:
        indent = end - start - len(b"\nkind: Secret")
        first, last = start, data.find(b"\n", end)
        for line in reversed(data[max(0, start - _OBJECT_BYTES) : start].split(b"\n")):
            if not _is_in_object(line, indent):
                break
            first -= len(line) + 1
        for line in data[last + 1 : last + _OBJECT_BYTES].split(b"\n") if last > 0 else ():
            if not _is_in_object(line, indent):
                break
            last += len(line) + 1
        for block in _SECRET_DATA.finditer(data, max(0, first), max(end, last)):
            yield from (entry.span(1) for entry in _SECRET_ENTRY.finditer(data, *block.span(2)))


def _is_in_object(line: bytes, indent: int) -> bool:
    is_next_item = line[indent:].startswith((b"---", b"kind:"))
    return len(line) - len(line.lstrip(b" ")) >= indent and not is_next_item


SHAPES = (
    Rule(rf"{_any_of(_DISTINCT)}|\b(?:{_any_of(_AT_WORD_START)})"),
    Rule(
        r"(?:hooks\.slack\.com/services/\w+/\w+|discord(?:app)?\.com/api/webhooks/\d+)"
        r"/([A-Za-z0-9_-]{20,})"
    ),
    Rule(r"""://[^\s/:"'`<>\[]*:([^\s/"'`<>]+)@""", where(_is_literal)),
    Rule(r"://([A-Za-z0-9_-]+)(?::|:x-oauth-basic)?@", where(_is_url_token)),
    # A connection string, as ADO.NET, JDBC and libpq have it.
    Rule(
        r"""(?i:(?:server|host|source|port|user|username|id|database|dbname|catalog)="""
        r"""(?:[^\s;&"'(,]|,\d)*"""
        r"""(?:; ?|&amp;|[& ])(?:password|pwd)=)([^\s;&"'<`\\]{4,})""",
        where(_is_option_password),
    ),
    # Go's MySQL driver has no scheme: `name:password@tcp(host)`.
    Rule(r"""\w:([^\s:/"'`<>]+)@tcp\(""", where(_is_literal)),
    Rule(
        r"(?:[?&;](?:sig|(?:X-Amz-|X-Goog-)?Signature)=|(?i:x-session-id): )([\w%+/=.~-]{16,})",
        where(has_letter_and_digit),
    ),
    Rule(r"""curl (?:[^\n|;&]* )?(?:-u|--user) ["']?[^\s:"']+:([^\s"'`]+)""", where(_is_literal)),
    Rule(
        r"""(?i:authorization[\\"'\]]* *[:=,] *[\\"'`]*"""
        rf"(?:basic|token|bot|apikey|negotiate|bearer)){_BEARER_TOKEN}",
        where(_is_http_credential),
    ),
    Rule("(?i:bearer)" + _BEARER_TOKEN, where(is_random)),
    Rule(
        r"""(?:(?i:cookies?)[\\"'\]]* ?[:=] ?|(?:Added |Replaced |--)cookie """
        r"|curl (?:[^\n|;&]* )?-b )"
        rf"""[\[\\"']*({_COOKIE}(?:(?:; ?|["'], ?["'])(?:{_COOKIE}|HttpOnly|Secure))*)""",
        _header_cookies,
    ),
    Rule(r"\t(?:TRUE|FALSE)\t\d+\t([!-~]+\t[!-~]+)", _jar_cookies),
    # A password's option, and the short ones of well-known programs, as `ps` shows them.
    Rule(
        rf"(?:(?:mysql|mysqldump|mysqladmin|mariadb) {_OTHER_WORDS}-p|sshpass -p ?"
        rf"|(?:docker|podman|registry|az) login {_OTHER_WORDS}(?:-p|--password) "
        r"| (?:--|-D)[\w.-]*[Pp]assword="
        rf"|redis-cli {_OTHER_WORDS}-a ){_SHELL_WORD}",
        where(_is_option_password),
    ),
    # An entry of a .netrc file.
    Rule(
        rf"(?:(?:machine [\w.-]+|default){_GAP}login +\S+|machine [\w-]+\.[\w.-]+){_GAP}"
        r'password[ \t]+("(?:[^"\\\n]|\\.)*"|\S+)',
        where(_is_literal),
    ),
    # An environment as Kubernetes and ECS list it.
    Rule(
        r'[Nn]ame"?: *"?[A-Z0-9_]*(?:PASS|PWD|SECRET|TOKEN|KEY)[A-Z0-9_]*"?,?'
        rf"""(?:{_GAP})?"?[Vv]alue"?: *(?:"[^"\n]*|'[^'\n]*|\S+(?: [^\s#]\S*)*)""",
        _named_values,
    ),
    Rule(r"(\n *kind: Secret)\r?(?:\n|$)", _secret_objects),
    Rule(
        r"(?:PASSWORD|IDENTIFIED BY|(?:with|encrypted) password|user \S+ identified by)"
        r""" '([^\s'"]+)'""",
        where(_is_literal),
    ),
    # `-----BEGIN` and `{"auths"` in base64.
    Rule(r"(?:LS0tLS1CRUdJTi|eyJhdXRocy)[A-Za-z0-9+/]+=*", where(_is_encoded_file)),
)
