"""Says how a file was decoded, and carries a change of its text over to its bytes."""

import codecs
import re
from collections.abc import Sequence

from toolgist.core.editor import Splice
from toolgist.files.errors import FileError
from toolgist.text.decode import FileText

__all__ = ["encoding_note", "splice_bytes"]

# Where `replace` would give U+FFFD, this handler gives a surrogate that tells how many bytes it
# stands for. Offsets in the text are the same either way.
_MEASURE = "toolgist.measure"
_FIRST_SURROGATE = 0xD800
_INVALID = re.compile("([\ud800-\udfff])")


def _measure(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return chr(_FIRST_SURROGATE + error.end - error.start), error.end


codecs.register_error(_MEASURE, _measure)


def encoding_note(found: FileText, given: str | None) -> str | None:
    """`given` is the call's own `encoding`."""
    if given and given != found.codec:
        return f"read as {found.codec}, which its byte order mark names, and not as {given}"
    if (given or found.mark) and "\ufffd" in found.text:
        advice = "" if found.mark else "; if that is wrong, give another `encoding`"
        return f"read as {found.codec}, with \ufffd for bytes that are not{advice}"
    if not given and not found.codec.startswith("utf"):
        return (
            f"not UTF-8, so read as {found.codec}; if that is wrong, give `encoding` or set"
            " fallbackEncoding"
        )
    return None


def splice_bytes(data: bytes, found: FileText, splices: Sequence[Splice]) -> bytes:
    """Only the new text is encoded. The rest is copied, since decoding may have lost something."""
    codec, at, passed = found.codec, len(found.mark), 0
    text = data[at:].decode(codec, _MEASURE) if "\ufffd" in found.text else found.text
    parts = [found.mark]
    for splice in splices:
        start = _byte_after(text[passed : splice.start], data, at, codec)
        parts += data[at:start], _encode(splice.text, codec)
        at, passed = _byte_after(text[splice.start : splice.end], data, start, codec), splice.end
    return b"".join([*parts, data[at:]])


def _byte_after(text: str, data: bytes, at: int, codec: str) -> int:
    """Where `text` ends in `data`, given that it starts `at` there."""
    for index, part in enumerate(_INVALID.split(text)):
        size = ord(part) - _FIRST_SURROGATE if index % 2 else len(part.encode(codec, "replace"))
        # A few legacy characters have two spellings, of different lengths.
        if not index % 2 and data[at : at + size].decode(codec, "replace") != part:
            raise FileError(f"has {codec} text that cannot be edited safely")
        at += size
    return at


def _encode(text: str, codec: str) -> bytes:
    try:
        return text.encode(codec)
    except UnicodeEncodeError as error:
        character = text[error.start]
        raise FileError(
            f"is in {codec}, which cannot hold {character!r} (U+{ord(character):04X});"
            " use an escape, convert the file first, or give its true `encoding`"
        ) from None
