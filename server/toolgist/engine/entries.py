"""A result as a row of an editor's list, whichever process made it."""

import contextlib
from datetime import UTC, datetime

from attrs import evolve

from toolgist.catalog import CATALOG
from toolgist.core.outcome import tool_stopped
from toolgist.engine.titles import live_tail, title
from toolgist.engine.workspace import Workspace
from toolgist.present.uris import result_uri
from toolgist.store.errors import StoreError
from toolgist.store.record import Record
from toolgist_protocol import ResultEntry, Tokens

__all__ = ["entry_of"]


def entry_of(workspace: Workspace, record: Record) -> ResultEntry:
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
        title=details.title or _title_of_an_old(workspace, record),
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
            entry = evolve(entry, tail=live_tail(workspace, record, output.last_lines()))
    return entry


def _kind(record: Record) -> str:
    if known := CATALOG.get(record.tool):
        return known.kind
    return "command" if record.command else "other"


def _title_of_an_old(workspace: Workspace, record: Record) -> str:
    """For a result that an earlier version stored."""
    text = record.command or record.details.call.removeprefix("→ ")
    return title(text, workspace.model_renderer(record.details).safe)
