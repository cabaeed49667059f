"""Secrets that the name before them gives away.

A setting's value (`API_KEY=...`) is masked unless it is plainly something else. Anywhere else the
text may be source code, so a literal is masked only if it looks like a secret itself.
"""

import binascii
import re
from collections.abc import Iterator

from toolgist.text.secrets.names import NAME_PATTERN, TYPES, is_secret_setting, secrecy
from toolgist.text.secrets.rule import (
    LINE_PREFIX,
    Rule,
    Span,
    closes_string,
    is_password,
    is_path,
    is_placeholder,
    is_random,
    line_before,
    word_set,
)

__all__ = ["ASSIGNMENTS"]

_REACH_BYTES = 256
"""No more is looked at round a name, so that a line full of names is not read once for each."""

_ADJACENT = re.compile(
    rb"""[\\"'\]]*+(?P<sign>[ \t]*+(?::[=-]|=>|\??=|[:>]|\| )[ \t]*+|[ \t]++)"""
    rb"""(?:\\"(?P<escaped>[^"\\\n]*+)"""
    rb"""|[bru]?"(?P<double>(?:[^"\\\n]|\\.)*+)"""
    rb"""|[bru]?'(?P<single>[^'\n]*+)"""
    rb"""|(?P<bare>(?:(?!</\w|\}(?![^\s"']))"""
    rb"""(?:[^\s"'\\;&]|\\(?![nr"])|["'](?=\w)|[;&](?![\w ]{1,30}=|[\s&]|\Z)))*+))"""
)
_LITERAL = re.compile(
    rb"""(["'`])(?![,.:;)\]}])([^\s"'`\\]{6,}+)\\?\1|>([^\s"'<>]{6,}+)</|(;|(?<![=(\r])\r?\n)"""
)
"""A string or an element's text, or else the end of the statement."""
_TYPE = r"""(?::[ \w.&'|?<>\[\]*]*|(?: \w+){1,2} |\[\w*\] *)=(?!=)"""
_OTHER_NAME = r"""(?<![\w:])(?!(?i:value|default))\w++[\\"']*+\s*+(?::(?!:)|=)|^\.|^\[["']"""
_EXPRESSION = (
    r"""[=:|]|[A-Za-z_.]++\d{,3}[A-Za-z_.]*+(?:[(\[][\w.,"'()\[\]]*|[,)]+)$"""
    r"|(?:0x[0-9A-Fa-f]+|\d+),$"  # A member of an enumeration.
    r"|(?:args|config|env|import|os|process|secrets|self|settings|this)\.[A-Za-z_.]+$"
)
_CODE = r"""^0x|\w::\w|[\[{<,"'`]|^[\w.*&!:>-]{3,}\(|^\(|(?i:pass(?:wd|word)\d$|int\d|array)"""
_IDENTIFIER = r"[A-Za-z_.]*(?:\d{1,3}[A-Za-z_.]*)?"
_OF_A_MESSAGE = word_set(
    "bad change confirm err error expired forgot invalid missing reset unexpected wrong"
)
"""Words in the names of actions and errors, such as `INVALID_TOKEN`."""
_MORE_WORDS = re.compile(rb"(?: [A-Za-z0-9]+)+[!?.]?(?=\r?$)", re.MULTILINE)
_PROGRAMS = word_set(
    "bash bundle cargo curl deno docker dotnet go gradle java make mvn mysql node npm npx pg_dump"
    " php pnpm poetry psql pytest python python3 rails rake ruby sh ssh sshpass sudo uv yarn"
)
_SYNTAX = r"[(\[{<,;]|^[|>*&!]|^0x|^[A-Za-z_]+\.[A-Za-z_.]+$"
_LINE_END = rb"""["']?[ \t]*(?:[ \t]#[^\n]*)?\r?(?:\n|\Z)"""
_USER_LINE = rf"(?m)^{LINE_PREFIX}[- \t]*user(?:name)?: *[^\s,;(]+\r?$".encode()


def _values(data: bytes, names: Iterator[Span]) -> Iterator[Span]:
    masked_to = 0
    for start, end in names:
        if data[start - 1 : start + 1] == b"\\n":  # A line end, within a JSON string.
            start += 1
        name = data[max(start, end - _REACH_BYTES) : end].decode()
        is_getter = name.lower().startswith("get") and data[end : end + 1] == b"("
        if end <= masked_to or is_getter or not secrecy(name):
            continue
        if span := _adjacent_value(data, name, end) or _later_literal(data, name, end):
            masked_to = span[1]
            yield span


def _adjacent_value(data: bytes, name: str, at: int) -> Span | None:
    match = _ADJACENT.match(data, at, at + _REACH_BYTES)
    if not match or not (form := match.lastgroup):
        return None
    sign, value = match["sign"].decode(), match[form].decode(errors="replace")
    if re.match(_EXPRESSION, value) if form == "bare" else closes_string(data, match.start(form)):
        return None
    if name.endswith("_COOKIE") and "=" in value.rstrip("="):
        return None  # A whole header, whose cookies are judged one by one.
    is_setting = (name.isupper() and sign == "=") or _is_config_line(data, name, match)
    if (is_setting and is_secret_setting(name, value)) or (
        _looks_secret(name, sign, value) and (form != "bare" or _is_bare_literal(name, sign, value))
    ):
        start, end = (_ADJACENT.match(data, at) or match).span(form)
        is_phrase = is_setting and form == "bare" and sign == "=" and secrecy(name) == "password"
        return start, _phrase_end(data, at - len(name), end) if is_phrase else end
    return None


def _phrase_end(data: bytes, name_at: int, end: int) -> int:
    """On a line of its own, `PASSWORD=two words` is one value, unless a command follows it."""
    lead = line_before(data, name_at, _REACH_BYTES)
    more = _MORE_WORDS.match(data, end, end + _REACH_BYTES)
    if not more or not re.fullmatch(rf"{LINE_PREFIX}(?:\S+:)?(?: *- )?".encode(), lead):
        return end
    return end if more[0].split()[0].decode() in _PROGRAMS else more.end()


def _is_config_line(data: bytes, name: str, match: re.Match[bytes]) -> bool:
    """Tells a line of a configuration file from code. `match` is that of `_ADJACENT`."""
    assert match.lastgroup
    sign, level = data[match.start() : match.end("sign")].decode(), secrecy(name)
    text, is_bare = match[match.lastgroup].decode(errors="replace"), match.lastgroup == "bare"
    if level == "maybe" or _OF_A_MESSAGE.intersection(name.lower().split("_")):
        return False
    if name.isupper() and re.fullmatch(r"""\\?["']: ?""", sign):  # An environment, as JSON.
        return not is_bare and " " not in text
    is_constant = level != "password" and text.isidentifier() and not text.islower()
    if is_bare and (is_constant or text.lower() in TYPES or re.search(_SYNTAX, text)):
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


def _is_bare_literal(name: str, sign: str, value: str) -> bool:
    """Settings files write `a: b` and `a=b`, whereas after `a = ` a bare word is usually code."""
    if re.search(_CODE, value) or (sign.isspace() and re.match(r"[\w-]+=[^=]", value)):
        return False
    takes_a_word = name.isupper() or name.startswith("-") if sign.isspace() else sign[0] != " "
    if takes_a_word and _takes_password(name, value) and "(" not in value:
        return True
    return is_random(value, 10) and not re.fullmatch(_IDENTIFIER, value)


def _later_literal(data: bytes, name: str, at: int) -> Span | None:
    """Finds one in the same statement that no other name claims: `getenv("API_KEY", "...")`."""
    for match in _LITERAL.finditer(data, at + 1, at + _REACH_BYTES):
        if match[4] or not (group := match.lastindex):
            return None
        gap = data[at : match.start() + (group == 3)].decode("latin-1")
        rest = re.sub(f"^{_TYPE}", "=", gap)
        if re.search(_OTHER_NAME, rest) or len(re.findall(r"\w+", rest)) > 5:
            return None
        if _looks_secret(name, rest, match[group].decode(errors="replace")):
            return match.span(group)
    return None


def _looks_secret(name: str, gap: str, value: str) -> bool:
    """`gap` is what stands between the two."""
    level, is_word = secrecy(name), name.isalpha() and name[1:].islower()
    if is_path(value) or (is_placeholder(value) and (re.search("[{<]", value) or len(value) < 32)):
        return False
    if level == "maybe" and name.lower().endswith("auth") and _is_encoded_login(value):
        return True
    if level == "maybe" and not name.isupper():  # A `key` or an `auth` may be anything.
        is_login = name.lower().endswith(("authorization", "_auth", "credentials", "pass"))
        return is_login and gap.strip() in (":", "=") and is_random(value)
    if is_word and level != "password" and not re.search("[=:(,>]", gap):
        return False  # Prose: `secret "app-7h9fk2m4bt" not found`.
    is_given = re.fullmatch(r"\s*(?::[=-]|=>?|[:>])\s*", gap) or (
        not is_word and not value.isupper() and re.fullmatch(r"""[\s"',)\]|?]*(?:or )?""", gap)
    )
    if is_given and _takes_password(name, value) and is_password(value):
        return True
    return is_random(value, 16 if level == "maybe" else 10)


def _takes_password(name: str, value: str) -> bool:
    return secrecy(name) == "password" or (name.endswith("_AUTH") and "auth" not in value.lower())


def _is_encoded_login(value: str) -> bool:
    """Whether it is `name:password` in base64, as Docker and npm keep a login."""
    try:
        login = binascii.a2b_base64(value, strict_mode=True)
    except ValueError:
        return False
    return bool(re.fullmatch(rb"[\w.@$+-]+:[ -~]{3,}", login))


ASSIGNMENTS = Rule(NAME_PATTERN, _values)
