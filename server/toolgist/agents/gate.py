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

__all__ = ["budget_file", "judge", "load_site", "record", "remember", "silence"]


def judge(agent: Agent, call: HostCall) -> Terms | None:
    """Returns the terms on which a summary may take the result's place, or `None` if it passes."""
    if (remembered := _remembered(agent)) and _passes(agent, call, *remembered):
        return None
    load_site()
    from toolgist.agents import promise

    settings, file = promise.user_settings()
    remember(agent, promise.gate_settings(settings), file)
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
    """The file that holds what the gate needs of the settings, and their file's stamp and path."""
    return f"{agent.own_folder}/budget"


def remember(agent: Agent, settings: tuple[int, bool], settings_file: os.PathLike[str]) -> None:
    file = os.fsencode(settings_file)
    try:
        with open(budget_file(agent), "wb") as cache:
            cache.write(b"%d %d\n%s\n%s" % (*settings, _stamp_of(file), file))
    except OSError:  # As in a sandbox, where the settings are then read each time.
        pass


def _passes(agent: Agent, call: HostCall, budget: int, has_limits: bool) -> bool:
    """The part of the promise that needs neither the settings nor the engine."""
    if agent.is_short(call, budget):
        return True
    if has_limits or call.is_cut or not agent.is_short(call, min(agent.cut(call).size, call.size)):
        return False
    load_site()
    from toolgist.agents.kinds import may_be_condensed

    return not may_be_condensed(call)


def _remembered(agent: Agent) -> tuple[int, bool] | None:
    try:
        with open(budget_file(agent), "rb") as cache:
            settings, stamp, settings_file = cache.read().split(b"\n", 2)
        budget, has_limits = map(int, settings.split())
        return (budget, bool(has_limits)) if stamp == _stamp_of(settings_file) else None
    except (OSError, ValueError):
        return None


def _stamp_of(file: bytes) -> bytes:
    try:
        status = os.stat(file)
    except OSError:
        return b"absent"
    return b"%d %d" % (status.st_mtime_ns, status.st_size)
