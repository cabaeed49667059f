"""Sums over the index. An expired result keeps its counts, but not its command."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from toolgist.store.index import Index
from toolgist.text.tokens import saved_percent
from toolgist_protocol import GetStatsResult, RecalledCommand, Savings

__all__ = ["read_stats"]

_MAX_COMMANDS = 10
_GROUPS = """
    SELECT tool, coalesce(source, ''), date(started_at, 'unixepoch', 'localtime'), count(*),
        sum(ui_tokens), sum(llm_tokens), sum(recall_tokens), total(baseline_tokens),
        total(llm_tokens + recall_tokens) FILTER (WHERE baseline_tokens NOT NULL),
        sum(baseline_tokens IS NULL), total(summarized), total(summarized AND recalls),
        total(rescued)
    FROM results LEFT JOIN savings USING (seq) WHERE started_at >= ? GROUP BY 1, 2, 3
"""
# Not json_extract, which SQLite may lack before 3.38. Within a JSON string, a quote is escaped.
# Background commands are left out, since `read_output` is the only way to follow them.
_RECALLED = """
    SELECT command, count(*) AS calls, sum(recalls > 0) AS recalled
    FROM results
    WHERE started_at >= ? AND command IS NOT NULL
        AND NOT instr(replace(details, ' ', ''), '"background":true')
    GROUP BY command HAVING recalled ORDER BY recalled DESC, calls, command LIMIT ?
"""


class _Group(NamedTuple):
    tool: str
    source: str
    day: str
    sums: Sequence[float]


def read_stats(index: Index, since: float) -> GetStatsResult:
    """A recall counts against the result that was read. The commands are not masked."""
    rows = index.execute(_GROUPS, (since,))
    groups = [_Group(tool, source, day or "", sums) for tool, source, day, *sums in rows]

    def by(key: Callable[[_Group], str]) -> dict[str, Savings]:
        parts: dict[str, list[_Group]] = {}
        for group in groups:
            parts.setdefault(key(group), []).append(group)
        return {name: _savings(parts[name]) for name in sorted(parts)}

    return GetStatsResult(
        total=_savings(groups),
        by_tool=by(lambda group: group.tool),
        by_source=by(lambda group: group.source),
        by_day=by(lambda group: group.day),
        most_recalled=[
            RecalledCommand(command=command, calls=calls, recalled=recalled)
            for command, calls, recalled in index.execute(_RECALLED, (since, _MAX_COMMANDS))
        ],
    )


def _savings(groups: Iterable[_Group]) -> Savings:
    columns = zip([0] * 10, *(group.sums for group in groups), strict=True)
    calls, ui, llm, recall, baseline, spent, unmeasured, summarized, recalled, rescued = (
        int(sum(column)) for column in columns
    )
    return Savings(
        calls=calls,
        ui_tokens=ui,
        llm_tokens=llm,
        recall_tokens=recall,
        baseline_tokens=baseline,
        saved_tokens=baseline - spent,
        saved_percent=saved_percent(baseline, spent),
        unmeasured_calls=unmeasured,
        summarized=summarized,
        recalled=recalled,
        rescued=rescued,
    )
