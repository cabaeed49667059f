"""Tells a run that is going on in another process from one whose process died."""

import contextlib
import os
import threading
import time
from collections.abc import Callable
from pathlib import Path

from toolgist.system.locks import is_locked, try_lock

__all__ = ["Owners"]

_HEARTBEAT_SECONDS = 0.5


class Owners:
    """Each process locks a file named by its token. A process id could be reused; a lock is not."""

    def __init__(self, folder: Path, is_busy: Callable[[], bool]) -> None:
        """While `is_busy`, the file is touched, so that its time shows when the process died."""
        self.token = os.urandom(8).hex()
        self._folder = folder
        self._own_path = folder / self.token
        self._descriptor: int | None = None
        self._lock = threading.Lock()
        self._is_busy = is_busy
        self._is_beating = False

    def claim(self) -> None:
        with self._lock:
            # Again, if another process took the new file for a dead one's, or the folder is new.
            while self._descriptor is None or not os.path.exists(self._own_path):
                if self._descriptor is not None:
                    os.close(self._descriptor)
                    self._descriptor = None
                self._descriptor = try_lock(self._own_path)
            if not self._is_beating:
                self._is_beating = True
                threading.Thread(target=self._beat, name="heartbeat", daemon=True).start()

    def is_alive(self, token: str) -> bool:
        if token == self.token:
            return True
        try:
            return is_locked(self._folder / token)
        except OSError:
            return False

    def file_of(self, token: str) -> Path:
        return self._folder / token

    def dead(self) -> list[str]:
        """The tokens of the processes that ended without releasing their claim."""
        return [token for token in os.listdir(self._folder) if not self.is_alive(token)]

    def release(self) -> None:
        with self._lock:
            if self._descriptor is not None:
                os.close(self._descriptor)
                self.remove(self.token)
                self._descriptor = None

    def remove(self, token: str) -> None:
        with contextlib.suppress(OSError):
            os.unlink(self._folder / token)

    def _beat(self) -> None:
        while True:
            time.sleep(_HEARTBEAT_SECONDS)
            with self._lock:
                if self._descriptor is None:
                    self._is_beating = False
                    return
            if self._is_busy():
                with contextlib.suppress(OSError):
                    os.utime(self._own_path)
