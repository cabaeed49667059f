"""The stored results, for every front end: listed, followed, paged and searched."""

import contextlib
import time
from collections import deque
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, cast

from attrs import evolve

from toolgist.catalog import CATALOG
from toolgist.core.cancellation import Cancellation
from toolgist.core.outcome import STILL_RUNNING, Ending, Outcome, Recalled, stopped, tool_stopped
from toolgist.core.request import Request
from toolgist.core.subject import Subject
from toolgist.core.summary import Part
from toolgist.engine.presenting import load_excerpt, present_run, summarize_subject
from toolgist.engine.workspace import Workspace
from toolgist.present.inline import call_line
from toolgist.present.result import Origin
from toolgist.present.uris import result_id_of, result_uri
from toolgist.store.errors import StoreError, UnknownResultError
from toolgist.store.output import Output
from toolgist.store.reader import Reader
from toolgist.store.record import Record, title_of
from toolgist.store.search import search, search_backward
from toolgist.store.stats import read_stats
from toolgist.store.store import Cursor
from toolgist.summarize.explain import explain
from toolgist.text.decode import encode
from toolgist.text.render import Renderer
from toolgist_protocol import (
    ExecuteToolParams,
    GetResultParams,
    GetStatsResult,
    ListResultsParams,
    ListResultsResult,
    ReadOutputParams,
    ReadOutputResult,
    ResultEntry,
    SearchOutputParams,
    SearchOutputResult,
    Status,
    Tokens,
    ToolResult,
)

__all__ = ["Follower", "Results", "Update"]

PAGE_BYTES = 1 << 20
_MATCH_CHARS = 1000
_MAX_MATCHES = 10_000
_HISTORY_CALLS = 500
_RECENT_CALLS = 100
"""The most that may have come and gone between a follower's making and its first look."""
_RETRY_SECONDS = 2
_LISTED_IDS = 5
_CHOOSE_NO_LINES = ("binary", "ends", "none", "page", "plain")


class Results:
    """Blocking and thread-safe. Its methods raise `UnknownResultError` and `StoreError`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._store = workspace.store

    def record(self, result_id: str) -> Record:
        return self._store.record(result_id)

    def has_used(self, result_id: str) -> bool:
        """Whether any result has had this id, expired or not."""
        return self._store.has_used(result_id)

    def find(self, name: str) -> Record:
        """By what a person types: an id or its start, a result's address, or `last`."""
        name = result_id_of(name) or name.strip().lower()
        if name == "last":
            if newest := self.newest(1):
                return newest[0]
            raise UnknownResultError(
                "this folder has no results; `toolgist list --all` has others'"
            )
        ids = self._store.ids_from(name, _LISTED_IDS) if name.isascii() and name.isalnum() else []
        if len(ids) > 1 and name not in ids:
            raise UnknownResultError(f"several ids start with {name!r}, such as {', '.join(ids)}")
        return self.record(ids[0] if len(ids) == 1 else name)

    def newest(
        self,
        limit: int,
        *,
        everywhere: bool = False,
        source: str | None = None,
        only_failed: bool = False,
    ) -> list[Record]:
        """The calls that any process made in the workspace's folders, or `everywhere`."""
        folders = None if everywhere else self._workspace.folders
        return self._store.newest(folders, limit, source=source, only_failed=only_failed)

    def reader(
        self, record: Record, *, exact: bool = False, cancellation: Cancellation | None = None
    ) -> Reader:
        """An output for a person: unmasked, and with `exact` not cleaned either."""
        renderer = Renderer(
            fallback_encoding=self._workspace.settings.fallback_encoding,
            exact=exact,
            redraws=record.details.redraws,
        )
        return Reader(self._store.output(record), renderer, (cancellation or Cancellation()).check)

    def model_reader(self, record: Record) -> Reader:
        """An output as a model may see it: cleaned and masked."""
        return self._workspace.model_reader(record)

    def model_text(self, record: Record) -> Reader:
        """What the model got. Where the agent's own result passed, that is the output itself."""
        if record.details.passed:
            return self.reader(record)
        if record.result is None:
            raise UnknownResultError(f"{record.id} has no text for a model: it is {record.status}")
        return Reader(Output.of_bytes(encode(record.result["llmContent"])), Renderer(redraws=False))

    def follow(self) -> "Follower":
        return Follower(self._workspace)

    def entry(self, record: Record) -> ResultEntry:
        return _entry(self._workspace, record)

    def list(self, params: ListResultsParams) -> ListResultsResult:
        return ListResultsResult(results=[self.entry(one) for one in self.newest(params.limit)])

    def get(self, params: GetResultParams) -> ToolResult:
        from toolgist_protocol.converter import from_wire  # cattrs is slow to import.

        record, workspace = self.record(params.id), self._workspace
        if result := record.result:
            return from_wire(result, ToolResult)
        if record.status == "running":
            outcome = STILL_RUNNING
        elif record.status == "interrupted":
            outcome = tool_stopped(record.tool, "interrupted")
        else:
            problem = f"only the output of {record.id} is left: its index was damaged"
            raise UnknownResultError(problem)
        call = ExecuteToolParams(
            tool=record.details.called_as, tool_call_id=record.details.tool_call_id
        )
        request = Request.of(call, workspace.settings)
        origin = Origin(record, workspace.folders, record.duration_ms)
        return present_run(workspace, request, outcome, self.model_reader(record), origin).result

    def explain(self, result_id: str, intent: str = "") -> str:
        """Says of each line why the model got it or not, by summarizing the output again."""
        record = self.record(result_id)
        result = self.get(GetResultParams(id=record.id))
        output = load_excerpt(self.model_reader(record), intent)
        subject = Subject(
            tool=record.tool,
            output=output,
            command=record.command or "",
            status=cast("Status", result.status),
            exit_code=result.response.get("exit_code"),
            intent=intent,
        )
        name = result.metadata.summarizer
        if name in _CHOOSE_NO_LINES or not (summary := summarize_subject(subject)):
            return f"Summarizer: {name}, which chooses no lines"
        unseen = [range(first, last + 1) for first, last in record.details.unseen]
        return "\n".join(explain(Part(0, output, evolve(summary, name=name)), unseen))

    def read(
        self, params: ReadOutputParams, cancellation: Cancellation | None = None
    ) -> ReadOutputResult:
        record = self.record(params.id)
        reader = self.reader(record, exact=params.ansi, cancellation=cancellation)
        page = reader.window(params.offset, params.column, PAGE_BYTES, params.limit)
        if len(data := encode(page.text)) > PAGE_BYTES:
            page = page.cut(len(data[:PAGE_BYTES].decode(errors="ignore")))
        return ReadOutputResult(
            text=page.text,
            total_lines=reader.output.total_lines,
            next_offset=None if page.reaches_end else page.next_line,
            next_column=None if page.reaches_end else page.next_column,
            done=page.reaches_end and record.status != "running",
        )

    def search(
        self, params: SearchOutputParams, cancellation: Cancellation | None = None
    ) -> SearchOutputResult:
        reader = self.reader(self.record(params.id), cancellation=cancellation)
        find = search_backward if params.backward else search
        limit = min(params.limit, _MAX_MATCHES)
        return find(reader, params.pattern, params.offset, limit=limit, line_chars=_MATCH_CHARS)

    def recall(self, request: Request, wanted: Recalled, notes: Sequence[str]) -> ToolResult:
        """`read_output`, for the model. It stores nothing new, and keeps the result's id."""
        record = self.record(result_id_of(wanted.id) or wanted.id)
        reader = self._workspace.model_reader(record, request.cancellation)
        if wanted.offset < 0:
            wanted = evolve(wanted, offset=max(1, reader.output.total_lines + wanted.offset + 1))
        outcome = _recalled_outcome(record)
        notes = [*notes, *outcome.notes]
        if record.is_cut_short:
            notes.append("there was more output than this, which could not be kept")
        outcome = evolve(outcome, notes=notes, display=wanted)
        call = call_line(request.called_as, request.given_arguments, reader.renderer.safe)
        record = evolve(record, details=evolve(record.details, call=call))
        origin = Origin(record, self._workspace.folders)
        result = present_run(self._workspace, request, outcome, reader, origin).result
        with contextlib.suppress(StoreError):
            self._store.count_recall(record.id, result.metadata.tokens.llm)
        return result

    def stats(self, since: float = 0) -> GetStatsResult:
        stats, safe = read_stats(self._store.index, since), self._workspace.model_renderer().safe
        masked = [evolve(one, command=title_of(one.command, safe)) for one in stats.most_recalled]
        return evolve(stats, most_recalled=masked)

    def mark_cleared(self, folder: Path) -> None:
        """Notes that the problems reported so far in `folder` are not to be shown again."""
        self._store.mark_cleared(folder)

    def cleared_at(self, folder: Path) -> float:
        return self._store.cleared_at(folder)


class Update(NamedTuple):
    record: Record
    entry: ResultEntry


class Follower:
    """Notices the calls that any process starts, advances or ends in a workspace's folders.

    It polls the index, which costs one indexed query while nothing runs. Not thread-safe.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._store = workspace.store
        self._folders: Sequence[Path] = ()
        self._cursor: Cursor = (0, "")
        self._running: dict[str, object] = {}
        """By id, what was last reported of each call that has not ended."""
        self._looked_at = time.time()
        self._retry_at = 0.0
        # This process's results come directly, so that they come even where the store fails.
        self._own: deque[Record] = deque()
        workspace.on_result.append(lambda _, record: self._own.append(record))

    def start(self, folders: Sequence[Path]) -> list[Record]:
        """Follows `folders` from now on. Returns the commands that ended there before, in order."""
        self._folders, self._running = folders, {}
        if not self._store.index.exists():
            return []
        others = [name for name, entry in CATALOG.items() if entry.kind != "command"]
        try:
            self._cursor = self._store.cursor()
            recent = [*self._store.running(folders), *self._store.newest(folders, _RECENT_CALLS)]
            commands = self._store.newest(folders, _HISTORY_CALLS, but=others)
        except StoreError:
            return []
        since = self._looked_at
        self._running = dict.fromkeys(record.id for record in recent if record.ended_at >= since)
        earlier = (record for record in commands if record.ended_at < since)
        return sorted(earlier, key=lambda record: record.ended_at)

    def changes(self) -> list[Update]:
        """The present state of each call that has changed since the last look."""
        self._looked_at = time.time()
        records = [self._own.popleft() for _ in range(len(self._own))]
        if time.monotonic() > self._retry_at and self._store.index.exists():
            try:
                records += self._stored()
            except StoreError:
                self._retry_at = time.monotonic() + _RETRY_SECONDS
        changes = []
        for record in sorted(records, key=lambda record: record.ended_at):
            entry = _entry(self._workspace, record)
            state = (entry.status, entry.lines, entry.tail)
            if record.status != "running" or self._running.get(record.id) != state:
                changes.append(Update(record, entry))
            if record.status == "running":
                self._running[record.id] = state
        return changes

    def _stored(self) -> list[Record]:
        records, cursor = self._store.begun_since(self._cursor, self._folders)
        for result_id in self._running.keys() - {record.id for record in records}:
            with contextlib.suppress(UnknownResultError):
                records.append(self._store.record(result_id))
        running = [record for record in records if record.status == "running"]
        self._cursor = cursor
        self._running = {record.id: self._running.get(record.id) for record in running}
        ended = (record for record in records if record.status != "running")
        return [*running, *(record for record in ended if not self._store.is_own(record))]


def _entry(workspace: Workspace, record: Record) -> ResultEntry:
    """A result as a row of a list."""
    details, result = record.details, record.result
    error = None if record.status == "running" else tool_stopped(record.tool, "interrupted").error
    started_at = datetime.fromtimestamp(record.started_at, UTC)
    entry = ResultEntry(
        id=record.id,
        tool_call_id=details.tool_call_id,
        tool=details.called_as,
        call=details.call,
        inline=f"← {details.called_as}: {f'[error] {error}' if error else 'running'}",
        status=record.status,
        uri=result_uri(record),
        started_at=started_at.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        source=details.source,
        kind=_kind(record),
        title=details.title,
        headline=error or "running",
        duration_ms=record.duration_ms,
        own=workspace.store.is_own(record),
    )
    if result is None:
        return _with_output_so_far(workspace, record, entry)
    tokens = dict(result["metadata"]["tokens"])
    return evolve(
        entry,
        inline=result["inline"],
        status=result["status"] if record.status == "unknown" else record.status,
        headline=result["message"]["content"],
        lines=result["metadata"]["lines"],
        tokens=Tokens(saved_percent=tokens.pop("savedPercent"), **tokens),
    )


def _with_output_so_far(workspace: Workspace, record: Record, entry: ResultEntry) -> ResultEntry:
    with contextlib.suppress(StoreError):
        output = workspace.store.output(record)
        entry = evolve(entry, lines=output.total_lines)
        # Other tools learn which of their lines are secret only as they end.
        if record.status == "running" and entry.kind == "command":
            entry = evolve(entry, tail=workspace.live_tail(record, output.last_lines()))
    return entry


def _kind(record: Record) -> str:
    if known := CATALOG.get(record.tool):
        return known.kind
    return "command" if record.command else "other"


def _recalled_outcome(record: Record) -> Outcome:
    """The read takes the run's status only where the model has not been told how the run ended."""
    if record.status == "running":
        return STILL_RUNNING
    if record.status == "interrupted":
        ending = stopped("Command", "interrupted")
        return ending if record.details.background else Outcome(notes=["this run was interrupted"])
    if not record.details.background or (result := record.result) is None:
        return Outcome()
    verdict = "exit code 0" if result["success"] else result["llmContent"].partition("\n")[0]
    return Outcome(
        status=result["status"],
        error=result["error"],
        ending=Ending(verdict),
        fields={"exit_code": result["response"].get("exit_code")},
    )
