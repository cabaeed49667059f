"""The requests that read stored results, for people: nothing here is masked but the views."""

from toolgist.core.cancellation import Cancellation
from toolgist.core.outcome import STILL_RUNNING, tool_stopped
from toolgist.core.request import Request
from toolgist.engine.entries import entry_of
from toolgist.engine.presenting import present_run
from toolgist.engine.workspace import Workspace
from toolgist.present.result import Origin
from toolgist.store.errors import UnknownResultError
from toolgist.store.reader import Reader
from toolgist.store.search import search, search_backward
from toolgist.text.decode import encode
from toolgist_protocol import (
    ExecuteToolParams,
    GetResultParams,
    ListResultsParams,
    ListResultsResult,
    ReadOutputParams,
    ReadOutputResult,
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
    if params.backward:
        return search_backward(
            reader, params.pattern, limit=limit, line_chars=_MATCH_CHARS, before_line=params.offset
        )
    return search(
        reader, params.pattern, limit=limit, line_chars=_MATCH_CHARS, first_line=params.offset
    )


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
    origin = Origin(record, workspace.folders, record.duration_ms)
    return present_run(workspace, request, outcome, reader, origin).result


def list_results(workspace: Workspace, params: ListResultsParams) -> ListResultsResult:
    records = workspace.store.newest(workspace.folders, params.limit)
    return ListResultsResult(results=[entry_of(workspace, record) for record in records])
