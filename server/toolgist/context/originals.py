"""Finds the stored output behind a result in a history, and stores one that has none."""

import base64
import contextlib
import hashlib

from toolgist.catalog import main_name
from toolgist.context.entries import Result, ToolUse, compact
from toolgist.engine import Engine
from toolgist.engine.hosted import Host
from toolgist.store.errors import StoreError, UnknownResultError
from toolgist.store.record import Record
from toolgist.text.decode import encode
from toolgist_protocol import FormatResultParams, ToolResult
from toolgist_protocol.converter import from_wire

__all__ = ["fetchable", "original_of", "store_original"]

_ID_CHARS = 12
"""More than a random id has, since two results with the same id would be taken for one."""


def fetchable(engine: Engine, result_id: object) -> Record | None:
    """The record of that id, if `read_output` can give all of its output."""
    if not isinstance(result_id, str):
        return None
    try:
        record = engine.results.record(result_id)
        engine.results.reader(record).output.read(0, 1)  # Its file may have been deleted.
    except (StoreError, UnknownResultError):
        return None
    return None if record.is_cut_short else record


def original_of(engine: Engine, result: Result) -> Record | None:
    """The record that `result` was made from. A host may have put other text under its id."""
    record = fetchable(engine, result.data.get("result_id"))
    is_ours = record and (
        record.id in result.output
        or main_name(result.name) == "read_output"
        or result.output == (record.result or {}).get("llmContent")
    )
    return record if is_ours else None


def store_original(engine: Engine, result: Result, call: ToolUse | None) -> ToolResult:
    """As `formatResult` would have, had the host sent the output there.

    Its id is derived from its content, so a host that fits its raw history at every turn gets the
    same answer from any daemon, and stores nothing more.
    """
    code = result.data.get("exit_code")
    params = FormatResultParams(
        tool=result.name or (call and call.name) or "tool",
        output=result.output,
        arguments=call.arguments if call else None,
        exit_code=code if type(code) is int else None,
        status="failed" if result.failed else None,
        tool_call_id=result.call_id,
    )
    content = [engine.key, repr(engine.settings), params.tool, params.arguments, result.data]
    digest = hashlib.sha256(encode(compact([*content, result.headline])))
    with contextlib.suppress(StoreError):
        while engine.results.has_used(result_id := _id(digest.digest())):
            if (record := fetchable(engine, result_id)) and (stored := record.result):
                return from_wire(stored, ToolResult)
            digest.update(b"again")  # That copy has expired, and ids are never reused.
    return engine.format(params, host=Host(result_id=_id(digest.digest())))


def _id(digest: bytes) -> str:
    return base64.b32encode(digest).decode().lower()[:_ID_CHARS]
