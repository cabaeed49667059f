"""The part of a long line that is shown."""

import functools
import os
from collections.abc import Iterator, Sequence

from toolgist.text.clip import boundary
from toolgist.text.notices import chars_gap
from toolgist.text.secrets import Masker, environment_secrets

__all__ = ["MAX_LINE_CHARS", "Windows"]

MAX_LINE_CHARS = 800

_BEFORE_CHARS, _WINDOW_CHARS = 80, 240
_REACH_CHARS = 4096
"""How far beyond a window its secrets are followed."""


class Windows:
    def __init__(self) -> None:
        self.count = 0

    def cut(self, line: str, at: int, known: Sequence[str]) -> tuple[str, list[str]]:
        """The text round `at`, with its gaps marked, and the secrets that only the rest gives away.

        Half a secret looks like none, so a window takes in all of any that it touches.
        """
        self.count += 1
        start = boundary(line, max(0, min(at - _BEFORE_CHARS, len(line) - _WINDOW_CHARS)))
        end = boundary(line, start + _WINDOW_CHARS)
        offset = max(0, start - _REACH_CHARS)
        near = line[offset : end + _REACH_CHARS]
        secrets = []
        for first, last in _secret_spans(near, self._masker.including(known)):
            if offset + first < end and offset + last > start:
                start, end = min(start, offset + first), max(end, offset + last)
                secrets.append(near[first:last])
        window = chars_gap(start) + line[start:end] + chars_gap(len(line) - end)
        evident = {window[first:last] for first, last in _secret_spans(window, self._masker)}
        return window, [secret for secret in secrets if secret not in evident]

    @functools.cached_property
    def _masker(self) -> Masker:
        return Masker(environment_secrets(os.environ))


def _secret_spans(text: str, masker: Masker) -> Iterator[tuple[int, int]]:
    data = text.encode()
    for start, end in masker.spans(data):
        yield len(data[:start].decode(errors="ignore")), len(data[:end].decode(errors="ignore"))
