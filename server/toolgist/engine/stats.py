"""`getStats`: the tokens saved, net of what `read_output` fetched afterwards."""

from toolgist.engine.workspace import Workspace
from toolgist.store.stats import Usage, most_recalled, usage_by_tool
from toolgist.text.clip import clip
from toolgist.text.lines import one_line
from toolgist.text.tokens import saved_percent
from toolgist_protocol import GetStatsResult, RecalledCommand, Savings

__all__ = ["get_stats"]

_MAX_COMMANDS = 10
_COMMAND_CHARS = 200


def get_stats(workspace: Workspace) -> GetStatsResult:
    """A recall counts against the tool whose output was read."""
    by_tool = usage_by_tool(workspace.store.index)
    safe = workspace.model_renderer().safe
    return GetStatsResult(
        total=_savings(Usage(*map(sum, zip(*by_tool.values(), strict=True)))),
        by_tool={tool: _savings(usage) for tool, usage in by_tool.items()},
        most_recalled=[
            RecalledCommand(
                command=clip(one_line(safe(command)), _COMMAND_CHARS),
                calls=calls,
                recalled=recalled,
            )
            for command, calls, recalled in most_recalled(workspace.store.index, _MAX_COMMANDS)
        ],
    )


def _savings(usage: Usage) -> Savings:
    sent = usage.llm_tokens + usage.recall_tokens
    return Savings(**usage._asdict(), saved_percent=saved_percent(usage.ui_tokens, sent))
