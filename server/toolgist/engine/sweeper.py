"""Expires old results while a server is idle. Otherwise only a new result does."""

import contextlib
import threading
from collections.abc import Iterator

from toolgist.engine.workspace import Workspace
from toolgist.store.errors import StoreError

__all__ = ["sweeping"]

FIRST_SECONDS = 30.0
"""Some clients send their settings, a longer retention among them, only after they have started."""
PERIOD_SECONDS = 3600.0
_MIN_DAYS = 1 / 24
"""Whatever the retention, a model has time to read the result that it was just told of."""


@contextlib.contextmanager
def sweeping(workspace: Workspace) -> Iterator[None]:
    ended = threading.Event()

    def sweep() -> None:
        seconds = FIRST_SECONDS
        while not ended.wait(seconds):
            with contextlib.suppress(StoreError):
                workspace.store.sweep(max(workspace.settings.retention_days, _MIN_DAYS))
            seconds = PERIOD_SECONDS

    threading.Thread(target=sweep, name="sweeper", daemon=True).start()
    try:
        yield
    finally:
        ended.set()
