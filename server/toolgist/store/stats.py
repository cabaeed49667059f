"""Sums over the whole index. An expired result keeps its token counts, but not its command."""

from typing import NamedTuple

from toolgist.store.index import Index

__all__ = ["Recalled", "Usage", "most_recalled", "usage_by_tool"]

_USAGE = """
    SELECT tool, count(*), sum(ui_tokens), sum(llm_tokens), sum(recall_tokens)
    FROM results GROUP BY tool ORDER BY tool
"""
# Not json_extract, which SQLite may lack before 3.38. Within a JSON string, a quote is escaped.
_RECALLED = """
    SELECT command, count(*) AS calls, sum(recalls > 0) AS recalled
    FROM results
    WHERE command IS NOT NULL AND NOT instr(replace(details, ' ', ''), '"background":true')
    GROUP BY command HAVING recalled ORDER BY recalled DESC, calls, command LIMIT ?
"""


class Usage(NamedTuple):
    calls: int = 0
    ui_tokens: int = 0
    llm_tokens: int = 0
    recall_tokens: int = 0


class Recalled(NamedTuple):
    command: str
    calls: int
    recalled: int


def usage_by_tool(index: Index) -> dict[str, Usage]:
    return {tool: Usage(*sums) for tool, *sums in index.execute(_USAGE)}


def most_recalled(index: Index, limit: int) -> list[Recalled]:
    """Background commands are left out: `read_output` is the only way to follow them."""
    return [Recalled(*row) for row in index.execute(_RECALLED, (limit,))]
