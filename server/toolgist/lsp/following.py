"""Keeps the client's results and diagnostics up to date, whichever process runs the calls."""

import asyncio
import functools
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lsprotocol import types

from toolgist.lsp.positions import Positions
from toolgist.lsp.server import Server
from toolgist.panel.document import Selection, selection_uri
from toolgist.panel.problems import Placed, Problem, Problems
from toolgist_protocol import ClearProblemsResult, Finding, Json, ResultChanged, to_wire
from toolgist_protocol.methods import CLEAR_PROBLEMS, RESULT_CHANGED

__all__ = ["Following"]

logger = logging.getLogger(__name__)

_LOOK_SECONDS = 0.25

_Notification = tuple[str, Any]
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}
_CONTEXT_LINES = 500


class Following:
    """Each look sends the present state, so changes coalesce and the last one always arrives."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._follower = server.engine.results.follow()
        self._problems = Problems(server.engine)
        self._folders: Sequence[Path] = ()
        self._one_at_a_time = asyncio.Lock()

        @server.feature(CLEAR_PROBLEMS.name)
        async def clear_problems(_: Any) -> Json:
            await self._look()  # So that what has just ended is cleared too.
            async with self._one_at_a_time:
                cleared = await server.offload(self._problems.clear, is_quick=True)
            await self._look()
            reply: Json = to_wire(ClearProblemsResult(cleared=cleared))
            return reply

    async def run(self) -> None:
        await self._server.has_folders.wait()
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            if self._server.protocol.state == "serving" and not self._server.outbox.is_behind:
                try:
                    await self._look()
                except Exception:
                    logger.exception("following the store failed")

    async def _look(self) -> None:
        async with self._one_at_a_time:
            look = functools.partial(self._news, Positions(self._server))
            for method, params in await self._server.offload(look, is_quick=True):
                self._server.protocol.notify_plainly(method, params)

    def _news(self, positions: Positions) -> list[_Notification]:
        """Diagnostics come first, so that a client has them when it hears of their result."""
        if (folders := self._server.engine.folders) != self._folders:
            self._folders = folders
            self._problems.restore(self._follower.start(folders))
        changes = self._follower.changes()
        for record, _ in changes:
            try:
                self._problems.take(record)
            except Exception:
                logger.exception("the problems of result %s could not be read", record.id)
        news: list[_Notification] = [
            (types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, _diagnostics(source, placed, positions))
            for source, placed in self._problems.changes().items()
        ]
        return news + [
            (RESULT_CHANGED.name, ResultChanged(entry=entry, source=entry.source))
            for _, entry in changes
        ]


def _diagnostics(source: Path, problems: Sequence[Placed], positions: Positions) -> Json:
    diagnostics = [
        {
            "range": positions.code_span(row, text, column),
            "severity": _SEVERITIES[problem.finding.severity].value,
            "source": "toolgist",
            "message": _message(problem.finding, is_earlier=is_earlier),
            "relatedInformation": [
                {"location": _in_panel(problem, positions), "message": problem.entry.title}
            ],
        }
        for problem, row, column, text, is_earlier in problems
    ]
    return {"uri": positions.source_uri(source), "diagnostics": diagnostics}


def _message(finding: Finding, *, is_earlier: bool) -> str:
    """The remark comes before the message, whose end an editor may cut off."""
    remark = "(from an earlier run)" if is_earlier else None
    label = " ".join(filter(None, (finding.name, remark)))
    return ": ".join(filter(None, (label, finding.message)))


def _in_panel(problem: Problem, positions: Positions) -> Json:
    entry, line = problem.entry, problem.finding.output_line or 1
    if not problem.has_large_output:
        return {"uri": entry.uri, "range": positions.span(line - 1, "")}
    onwards = Selection("lines", line, min(line + _CONTEXT_LINES, entry.lines))
    return {"uri": selection_uri(entry.uri, onwards), "range": positions.span(0, "")}
