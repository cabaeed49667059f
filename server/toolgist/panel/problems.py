"""The problems that commands have reported and that still stand, at their present lines."""

import difflib
import itertools
import os
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from attrs import frozen

from toolgist.catalog import CATALOG
from toolgist.engine import Engine
from toolgist.files.align import Difference, differences
from toolgist.files.anchors import MAX_SOURCE_BYTES, Anchor, checksums, locate
from toolgist.panel.document import WHOLE_BYTES
from toolgist.panel.runs import Run
from toolgist.present.places import path_of
from toolgist.store.record import Record
from toolgist.text.decode import decode_file
from toolgist_protocol import Finding, ResultEntry

__all__ = ["Placed", "Problem", "Problems", "read_source"]

_MAX_PROBLEMS = 1000
"""Beyond this the oldest give way."""
_CHECK_SECONDS = 0.4
_CHECKED_FILES_PER_SECOND = 100
"""Many files are checked for edits less often, so that an idle daemon stays idle."""
_MAX_CANDIDATE_ROWS = 100
_COMPARED_CHARS = 200
_MIN_LIKENESS = 0.5
_CLOCK_SLACK_SECONDS = 0.01


@frozen(kw_only=True, eq=False)
class Problem:
    run: Run
    entry: ResultEntry
    ended_at: float
    has_large_output: bool
    finding: Finding
    source: Path
    anchor: Anchor | None


class Placed(NamedTuple):
    problem: Problem
    row: int
    column: int | None
    text: str | None
    """The row's text, if the file has such a row."""
    is_earlier: bool
    """Its tool has run there since, without showing whether it still stands."""


class _Origin(NamedTuple):
    """A problem's file as it was first seen here, and its line in that text."""

    text: str
    line: int | None


class _File(NamedTuple):
    version: object
    """The unsaved text, or else what tells the file on disk from a changed one."""
    placed: Sequence[Placed]


class Problems:
    """It is not thread-safe."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._problems: list[Problem] = []
        """The newest first."""
        self._origins: dict[Problem, _Origin] = {}
        self._earlier: set[Problem] = set()
        self._files: dict[Path, _File] = {}
        self._is_changed = False
        self._next_check = 0.0

    def restore(self, records: Sequence[Record]) -> None:
        """Starts over from earlier results, less the problems that cannot be found again."""
        self._keep([])
        for record in records:
            self.take(record)
        self._keep([problem for problem in self._problems if not _is_outdated(problem)])

    def take(self, record: Record) -> None:
        if record.tool in CATALOG and CATALOG[record.tool].kind != "command":
            return  # An error in a log that was read is not a report on today's source.
        if record.details.agent_chars is not None and not record.command:
            return  # Nor is one in what another MCP server gave an agent, such as a web page.
        if not (result := record.result) or not (self._problems or result["metadata"]["findings"]):
            return
        run = Run(self._engine, record, result)
        entry = self._engine.results.entry(record)
        new = [
            Problem(
                run=run,
                entry=entry,
                ended_at=record.ended_at,
                has_large_output=result["metadata"]["bytes"] > WHOLE_BYTES,
                finding=finding,
                source=path_of(finding.uri),
                anchor=anchor,
            )
            for finding, anchor in itertools.zip_longest(run.findings, record.details.anchors)
            if finding.uri
        ]
        left = [old for old in self._problems if not run.covers(old.run, old.finding, old.source)]
        for old in left:
            if old not in self._earlier and run.supersedes(old.run, old.finding, old.source):
                self._earlier.add(old)
                self._is_changed = True
        self._keep([*new, *left][:_MAX_PROBLEMS])

    def clear(self) -> int:
        """Clears them for every daemon on these folders, and after a restart too."""
        for folder in self._engine.folders:
            self._engine.results.mark_cleared(folder)
        self._keep([])
        return sum(len(file.placed) for file in self._files.values())

    def changes(self) -> dict[Path, Sequence[Placed]]:
        """All the problems of each file in which any has come, gone or moved."""
        if not (self._is_changed or (self._problems and time.monotonic() > self._next_check)):
            return {}
        self._drop_cleared()
        by_file: dict[Path, list[Problem]] = {}
        for problem in self._problems:
            by_file.setdefault(problem.source, []).append(problem)
        unsaved, before = self._engine.editor.open_texts(), self._files
        self._files = {path: self._file(path, found, unsaved) for path, found in by_file.items()}
        self._is_changed = False
        rest = _CHECK_SECONDS + len(self._files) / _CHECKED_FILES_PER_SECOND
        self._next_check = time.monotonic() + rest
        placed = dict.fromkeys(before, ()) | {path: f.placed for path, f in self._files.items()}
        return {
            path: now
            for path, now in placed.items()
            if now != (before[path].placed if path in before else ())
        }

    def _keep(self, problems: list[Problem]) -> None:
        if problems != self._problems:
            self._problems, self._is_changed = problems, True
            self._earlier.intersection_update(problems)
            for gone in self._origins.keys() - problems:
                del self._origins[gone]

    def _drop_cleared(self) -> None:
        cleared = {
            folder: self._engine.results.cleared_at(folder) for folder in self._engine.folders
        }

        def is_cleared(problem: Problem) -> bool:
            if problem.ended_at > max(cleared.values()):
                return False
            own = [at for folder, at in cleared.items() if problem.source.is_relative_to(folder)]
            return problem.ended_at <= max(own or cleared.values())

        self._keep([problem for problem in self._problems if not is_cleared(problem)])

    def _file(self, path: Path, problems: Sequence[Problem], unsaved: Mapping[Path, str]) -> _File:
        typed = unsaved.get(self._engine.roots.real(path)) if unsaved else None
        version, known = _stamp(path) if typed is None else typed, self._files.get(path)
        if known and known.version == version and not self._is_changed:
            return known
        saved = read_source(path, self._engine.settings.fallback_encoding)
        text = saved if typed is None else typed
        self._find_origins(path, problems, saved)
        found = [one for one in problems if one in self._origins and version is not None]
        rows = _rows(text)
        texts = {self._origins[problem].text for problem in found}
        edits = {original: _Edits(_rows(original), rows) for original in texts}
        # `pytest` and `pytest -x` report the same failure; the newest mention is kept.
        firsts: dict[object, Placed] = {}
        for problem in found:
            origin, finding = self._origins[problem], problem.finding
            if place := edits[origin.text].place(origin.line, finding.column):
                key = (place[0], finding.column, problem.run.identity(finding), finding.message)
                firsts.setdefault(key, Placed(problem, *place, problem in self._earlier))
        return _File(version, tuple(firsts.values()))

    def _find_origins(self, path: Path, problems: Sequence[Problem], saved: str) -> None:
        """The file may have changed since the command saw it, whether or not a daemon ran."""
        new = [problem for problem in problems if problem not in self._origins]
        sums = checksums(path) if new else []
        for problem in new:
            if problem.anchor is None:
                self._origins[problem] = _Origin(saved, problem.finding.line)
            elif (row := locate(problem.anchor, sums)) is not None:
                self._origins[problem] = _Origin(saved, row + 1)


class _Edits:
    """Always from the first text, so that undoing a deletion brings a problem back."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        self._old, self._new = old, new
        self._edits = differences(old, new) if old != new else []

    def place(
        self, line: int | None, column: int | None
    ) -> tuple[int, int | None, str | None] | None:
        """The row, the column and the text that a place has now, if it is still there."""
        old, new = self._old, self._new
        if not line or line > len(old):
            row = max(0, (line or 1) - 1)
            return row, column, new[row] if row < len(new) else None
        if (moved := _moved(line - 1, old, new, self._edits)) is None:
            return None
        return moved, column if new[moved] == old[line - 1] else None, new[moved]


def read_source(path: Path, fallback_encoding: str) -> str:
    """Empty for a file that is gone or very large."""
    try:
        if os.path.getsize(path) > MAX_SOURCE_BYTES:
            return ""
        return decode_file(path.read_bytes(), fallback_encoding) or ""
    except OSError:
        return ""


def _moved(
    row: int, old: Sequence[str], new: Sequence[str], edits: Sequence[Difference]
) -> int | None:
    """Where a row is now; `None` if it was deleted, or rewritten past recognition."""
    edit = next((edit for edit in reversed(edits) if edit.old.start <= row), None)
    if edit is None or row not in edit.old:
        return row + (edit.new.stop - edit.old.stop if edit else 0)
    expected = edit.new.start + row - edit.old.start
    nearest = sorted(edit.new, key=lambda candidate: abs(candidate - expected))
    texts = [new[near].strip()[:_COMPARED_CHARS] for near in nearest[:_MAX_CANDIDATE_ROWS]]
    alike = difflib.get_close_matches(old[row].strip()[:_COMPARED_CHARS], texts, 1, _MIN_LIKENESS)
    return nearest[texts.index(alike[0])] if alike else None


def _rows(text: str) -> list[str]:
    return text.replace("\r\n", "\n").split("\n") if text else []


def _stamp(path: Path) -> tuple[float, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime, status.st_size


def _is_outdated(problem: Problem) -> bool:
    """A line that has no anchor can be trusted only in a file that is as it was."""
    if problem.anchor or not problem.finding.line:
        return False
    stamp = _stamp(problem.source)
    return stamp is None or stamp[0] > problem.ended_at + _CLOCK_SLACK_SECONDS
