"""Values that are secret for where they come from, and so are masked wherever they turn up."""

import re
from collections.abc import Iterator, Mapping

from toolgist.text.secrets.masker import AFTER, scan
from toolgist.text.secrets.names import is_secret_setting, secrecy
from toolgist.text.secrets.private_keys import key_lines
from toolgist.text.secrets.rule import is_path, is_placeholder, is_random, word_set

__all__ = ["edge_secrets", "environment_secrets", "file_secrets", "is_secrets_file"]

_MIN_ENVIRONMENT_CHARS = 8
_MIN_FILE_CHARS = 4
"""A shorter value would be found all over ordinary text."""
_MAX_FILE_SECRETS = 1000
_EDGE_CHARS = 400

_WORTH_A_LOOK = word_set("PASS PWD SECRET TOKEN KEY CREDENTIAL AUTH SALT _PAT COOKIE")
_CREDENTIAL_FILES = word_set(
    ".envrc .flaskenv .dev.vars .npmrc .pypirc .s3cfg .my.cnf .netrc _netrc .pgpass credentials"
)
_TEMPLATES = (".example", ".sample", ".template", ".dist")
_PLAIN = r"[A-Za-z][a-z]{,15}|[A-Z]{,16}|[\d.]{,11}"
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
    """For a tool that shows only a part of a file, or shows it in another form."""
    found = key_lines(text)
    if is_secrets_file(path):
        pairs = _credentials(_file_name(path), text)
        found += [_known(lead, value) for lead, value in pairs if len(value) >= _MIN_FILE_CHARS]
    return list(dict.fromkeys(found))[:_MAX_FILE_SECRETS]


def edge_secrets(text: str, start: int) -> list[str]:
    """For a page from `start`: those in its first line that only the lines round it give away."""
    above = text[max(0, start - _EDGE_CHARS) : start]
    line, end, below = text[start : start + _EDGE_CHARS].partition("\n")
    alone, lead = line.encode(errors="replace"), above.encode(errors="replace")
    data = lead + alone + (end + below.partition("\n")[0]).encode(errors="replace")
    found = {(a - len(lead), b - len(lead)) for a, b in scan(data)}
    return [
        _known(alone[:a].decode(errors="ignore").lstrip(), alone[a:b].decode(errors="ignore"))
        for a, b in sorted(found and found - set(scan(alone)))
        if 0 <= a < len(alone) and b - a >= _MIN_FILE_CHARS
    ]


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
    is_public = re.search(r"(?i)(?:id|sha|hash|commit|version|image|host|name|bucket)$", name)
    return is_random(value) and not (is_public or is_path(value) or is_placeholder(value))
