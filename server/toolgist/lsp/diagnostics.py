"""Problems as LSP diagnostics."""

from collections.abc import Sequence
from pathlib import Path

from lsprotocol import types

from toolgist.lsp.panel.positions import Positions
from toolgist.panel.problems import Placed, Problem
from toolgist.panel.selection import Selection, selection_uri
from toolgist_protocol import Json

__all__ = ["publish_params"]

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}
_CONTEXT_LINES = 500


def publish_params(source: Path, problems: Sequence[Placed], positions: Positions) -> Json:
    diagnostics = [
        {
            "range": positions.code_span(row, text, column),
            "severity": _SEVERITIES[problem.finding.severity].value,
            "source": "toolgist",
            "message": ": ".join(filter(None, (problem.finding.name, problem.finding.message))),
            "relatedInformation": [
                {"location": _in_panel(problem, positions), "message": problem.entry.title}
            ],
        }
        for problem, row, column, text in problems
    ]
    return {"uri": positions.source_uri(source), "diagnostics": diagnostics}


def _in_panel(problem: Problem, positions: Positions) -> Json:
    entry, line = problem.entry, problem.finding.output_line or 1
    if not problem.has_large_output:
        return {"uri": entry.uri, "range": positions.span(line - 1, "")}
    onwards = Selection("lines", line, min(line + _CONTEXT_LINES, entry.lines))
    return {"uri": selection_uri(entry.uri, onwards), "range": positions.span(0, "")}
