"""Writes `grep`'s output, and keeps the counts that its summary needs."""

import heapq
import re
from collections import Counter
from collections.abc import Callable, Iterable

from toolgist.code.outline import outline
from toolgist.code.symbol import CALLABLES
from toolgist.core.facts import FileMatches
from toolgist.core.tool import Sink

__all__ = ["MODES", "GrepOutput"]

MODES = ("content", "files_with_matches", "count")
_BATCH_BYTES = 1 << 20
_SAMPLE_BYTES = 1200
_SAMPLED_FILES = 4000
_OUTLINED_FILES = 5
_OUTLINED_BYTES = 150_000
"""In all: a headline is not worth a long parse."""
_MATCH_NUMBER = re.compile(rb"(?m)^(\d+):")


class GrepOutput:
    def __init__(
        self, output: Sink, check: Callable[[], None], mode: str, *, has_context: bool
    ) -> None:
        self.files: list[FileMatches] = []
        self._output = output
        self._check = check
        self._mode = mode
        self._has_context = has_context
        self._lines = 0
        self._batch = bytearray()

    def add(self, name: str, pieces: Iterable[bytes]) -> None:
        """`pieces` are runs of the file's numbered lines."""
        if self._mode == "content":
            self._add_lines(name, pieces)
        elif matches := sum(piece.count(b"\n") for piece in pieces):
            row = f"{name}:{matches}" if self._mode == "count" else name
            self._write(f"{row}\n".encode(), 1)
            self.files.append(FileMatches(name, matches, ()))

    def _add_lines(self, name: str, pieces: Iterable[bytes]) -> None:
        path, matches, first, sample = name.encode(), 0, 0, b""
        for piece in pieces:
            self._check()
            if not first:
                if self._has_context and self.files:
                    self._write(b"--\n", 1)
                first = self._lines + 1
                if len(self.files) < _SAMPLED_FILES:
                    sample = piece[: piece.rfind(b"\n", 0, _SAMPLE_BYTES) + 1]
            lines = piece.count(b"\n")
            if self._has_context:
                matches += len(_MATCH_NUMBER.findall(piece))
                self._write(b"".join(_named(path, row) for row in piece.split(b"\n")[:-1]), lines)
            else:
                matches += lines
                self._write(path + b":" + piece.replace(b"\n", b"\n%b:" % path, lines - 1), lines)
        if first:
            self.files.append(FileMatches(name, matches, range(first, self._lines + 1), sample))

    def flush(self) -> None:
        self._output.write(bytes(self._batch))
        self._batch.clear()

    def symbols(self, read: Callable[[str, int], str | None]) -> list[str]:
        """The definitions that hold the most matches. `read` gives a text that is not too large."""
        holding: Counter[str] = Counter()
        room = _OUTLINED_BYTES
        for file in heapq.nlargest(_OUTLINED_FILES, self.files, key=lambda file: file.matches):
            text = read(file.path, room) if file.sample else None
            if text and (symbols := outline(file.path, text)) is not None:
                room -= len(text)
                for line in map(int, _MATCH_NUMBER.findall(file.sample)):
                    for inner in [s for s in symbols if s.line <= line <= s.end_line][-1:]:
                        holding[f"{inner.name}()" if inner.kind in CALLABLES else inner.name] += 1
        return [name for name, _ in holding.most_common()]

    def _write(self, data: bytes, lines: int) -> None:
        self._lines += lines
        self._batch += data
        if len(self._batch) >= _BATCH_BYTES:
            self.flush()


def _named(path: bytes, row: bytes) -> bytes:
    return b"--\n" if row == b"--" else b"%b%b%b\n" % (path, row.lstrip(b"0123456789")[:1], row)
