"""The requests that read stored results, for people: nothing here is masked but the views."""

from datetime import UTC, datetime

from toolgist.core.cancellation import Cancellation
from toolgist.core.outcome import STILL_RUNNING, tool_stopped
from toolgist.core.request import Request
from toolgist.engine.presenting import present_run
from toolgist.engine.workspace import Workspace
from toolgist.present.result import Origin
from toolgist.present.uris import result_uri
from toolgist.store.errors import UnknownResultError
from toolgist.store.reader import Reader
from toolgist.store.record import Record
from toolgist.store.search import search
from toolgist.text.decode import encode
from toolgist_protocol import (
    ExecuteToolParams,
    GetResultParams,
    ListResultsParams,
    ListResultsResult,
    ReadOutputParams,
    ReadOutputResult,
    ResultEntry,
    SearchOutputParams,
    SearchOutputResult,
    ToolResult,
)
from toolgist_protocol.converter import from_wire

__all__ = ["get_result", "list_results", "read_output", "search_output"]

PAGE_BYTES = 1 << 20
_MATCH_CHARS = 1000
_MAX_MATCHES = 10_000


def read_output(
    workspace: Workspace, params: ReadOutputParams, cancellation: Cancellation | None = None
) -> ReadOutputResult:
    record = workspace.store.record(params.id)
    reader = workspace.panel_reader(record, exact=params.ansi, cancellation=cancellation)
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


def search_output(
    workspace: Workspace, params: SearchOutputParams, cancellation: Cancellation | None = None
) -> SearchOutputResult:
    reader = workspace.panel_reader(workspace.store.record(params.id), cancellation=cancellation)
    limit = min(params.limit, _MAX_MATCHES)
    return search(reader, params.pattern, limit=limit, line_chars=_MATCH_CHARS)


def get_result(workspace: Workspace, params: GetResultParams) -> ToolResult:
    record = workspace.store.record(params.id)
    if result := record.result:
        return from_wire(result, ToolResult)
    if record.status == "running":
        outcome = STILL_RUNNING
    elif record.status == "interrupted":
        outcome = tool_stopped(record.tool, "interrupted")
    else:
        raise UnknownResultError(f"only the output of {record.id} is left: its index was damaged")
    call = ExecuteToolParams(
        tool=record.details.called_as, tool_call_id=record.details.tool_call_id
    )
    request = Request.of(call, workspace.settings)
    reader = Reader(workspace.store.output(record), workspace.model_renderer(record.details))
    return present_run(
        workspace, request, outcome, reader, Origin(record, workspace.folders)
    ).result


def list_results(workspace: Workspace, params: ListResultsParams) -> ListResultsResult:
    records = workspace.store.newest(workspace.key, params.limit)
    return ListResultsResult(results=[_entry(record) for record in records])


def _entry(record: Record) -> ResultEntry:
    details, result = record.details, record.result
    interrupted = tool_stopped(record.tool, "interrupted")
    state = "running" if record.status == "running" else f"[error] {interrupted.error}"
    started_at = datetime.fromtimestamp(record.started_at, UTC)
    return ResultEntry(
        id=record.id,
        tool_call_id=details.tool_call_id,
        tool=details.called_as,
        call=details.call,
        inline=result["inline"] if result else f"← {details.called_as}: {state}",
        status=result["status"] if result else record.status,
        uri=result_uri(record),
        started_at=started_at.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
    )
