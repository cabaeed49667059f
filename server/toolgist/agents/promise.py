"""The promise: what an agent would have shown is replaced only with something better."""

import sys
from pathlib import Path
from typing import NamedTuple

from toolgist.agents.agent import Agent
from toolgist.agents.call import SHELL, HostCall
from toolgist.agents.kinds import is_asked_for, may_be_condensed
from toolgist.agents.pause import is_paused
from toolgist.catalog import CATALOG, fold_name
from toolgist.settings import Settings
from toolgist.settings.layers import apply_file
from toolgist.system.folders import settings_file
from toolgist.text.shell import every_command

__all__ = ["DEFAULTS", "Terms", "gate_settings", "ordinary_result", "terms_for", "user_settings"]

DEFAULTS = Settings(profile="roomy")
_LEAST_ROOM = 2000
_ENDING_CHARS = 50
"""Kept free for the line that an agent puts after a summary, with the exit code."""


class Terms(NamedTuple):
    """On these a summary may take a result's place."""

    budget: int
    must_be_complete: bool = False
    """It may leave out only noise and repeats."""
    room: int = 0
    """A larger budget, for an output of which no summarizer makes sense."""


class Ordinary(NamedTuple):
    """What the agent alone gives its model."""

    text: str
    chars: int
    """With the agent's own words about a cut, which `text` may lack."""
    is_whole: bool


def user_settings() -> tuple[Settings, Path]:
    """The settings under an agent, and the file that they come from."""
    return apply_file(DEFAULTS, file := settings_file(), []), file


def gate_settings(settings: Settings) -> tuple[int, bool]:
    """The length up to which any tool's result passes, and whether the user has set a limit."""
    others = (limit for tool, limit in settings.limits.items() if tool not in (*CATALOG, "default"))
    return min([settings.budget(SHELL), *others]), bool(settings.limits)


def terms_for(agent: Agent, call: HostCall, settings: Settings) -> Terms | None:
    """Returns `None` for a result that is to pass unchanged."""
    limit = _limit(call, settings)
    budget = settings.budget(call.tool, limit)
    if agent.is_short(call, budget) or call.is_fixed or is_paused() or _is_listed(call, settings):
        return None
    ordinary = ordinary_result(agent, call)
    if ordinary.is_whole and limit:
        terms = Terms(budget)
    elif ordinary.is_whole:
        if not may_be_condensed(call):
            return None
        most = settings.hard_cap or sys.maxsize
        terms = Terms(min(ordinary.chars * 2 // 3 - 1, most), must_be_complete=True)
    else:
        room = max(len(ordinary.text), _LEAST_ROOM) - _ENDING_CHARS
        room = min(max(room, budget) if call.failed else room, limit or sys.maxsize)
        room = min(room, settings.hard_cap or room)
        # Given room for most of an output, the packer would put its noise back.
        budget = min(budget, room, max(call.size * 3 // 5, _LEAST_ROOM - _ENDING_CHARS))
        terms = Terms(room) if is_asked_for(call) else Terms(budget, room=room)
    return terms if agent.can_show_summary(call) else None


def ordinary_result(agent: Agent, call: HostCall) -> Ordinary:
    if call.shown is not None:
        return Ordinary(call.shown, len(call.shown), not call.is_cut)
    cut = agent.cut(call)
    if cut.spares(text := call.start(min(cut.size, call.size) + 1)):
        return Ordinary(text, len(text), is_whole=True)
    head, tail = cut.ends_of(call)
    text = "\n".join(filter(None, (head, f"[cut by {agent.title}]", tail)))
    return Ordinary(text, len(head + tail) + cut.notice_chars, is_whole=False)


def _limit(call: HostCall, settings: Settings) -> int | None:
    """The user's own limit, above which even a result that would be shown whole is summarized."""
    limits = {_tool_key(tool): limit for tool, limit in settings.limits.items()}
    return limits.get(_tool_key(call.tool), limits.get("default") if call.tool == SHELL else None)


def _is_listed(call: HostCall, settings: Settings) -> bool:
    if call.tool != SHELL:
        return _tool_key(call.tool) in map(_tool_key, settings.pass_commands)
    listed = [command for entry in settings.pass_commands for command in every_command(entry)[:1]]
    return any(
        command.program == entry.program and _begins_with(command.words[1:], entry.words[1:])
        for command in (every_command(call.command) if listed else ())
        for entry in listed
    )


def _begins_with(words: tuple[str, ...], first: tuple[str, ...]) -> bool:
    """Options may stand between them, as in `terraform -chdir=a plan` or `git -C a diff`."""
    wanted, before = list(first), ""
    for word in words:
        if wanted and word == wanted[0]:
            del wanted[0]
        elif not (word.startswith("-") or before.startswith("-")):
            break
        before = word
    return not wanted


def _tool_key(tool: str) -> str:
    """Agents write one tool as `mcp__a__b`, `mcp_a_b`, `a_b` or `a-b`."""
    return fold_name(tool.lower().removeprefix("mcp_"))
