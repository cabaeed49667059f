"""Asks ripgrep for the matches in a folder.

It runs on every core and so answers in no order. Its output is set aside, on disk once it is
large, and read back a file at a time. It reads .gitignore files differently from git, so it reads
none, and is told which paths to leave out.
"""

import contextlib
import os
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO

from toolgist.search.query import Query
from toolgist.search.walk import folder_prefix
from toolgist.search.window import MAX_LINE_CHARS
from toolgist.system.launch import Launch
from toolgist.system.processes import ProcessGroup

__all__ = ["Extent", "Ripgrep", "RipgrepError"]

_OUTPUT_FLAGS = ("--heading", "--null", "--with-filename", "--line-number", "--path-separator=/")
_QUIET_FLAGS = ("--no-config", "--color=never", "--no-messages", f"--max-columns={MAX_LINE_CHARS}")
_FILE_FLAGS = ("--hidden", "--no-ignore", "--glob=!.git", "--binary")
_FLAGS = (*_OUTPUT_FLAGS, *_QUIET_FLAGS, "--no-mmap", *_FILE_FLAGS)
_MEMORY_BYTES = 24 << 20
_PIECE_BYTES = 1 << 20
_TICK_SECONDS = 0.05
_EXIT_SECONDS = 5
_SOME_ERROR = 2
_BINARY_MATCH = re.compile(rb': binary file matches \(found "[^\n]*\)\n\n?')

Extent = tuple[int, int]
"""Where a file's numbered lines start and end in the output. A file with NULs may have none."""


class RipgrepError(Exception):
    """It could not be run, or did not understand."""


class Ripgrep:
    def __init__(self, program: str, query: Query, check: Callable[[], None]) -> None:
        self.missed_files = False
        """Some could not be read."""
        self._program = program
        self._query = query
        self._check = check
        self._output: IO[bytes] = tempfile.SpooledTemporaryFile(_MEMORY_BYTES)  # noqa: SIM115

    def close(self) -> None:
        self._output.close()

    def search(
        self, folder: Path, ignored: Sequence[str], file_names: Sequence[str]
    ) -> dict[str, Extent]:
        """By path. `file_names` are globs that narrow the search."""
        cwd = folder_prefix(folder)
        argv = [self._program, *_FLAGS]
        if self._query.ignore_case:
            argv.append("--ignore-case")
        if self._query.multiline:
            # It only finds the files: a line of each is enough, however long the match is.
            argv += ["--multiline", "--multiline-dotall", "--max-count=1", "--replace=-"]
        elif self._query.context:
            argv.append(f"--context={self._query.context}")
        if file_names:
            argv += [*(f"--type-add=wanted:{name}" for name in file_names), "--type=wanted"]
        try:
            with _ignore_file([path[len(cwd) :] for path in ignored]) as flags:
                argv += [*flags, "--regexp", self._query.dialects.ripgrep, "--", "./"]
                found = self._run(argv, folder)
        except OSError as error:
            raise RipgrepError(error.strerror) from error
        paths = {cwd + os.fsdecode(name[2:]): extent for name, extent in found.items()}
        unsaid = tuple(path for path in ignored if not path[len(cwd) :].isprintable())
        return {path: extent for path, extent in paths.items() if not _is_among(path, unsaid)}

    def read(self, extent: Extent) -> Iterator[bytes]:
        """Runs of whole lines, as `12:match`, `13-context` or `--`."""
        at, end = extent
        while at < end:
            self._output.seek(at)
            piece = self._output.read(min(_PIECE_BYTES, end - at))
            piece = piece[: piece.rfind(b"\n") + 1 or len(piece)]
            at += len(piece)
            yield piece

    def _run(self, argv: list[str], cwd: Path) -> dict[bytes, Extent]:
        index = _Index(self._output.seek(0, os.SEEK_END))
        process = ProcessGroup(Launch(argv, cwd, os.environ))
        code = None
        try:
            while (data := process.read(_TICK_SECONDS)) != b"":
                self._check()
                if data:
                    self._output.write(data)
                    index.feed(data)
            code = process.wait(_EXIT_SECONDS)
        finally:
            if code is None:
                process.kill()
                process.wait(_EXIT_SECONDS)
            process.close()
        complaint = index.finish().decode(errors="replace").strip()
        if complaint or code not in (0, 1, _SOME_ERROR) or (code == 0) > bool(index.extents):
            raise RipgrepError(complaint[:500] or f"exit code {code}")
        self.missed_files |= code == _SOME_ERROR
        return index.extents


class _Index:
    """Follows the output: a path, a NUL and its lines, then an empty line before the next."""

    def __init__(self, offset: int) -> None:
        self.extents: dict[bytes, Extent] = {}
        self._offset = offset
        self._unread = b""
        self._open: tuple[bytes, int] | None = None

    def feed(self, data: bytes) -> None:
        data, at = self._unread + data, 0
        while (end := data.find(b"\n\n" if self._open else b"\0", at)) >= 0:
            if self._open:
                self.extents[self._open[0]] = (self._open[1], self._offset + end + 1)
                self._open, at = None, end + 2
            else:
                self._open, at = (
                    (self._after_binaries(data[at:end]), self._offset + end + 1),
                    end + 1,
                )
        at = max(at, len(data) - 1) if self._open else at
        self._unread, self._offset = data[at:], self._offset + at

    def finish(self) -> bytes:
        """Returns what was no result."""
        if not self._open:
            return self._after_binaries(self._unread)
        self.extents[self._open[0]] = (self._open[1], self._offset + len(self._unread))
        return b""

    def _after_binaries(self, text: bytes) -> bytes:
        """A file with NULs gets a sentence in place of its path and lines."""
        *paths, rest = _BINARY_MATCH.split(text)
        self.extents |= dict.fromkeys(paths, (0, 0))
        return rest


def _is_among(path: str, others: Sequence[str]) -> bool:
    return any(path.startswith(other) if other[-1] == "/" else path == other for other in others)


@contextlib.contextmanager
def _ignore_file(paths: Sequence[str]) -> Iterator[list[str]]:
    """No rule can name a path that holds a newline, or bytes that are not UTF-8."""
    rules = (re.sub(r"[*?\[\]{}\\]| $", r"\\\g<0>", path) for path in paths if path.isprintable())
    if not (text := "".join(f"/{rule}\n" for rule in rules)):
        yield []
        return
    descriptor, path = tempfile.mkstemp(prefix="toolgist-ignore-")
    try:
        with open(descriptor, "wb") as file:
            file.write(text.encode())
        yield ["--ignore-file", path]
    finally:
        os.unlink(path)
