"""A file's text as UTF-8, some whole lines at a time, so that no file is too large to search."""

import codecs
import functools
import itertools
import os
from collections.abc import Iterable, Iterator

from toolgist.text.decode import byte_order_mark, decode, file_codec, is_binary_file

__all__ = ["BinaryFileError", "read_chunks"]

_CHUNK_BYTES = 1 << 20
# In case a file has become a FIFO or a link since it was listed.
_FLAGS = sum(getattr(os, name, 0) for name in ("O_RDONLY", "O_NONBLOCK", "O_NOFOLLOW", "O_BINARY"))


class BinaryFileError(Exception):
    pass


def read_chunks(path: str, fallback_encoding: str, *, is_named: bool = False) -> Iterator[bytes]:
    """Each ends in a newline. Raises `OSError` or `BinaryFileError`.

    A file that was named is text if `file_read` would show it. One that a walk came across must
    also be text to ripgrep, which knows no UTF-32, needs a BOM for UTF-16, and stops at a NUL.
    """
    descriptor = os.open(path, _FLAGS)
    try:
        blocks: Iterable[bytes] = iter(functools.partial(os.read, descriptor, _CHUNK_BYTES), b"")
        start = next(iter(blocks), b"")
        if is_named:
            mark, codec = file_codec(start)
        else:
            mark, codec = (b"", None) if start[:2].isalnum() else byte_order_mark(start)
        if is_binary_file(start) or (len(mark) == len(codecs.BOM_UTF32) and not is_named):
            raise BinaryFileError
        blocks = itertools.chain([start[len(mark) :]], blocks)
        if codec:
            blocks = (text.encode() for text in codecs.iterdecode(blocks, codec, "replace"))
        for chunk in _whole_lines(blocks):
            if 0 in chunk and not is_named:
                raise BinaryFileError
            yield chunk if chunk.isascii() else decode(chunk, fallback_encoding).encode()
    finally:
        os.close(descriptor)


def _whole_lines(blocks: Iterable[bytes]) -> Iterator[bytes]:
    unfinished: list[bytes] = []
    for block in blocks:
        if end := block.rfind(b"\n") + 1:
            yield b"".join([*unfinished, block[:end]])
            unfinished.clear()
        if end < len(block):
            unfinished.append(block[end:])
    if unfinished:
        yield b"".join([*unfinished, b"\n"])
