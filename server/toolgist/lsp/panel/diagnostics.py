"""Findings as diagnostics on the source, until the command that made them no longer does."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from toolgist.catalog import CATALOG
from toolgist.lsp.panel.positions import Positions
from toolgist.lsp.server import Server
from toolgist.panel.layout import WHOLE_BYTES
from toolgist.panel.selection import Selection, selection_uri
from toolgist.store.record import Record
from toolgist_protocol import Finding, Json, ToolResult

__all__ = ["register"]

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}
_MAX_COMMANDS = 50
"""The findings of the command that ran longest ago give way."""
_MAX_PER_COMMAND = 400
_CONTEXT_LINES = 500

Report = list[tuple[str, Json]]  # Diagnostics, each with the address of its file.


def register(server: Server) -> None:
    server.host.listeners.append(_Board(server).take)


class _Board:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._reports: dict[str, Report] = {}
        self._updates: set[asyncio.Task[None]] = set()
        self._in_order = asyncio.Lock()

    def take(self, result: ToolResult, record: Record) -> None:
        if record.tool in CATALOG and CATALOG[record.tool].kind != "command":
            return  # An error in a log that was read is not a report on today's source.
        findings = [finding for finding in result.metadata.findings if finding.uri]
        key = record.run_key or record.tool
        if findings or key in self._reports or self._updates:
            update = asyncio.create_task(self._update(key, result, findings))
            self._updates.add(update)
            update.add_done_callback(self._updates.discard)

    async def _update(self, key: str, result: ToolResult, findings: Sequence[Finding]) -> None:
        async with self._in_order:
            report: Report = []
            if findings:
                positions = Positions(self._server)
                report = await self._server.offload(lambda: _report(result, findings, positions))
            before = self._reports.pop(key, [])
            if result.status not in ("ok", "failed"):  # It may not have got as far as the last run.
                report = _distinct([*report, *before])[:_MAX_PER_COMMAND]
            if report:
                self._reports[key] = report
            if len(self._reports) > _MAX_COMMANDS:
                before += self._reports.pop(next(iter(self._reports)))
            self._publish([uri for uri, _ in (*before, *report)])

    def _publish(self, uris: Sequence[str]) -> None:
        by_file: dict[str, list[Json]] = {uri: [] for uri in uris}
        newest_first = (entry for report in reversed(self._reports.values()) for entry in report)
        for uri, diagnostic in _distinct([entry for entry in newest_first if entry[0] in by_file]):
            by_file[uri].append(diagnostic)
        for uri, diagnostics in by_file.items():
            params = {"uri": uri, "diagnostics": diagnostics}
            self._server.protocol.notify_plainly(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)


def _report(result: ToolResult, findings: Sequence[Finding], positions: Positions) -> Report:
    report = []
    for finding in sorted(findings, key=lambda finding: finding.uri or ""):
        source = Path(to_fs_path(finding.uri or "") or "")
        diagnostic = {
            "range": positions.source_span(source, finding.line, finding.column),
            "severity": _SEVERITIES[finding.severity].value,
            "source": "toolgist",
            "message": ": ".join(filter(None, (finding.name, finding.message))),
            "relatedInformation": [
                {"location": _in_panel(result, finding, positions), "message": result.call}
            ],
        }
        report.append((positions.source_uri(source), diagnostic))
    return report


def _in_panel(result: ToolResult, finding: Finding, positions: Positions) -> Json:
    line = finding.output_line or 1
    if result.metadata.bytes <= WHOLE_BYTES:
        return {"uri": result.uri, "range": positions.span(line - 1, "")}
    onwards = Selection("lines", line, min(line + _CONTEXT_LINES, result.metadata.lines))
    return {"uri": selection_uri(result.uri, onwards), "range": positions.span(0, "")}


def _distinct(report: Report) -> Report:
    """`pytest` and `pytest -x` report the same failure; the first mention is kept."""
    firsts: dict[object, tuple[str, Json]] = {}
    for uri, diagnostic in report:
        start = diagnostic["range"]["start"]
        identity = (uri, start["line"], start["character"], diagnostic["message"])
        firsts.setdefault(identity, (uri, diagnostic))
    return list(firsts.values())
