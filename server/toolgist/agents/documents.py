"""Reads an agent's settings: JSON with comments, or TOML."""

import contextlib
import json
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

__all__ = [
    "COMMENT",
    "Document",
    "DocumentError",
    "Keys",
    "blank",
    "find",
    "last_number",
    "plain_json",
    "read_document",
]

Keys = Sequence[str | int]
"""The way to a value. A number is a place in a list."""

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*(?s:.*?)\*/|\A\ufeff)")
_LAST_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[]}}])")


class DocumentError(Exception):
    """Its message names the file."""


class Document:
    def __init__(self, file: str, text: str) -> None:
        self.file, self.text = file, text
        self.is_toml = file.endswith(".toml")
        try:
            self.data = self.parse(text)
        except (ValueError, RecursionError) as error:
            raise DocumentError(f"cannot parse {file}: {error}") from None

    def parse(self, text: str) -> dict[str, Any]:
        if self.is_toml:
            return tomllib.loads(text.removeprefix("\ufeff"))
        data = json.loads(bare) if (bare := plain_json(text)).strip() else {}
        if not isinstance(data, dict):
            raise ValueError("it does not hold an object")
        return data


def read_document(file: str) -> Document:
    """An empty one, if there is no such file."""
    try:
        return Document(file, Path(file).read_bytes().decode())
    except FileNotFoundError:
        return Document(file, "")
    except OSError as error:
        raise DocumentError(f"cannot read {file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise DocumentError(f"cannot parse {file}: it is not UTF-8") from None


def find(data: Any, keys: Keys) -> Any:
    """`None` if there is no such value."""
    try:
        for key in keys:
            data = data[key]
    except (LookupError, TypeError):
        return None
    return data


def last_number(files: Sequence[str], *keys: str) -> int | None:
    """A setting's value in the last of an agent's layered files that has it."""
    for file in reversed(files):
        with contextlib.suppress(DocumentError):
            if isinstance(number := find(read_document(file).data, keys), int):
                return number
    return None


def blank(pattern: re.Pattern[str], text: str) -> str:
    """Spaces in place of the pattern's group, so that every position stays."""
    return pattern.sub(lambda found: re.sub("[^\n]", " ", found[1]) if found[1] else found[0], text)


def plain_json(text: str) -> str:
    return blank(_LAST_COMMA, blank(COMMENT, text))
