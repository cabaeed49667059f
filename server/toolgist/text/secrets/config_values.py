"""In a configuration file, any literal under a secret's name is secret.

The name is a key with its value after it, or the label of a record that has a `value`.
"""

import functools
import re
from collections.abc import Iterator

from toolgist.text.patterns import Pattern, compile_pattern
from toolgist.text.secrets.names import NAME_PATTERN, TYPES, is_secret_setting, secrecy, words_of
from toolgist.text.secrets.rule import Span, closes_string, line_before, word_set

__all__ = ["config_values", "printed_values"]

_PLURAL = r"[\w-]*(?i:passwords|(?:api|access|auth|secret)[_-]?(?:keys|tokens))\b"
_OF_A_LABEL = word_set(
    "bad change confirm enter err error existing expired forgot hide incorrect invalid missing"
    " reset show unexpected wrong"
)
_TAKES_NO_SECRET = re.compile(
    r"--(?:ask|disabled|no|prompt|skip)-password|(?:Condition|Import|Load)Credential"
    r"|(?:in|out)put_token"
)
"""A program's switches, systemd's names for credentials, and the fields by which an API pages."""
_FORWARDS = re.compile(r"(?:proxy|[a-z]+gi|grpc|memcached)_pass")
"""In nginx, these pass a request on."""
_NO_CREDENTIAL = re.compile(r"read|write|inherit|[\^~<>=v]*\d+\.[\d.x*]+|[\^~<>=]+\d.*|\w+://.*")
_VARIABLE = re.compile(r"[A-Z]+(?:_[A-Z]+)+")
_COUNT = re.compile(rb"""["']?\s*[:=]\s*\d+\b""")
_JSON = re.compile(rb"""\s*[\[{][\s\[{]*["']""")
_SETTING = re.compile(rb"""\s*(?:- )?["']?[\w./:@-]+["']?(?: ?=|:(?: |$))|\s*[\[\]{},]+\s*$""")
_REACH_BYTES, _RECORD_BYTES = 4096, 200

# What may stand before a key: a comment's mark, a list's dash, one word, or a bracket.
_KEY_START = re.compile(
    rb"""(?:^[ \t]*(?P<comment>[#;]+(?!define) *)?(?:- +)?(?P<word>#?\w+ +)??"""
    rb"""|(?P<inline>[{,(\[] *))\\?["':$]?[\w.:-]*\Z"""
)
_QUOTED = (
    rb""""{1,3}(?!")(?P<double>(?:[^"\\\n]|\\.)++)"|'{1,3}(?!')(?P<single>(?:[^'\n]|'')++)'"""
    rb"""|\\"(?P<escaped>[^"\\\n]++)"""
)
_SIGN = rb"""\\?["']?\]?[ \t]*+(?:=>|(?:: *[\w|\[\]]+ +|[:?])?=|:)[ \t]*+|["']?,[ \t]*+|[ \t]++"""
_BEFORE_VALUE = rb"&[\w-]+ +|!!str +|[\w.]+ *(?:\|\||\?\?) *"
"""A YAML anchor or tag, or a variable for which the literal is the default."""
_VALUE = re.compile(
    rb"""(?P<sign>%s)(?:%s)?(?:"?\$\{\w+:[-=]?(?!\?)(?P<default>[^}$\n]+)\}"""
    rb"""|(?:"{3}|'{3})\r?\n\s*+(?P<long>[^"'\r\n]+)|\s*+(?:%s)|(?P<list>\[)"""
    rb"""|(?P<block>[|>][-+]?[ \t]*\r?\n)|(?P<below>\r?\n)"""
    rb"""|(?!(?<=:)\?)(?P<bare>[^\s"'\[{*!&<#][^\r\n]*))""" % (_SIGN, _BEFORE_VALUE, _QUOTED)
)
_ITEM = re.compile(rb"\s*(?:%s)\s*,?" % _QUOTED)
_INDENTED = re.compile(rb"( *)(\S[^\r\n]*)\r?\n?")
_SCALAR = re.compile(rb"""(?:- +)?["']?([^\s"'#\[{*!&-][^\s"']*(?<!:))["']?(?:\s+#.*)?\s*\Z""")
_OPEN_TAG = re.compile(rb"<(?:\w+:)?[\w.-]*\Z")
_SETTING_TAG = re.compile(rb"<(?:\w+:)?(?:prop|entry|param|option|var|setting|env)[^<>]*\Z")
_TEXT = re.compile(
    rb"""["']?(?: [^<>]*)?(?<!/)>\s*+(?:<!\[CDATA\[)?((?:(?!\]\]>)[^<\r\n])*[^<\s\]])"""
)

# A record such as `{name: A, value: B}` or `<key>A</key><string>B</string>`, in either order.
_LABEL_KEY = rb"""(?:\b|(?<=[a-z])(?=[A-Z]))(?i:name|key)["']? *[:=>]"""
_LABEL = re.compile(rb"""(?:%s|\bvariable ) *["']?[\w.:/-]*\Z""" % _LABEL_KEY)
_RECORD_START = re.compile(
    rb"""["']?:?[ \t]*\{|</[\w-]+>|:[ \t]*\r?\n(?=( +)(?:\w+: .*\n\1){,4}(?i:value|default):)"""
)
_RECORD_EDGE = re.compile(rb"[{}]|/>|</|(?m:^ *- |:\s*$)|%s" % _LABEL_KEY)
_VALUE_KEY = re.compile(rb"""\b(?:\w*[Vv]alue|[Dd]efault)(?=["']? *[:=>])|(?<=<)string\b""")


def config_values(syntax: str, data: bytes) -> Iterator[Span]:
    """`syntax` is what `syntax_of` says of the file."""
    return (span for _, span in _values(syntax, data))


def printed_values(data: bytes) -> Iterator[Span]:
    """Those of an output that is JSON or a list of settings, and so is as a file of them."""
    lines = [line for line in data[:_REACH_BYTES].splitlines() if line.strip()]
    settings = sum(1 for line in lines if _SETTING.match(line))
    if _JSON.match(data) or settings * 2 > len(lines):
        for name, (start, end) in _values("nested", data):
            # A server's reply may have a message under a field's name, code, or a model's tokens.
            if name != "token" and not re.search(rb"[ (]", data[start:end]):
                yield start, end


def _values(syntax: str, data: bytes) -> Iterator[tuple[str, Span]]:
    for match in _names().finditer(data):
        start, end = match.span()
        name = data[start:end][-_REACH_BYTES:].decode()
        name = "password" if name == "pass" and not _COUNT.match(data, end) else name
        is_plural = bool(re.fullmatch(_PLURAL, name))
        name = name[:-1] if is_plural else name
        if _holds_a_secret(name, syntax):
            keys = filter(None, [(start, end), _value_key(data, start, end)])
            spans = (span for key in keys for span in _literals(syntax, data, name, key, is_plural))
            yield from ((name, at) for at in spans if _is_secret(syntax, name, data[slice(*at)]))


def _holds_a_secret(name: str, syntax: str) -> bool:
    # In code, a plain `token` is as often a parser's.
    if _TAKES_NO_SECRET.fullmatch(name) or (syntax == "code" and name == "token"):
        return False
    return secrecy(name) in ("password", "secret") and _OF_A_LABEL.isdisjoint(words_of(name))


def _value_key(data: bytes, start: int, end: int) -> Span | None:
    """Where the record that this name labels says `value`."""
    before = max(0, start - _RECORD_BYTES)
    label, opening = _LABEL.search(data, before, start), _RECORD_START.match(data, end)
    if not (label or (opening and not opening[0].startswith(b"<"))):
        return None
    first = opening.end() if opening else end
    edge = _RECORD_EDGE.search(data, first, first + _RECORD_BYTES)
    key = _VALUE_KEY.search(data, first, edge.end() if edge else first + _RECORD_BYTES)
    if label and not (key or opening):
        edges = [before, *(one.end() for one in _RECORD_EDGE.finditer(data, before, label.start()))]
        key = _VALUE_KEY.search(data, edges[-1], label.start())
    return key.span() if key else None


def _literals(syntax: str, data: bytes, name: str, at: Span, is_plural: bool) -> Iterator[Span]:
    """What the key `at` that place is set to."""
    start, end = at
    lead = line_before(data, start, _RECORD_BYTES)
    is_element = _OPEN_TAG.search(lead) or (_SETTING_TAG.search(lead) and _LABEL.search(lead))
    if is_element and (text := _TEXT.match(data, end, end + _REACH_BYTES)):
        yield text.span(1)
        return
    value = _VALUE.match(data, end, end + _REACH_BYTES)
    if not value or not (form := value.lastgroup):
        return
    if form in ("double", "single") and closes_string(data, value.start(form)):
        return
    key, sign = _key_start(syntax, lead, name, value["sign"]), value["sign"]
    is_assigned = sign == b"=" or (b"=" in sign and form in ("double", "single"))
    if not (key or is_assigned or _is_option(syntax, lead, name, sign)):
        return
    if sign.isspace() and name.startswith("-") and value[form].startswith(b"--"):
        return  # The next option.
    if form == "list":
        yield from _items(data, value.end()) if is_plural else ()
    elif form in ("block", "below"):
        if b":" in sign and syntax == "nested":
            yield from _block(data, value.end(), len(lead), is_text=form == "block")
    elif (
        form != "bare" or syntax not in ("hcl", "code") or (name.startswith("--") and sign == b"=")
    ):
        literal = _bare(value[form], key, sign) if form == "bare" else value[form]
        if not (key and key["comment"] and b" " in literal):
            yield value.start(form), value.start(form) + len(literal)


def _bare(rest: bytes, key: re.Match[bytes] | None, sign: bytes) -> bytes:
    """The part of a line's rest that is a value without quotes."""
    if key and key["inline"]:
        ending = rb"[,}]"
    elif sign.startswith(b'"'):  # As JSON has it.
        ending = rb"""[,}](?=[\s",}\]]|\Z)"""
    elif not key or (key["word"] and (sign.isspace() or sign == b"=")):
        # One of several on the line. A `;` or `&` that ends it is not part of it.
        ending = rb"""[\s"'<\\]|[;&](?![^\s;&="']+(?:[\s"']|\Z))"""
    else:
        ending = rb"[ \t]#|;\s*\Z" if sign.isspace() else rb"[ \t]#"
    return re.split(ending, rest, maxsplit=1)[0].rstrip()


def _is_option(syntax: str, lead: bytes, name: str, sign: bytes) -> bool:
    """Whether it is a command's or a directive's option, as in `redis --requirepass word`."""
    is_named_so = name.startswith("--") or ("-" in name and syntax == "flat")
    is_prose = b":" in sign or lead.lstrip().startswith((b"#", b";"))
    return is_named_so and not is_prose and secrecy(name) == "password"


def _key_start(syntax: str, lead: bytes, name: str, sign: bytes) -> re.Match[bytes] | None:
    """Tells a key from a word of prose, by what stands before it and after it."""
    if not (key := _KEY_START.search(lead)) or (syntax == "rules" and b"=" not in sign):
        return None
    if b"," in sign:  # A call's arguments or a tuple, and not the items of a list.
        is_argument = (
            name.isupper() and not sign.startswith(b",") and re.search(rb"\w\( *.\Z", lead)
        )
        return key if is_argument or lead.endswith(b"{") else None
    if key["word"] and (syntax == "nested" or key["comment"]):
        return None
    if sign.isspace():  # A directive, as in `requirepass word` or `ENV API_TOKEN word`.
        is_setting = (secrecy(name) == "password" or "_" in name) and not _FORWARDS.fullmatch(name)
        is_plain = is_setting and not (key["word"] or key["comment"])
        is_variable = name.isupper() and key["word"]
        is_keyword = lead.endswith(b":")
        return key if is_keyword or (syntax != "nested" and (is_plain or is_variable)) else None
    return key


def _items(data: bytes, position: int) -> Iterator[Span]:
    while (item := _ITEM.match(data, position, position + _REACH_BYTES)) and item.lastgroup:
        yield item.span(item.lastgroup)
        position = item.end()


def _block(data: bytes, position: int, indent: int, *, is_text: bool) -> Iterator[Span]:
    """The text or the list below a YAML key, which stands at `indent`."""
    while line := _INDENTED.match(data, position):
        if len(line[1]) + (not is_text and line[2].startswith(b"- ")) <= indent:
            break
        if is_text and b"-----" not in line[2] and b"{{" not in line[2]:
            yield line.span(2)
        elif not is_text:
            if not (scalar := _SCALAR.match(data, *line.span(2))):
                break
            yield scalar.span(1)
        position = line.end()


def _is_secret(syntax: str, name: str, literal: bytes) -> bool:
    text = literal.decode(errors="replace")
    may_be_prose = secrecy(name) != "password" or "password" in text.lower()
    if (" " in text and may_be_prose) or text.lower() in TYPES or _NO_CREDENTIAL.fullmatch(text):
        return False
    names_a_variable = syntax == "code" and _VARIABLE.fullmatch(text) and secrecy(text)
    return not names_a_variable and is_secret_setting(name, text)


@functools.cache
def _names() -> Pattern:
    return compile_pattern(f"{_PLURAL}|{NAME_PATTERN}", latin1=True)
