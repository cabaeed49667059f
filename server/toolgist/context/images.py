"""The limits on a request's images, as the strictest provider sets each."""

import base64
import io
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image

from toolgist_protocol import Attachment

__all__ = ["Size", "are_accepted", "size_of"]

_MAX_BYTES, _MAX_SIDE, _MAX_COUNT = 5 << 20, 8000, 100
_MAX_COUNT_IF_LARGE, _LARGE_SIDE = 20, 2000
_MAX_TOTAL_BYTES = 18_000_000
"""Gemini takes 20 MB a request, text included. The other limits are Anthropic's."""
_HEADER_CHARS = 1 << 18


class Size(NamedTuple):
    sent_bytes: int
    longest_side: int


def size_of(image: Attachment) -> Size:
    try:
        side = max(Image.open(io.BytesIO(base64.b64decode(image.data[:_HEADER_CHARS]))).size)
    except Image.DecompressionBombError:
        side = _MAX_SIDE + 1
    except (OSError, ValueError):  # Its size is unknown, so it may be large.
        side = _MAX_SIDE
    return Size(len(image.data), side)


def are_accepted(sizes: Sequence[Size], share: float = 1) -> bool:
    """Whether one request may hold these images, in that share of its room for them."""
    side = max((size.longest_side for size in sizes), default=0)
    return (
        side <= _MAX_SIDE
        and all(size.sent_bytes <= _MAX_BYTES for size in sizes)
        and len(sizes) <= share * (_MAX_COUNT_IF_LARGE if side > _LARGE_SIDE else _MAX_COUNT)
        and sum(size.sent_bytes for size in sizes) <= share * _MAX_TOTAL_BYTES
    )
