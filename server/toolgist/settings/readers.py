"""Checks one setting's value. Each reader returns what `Settings` holds, or raises ValueError."""

import codecs
import importlib.util
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

from toolgist.catalog import HARD_CAPS
from toolgist.settings.model import Permission
from toolgist_protocol import Mode
from toolgist_protocol.bounds import MIN_BUDGET

__all__ = ["PERMISSIONS", "READERS", "Reader", "read_answer", "read_budget"]

Reader = Callable[[Any], Any]
PERMISSIONS = get_args(Permission)
_ASCII = b"a\nz +A- \\u0041"
"""With what UTF-7 and Python's own codecs would take for escapes."""


def _choice(*choices: str) -> Reader:
    def read(value: Any) -> str:
        if value not in choices:
            raise ValueError(f"must be one of {', '.join(choices)}")
        return str(value)

    return read


def _whole_number(minimum: int) -> Reader:
    def read(value: Any) -> int:
        if type(value) is float and value.is_integer():
            value = int(value)
        if type(value) is not int or not minimum <= value < 2**63:
            raise ValueError(f"must be a whole number of at least {minimum}")
        return value

    return read


read_budget = _whole_number(MIN_BUDGET)
read_answer = _choice("allow", "ask", "deny")


def _days(value: Any) -> float:
    if type(value) not in (int, float) or not 0 <= value <= 1e9:
        raise ValueError("must be a number of days, not negative")
    return float(value)


def _flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("must be true or false")
    return value


def _text(value: Any) -> str | None:
    if not isinstance(value, str):
        raise ValueError("must be a string")
    return value or None


def _texts(value: Any) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ValueError("must be a list of strings")
    return tuple(value)


def _folders(value: Any) -> tuple[Path, ...]:
    folders = [Path(name).expanduser() for name in _texts(value)]
    if not all(folder.is_absolute() and "\0" not in str(folder) for folder in folders):
        raise ValueError("must be absolute paths")
    return tuple(folder.resolve() for folder in folders)


def _encoding(value: Any) -> str:
    try:
        keeps_ascii = _ASCII.decode(_text(value) or "", "replace") == _ASCII.decode()
    except (LookupError, ValueError):
        keeps_ascii = False
    if not keeps_ascii:
        raise ValueError("must name an ASCII-compatible encoding, such as cp1252 or shift_jis")
    return codecs.lookup(value).name


def _url(value: Any) -> str | None:
    url = _text(value)
    if url and not re.match(r"https?://[^/\s]", url):
        raise ValueError("must start with http:// or https://, and a host")
    return url


def _tokenizer(value: Any) -> str | None:
    if not _text(value):
        return None
    name: str = _choice("o200k_base")(value)
    if importlib.util.find_spec("rs_bpe") is None:
        raise ValueError("needs toolgist's `tokens` extra, and Python 3.13 or older")
    return name


def _table(value: Any) -> dict[str, Any]:
    if value == []:  # Lua has one empty table for both.
        return {}
    if not isinstance(value, dict):
        raise ValueError("must be a table of names and values")
    return value


READERS: dict[str, Reader] = {
    "profile": _choice(*HARD_CAPS),
    "limits": _table,
    "hardCap": read_budget,
    "mode": _choice(*get_args(Mode)),
    "passCommands": _texts,
    "extraRoots": _folders,
    "permissions": _table,
    "sandbox": _choice("off", "workspace", "read-only"),
    "sandboxNetwork": _flag,
    "allowHosts": _texts,
    "maskSecrets": _flag,
    "fallbackEncoding": _encoding,
    "retentionDays": _days,
    "maxStoreBytes": _whole_number(1),
    "maxOutputBytes": _whole_number(1),
    "searchUrl": _url,
    "rgPath": _text,
    "tokenizer": _tokenizer,
}
