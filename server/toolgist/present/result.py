"""Puts the views, the response, the message and the metadata together as a `ToolResult`."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from attrs import evolve

from toolgist.core.outcome import Outcome, Recalled
from toolgist.core.request import Request
from toolgist.core.summary import Summary
from toolgist.present.frame import Packed
from toolgist.present.places import located
from toolgist.present.uris import result_uri
from toolgist.store.reader import Reader
from toolgist.store.record import Record
from toolgist.text.clip import clip
from toolgist.text.compact import compact_json
from toolgist.text.render import Renderer
from toolgist.text.tokens import estimate, saved_percent, token_counter
from toolgist_protocol import Finding, Json, Message, Metadata, Tokens, ToolResult, to_wire

__all__ = ["MAX_FINDINGS", "Origin", "Views", "assemble"]

MAX_FINDINGS = 200
_MESSAGE_CHARS = 300
_UI_CONTENT_BYTES = 16 << 10
_EXACT_COUNT_BYTES = 8 << 20
"""Of a larger output this much is counted, and the rest is taken to be like it."""
_MAX_FILES = 200


class Origin(NamedTuple):
    """The run that an output comes from."""

    record: Record
    folders: Sequence[Path]
    """The workspace's, where the files that the output names are looked for."""
    duration_ms: int = 0
    is_stored: bool = True


class Views(NamedTuple):
    packed: Packed
    inline: str
    summary: Summary
    masked: int = 0
    is_binary: bool = False


def assemble(
    request: Request, outcome: Outcome, reader: Reader, origin: Origin, views: Views
) -> ToolResult:
    text, summary, record = views.packed.text, views.summary, origin.record
    output, safe = reader.stored, reader.renderer.safe
    exact = Reader(
        output, Renderer(fallback_encoding=reader.renderer.fallback_encoding, exact=True)
    )
    is_small_text = output.size <= _UI_CONTENT_BYTES and not views.is_binary
    is_recall = isinstance(outcome.display, Recalled)
    findings = _findings(summary.findings, origin, reader) if summary.findings else []
    message: Json = {
        "tool_call_id": request.tool_call_id,
        "name": request.called_as,
        "output": text,
        "success": not outcome.error,
        "result_id": record.id,
    }
    if outcome.attachments:
        message["attachments"] = to_wire(outcome.attachments)
    fields = _safe_data({**summary.fields, **outcome.fields}, safe)
    files = [*outcome.files, *summary.files, *(item.path for item in findings if item.path)]
    return ToolResult(
        id=record.id,
        tool=request.called_as,
        tool_call_id=request.tool_call_id,
        status=outcome.status,
        success=not outcome.error,
        error=outcome.error,
        call=record.details.call,
        inline=views.inline,
        llm_content=text,
        ui_content=exact.text() if is_small_text else None,
        uri=result_uri(record),
        attachments=list(outcome.attachments),
        omitted=views.packed.omitted,
        response=_response(
            outcome.error, text if output.size or not outcome.error else None, fields
        ),
        message=Message(
            kind="tool_result",
            content=safe(outcome.display.headline or "") or summary.headline,
            data_json=compact_json(message),
        ),
        metadata=Metadata(
            bytes=output.size,
            lines=exact.output.total_lines,
            duration_ms=origin.duration_ms,
            summarizer=summary.name,
            budget=request.budget,
            masked=views.masked,
            files=[safe(name) for name in list(dict.fromkeys(files))[:_MAX_FILES]],
            findings=findings,
            data=_safe_data(summary.data, safe),
            tokens=_tokens(request.tokenizer, text, None if is_recall else exact),
        ),
    )


def _response(error: str | None, output: str | None, fields: Json) -> Json:
    """A tool's own fields never replace the shared ones."""
    shared = {"success": not error, "error": error or None, "output": output}
    response = {name: value for name, value in shared.items() if value is not None}
    return response | {name: value for name, value in fields.items() if name not in response}


def _findings(findings: Sequence[Finding], origin: Origin, reader: Reader) -> list[Finding]:
    """Bounds them, masks them, and ties them to real files."""
    safe = reader.renderer.safe
    errors_first = sorted(findings, key=lambda finding: finding.severity != "error")
    return [
        evolve(
            finding,
            message=clip(safe(finding.message), _MESSAGE_CHARS),
            name=finding.name and safe(finding.name),
            path=finding.path and safe(finding.path),
        )
        for finding in located(errors_first[:MAX_FINDINGS], origin.record, origin.folders, reader)
    ]


def _tokens(tokenizer: str | None, text: str, full: Reader | None) -> Tokens:
    count = token_counter(tokenizer)
    llm = count(text)
    if full is None:
        ui = llm
    elif tokenizer is None or not full.output.size:
        ui = estimate(full.output.size)
    else:
        sample = full.output.read(0, _EXACT_COUNT_BYTES)
        ui = count(full.render(0, sample)) * full.output.size // len(sample)
    percent = saved_percent(ui, min(ui, llm))
    return Tokens(
        llm=llm, ui=ui, saved=max(0, ui - llm), saved_percent=percent, significant=ui > 2 * llm
    )


def _safe_data(value: Any, safe: Callable[[str], str]) -> Any:
    if isinstance(value, Mapping):
        return {safe(str(key)): _safe_data(item, safe) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_safe_data(item, safe) for item in value]
    return value if value is None or isinstance(value, int | float) else safe(str(value))
