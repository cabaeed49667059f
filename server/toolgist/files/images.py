"""An image in a form that models' APIs accept. One that they refuse would end the conversation."""

import io
import re
from typing import NamedTuple

from toolgist.files.errors import FileError

__all__ = ["Image", "is_image", "load_image"]

MAX_BYTES = 3_750_000
"""5 MB in base64."""
MAX_SIDE = 8000
SCALED_SIDE = 2000
_MAX_PIXELS = 80_000_000
_SIGNATURE = re.compile(rb"(?s)\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP")


class Image(NamedTuple):
    mime_type: str
    data: bytes
    description: str


def is_image(start: bytes) -> bool:
    return bool(_SIGNATURE.match(start))


def load_image(data: bytes) -> Image:
    from PIL import Image as Pillow
    from PIL import ImageOps, UnidentifiedImageError

    try:
        image = Pillow.open(io.BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP"])
        if image.width * image.height > _MAX_PIXELS:
            raise ValueError(f"it has over {_MAX_PIXELS // 10**6} million pixels")
        image.load()
    except UnidentifiedImageError:
        raise FileError("is a damaged image") from None
    except Exception as error:  # Each decoder has errors of its own.
        raise FileError(f"is an image that cannot be read: {error}") from None
    kind = (image.format or "").replace("MPO", "JPEG")  # A camera's JPEG with several frames.
    description = f"{kind} image, {image.width}x{image.height}"
    if len(data) <= MAX_BYTES and max(image.size) <= MAX_SIDE:
        return Image(f"image/{kind.lower()}", data, description)
    scaled = ImageOps.exif_transpose(image).convert("RGBA")
    scaled.thumbnail((SCALED_SIDE, SCALED_SIDE))
    flat, saved = Pillow.new("RGB", scaled.size, "white"), io.BytesIO()
    flat.paste(scaled, mask=scaled)
    flat.save(saved, "JPEG", quality=85)
    sent_as = f"sent as a {flat.width}x{flat.height} JPEG to fit the limits"
    return Image("image/jpeg", saved.getvalue(), f"{description}, {sent_as}")
