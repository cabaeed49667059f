"""The SQLite connection: shared by threads and processes, and mended when it is damaged."""

import contextlib
import logging
import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from toolgist.store.errors import StoreError
from toolgist.store.schema import FORMAT_VERSION, SAVINGS_TABLE, check_version, upgrade
from toolgist.system.locks import try_lock

__all__ = ["Index"]

logger = logging.getLogger(__name__)

_BUSY_SECONDS = 10
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Index:
    def __init__(self, folder: Path) -> None:
        self._set_aside: Path | None = None
        self._folder = folder
        self._path = folder / "index.sqlite"
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None
        self._inode: int | None = None

    def execute(self, sql: str, values: Sequence[Any] = ()) -> list[Any]:
        """Runs one statement as its own transaction. Raises only `StoreError`."""
        return self._run(sql, values)[0]

    def change(self, sql: str, values: Sequence[Any]) -> bool:
        """As `execute`, and says whether any row changed. SQLite 3.34 has no RETURNING."""
        return self._run(sql, values)[1] > 0

    def _run(self, sql: str, values: Sequence[Any]) -> tuple[list[Any], int]:
        with self._lock:
            try:
                try:
                    return _answer(self._connect().execute(sql, values))
                except sqlite3.DatabaseError as error:
                    if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _DAMAGE_CODES:
                        raise
                    self._move_aside()
                    return _answer(self._connect().execute(sql, values))
            except (OSError, sqlite3.Error) as error:
                if self._connection is None and sql.lstrip().startswith("SELECT"):
                    with contextlib.suppress(OSError, sqlite3.Error):
                        return _query_read_only(self._path, sql, values), 0
                reason = getattr(error, "strerror", None) or error
                raise StoreError(f"the store cannot be used: {reason}") from error

    def exists(self) -> bool:
        return os.path.exists(self._path)

    def take_set_aside(self) -> Path | None:
        """Where a damaged index was moved to, once."""
        path, self._set_aside = self._set_aside, None
        return path

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _connect(self) -> sqlite3.Connection:
        # Another process may have set the file aside, or the user may have deleted the folder.
        if self._connection and self._inode == self._current_inode():
            return self._connection
        self._disconnect()
        for folder in (self._folder, self._folder / "outputs", self._folder / "owners"):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._alone():
            if self._current_inode() is None:
                os.close(os.open(self._path, os.O_CREAT | os.O_RDWR, 0o600))
            self._inode = self._current_inode()
            connection = sqlite3.connect(
                self._path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            try:
                _prepare(connection)
            except BaseException:
                connection.close()
                raise
        self._connection = connection
        return connection

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _move_aside(self) -> None:
        with self._alone():
            if self._inode == self._current_inode():
                self._set_aside = self._folder / f"damaged-{time.time_ns()}.sqlite"
                for suffix in ("-wal", "-shm", ""):
                    with contextlib.suppress(FileNotFoundError):
                        os.rename(f"{self._path}{suffix}", f"{self._set_aside}{suffix}")
                logger.warning("the store's index was damaged; it is now %s", self._set_aside)
            self._disconnect()

    def _current_inode(self) -> int | None:
        try:
            return os.stat(self._path).st_ino
        except FileNotFoundError:
            return None

    @contextlib.contextmanager
    def _alone(self) -> Iterator[None]:
        """SQLite's own waiting does not cover creating, renaming or switching to WAL."""
        deadline = time.monotonic() + _BUSY_SECONDS
        while (descriptor := try_lock(self._folder / "index.lock")) is None:
            if time.monotonic() > deadline:
                raise StoreError("the store cannot be used: another process holds its lock")
            time.sleep(0.005)
        try:
            yield
        finally:
            os.close(descriptor)


def _answer(cursor: sqlite3.Cursor) -> tuple[list[Any], int]:
    return cursor.fetchall(), cursor.rowcount


def _prepare(connection: sqlite3.Connection) -> None:
    version = check_version(connection)
    # Together these survive a killed process without waiting for the disk at each commit.
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = NORMAL")
    if version < FORMAT_VERSION:
        upgrade(connection)


def _query_read_only(path: Path, sql: str, values: Sequence[Any]) -> list[Any]:
    """For a read-only folder or a full disk. It connects anew, as a writer may change the file.

    To read in WAL mode SQLite needs its two side files, and cannot make them here. With no log,
    the main file holds everything, and is read as one that does not change.
    """
    log = path.with_name(f"{path.name}-wal")
    has_log = log.exists() and log.stat().st_size > 0
    uri = f"{path.absolute().as_uri()}?mode=ro&{'readonly_shm' if has_log else 'immutable'}=1"
    with contextlib.closing(sqlite3.connect(uri, timeout=_BUSY_SECONDS, uri=True)) as connection:
        if check_version(connection) < FORMAT_VERSION:  # It cannot be migrated here.
            connection.executescript(f"PRAGMA temp_store = MEMORY; CREATE TEMP {SAVINGS_TABLE}")
        return connection.execute(sql, values).fetchall()
