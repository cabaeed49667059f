"""The three ways in which stored bytes become text: exact, for a person, for a model."""

from attrs import frozen

from toolgist.text.decode import DETECTED, decode, is_binary_line, valid
from toolgist.text.notices import notice
from toolgist.text.secrets import Masker
from toolgist.text.terminal import clean

__all__ = ["Renderer"]

_NOT_CONTROLS = bytes([*range(7, 14), 27, *range(32, 256)])


@frozen(kw_only=True)
class Renderer:
    fallback_encoding: str = DETECTED
    exact: bool = False
    """Keeps escapes, carriage returns and NULs."""
    redraws: bool = True
    for_model: bool = False
    """Describes binary lines."""
    masker: Masker | None = None

    def render(self, data: bytes, before: bytes = b"") -> str:
        """One line of text for each line of `data`. `before` is what precedes it."""
        if self.exact:
            return decode(data, self.fallback_encoding)
        if self.for_model and data.translate(None, _NOT_CONTROLS):
            data = b"\n".join(map(_describe_binary, data.split(b"\n")))
        text = decode(data, self.fallback_encoding)
        text = clean(text if before else text.removeprefix("\ufeff"), redraws=self.redraws)
        return self.masker.mask(text, before) if self.masker else text

    def safe(self, text: str) -> str:
        """For text that did not come through `render`: a headline, an error, an argument."""
        text = clean(valid(text), redraws=False)
        return self.masker.mask(text) if self.masker else text


def _describe_binary(line: bytes) -> bytes:
    return notice(f"{len(line)} bytes of binary").encode() if is_binary_line(line) else line
