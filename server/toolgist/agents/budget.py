"""The user's settings under an agent, and their budget without the cost of loading them."""

from __future__ import annotations

import os

from toolgist.agents.agent import Agent, load_site

TYPE_CHECKING = False  # `typing` takes too long to import.
if TYPE_CHECKING:
    from toolgist.settings import Settings

__all__ = ["budget_file", "budget_of", "remember_budget", "user_settings"]


def user_settings() -> Settings:
    from toolgist.settings import Settings
    from toolgist.settings.layers import apply_file
    from toolgist.system.folders import settings_file

    return apply_file(Settings(profile="roomy"), settings_file(), [])


def budget_file(agent: Agent) -> str:
    """Holds the last budget, and the state and path of the settings file that gave it."""
    return f"{agent.own_folder}/budget"


def budget_of(agent: Agent) -> int:
    try:
        with open(budget_file(agent), "rb") as cache:
            budget, stamp, settings_file = cache.read().split(b"\n", 2)
        if stamp == _stamp(settings_file):
            return int(budget)
    except (OSError, ValueError):
        pass
    return remember_budget(agent)


def remember_budget(agent: Agent) -> int:
    load_site()
    import contextlib

    from toolgist.system.folders import settings_file

    stamp = _stamp(file := os.fsencode(settings_file()))
    budget = min(user_settings().budget("bash"), agent.max_summary_chars)
    with contextlib.suppress(OSError), open(budget_file(agent), "wb") as cache:
        cache.write(b"%d\n%s\n%s" % (budget, stamp, file))
    return budget


def _stamp(file: bytes) -> bytes:
    try:
        status = os.stat(file)
    except OSError:
        return b"absent"
    return b"%d %d" % (status.st_mtime_ns, status.st_size)
