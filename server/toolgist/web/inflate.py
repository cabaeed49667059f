"""Decompresses a body a little at a time, so that its reader can stop at any size."""

import zlib
from collections.abc import Iterable, Iterator

from toolgist.web.reply import WebError

__all__ = ["CODINGS", "inflate"]

CODINGS = frozenset({"gzip", "x-gzip", "deflate"})
_PIECE_BYTES = 256 << 10
_GZIP_MARK = b"\x1f\x8b"


def inflate(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Gzip of any number of members, zlib, or the bare deflate that some servers send."""
    stream, data = None, b""
    for chunk in chunks:
        data += chunk
        while True:
            if stream is None or stream.eof:
                if len(data) < len(_GZIP_MARK):
                    break
                if stream and not data.startswith(_GZIP_MARK):
                    return  # Padding, which browsers ignore too.
                stream = zlib.decompressobj(_window_bits(data))
            try:
                piece = stream.decompress(data, _PIECE_BYTES)
            except zlib.error as error:
                raise WebError(f"the compressed body is damaged: {error}") from None
            data = stream.unused_data if stream.eof else stream.unconsumed_tail
            yield piece
            if not data and len(piece) < _PIECE_BYTES:
                break
    if stream and not stream.eof:
        raise WebError("the compressed body ends too soon")


def _window_bits(start: bytes) -> int:
    if start.startswith(_GZIP_MARK):
        return zlib.MAX_WBITS | 16
    is_zlib = start[0] & 0x0F == zlib.DEFLATED and int.from_bytes(start[:2]) % 31 == 0
    return zlib.MAX_WBITS if is_zlib else -zlib.MAX_WBITS
