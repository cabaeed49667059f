"""The index's tables. A change here needs a new version, and a migration from every older one."""

import json
import sqlite3

from toolgist.store.errors import StoreError
from toolgist.store.record import FRONT_ENDS

__all__ = ["FORMAT_VERSION", "SAVINGS_TABLE", "check_version", "upgrade"]

FORMAT_VERSION = 2

_FORMAT_1 = (
    """
    CREATE TABLE results (
        seq INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        workspace TEXT NOT NULL,
        tool TEXT NOT NULL,
        status TEXT NOT NULL,
        started_at REAL NOT NULL,
        owner TEXT NOT NULL,
        expired INTEGER NOT NULL DEFAULT 0,
        footprint INTEGER NOT NULL DEFAULT 0,
        ui_tokens INTEGER NOT NULL DEFAULT 0,
        llm_tokens INTEGER NOT NULL DEFAULT 0,
        recall_tokens INTEGER NOT NULL DEFAULT 0,
        recalls INTEGER NOT NULL DEFAULT 0,
        run_key TEXT,
        command TEXT,
        details TEXT,
        result TEXT,
        marks BLOB
    )
    """,
    "CREATE INDEX kept ON results (seq) WHERE expired = 0",
    "CREATE INDEX runs ON results (run_key, seq) WHERE run_key IS NOT NULL",
    # A running total, so that the quota is checked after every result at no cost.
    "CREATE TABLE usage (bytes INTEGER NOT NULL)",
    "INSERT INTO usage VALUES (0)",
    """
    CREATE TRIGGER count_usage AFTER UPDATE OF footprint ON results BEGIN
        UPDATE usage SET bytes = bytes + new.footprint - old.footprint;
    END
    """,
)
# A table of its own, since new columns would have meant rewriting every stored result.
SAVINGS_TABLE = """
    TABLE savings (
        seq INTEGER PRIMARY KEY,
        source TEXT NOT NULL,
        baseline_tokens INTEGER,
        summarized INTEGER NOT NULL,
        rescued INTEGER NOT NULL
    )
"""


def check_version(connection: sqlite3.Connection) -> int:
    """The index's format, which is 0 for a new file."""
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise StoreError(
            f"the store has format {version}, from a newer toolgist; "
            f"this one reads up to {FORMAT_VERSION}"
        )
    return version


def upgrade(connection: sqlite3.Connection) -> None:
    """Brings a new or an older index to the present format, wholly or not at all."""
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        for migration in (_to_format_1, _to_format_2)[check_version(connection) :]:
            migration(connection)
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _to_format_1(connection: sqlite3.Connection) -> None:
    for statement in _FORMAT_1:
        connection.execute(statement)


def _to_format_2(connection: sqlite3.Connection) -> None:
    """Format 1 did not keep what an agent would have shown, so those results get no baseline."""
    connection.execute(f"CREATE {SAVINGS_TABLE}")
    connection.execute("CREATE INDEX aged ON results (started_at) WHERE expired = 0")
    rows = connection.execute("SELECT seq, tool, ui_tokens, details FROM results")
    for seq, tool, ui_tokens, text in rows:
        details = json.loads(text or "{}")
        source = details.get("source", "")
        # An expired result no longer says where it came from, and agents' results were all bash's.
        is_agents = source not in FRONT_ENDS if text else tool == "bash"
        values = (seq, source, None if is_agents else ui_tokens, bool(details.get("unseen")))
        connection.execute("INSERT INTO savings VALUES (?, ?, ?, ?, 0)", values)
