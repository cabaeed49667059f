"""The encoding that older programs on this machine write."""

import codecs
import locale

__all__ = ["legacy_encoding"]


def legacy_encoding() -> str:
    """The locale's code page, or cp1252 if the locale says nothing of other people's files."""
    try:
        name = codecs.lookup(locale.getencoding()).name
    except LookupError:
        return "cp1252"
    return "cp1252" if name in ("utf-8", "ascii") else name
