"""The `find_references` tool."""

from attrs import frozen

from toolgist.code.analysis import read_uses
from toolgist.code.query import last_name
from toolgist.code.reports import References
from toolgist.core.errors import ToolError
from toolgist.core.outcome import Outcome
from toolgist.core.tool import Context, Tool
from toolgist.text.lines import count_of
from toolgist.tools.arguments import argument
from toolgist.tools.code.rows import CodeRows, reporting
from toolgist.tools.code.sources import CodeFiles
from toolgist.tools.scopes import PATH_ALIASES

__all__ = ["TOOL"]

MAX_NAME_CHARS = 200


@frozen(kw_only=True)
class Arguments:
    symbol: str = argument("The exact name", aliases=["name", "symbol_name", "identifier", "query"])
    path: str = argument("File or folder; default the workspace", default="", aliases=PATH_ALIASES)


def run(arguments: Arguments, context: Context) -> Outcome:
    name = last_name(arguments.symbol)
    if not 0 < len(name) <= MAX_NAME_CHARS:
        raise ToolError('find_references: `symbol` must be a name. A valid call: {"symbol": "run"}')
    files = CodeFiles(arguments.path, context)
    return reporting(lambda report: _find(name, files, report), context.output)


def _find(name: str, files: CodeFiles, report: CodeRows) -> Outcome:
    found, mentions = [], 0
    for source in files.sources:
        analysis = files.analyze(source, read_uses, name)
        mentions += analysis.mentions
        if analysis.uses:
            found.append(report.add_uses(files.name(source), analysis))
    if not found:
        report.add_rows([f"No references to {name} in {count_of(len(files.sources), 'file')}"])
    method = f"Matches {name} by name, not by type"
    if mentions:
        method += f"; {count_of(mentions, 'mention')} in comments and strings not listed"
    return Outcome(
        facts=References(name, found),
        fields={"count": sum(file.total for file in found)},
        notes=[method, *report.notes(), *files.notes(found_any=bool(found))],
    )


TOOL = Tool(
    name="find_references",
    description=(
        "Find the uses of a symbol outside comments and strings, by file, each with its enclosing"
        " definition. Goes by name, not by type."
    ),
    arguments=Arguments,
    run=run,
)
