"""Decides whether a summary may take a result's place, and how long it may be."""

from pathlib import Path
from typing import NamedTuple

from toolgist.agents.agent import Agent
from toolgist.agents.call import HostCall
from toolgist.settings import Settings
from toolgist.settings.layers import apply_file
from toolgist.system.folders import settings_file
from toolgist.text.purpose import is_view

__all__ = ["Terms", "ordinary_result", "terms_for", "user_settings"]


class Terms(NamedTuple):
    budget: int


class Ordinary(NamedTuple):
    """What the agent alone gives its model."""

    text: str
    chars: int
    is_whole: bool


def user_settings() -> tuple[Settings, Path]:
    """The settings under an agent, and the file that they come from."""
    return apply_file(Settings(profile="roomy"), file := settings_file(), []), file


def terms_for(agent: Agent, call: HostCall, settings: Settings) -> Terms | None:
    ordinary, budget = ordinary_result(agent, call), settings.budget(call.tool)
    shows_files = is_view(call.command)
    if ordinary.is_whole and (ordinary.chars <= budget or shows_files):
        return None
    if not agent.can_show_summary(call):
        return None
    is_open = shows_files and settings.profile == "roomy" and call.tool not in settings.limits
    return Terms(settings.budget("file_read") if is_open else budget)


def ordinary_result(agent: Agent, call: HostCall) -> Ordinary:
    if call.shown is not None:
        return Ordinary(call.shown, len(call.shown), not call.is_cut)
    cut = agent.cut(call)
    if cut.spares(text := call.start(cut.size + 1)):
        return Ordinary(text, len(text), is_whole=True)
    head, tail = cut.ends_of(call)
    return Ordinary(f"{head}\n{tail}", len(head + tail) + cut.notice_chars, is_whole=False)
