"""What a reply's body is, and the text that stands for it."""

import re
from collections.abc import Callable

import webencodings
from bs4.dammit import EncodingDetector

from toolgist.text.decode import byte_order_mark, decode_file, is_binary
from toolgist.web.readable import readable
from toolgist.web.reply import MAX_HTML_CHARS, Content, Reply

__all__ = ["decode_body", "read_content"]

_HTML_START = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body)\b")
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_IN_HEADER = re.compile(r"""(?i)charset\s*=\s*["']?([\w.:-]+)""")
_UNREADABLE = ("replacement", "x-user-defined")
_SUPERSETS = {"shift_jis": "cp932", "euc-kr": "cp949", "gbk": "gb18030", "big5": "big5hkscs"}
"""What the web means by these names, where Python means less."""


def read_content(reply: Reply, fallback_encoding: str, check: Callable[[], None]) -> Content:
    data, media_type = bytes(reply.body), reply.media_type
    is_html = media_type in _HTML_TYPES or (not media_type and bool(_HTML_START.match(data)))
    text = decode_body(
        data,
        reply.headers.get("content-type", ""),
        fallback_encoding,
        is_markup=is_html or media_type.endswith("xml"),
    )
    if text is None or (reply.is_opaque and reply.size):
        return Content("binary", _description(reply), reply.url)
    # Many a small server calls all that it sends HTML.
    if not is_html or "<" not in text or text.lstrip().startswith(('{"', "[{")):
        return Content("text", text, reply.url)
    title, markdown = readable(text[:MAX_HTML_CHARS], reply.url, check)
    return Content("html", markdown, reply.url, title, is_cut=len(text) > MAX_HTML_CHARS)


def _description(reply: Reply) -> str:
    size = f"at least {reply.size} bytes" if reply.is_cut else f"{reply.size} bytes"
    if coding := reply.headers.get("content-encoding"):
        size += f", sent as {coding[:40]}"
    elif reply.is_cut and (declared := reply.headers.get("content-length")):
        size = f"{declared} bytes by its header"
    return f"binary data, {reply.media_type or 'no stated type'}, {size}\n"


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
