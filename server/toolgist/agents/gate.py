"""The fast gate: lets a short result pass before the rest of toolgist is loaded."""

from __future__ import annotations

import os
import sys

from toolgist.agents import outbox
from toolgist.agents.agent import Agent
from toolgist.agents.call import HostCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from toolgist.agents.promise import Terms

__all__ = ["budget_file", "judge", "load_site", "record", "remember_budget", "silence"]


def judge(agent: Agent, call: HostCall) -> Terms | None:
    """Returns the terms on which a summary may take the result's place, or `None` if it passes."""
    if (budget := _remembered_budget(agent)) and agent.is_short(call, budget):
        return None
    load_site()
    from toolgist.agents import promise

    settings, file = promise.user_settings()
    remember_budget(agent, promise.short_chars(settings), file)
    return promise.terms_for(agent, call, settings)


def record(agent: Agent, call: HostCall, terms: Terms | None) -> str | None:
    """Stores the result, and returns a summary that meets the terms and can be read back."""
    if agent.is_sandboxed and not terms:
        outbox.put(agent, call)
        return None
    load_site()
    from toolgist.agents import recording

    return recording.record(agent, call, terms)


def load_site() -> None:
    """Makes the dependencies importable, in a Python that was started without them."""
    if "site" not in sys.modules:
        __import__("site").main()


def silence(*descriptors: int) -> None:
    """Lets go of the agent's pipes, which it reads until every writer has closed them."""
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(null, descriptor)


def budget_file(agent: Agent) -> str:
    """The file that holds the last budget, and the stamp and path of the settings that gave it."""
    return f"{agent.own_folder}/budget"


def remember_budget(agent: Agent, budget: int, settings_file: os.PathLike[str]) -> None:
    file = os.fsencode(settings_file)
    try:
        with open(budget_file(agent), "wb") as cache:
            cache.write(b"%d\n%s\n%s" % (budget, _stamp_of(file), file))
    except OSError:  # As in a sandbox, where the settings are then read each time.
        pass


def _remembered_budget(agent: Agent) -> int | None:
    try:
        with open(budget_file(agent), "rb") as cache:
            budget, stamp, settings_file = cache.read().split(b"\n", 2)
        return int(budget) if stamp == _stamp_of(settings_file) else None
    except (OSError, ValueError):
        return None


def _stamp_of(file: bytes) -> bytes:
    try:
        status = os.stat(file)
    except OSError:
        return b"absent"
    return b"%d %d" % (status.st_mtime_ns, status.st_size)
