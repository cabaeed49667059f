"""An image in a form that models' APIs accept. One that they refuse would end the conversation."""

import io
import math
import re
import threading
from typing import TYPE_CHECKING, NamedTuple

from toolgist.files.errors import FileError

if TYPE_CHECKING:
    from PIL.Image import Image

__all__ = ["Picture", "is_image", "load_image"]

MAX_BYTES = 3_750_000
"""5 MB in base64."""
MAX_SIDE = 8000
SCALED_SIDE = 2000
MAX_PARTS = 8
"""In one call."""
_MAX_PIXELS = 80_000_000
_LONG_RATIO = 2.5
"""A longer image, such as a whole web page, cannot be read once a provider has scaled it down."""
_MIN_READABLE_SIDE = 16
_OVERLAP = 40
"""So that a line of text is whole in one part or the next."""
_BAND_PIXELS = 1 << 21
_SIGNATURE = re.compile(rb"(?s)\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP")

_one_at_a_time = threading.Lock()
"""A small file can decode to hundreds of megabytes."""


class Picture(NamedTuple):
    mime_type: str
    parts: list[bytes]
    description: str
    total_parts: int = 1


def is_image(start: bytes) -> bool:
    return bool(_SIGNATURE.match(start))


def load_image(data: bytes, first: int = 1, last: int | None = None) -> Picture:
    """`first` and `last` pick among the parts of a long image."""
    from PIL import Image, ImageOps, UnidentifiedImageError  # It takes 0.1 s.

    with _one_at_a_time:
        try:
            image = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP"])
            size, kind = image.size, (image.format or "").replace("MPO", "JPEG")
            if size[0] * size[1] > _MAX_PIXELS:
                raise ValueError(f"it has over {_MAX_PIXELS // 10**6} million pixels")
            is_animated = kind != "JPEG" and getattr(image, "is_animated", False)
            image.draft(
                None, (SCALED_SIDE, SCALED_SIDE)
            )  # A JPEG can be decoded at a smaller size.
            image.load()
            ImageOps.exif_transpose(image, in_place=True)
        except UnidentifiedImageError:
            raise FileError("is a damaged image") from None
        except Exception as error:  # Each decoder has errors of its own.
            raise FileError(f"is an image that cannot be read: {error}") from None
        description = f"{kind} image, {size[0]}x{size[1]}"
        if is_animated:
            description += ", animated (only its first frame may be seen)"
        boxes = _boxes(*image.size)
        if first > len(boxes):
            raise FileError(f"has no part {first}: its last is {len(boxes)}")
        if len(boxes) == 1 and len(data) <= MAX_BYTES and max(size) <= MAX_SIDE:
            return Picture(f"image/{kind.lower()}", [data], description)
        parts, sent = [], []
        for box in boxes[first - 1 : last][:MAX_PARTS]:
            scaled = _scaled(image, box)
            scaled.save(saved := io.BytesIO(), "JPEG", quality=85)
            parts.append(saved.getvalue())
            sent.append(scaled.size)
    if len(boxes) == 1:
        how = f"a {sent[0][0]}x{sent[0][1]} JPEG to fit the limits"
    else:
        edge = "top" if image.height > image.width else "left"
        how = f"parts {first}-{first + len(parts) - 1} of {len(boxes)}, from the {edge}"
    return Picture("image/jpeg", parts, f"{description}, sent as {how}", len(boxes))


def _boxes(width: int, height: int) -> list[tuple[int, int, int, int]]:
    """The whole image, or the overlapping parts of a long one."""
    short, long = sorted((width, height))
    if long <= max(SCALED_SIDE, short * _LONG_RATIO) or short < _MIN_READABLE_SIDE:
        return [(0, 0, width, height)]
    count = math.ceil((long - _OVERLAP) / (max(short, SCALED_SIDE) - _OVERLAP))
    edges = [(long - _OVERLAP) * index // count for index in range(count + 1)]
    spans = [(edges[index], edges[index + 1] + _OVERLAP) for index in range(count)]
    return [(0, a, width, b) if height > width else (a, 0, b, height) for a, b in spans]


def _scaled(image: "Image", box: tuple[int, int, int, int]) -> "Image":
    """On white. It is converted a band at a time, since colour takes four bytes a pixel."""
    from PIL import Image

    left, top, right, bottom = box
    scale = min(1, SCALED_SIDE / max(right - left, bottom - top))
    width, height = (max(1, round(side * scale)) for side in (right - left, bottom - top))
    flat = Image.new("RGB", (width, height), "white")
    rows = max(1, int(_BAND_PIXELS * scale / (right - left)))
    for start in range(0, height, rows):
        end = min(height, start + rows)
        upper, lower = (top + (bottom - top) * row // height for row in (start, end))
        band = image.crop((left, upper, right, lower))
        if band.mode.startswith("I"):  # A plain conversion of 16-bit grey clips it to white.
            band = band.convert("I").point(lambda value: value / 256).convert("L")
        band = band.convert("RGBA").resize((width, end - start), Image.Resampling.LANCZOS)
        flat.paste(band, (0, start), mask=band)
    return flat
