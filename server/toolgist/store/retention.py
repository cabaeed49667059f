"""Expires the oldest results. Their rows stay, so an id is never reused and can say it expired."""

import contextlib
import time
from pathlib import Path

from toolgist.store.index import Index

__all__ = ["expire", "remove_orphans"]

_DAY_SECONDS = 86400
# By date and not by arrival, or one result with a wrong date would shield all that came after it.
_TOO_OLD = """
    SELECT id FROM results INDEXED BY aged
    WHERE expired = 0 AND status != 'running' AND id != ? AND started_at < ? LIMIT 1
"""
_OVER_QUOTA = """
    SELECT id FROM (
        SELECT id FROM results INDEXED BY kept
        WHERE expired = 0 AND status != 'running' AND id != ? ORDER BY seq LIMIT 1
    ) WHERE (SELECT bytes FROM usage) > ?
"""
_FORGET = """
    UPDATE results SET expired = 1, footprint = 0,
        run_key = NULL, command = NULL, details = NULL, result = NULL, marks = NULL
    WHERE id = ?
"""


def expire(index: Index, outputs: Path, *, days: float, max_bytes: int, keep: str) -> None:
    """Spares `keep`, the result that the model is about to be told of, whatever its size."""
    cutoff = time.time() - days * _DAY_SECONDS
    for query, bound in ((_TOO_OLD, cutoff), (_OVER_QUOTA, max_bytes)):
        while rows := index.execute(query, (keep, bound)):
            # The file first: after a crash in between, the row is still there to be expired again.
            with contextlib.suppress(OSError):
                (outputs / rows[0][0]).unlink()
            index.execute(_FORGET, rows[0])


def remove_orphans(index: Index, outputs: Path, days: float) -> None:
    """Outputs whose index was set aside stay readable for as long as any other."""
    cutoff = time.time() - days * _DAY_SECONDS
    for path in outputs.iterdir():
        with contextlib.suppress(OSError):
            is_old = path.stat().st_mtime < cutoff
            if is_old and not index.execute("SELECT 1 FROM results WHERE id = ?", (path.name,)):
                path.unlink()
