"""Values that are secret for where they come from, and so are masked wherever they turn up."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from toolgist.text.secrets.config_files import syntax_of
from toolgist.text.secrets.config_values import config_values, printed_values
from toolgist.text.secrets.masker import AFTER, Masker, scan
from toolgist.text.secrets.names import is_secret_setting, secrecy
from toolgist.text.secrets.private_keys import key_lines
from toolgist.text.secrets.rule import (
    Span,
    is_path,
    is_placeholder,
    is_random,
    line_before,
    word_set,
)

__all__ = [
    "NEEDS_ITS_FILE",
    "broken_secrets",
    "environment_secrets",
    "file_secrets",
    "is_secrets_file",
    "is_settings_file",
    "printed_secrets",
]

NEEDS_ITS_FILE = (
    r"[A-Za-z0-9+/=]{20}(?:[A-Za-z0-9+/=]{20}|(?:\W|\\[rn])*$)"
    r"""|[Vv]alue"?:|password[: \t]|^\d+[:-]\s*["'`][^\s"'`]{6,}["'`]\W*$"""
)
"""For RE2: a numbered line that the lines round it may show to be secret, in a file of any kind."""

_MIN_ENVIRONMENT_CHARS = 6
_MIN_FILE_CHARS = 4
"""A shorter value would be found all over ordinary text."""
_MAX_FILE_SECRETS = 1000
_MAX_SCANNED_CHARS = 3 << 20
_LINE_BYTES = 400
_LEAD_CHARS = 40

_WORTH_A_LOOK = word_set("PASS PW PSK SECRET TOKEN KEY CREDENTIAL AUTH SALT _PAT COOKIE")
_CREDENTIAL_FILES = word_set(
    ".envrc .flaskenv .dev.vars .npmrc .pypirc .s3cfg .my.cnf .netrc _netrc .pgpass credentials"
)
_TEMPLATES = (".example", ".sample", ".template", ".dist")
_PLAIN = r"[A-Za-z][a-z]{,15}|[A-Z]{,16}|[\d.]{,11}"
_PUBLIC = r"(?i)(?:id|sha|hash|commit|version|image|host|name|bucket|address|tag|digest)$"
_SETTING = (
    r"(?m)^[ \t#]*+(?:export )?(?:/[^\s=]*:)?(([\w.-]++)[ \t]*+[=:][ \t]*+)"
    r"""(?:"((?:[^"\\]|\\.){,8192}+)"|'([^']{,8192}+)'|(.*))"""
)


def environment_secrets(environ: Mapping[str, str]) -> list[str]:
    return [
        _known(f"{name}=", value)
        for name, value in environ.items()
        if len(value) >= _MIN_ENVIRONMENT_CHARS
        and any(word in name.upper() for word in _WORTH_A_LOOK)
        and is_secret_setting(name, value)
    ]


def file_secrets(path: str, text: str) -> list[str]:
    """What is masked in the whole file, for a tool that shows a part of it or another form."""
    found = key_lines(text)
    if is_secrets_file(path):
        pairs = _credentials(_file_name(path), text)
        found += [_known(lead, value) for lead, value in pairs if len(value) >= _MIN_FILE_CHARS]
    if len(text) <= _MAX_SCANNED_CHARS:
        data, whole = text.encode(errors="replace"), "\n".join(found)
        spans: Iterable[Span] = itertools.islice(scan(data), _MAX_FILE_SECRETS)
        if syntax := syntax_of(path):
            spans = itertools.chain(config_values(syntax, data), spans)
        elif not is_settings_file(path):  # In code, a value is not secret in its other uses.
            spans = (span for span in spans if not _is_evident(data, span))
        more = (_known_at(data, span) for span in itertools.islice(spans, _MAX_FILE_SECRETS))
        found += [value for value in more if value.rpartition(AFTER)[2] not in whole]
    return list(dict.fromkeys(found))[:_MAX_FILE_SECRETS]


def printed_secrets(text: str) -> list[str]:
    """Those of an output that no file's name explains."""
    data = text.encode(errors="replace")
    spans = itertools.islice(printed_values(data), _MAX_FILE_SECRETS)
    return list(dict.fromkeys(_known_at(data, span) for span in spans))


def broken_secrets(rows: Sequence[str], masker: Masker) -> list[str]:
    """The pieces of the secrets in one line that a terminal has wrapped into `rows`."""
    encoded = [row.encode(errors="replace") for row in rows]
    spans, pieces, offset = list(masker.spans(b"".join(encoded))), [], 0
    for row in encoded:
        within = ((max(0, start - offset), min(len(row), end - offset)) for start, end in spans)
        pieces += [_known_at(row, (start, end)) for start, end in within if start < end]
        offset += len(row)
    return pieces


def is_settings_file(path: str) -> bool:
    """Whether its secrets are masked wherever they turn up, and not only where they stand."""
    return is_secrets_file(path) or bool(syntax_of(path))


def is_secrets_file(path: str) -> bool:
    """Whether its name alone says that it holds credentials."""
    name = _file_name(path)
    is_env_file = name.endswith(".env") or name.startswith((".env.", ".env-", ".env_"))
    return name in _CREDENTIAL_FILES or (is_env_file and not name.endswith(_TEMPLATES))


def _file_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2].lower()


def _known(lead: str, value: str) -> str:
    """A word such as `postgres`, or a short number, is secret only after what names it."""
    return f"{lead}{AFTER}{value}" if re.fullmatch(_PLAIN, value) else value


def _known_at(data: bytes, span: Span) -> str:
    start, end = span
    line = line_before(data, start, _LEAD_CHARS).decode(errors="ignore")
    # A tool may show the line with less of its indentation, or only the value's own key.
    lead = re.split(r"[{,] *(?=.*\w)", line)[-1].lstrip() or line or "\n"
    value = data[start:end].decode(errors="ignore").rstrip()
    return f"{lead}{AFTER}{value}" if len(value) < _MIN_ENVIRONMENT_CHARS else _known(lead, value)


def _is_evident(data: bytes, span: Span) -> bool:
    """Whether a secret's own line gives it away."""
    start, end = span
    before = line_before(data, start, _LINE_BYTES)
    after = data[end : end + _LINE_BYTES].partition(b"\n")[0]
    return (len(before), len(before) + end - start) in scan(before + data[start:end] + after)


def _credentials(name: str, text: str) -> Iterator[tuple[str, str]]:
    """Each with the text that stands before it."""
    if name in (".netrc", "_netrc"):
        yield from re.findall(r"\b(password\s+)(\S+)", text)
    elif name == ".pgpass":
        yield from re.findall(r"(?m)^((?:[^:\n]*+:){4})([^\r\n]+)", text)
    else:
        for lead, variable, double, single, bare in re.findall(_SETTING, text):
            value = double or single or bare.partition(" #")[0].strip()
            if _is_credential(variable, value):
                yield lead + ('"' if double else "'" if single else ""), value


def _is_credential(name: str, value: str) -> bool:
    if secrecy(name):
        return is_secret_setting(name, value)
    is_public = re.search(_PUBLIC, name)
    return is_random(value) and not (is_public or is_path(value) or is_placeholder(value))
