"""What a server answered, the limits on it, and how a request fails."""

import re
from collections.abc import Mapping
from typing import Literal

from attrs import define, field, frozen

__all__ = [
    "MAX_BODY_BYTES",
    "MAX_HTML_CHARS",
    "MAX_REDIRECTS",
    "Content",
    "RefusedError",
    "Reply",
    "WebError",
]

MAX_BODY_BYTES = 16 << 20
"""After decompression."""
MAX_HTML_CHARS = 4 << 20
"""A parsed page takes some 40 times the memory of its source."""
MAX_REDIRECTS = 10

_BINARY_TYPE = re.compile(
    r"(?:audio|font|video)/(?!.*mpegurl)|image/(?!svg)"
    r"|application/(?:pdf|wasm|zstd|(?:x-)?(?:g?zip|tar|bzip2|xz|protobuf)$|.*officedocument)"
)


@define(kw_only=True)
class Reply:
    url: str
    """The last one, after any redirects; without credentials."""
    status: int
    reason: str
    headers: Mapping[str, str]
    redirects: int = 0
    body: bytearray = field(factory=bytearray)
    """Empty where `is_opaque`."""
    size: int = 0
    is_opaque: bool = False
    """Its headers show that the body is not text that can be read here."""
    is_cut: bool = False
    """The body goes on beyond `size`."""

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()[:100]

    @property
    def has_binary_type(self) -> bool:
        return bool(_BINARY_TYPE.match(self.media_type))

    @property
    def status_line(self) -> str:
        return f"HTTP {self.status} {self.reason}".strip()


@frozen
class Content:
    kind: Literal["html", "text", "binary"]
    text: str
    url: str
    title: str = ""
    is_cut: bool = False
    """The page was longer than `MAX_HTML_CHARS`."""


class WebError(Exception):
    """Its text is one line that names the cause."""


class RefusedError(WebError):
    """The address is not one that requests may go to."""
