"""Stored results: one file of bytes each, and a row in the index."""

import base64
import contextlib
import functools
import os
import re
import sys
import threading
import time
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

import attrs

from toolgist.store import retention
from toolgist.store.errors import StoreError, UnknownResultError
from toolgist.store.index import Index
from toolgist.store.output import GrowingFile, Output
from toolgist.store.owners import Owners
from toolgist.store.record import (
    FRONT_ENDS,
    RECORD_COLUMNS,
    Details,
    Record,
    dump,
    dump_marks,
    load_marks,
    title_of,
)
from toolgist.store.spool import Spool
from toolgist.text.notices import notice
from toolgist.text.render import Renderer
from toolgist.text.secrets import Masker, environment_secrets
from toolgist.text.tokens import estimate
from toolgist_protocol import Tokens

__all__ = ["Cursor", "Store", "new_id"]

_ID = re.compile(r"[a-z0-9]{8,32}")
_BEGIN = """
    INSERT INTO results (id, workspace, tool, status, started_at, owner, command, details)
    VALUES (?, ?, ?, 'running', ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING
"""
_FINISH = """
    UPDATE results SET status = ?, footprint = ?, ui_tokens = ?, llm_tokens = ?, run_key = ?,
        details = ?, result = ?, marks = ?
    WHERE id = ?
"""
_COUNT = "INSERT OR REPLACE INTO savings SELECT seq, ?, ?, ?, ? FROM results WHERE id = ?"
_READ_BACK = re.compile(rf"(?:outputs/|toolgist show )({_ID.pattern})\b")
"""A model with no `read_output` reads an output back with a command."""
_NOT_KEPT = Output.of_bytes(f"{notice('this output could not be kept')}\n".encode())
_COUNTED_FILES = 128

Cursor = tuple[int, str]
"""A row's number and its id, by which an index that has been replaced is noticed."""


def new_id() -> str:
    return base64.b32encode(os.urandom(5)).decode().lower()


class Store:
    """Safe for several threads and processes. Methods raise `StoreError` where it is unusable."""

    def __init__(self, folder: Path) -> None:
        self.index = Index(folder)
        self._folder = folder
        self._outputs = folder / "outputs"
        self._live: dict[str, Spool] = {}
        self._owners = Owners(folder / "owners", lambda: bool(self._live))
        self._growing = functools.lru_cache(_COUNTED_FILES)(GrowingFile)
        self._unwritten: dict[str, tuple[Record, Tokens]] = {}
        """Results that the index had no room for. They are tried again with each later call."""
        self._beginning = threading.Lock()
        """Held from a row's insertion until it is live, when it would look interrupted."""
        self._has_tidied = False

    def begin(self, record: Record, workspace: str, max_bytes: int) -> tuple[Record, Spool]:
        """Adds a running result, under another id if `record`'s was ever used."""
        self.index.execute("SELECT 1")  # Makes the folders, or says why it cannot.
        self._write_unwritten()
        try:
            self._owners.claim()
        except OSError as error:
            raise StoreError(f"the store cannot be used: {error.strerror}") from error
        values = (workspace, record.tool, record.started_at, self._owners.token, record.command)
        with self._beginning:
            while not self.index.change(_BEGIN, (record.id, *values, record.details.dump())):
                record = attrs.evolve(record, id=new_id())
            self.index.execute(_COUNT, (record.details.source, 0, False, False, record.id))
            spool = self._live[record.id] = Spool(self._outputs / record.id, max_bytes)
        return attrs.evolve(record, owner=self._owners.token), spool

    def update(self, record: Record) -> None:
        values = (record.details.dump(), record.id)
        self.index.execute("UPDATE results SET details = ? WHERE id = ?", values)

    def finish(self, record: Record, output: Output, tokens: Tokens) -> None:
        """After a `StoreError` the result is still running, until `finish_without_output`."""
        self._write(record, tokens, output)
        self._live.pop(record.id, None)

    def finish_without_output(self, record: Record, tokens: Tokens) -> None:
        """Frees the output's space, and keeps the answer that was given. Never raises."""
        with contextlib.suppress(OSError):
            (self._outputs / record.id).unlink()
        self._unwritten[record.id] = (record, tokens)
        self._live.pop(record.id, None)
        self._write_unwritten()

    def is_own(self, record: Record) -> bool:
        """A result that the store would not take has no owner, and is known only here."""
        return record.owner in (self._owners.token, "")

    def record(self, result_id: str) -> Record:
        if not _ID.fullmatch(result_id):
            raise UnknownResultError(f"no stored result has the id {result_id[:40]!r}")
        rows = self.index.execute(
            f"SELECT expired, {RECORD_COLUMNS} FROM results WHERE id = ?", (result_id,)
        )
        if rows and rows[0][0]:
            raise UnknownResultError(
                f"result {result_id} has expired (see the settings retentionDays and maxStoreBytes)"
            )
        if rows:
            return self._checked(self._record_of(rows[0][1:]))
        if (self._outputs / result_id).is_file():  # Its index was set aside.
            return Record(id=result_id, tool="unknown", status="unknown", started_at=0)
        raise UnknownResultError(f"no stored result has the id {result_id!r}")

    def has_used(self, result_id: str) -> bool:
        """Whether any result has had this id, expired or not."""
        return bool(self.index.execute("SELECT 1 FROM results WHERE id = ?", (result_id,)))

    def output(self, record: Record) -> Output:
        """What there is so far, for a result that is running."""
        if spool := self._live.get(record.id):
            return spool.snapshot()
        path = self._outputs / record.id
        rows = self.index.execute("SELECT marks FROM results WHERE id = ?", (record.id,))
        if record.details.counts is None or not rows or rows[0][0] is None:
            output = self._growing(path).output()
            return _NOT_KEPT if record.is_cut_short and not output.size else output
        return Output(path=path, marks=load_marks(rows[0][0]), **record.details.counts)

    def newest(
        self,
        folders: Sequence[Path] | None,
        limit: int,
        *,
        but: Sequence[str] = (),
        source: str | None = None,
        only_failed: bool = False,
    ) -> list[Record]:
        """The calls made in `folders` or below them, except those of the tools in `but`.

        `None` stands for every folder.
        """
        condition, values = _within(folders) if folders else ("1", [])
        condition += f" AND tool NOT IN ({', '.join('?' * len(but))})"
        values += but
        if source is not None:
            condition += " AND seq IN (SELECT seq FROM savings WHERE source = ?)"
            values.append(source)
        if only_failed:
            self._select("status = 'running'")  # Marks the interrupted ones.
            condition += " AND status NOT IN ('ok', 'running', 'unknown')"
        return self._select(f"{condition} ORDER BY seq DESC LIMIT ?", [*values, limit])

    def ids_from(self, start: str, limit: int) -> list[str]:
        """The ids that start so, of results that have not expired."""
        sql = "SELECT id FROM results WHERE id >= ? AND id < ? || '~' AND NOT expired LIMIT ?"
        return [result_id for (result_id,) in self.index.execute(sql, (start, start, limit))]

    def running(self, folders: Sequence[Path]) -> list[Record]:
        within, values = _within(folders)
        return self._select(f"status = 'running' AND {within}", values)

    def cursor(self) -> Cursor:
        """Stands for every call that has begun so far."""
        rows = self.index.execute("SELECT seq, id FROM results ORDER BY seq DESC LIMIT 1")
        return tuple(rows[0]) if rows else (0, "")

    def begun_since(self, cursor: Cursor, folders: Sequence[Path]) -> tuple[list[Record], Cursor]:
        """Less this process's own calls that have ended, of which it knows already."""
        if (now := self.cursor()) == cursor:
            return [], now
        is_same_index = self.index.execute("SELECT 1 FROM results WHERE seq = ? AND id = ?", cursor)
        within, values = _within(folders)
        bounds = (cursor[0] if is_same_index else 0, now[0])
        is_news = "seq > ? AND seq <= ? AND (owner != ? OR status = 'running')"
        return self._select(f"{is_news} AND {within}", [*bounds, self._owners.token, *values]), now

    def mark_cleared(self, folder: Path) -> None:
        """Notes that the problems reported so far in `folder` are not to be shown again."""
        marker = self._cleared_marker(folder)
        with contextlib.suppress(OSError):
            marker.parent.mkdir(mode=0o700, exist_ok=True)
            marker.touch(mode=0o600)
            os.utime(marker, (now := time.time(), now))  # The file system's clock is coarser.

    def cleared_at(self, folder: Path) -> float:
        return _modified_at(self._cleared_marker(folder))

    def last_run(self, run_key: str, *statuses: str) -> Record | None:
        rows = self.index.execute(
            f"SELECT {RECORD_COLUMNS} FROM results WHERE run_key = ?"
            f" AND status IN ({', '.join('?' * len(statuses))}) ORDER BY seq DESC LIMIT 1",
            (run_key, *statuses),
        )
        return self._record_of(rows[0]) if rows else None

    def count_recall(self, result_id: str, tokens: int) -> None:
        self.index.execute(
            "UPDATE results SET recalls = recalls + 1, recall_tokens = recall_tokens + ?"
            " WHERE id = ?",
            (tokens, result_id),
        )

    def tidy(self, *, days: float, max_bytes: int, keep: str) -> None:
        if not self._has_tidied:
            self._has_tidied = True
            self._clear_up_after_faults(days)
        retention.expire(self.index, self._outputs, days=days, max_bytes=max_bytes, keep=keep)

    def sweep(self, days: float) -> None:
        """Expires by age alone, as nothing was added. Makes no store where there is none."""
        if self.index.exists():
            self._clear_up_after_faults(days)
            retention.expire(self.index, self._outputs, days=days, max_bytes=sys.maxsize, keep="")

    def close(self) -> None:
        self._write_unwritten()
        self.index.close()
        if not self._live and not self._unwritten:
            self._owners.release()

    def _clear_up_after_faults(self, days: float) -> None:
        with contextlib.suppress(OSError):
            if dead := self._owners.dead():
                self._select("status = 'running'")  # Marks the interrupted ones.
            for token in dead:
                self._owners.remove(token)
            if any(name.startswith("damaged-") for name in os.listdir(self._folder)):
                retention.remove_orphans(self.index, self._outputs, days)

    def _cleared_marker(self, folder: Path) -> Path:
        return self._folder / "cleared" / sha256(folder.as_uri().encode()).hexdigest()[:32]

    def _select(self, condition: str, values: Sequence[Any] = ()) -> list[Record]:
        rows = self.index.execute(
            f"SELECT {RECORD_COLUMNS} FROM results INDEXED BY kept"
            f" WHERE expired = 0 AND {condition}",
            values,
        )
        return [self._checked(self._record_of(row)) for row in rows]

    def _write(self, record: Record, tokens: Tokens, output: Output | None) -> None:
        names = ("size", "newlines", "chars", "ends_with_newline")
        counts = {name: getattr(output, name) for name in names} if output else None
        details = attrs.evolve(record.details, counts=counts).dump()
        footprint = (output.size if output else 0) + len(details) + len(record.result_json or "")
        baseline = _baseline_tokens(record.details, tokens, output)
        sent = baseline if record.details.passed and baseline is not None else tokens.llm
        values = (record.status, footprint, tokens.ui, sent, record.run_key)
        facts = (record.details.source, baseline, record.is_summarized, record.details.rescued)
        self.index.execute(_COUNT, (*facts, record.id))
        marks = output and dump_marks(output.marks)
        if not self.index.change(_FINISH, (*values, details, record.result_json, marks, record.id)):
            self._unwritten.pop(record.id, None)
            raise StoreError("the store's index was replaced during the run")
        read_back = _READ_BACK.search(record.command or "")
        if read_back and record.details.agent_chars is not None:
            with contextlib.suppress(StoreError):
                self.count_recall(read_back[1], sent)

    def _write_unwritten(self) -> None:
        with contextlib.suppress(StoreError):
            for record, tokens in list(self._unwritten.values()):
                self._write(record, tokens, None)
                self._unwritten.pop(record.id, None)

    def _record_of(self, row: Sequence[Any]) -> Record:
        """Fills in what version 0.1.0 did not store."""
        record = Record.of_row(row)
        if not (details := record.details).title:
            masker = Masker(environment_secrets(os.environ)).including(details.secrets)
            text = record.command or details.call.removeprefix("→ ")
            title = title_of(text, Renderer(masker=masker).safe)
            record = attrs.evolve(record, details=attrs.evolve(details, title=title))
        if record.status == "interrupted" and details.duration_ms is None:
            return self._interrupted(record)
        return record

    def _checked(self, record: Record) -> Record:
        """`record`, as `interrupted` if it says that it is running and nobody is running it."""
        if record.status != "running":
            return record
        if record.owner == self._owners.token:
            with self._beginning:
                is_running = record.id in self._live
        else:
            is_running = self._owners.is_alive(record.owner)
        if is_running:
            return record
        if answered := self._unwritten.get(record.id):
            return answered[0]
        # It may have ended, and its process with it, since it was read.
        rows = self.index.execute(
            f"SELECT {RECORD_COLUMNS} FROM results WHERE id = ? AND status != 'running'",
            (record.id,),
        )
        if rows:
            return self._record_of(rows[0])
        record, path = self._interrupted(record), self._outputs / record.id
        with contextlib.suppress(OSError, StoreError):
            self.index.execute(
                "UPDATE results SET status = 'interrupted', footprint = ?, details = ?"
                " WHERE id = ? AND status = 'running'",
                (path.stat().st_size if path.exists() else 0, record.details.dump(), record.id),
            )
        return record

    def _interrupted(self, record: Record) -> Record:
        """It lasted until its process's last sign of life."""
        signs = (self._owners.file_of(record.owner), self._outputs / record.id)
        seconds = max(record.started_at, *map(_modified_at, signs)) - record.started_at
        details = attrs.evolve(record.details, duration_ms=round(seconds * 1000))
        return attrs.evolve(record, status="interrupted", details=details)


def _baseline_tokens(details: Details, tokens: Tokens, output: Output | None) -> int | None:
    """What the model would have got without toolgist, where that is known."""
    if details.agent_chars is None:
        return tokens.ui if details.source in FRONT_ENDS else None
    if output and output.chars:
        return round(tokens.ui * details.agent_chars / output.chars)
    return estimate(details.agent_chars)


def _within(folders: Sequence[Path]) -> tuple[str, list[str]]:
    """A condition: the call's workspace, or the folder that it ran in, is in one of `folders`."""
    values = []
    for folder in folders:
        uri, below = folder.as_uri(), os.path.join(folder, "")
        in_details = [f'"cwd":{dump(str(folder))}', f'"cwd":{dump(below)[:-1]}']
        values += [uri, uri.rstrip("/") + "/", *in_details]
    one = "workspace = ? OR instr(workspace, ?) = 1 OR instr(details, ?) OR instr(details, ?)"
    return "(" + " OR ".join(f"({one})" for _ in folders) + ")", values


def _modified_at(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0
