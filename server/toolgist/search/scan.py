"""The built-in engine: reads a file, and numbers its matching lines as ripgrep does."""

import codecs
import functools
import itertools
import os
from collections.abc import Callable, Iterable, Iterator

from toolgist.search.query import Query
from toolgist.search.window import MAX_LINE_CHARS, Windows
from toolgist.text.decode import byte_order_mark, decode, is_binary_file, is_utf8
from toolgist.text.patterns import compile_pattern, matching_lines
from toolgist.text.secrets import NEEDS_ITS_FILE, Masker, file_secrets, is_settings_file

__all__ = ["BinaryFileError", "Scanner", "read_chunks"]

_CHUNK_BYTES = 1 << 20
# In case a file has become a FIFO or a link since it was listed.
_FLAGS = sum(getattr(os, name, 0) for name in ("O_RDONLY", "O_NONBLOCK", "O_NOFOLLOW", "O_BINARY"))


class Scanner:
    def __init__(self, query: Query, check: Callable[[], None]) -> None:
        self.windows = Windows()
        self.secrets: set[str] = set()
        """Text in the lines given out that nothing else in them shows to be secret."""
        self._needs_its_file = compile_pattern(NEEDS_ITS_FILE, latin1=True)
        self._query = query
        self._check = check

    def scan(self, path: str, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Runs of lines, as `12:match`, `13-context` or `--`. Chunks are whole lines of UTF-8."""
        reach = self._query.context
        held: list[bytes] = []  # The last lines read, as context for a match yet to come.
        previous = b""
        read = shown = owed = 0  # The last line read, given out, and due as context.
        for chunk in [b"".join(chunks)] if self._query.multiline else chunks:
            self._check()
            read += previous.count(b"\n")
            before, previous = previous, chunk
            plain = chunk.replace(b"\r\n", b"\n") if b"\r" in chunk else chunk
            matched = self._matched(chunk if self._query.seeks_carriage_return else plain, read)
            if not (matched or reach):
                continue
            first = read - len(held) + 1
            lines = held + plain.split(b"\n")[:-1]
            held = lines[-reach:] if reach else []
            spans = [(shown + 1, owed), *((n - reach, n + reach) for n in sorted(matched))]
            owed = spans[-1][1]
            numbers: list[int] = []
            for start, stop in spans:
                start = max(start, (numbers[-1] if numbers else shown) + 1)
                numbers += range(start, min(stop + 1, first + len(lines)))
            if numbers:
                found = b"\n".join(b"0:" + lines[number - first] for number in numbers)
                secrets = []
                if is_settings_file(path) or self._needs_its_file.search(found):
                    secrets = file_secrets(path, (before + chunk).decode(errors="replace"))
                rows = []
                for number in numbers:
                    if reach and shown and number > shown + 1:
                        rows.append(b"--\n")
                    rows.append(
                        self._row(number, lines[number - first], number in matched, secrets)
                    )
                    shown = number
                yield self._noting(secrets, b"".join(rows))

    def occurs_in_binary(self, path: str) -> bool:
        """As in ripgrep, a NUL ends a line. Raises `OSError`."""
        with open(os.open(path, _FLAGS), "rb") as file:
            carried = b""
            while block := file.read(_CHUNK_BYTES):
                self._check()
                block = carried + block.replace(b"\0", b"\n")
                if self._query.pattern_for(block).search(block):
                    return True
                carried = block[block.rfind(b"\n") + 1 :][-MAX_LINE_CHARS:]
        return False

    def _matched(self, chunk: bytes, lines_before: int) -> set[int]:
        numbers: set[int] = set()
        number, counted = lines_before + 1, 0
        for start, last in self._matches(chunk):
            number += chunk.count(b"\n", counted, start)
            numbers.add(number)
            if last > start:
                numbers.update(range(number, number + chunk.count(b"\n", start, last) + 1))
            counted = start
        return numbers

    def _matches(self, chunk: bytes) -> Iterator[tuple[int, int]]:
        """For each, an offset in its first line and one in its last."""
        pattern, position = self._query.pattern_for(chunk), 0
        if not self._query.multiline:
            yield from ((start, start) for start, _, _ in matching_lines(pattern, chunk))
            return
        while (match := pattern.search(chunk, position)) and match.start() < len(chunk):
            self._check()
            start, end = match.span()
            yield start, max(start, end - 1)
            position = end if end > start else chunk.index(b"\n", start) + 1

    def _row(self, number: int, line: bytes, is_match: bool, secrets: list[str]) -> bytes:
        if len(line) > MAX_LINE_CHARS and len(text := line.decode()) > MAX_LINE_CHARS:
            at = self._query.first_match(text) if is_match else 0
            window, unmarked = self.windows.cut(text, at, secrets)
            self.secrets.update(unmarked)
            line = (f"{at + 1}:{window}" if is_match else window).encode()
        return b"%d%b%b\n" % (number, b":" if is_match else b"-", line)

    def _noting(self, secrets: list[str], rows: bytes) -> bytes:
        text = rows.decode(errors="replace") if secrets else ""
        self.secrets.update(secret for secret in secrets if Masker([secret]).occurs_in(text))
        return rows


class BinaryFileError(Exception):
    pass


def read_chunks(path: str, query: Query, assumed: set[str], *, is_named: bool) -> Iterator[bytes]:
    """The file as UTF-8, some whole lines at a time. Raises `OSError` or `BinaryFileError`.

    `path` is added to `assumed` if the fallback encoding is needed. Ripgrep knows no UTF-32, so
    for the engines to agree a walk takes that for binary.
    """
    descriptor = os.open(path, _FLAGS)
    try:
        blocks: Iterable[bytes] = iter(functools.partial(os.read, descriptor, _CHUNK_BYTES), b"")
        start = next(iter(blocks), b"")
        mark, codec = byte_order_mark(start, query.encoding)
        is_utf32 = len(mark) == len(codecs.BOM_UTF32)
        if is_binary_file(start, query.encoding) or (is_utf32 and not (is_named or query.encoding)):
            raise BinaryFileError
        blocks = itertools.chain([start[len(mark) :]], blocks)
        if codec:
            blocks = (text.encode() for text in codecs.iterdecode(blocks, codec, "replace"))
        for chunk in _whole_lines(blocks):
            if not is_utf8(chunk):
                assumed.add(path)
                chunk = decode(chunk, query.fallback_encoding).encode()
            yield chunk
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
