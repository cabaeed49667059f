"""The three ways in which stored bytes become text: exact, for a person, for a model."""

from typing import NamedTuple

from toolgist.text.decode import WESTERN, decode, is_binary_line, valid
from toolgist.text.notices import notice, quote_notices
from toolgist.text.secrets import Masker
from toolgist.text.terminal import clean

__all__ = ["Renderer"]

_NOT_CONTROLS = bytes([*range(7, 14), 27, *range(32, 256)])


class Renderer(NamedTuple):
    fallback_encoding: str = WESTERN
    exact: bool = False
    """Keeps escapes, carriage returns and NULs."""
    redraws: bool = True
    for_model: bool = False
    """Describes binary lines, and marks the notices that a command printed as quoted."""
    masker: Masker | None = None

    def render(self, data: bytes, before: bytes = b"") -> str:
        """One line of text for each line of `data`. `before` is what precedes it."""
        if self.exact:
            return decode(data, self.fallback_encoding)
        binary = _binary_lines(data) if self.for_model else {}
        if binary:
            data = b"\n".join(
                b"" if n in binary else line for n, line in enumerate(data.split(b"\n"))
            )
        text = decode(data, self.fallback_encoding)
        text = clean(text if before else text.removeprefix("\ufeff"), redraws=self.redraws)
        if self.for_model and self.redraws:  # A file's text stays as it is, so that edits match.
            text = quote_notices(text)
        if binary:
            text = "\n".join(binary.get(n, line) for n, line in enumerate(text.split("\n")))
        return self.masker.mask(text, before) if self.masker else text

    def safe(self, text: str) -> str:
        """For text that did not come through `render`: a headline, an error, an argument."""
        text = clean(valid(text), redraws=False)
        return self.masker.mask(text) if self.masker else text


def _binary_lines(data: bytes) -> dict[int, str]:
    """A description of each, by its index."""
    lines = data.split(b"\n") if data.translate(None, _NOT_CONTROLS) else []
    return {
        index: notice(f"{len(line)} bytes of binary")
        for index, line in enumerate(lines)
        if is_binary_line(line)
    }
