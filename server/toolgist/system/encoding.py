"""The encoding that older programs on this machine write."""

import codecs
import locale

__all__ = ["legacy_encoding"]


def legacy_encoding() -> str:
    """The locale's code page, or "auto" if the locale says nothing of other people's files."""
    try:
        name = codecs.lookup(locale.getencoding()).name
    except LookupError:
        return "auto"
    return "auto" if name in ("utf-8", "ascii", "cp1252") else name
