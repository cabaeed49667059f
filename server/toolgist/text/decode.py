"""Bytes to text, the same for a file, a command's output and a web page."""

import re

__all__ = [
    "DETECTED",
    "SNIFF_BYTES",
    "byte_order_mark",
    "decode",
    "decode_file",
    "encode",
    "file_codec",
    "is_binary",
    "is_binary_file",
    "is_binary_line",
    "line_codecs",
    "valid",
]

DETECTED = "auto"
"""The `fallbackEncoding` that leaves the choice to chardet."""
SNIFF_BYTES = 8192

_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROLS = bytes([*range(1, 7), *range(14, 27), *range(28, 32)])
_MIN_BINARY_BYTES = 32
_MIN_CONFIDENCE = 0.22
"""Below this, chardet takes a few French words for Greek or Russian."""
# UTF-32 first: its little-endian mark starts with UTF-16's.
_UNICODE = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_MARKS = [("\ufeff".encode(codec), codec) for codec in _UNICODE]


def _detect(sample: bytes) -> str:
    """The codec that chardet names; empty if it has too little to go by."""
    import chardet  # It takes 0.1 s, and UTF-8 does not need it.

    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(sample, encoding_era=era, prefer_superset=True, compat_names=False)
    # Python's Shift_JIS-2004 reads a backslash as a yen sign.
    codec = (found["encoding"] or "").replace("shift_jis_2004", "cp932")
    if found["confidence"] >= _MIN_CONFIDENCE:
        return codec
    # CJK encodings have so much structure that two characters in a row are enough.
    is_cjk = found["language"] in ("ja", "ko", "zh")
    return codec if is_cjk and re.search(r"[^\0-\x7f]{2}", sample.decode(codec, "ignore")) else ""


def decode(data: bytes, fallback: str) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        lines = data.split(b"\n")
        pairs = zip(lines, line_codecs(lines, fallback), strict=True)
        return "\n".join(line.decode(codec, "replace") for line, codec in pairs)


def decode_file(data: bytes, fallback: str) -> str | None:
    """The text without its BOM and with its own line ends; `None` for a binary file."""
    if is_binary_file(data):
        return None
    mark, codec = file_codec(data)
    return data[len(mark) :].decode(codec, "replace") if codec else decode(data, fallback)


def byte_order_mark(start: bytes) -> tuple[bytes, str | None]:
    """The mark that a file starts with, and the codec for what follows it."""
    return next(((mark, codec) for mark, codec in _MARKS if start.startswith(mark)), (b"", None))


def file_codec(start: bytes) -> tuple[bytes, str | None]:
    """As `byte_order_mark`, but knows UTF-16 and UTF-32 that have none."""
    mark, codec = byte_order_mark(start)
    sample = start[:SNIFF_BYTES]
    nuls = sample.count(0)
    # Wide text has a NUL at each line end. A list from `find -print0` has NULs and no lines.
    if not codec and nuls and (nuls >= sample.count(b"\n") > 0 or nuls * 2 >= len(sample)):
        found = _detect(sample)
        if found.startswith(("utf-16", "utf-32")):
            words = sample.decode(found, "ignore").replace("\x1b", "").split()
            codec = found if "".join(words).isprintable() else None  # Not an array of numbers.
    return mark, codec


def line_codecs(lines: list[bytes], fallback: str) -> list[str]:
    """A codec for each line, since one output often mixes UTF-8 with another program's text."""
    is_utf8 = {line: _is_utf8(line) for line in lines if not line.isascii()}
    foreign = [line for line in is_utf8 if not is_utf8[line]]
    if fallback == DETECTED:
        declaration = [line for line in lines[:2] if b"coding" in line]
        found = foreign and _detect(b"\n".join(declaration + foreign)[:SNIFF_BYTES] + b"\n\n\n")
        fallback = found if found and not found.startswith("utf") else "cp1252"
    main = fallback if len(foreign) * 2 > len(is_utf8) else "utf-8"
    if main != "utf-8" and "\u8a9e".encode(main, "ignore"):
        return [main] * len(lines)  # A short line in a CJK encoding is often valid UTF-8 too.
    return [main if s.isascii() else "utf-8" if is_utf8[s] else fallback for s in lines]


def _is_utf8(line: bytes) -> bool:
    """A line that was cut within a character still is."""
    text = line.decode(errors="replace")
    damaged = text.count("\ufffd") - line.count("\ufffd".encode())
    return len(text) - len(text.encode("ascii", "ignore")) > 2 * damaged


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


def is_binary_file(start: bytes) -> bool:
    """Judged by its start. A stray NUL in UTF-8 is still text."""
    sample = start[:SNIFF_BYTES]
    if 0 not in sample and sample[:2].isascii():  # A search asks this of every file.
        return is_binary(sample)
    mark, codec = file_codec(sample)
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
