"""A body's bytes as text, in the charset that its sender declares."""

import re

import webencodings
from bs4.dammit import EncodingDetector

from toolgist.text.decode import byte_order_mark, decode_file, is_binary

__all__ = ["decode_body"]

_IN_HEADER = re.compile(r"""(?i)charset\s*=\s*["']?([\w.:-]+)""")
_UNREADABLE = ("replacement", "x-user-defined")
_SUPERSETS = {"shift_jis": "cp932", "euc-kr": "cp949", "gbk": "gb18030", "big5": "big5hkscs"}
"""What the web means by these names, where Python means less."""


def decode_body(data: bytes, content_type: str, fallback: str, *, is_markup: bool) -> str | None:
    """By its BOM, else the header, else the markup, else as a file. `None` for binary data."""
    declared = _IN_HEADER.search(content_type)
    encoding = declared and webencodings.lookup(declared[1])
    if not encoding and is_markup:
        label = EncodingDetector.find_declared_encoding(data, is_html=True) or ""
        # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        encoding = webencodings.lookup(label.replace("utf-16", "utf-8"))
    if not encoding or byte_order_mark(data)[1] or encoding.name in _UNREADABLE:
        return decode_file(data, fallback)
    if is_binary(data) and not encoding.name.startswith("utf-16"):
        return None
    return data.decode(_SUPERSETS.get(encoding.name, encoding.codec_info.name), "replace")
