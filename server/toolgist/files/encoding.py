"""Carries a change of text over to the bytes that the text was decoded from."""

import codecs
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from toolgist.core.editor import Splice
from toolgist.files.errors import FileError
from toolgist.text.decode import file_codec, line_codecs

__all__ = ["is_lossless", "legacy_codec", "splice_bytes"]

# Where `replace` would give U+FFFD, this handler gives a surrogate that tells how many bytes it
# stands for. Offsets in the text are the same either way.
_MEASURE = "toolgist.measure"
_FIRST_SURROGATE = 0xD800
_INVALID = re.compile("([\ud800-\udfff])")


def _measure(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return chr(_FIRST_SURROGATE + error.end - error.start), error.end


codecs.register_error(_MEASURE, _measure)


class _Run(NamedTuple):
    """Bytes that are decoded together."""

    codec: str
    data: bytes
    text: str


def splice_bytes(data: bytes, splices: Sequence[Splice], fallback: str) -> bytes:
    """Only the new text is encoded. The rest is copied, since decoding may have lost something."""
    mark, codec = file_codec(data)
    body = data[len(mark) :]
    cursor = _Cursor(_runs(body, codec, fallback))
    parts, copied = [mark], 0
    for splice in splices:
        parts += body[copied : cursor.move_to(splice.start)], _encode(splice.text, cursor.codec)
        copied = cursor.move_to(splice.end)
    return b"".join([*parts, body[copied:]])


def is_lossless(data: bytes, fallback: str) -> bool:
    """Whether it has one encoding, in which its text gives the same bytes again."""
    mark, codec = file_codec(data)
    body = data[len(mark) :]
    first = next(_runs(body, codec, fallback))
    return first.text.encode(first.codec, "ignore") == body


def legacy_codec(data: bytes, fallback: str) -> str | None:
    """That of the lines that are in no form of Unicode, if there are any."""
    runs = _runs(data, file_codec(data)[1], fallback)
    return next((run.codec for run in runs if not run.codec.startswith("utf")), None)


def _runs(data: bytes, codec: str | None, fallback: str) -> Iterator[_Run]:
    try:
        yield _Run(codec or "utf-8", data, data.decode(codec, _MEASURE) if codec else data.decode())
    except UnicodeDecodeError:
        lines = data.split(b"\n")
        start = 0
        for name, group in itertools.groupby(
            zip(line_codecs(lines, fallback), lines, strict=True), key=lambda pair: pair[0]
        ):
            end = start + sum(len(line) + 1 for _, line in group)
            parts = data[start:end].split(b"\n")  # As `decode` reads them.
            yield _Run(name, data[start:end], "\n".join(s.decode(name, _MEASURE) for s in parts))
            start = end


def _encode(text: str, codec: str) -> bytes:
    try:
        return text.encode(codec)
    except UnicodeEncodeError as error:
        character = text[error.start]
        raise FileError(
            f"is in {codec}, which cannot hold {character!r} (U+{ord(character):04X});"
            " use an escape, or convert the file first"
        ) from None


class _Cursor:
    """Walks forward through text and bytes together."""

    def __init__(self, runs: Iterator[_Run]) -> None:
        self._later = runs
        self._run = next(runs)
        self._run_char = self._run_byte = 0  # Where the run starts.
        self._char = self._byte = 0  # Within it.

    @property
    def codec(self) -> str:
        return self._run.codec

    def move_to(self, offset: int) -> int:
        """The byte offset of a character offset."""
        while offset >= self._run_char + len(self._run.text) and (run := next(self._later, None)):
            self._run_char += len(self._run.text)
            self._run_byte += len(self._run.data)
            self._run, self._char, self._byte = run, 0, 0
        passed = self._run.text[self._char : offset - self._run_char]
        self._char += len(passed)
        for index, part in enumerate(_INVALID.split(passed)):
            self._byte += ord(part) - _FIRST_SURROGATE if index % 2 else self._size_of(part)
        return self._run_byte + self._byte

    def _size_of(self, text: str) -> int:
        size = len(text.encode(self.codec, "replace"))
        # A few legacy characters have two spellings, of different lengths.
        if self._run.data[self._byte : self._byte + size].decode(self.codec, "replace") != text:
            raise FileError(f"has {self.codec} on that line that cannot be edited safely")
        return size
