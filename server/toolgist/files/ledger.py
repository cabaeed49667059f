"""What this daemon last saw of each file, and whose turn it is to use one."""

import contextlib
import threading
from collections.abc import Callable, Hashable, Iterator
from pathlib import Path

from toolgist.files.disk import State
from toolgist.text.decode import decode_file

__all__ = ["WHOLE_BYTES", "Ledger", "fingerprint"]

WHOLE_BYTES = 8 << 20
"""A larger file is streamed, and known by its state rather than by its text."""
_POLL_SECONDS = 0.05


def fingerprint(data: bytes | None, state: State, fallback: str) -> Hashable:
    """The hash of the text where possible, so that touching or saving a file changes nothing."""
    text = None if data is None or len(data) > WHOLE_BYTES else decode_file(data, fallback)
    return state if text is None else hash(text)


class Ledger:
    def __init__(self) -> None:
        self.seen: dict[Path, Hashable] = {}
        """Fingerprints, or the hashes of unsaved texts. A file's is used only during its turn."""
        self._busy: set[Path] = set()
        self._freed = threading.Condition()

    @contextlib.contextmanager
    def turn(self, path: Path, check: Callable[[], None]) -> Iterator[None]:
        with self._freed:
            while path in self._busy:
                self._freed.wait(_POLL_SECONDS)
                check()
            self._busy.add(path)
        try:
            yield
        finally:
            with self._freed:
                self._busy.remove(path)
                self._freed.notify_all()
