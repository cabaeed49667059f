"""Sums over the whole index. An expired result keeps its token counts, but not its command."""

from toolgist.store.index import Index
from toolgist.text.tokens import saved_percent
from toolgist_protocol import GetStatsResult, RecalledCommand, Savings

__all__ = ["read_stats"]

_MAX_COMMANDS = 10
_USAGE = """
    SELECT tool, count(*), sum(ui_tokens), sum(llm_tokens), sum(recall_tokens)
    FROM results GROUP BY tool ORDER BY tool
"""
# Not json_extract, which SQLite may lack before 3.38. Within a JSON string, a quote is escaped.
# Background commands are left out, since `read_output` is the only way to follow them.
_RECALLED = """
    SELECT command, count(*) AS calls, sum(recalls > 0) AS recalled
    FROM results
    WHERE command IS NOT NULL AND NOT instr(replace(details, ' ', ''), '"background":true')
    GROUP BY command HAVING recalled ORDER BY recalled DESC, calls, command LIMIT ?
"""


def read_stats(index: Index) -> GetStatsResult:
    """A recall counts against the tool whose output was read. The commands are not masked."""
    by_tool = {tool: sums for tool, *sums in index.execute(_USAGE)}
    return GetStatsResult(
        total=_savings(*map(sum, zip(*by_tool.values(), strict=True))),
        by_tool={tool: _savings(*sums) for tool, sums in by_tool.items()},
        most_recalled=[
            RecalledCommand(command=command, calls=calls, recalled=recalled)
            for command, calls, recalled in index.execute(_RECALLED, (_MAX_COMMANDS,))
        ],
    )


def _savings(calls: int = 0, ui: int = 0, llm: int = 0, recall: int = 0) -> Savings:
    percent = saved_percent(ui, llm + recall)
    return Savings(
        calls=calls, ui_tokens=ui, llm_tokens=llm, recall_tokens=recall, saved_percent=percent
    )
