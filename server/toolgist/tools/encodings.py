"""The `encoding` argument of the file tools and `grep`."""

import codecs
from typing import Any

from toolgist.settings.readers import READERS
from toolgist.tools.arguments import argument

__all__ = ["codec_of", "encoding_argument"]

_WITH_MARK = {"utf-8-sig": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le"}


def encoding_argument() -> Any:
    return argument("If not UTF-8", default="", convert=_checked)


def codec_of(encoding: str) -> str | None:
    """The codec for the bytes that follow a byte order mark, or that have none."""
    return _WITH_MARK.get(encoding, encoding) or None


def _checked(value: Any) -> str:
    if value in ("", "auto"):
        return ""
    try:
        name = codecs.lookup(str(value)).name
        if name.startswith(("utf-8", "utf-16", "utf-32")):
            return name
        return str(READERS["fallbackEncoding"](name))
    except (LookupError, ValueError):
        raise ValueError("must name an encoding such as cp1251, shift_jis or utf-16-le") from None
