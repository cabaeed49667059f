"""Bytes to text. Nothing is guessed: what is not Unicode is read in an encoding that is named."""

import codecs
import re
from typing import NamedTuple

__all__ = [
    "SNIFF_BYTES",
    "WESTERN",
    "FileText",
    "byte_order_mark",
    "decode",
    "decode_file",
    "encode",
    "is_binary",
    "is_binary_file",
    "is_binary_line",
    "is_utf8",
    "read_text",
    "valid",
]

SNIFF_BYTES = 8192
WESTERN = "cp1252"
"""The `fallbackEncoding` where neither the user nor the locale names a code page."""

_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROLS = bytes([*range(1, 7), *range(14, 27), *range(28, 32)])
_MIN_BINARY_BYTES = 32
# UTF-32 first: its little-endian mark starts with UTF-16's.
_UNICODE = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_MARKS = [("\ufeff".encode(codec), codec) for codec in _UNICODE]


def _as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode(WESTERN, "replace"), error.end


codecs.register_error("toolgist.western", _as_western)


class FileText(NamedTuple):
    text: str
    """Without the mark, and with the file's own line ends."""
    codec: str
    mark: bytes = b""


def read_text(data: bytes, fallback: str, encoding: str | None = None) -> FileText | None:
    """A file by its mark, else in `encoding`, else in UTF-8 or `fallback`. `None` if binary."""
    if is_binary_file(data, encoding):
        return None
    mark, codec = byte_order_mark(data, encoding)
    if codec or data.isascii():
        return FileText(
            data[len(mark) :].decode(codec or "utf-8", "replace"), codec or "utf-8", mark
        )
    from bs4.dammit import UnicodeDammit  # It takes 0.15 s, and each start reads the settings.

    # Latin-1 takes any bytes, so the library never goes on to guess.
    found = UnicodeDammit(data, user_encodings=["utf-8", fallback, "latin-1"])
    return FileText(found.unicode_markup or "", found.original_encoding or fallback)


def decode_file(data: bytes, fallback: str) -> str | None:
    found = read_text(data, fallback)
    return found.text if found else None


def decode(data: bytes, fallback: str) -> str:
    """A piece of a stream, with as many lines as it has bytes for LF.

    UTF-8 output often has a stray byte, as `cut` leaves, which must not spoil the rest of it.
    """
    if fallback == WESTERN or is_utf8(data):
        return data.decode("utf-8", "toolgist.western")
    return "\n".join(line.decode(fallback, "replace") for line in data.split(b"\n"))


def is_utf8(data: bytes) -> bool:
    return data.isascii() or data.decode(errors="replace").encode() == data


def byte_order_mark(start: bytes, default: str | None = None) -> tuple[bytes, str | None]:
    """The mark that a file starts with, and the codec for what follows it."""
    return next((pair for pair in _MARKS if start.startswith(pair[0])), (b"", default))


def valid(text: str) -> str:
    """`text` with U+FFFD for each lone surrogate, which JSON can carry and UTF-8 cannot."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def encode(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        return valid(text).encode()


def is_binary(data: bytes) -> bool:
    """Judged by its share of control bytes: a stray NUL, or `find -print0`, is still text."""
    sample = data[:SNIFF_BYTES]
    if len(sample) < _MIN_BINARY_BYTES:
        return False
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    return controls * 20 > len(sample) or (0 in sample and sample.count(0) * 10 > len(sample) * 3)


def is_binary_file(start: bytes, encoding: str | None = None) -> bool:
    """Judged by its start. A stray NUL in UTF-8 is still text."""
    sample = start[:SNIFF_BYTES]
    if not encoding and 0 not in sample and sample[:2].isascii():  # Quick, for a search.
        return is_binary(sample)
    mark, codec = byte_order_mark(sample, encoding)
    if codec:
        return is_binary(sample[len(mark) :].decode(codec, "replace").encode())
    # The sample may end inside a character.
    return is_binary(sample) or (0 in sample and "\ufffd" in sample.decode(errors="replace")[:-1])


def is_binary_line(line: bytes) -> bool:
    """A line can be too short for its share to tell, so one control in a jumble counts too."""
    if is_binary(line):
        return True
    if line.isascii() or len(line.translate(None, _CONTROLS)) == len(line):
        return False
    return line.decode(errors="replace").count("\ufffd") * 5 > len(line)
