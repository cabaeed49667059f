"""Decides whether a command's result passes unchanged, and has it recorded either way."""

import os
import sys

from toolgist.agents.agent import Agent, load_site
from toolgist.agents.budget import budget_of
from toolgist.agents.result import Result
from toolgist.text.purpose import is_view

__all__ = ["needs_summary", "record", "silence", "summary_of"]

_MAX_BYTES_PER_CHAR = 4


def summary_of(agent: Agent, result: Result) -> str | None:
    """For a hook: the text to put in the output's place, if any."""
    if sys.platform == "win32":
        raise NotImplementedError
    if needs_summary(agent, result):
        return record(agent, result)
    silence(0, 1, 2)
    if os.fork() == 0:  # The agent waits for this process, and so must not wait for the store.
        try:
            os.setsid()
            record(agent, result)
        finally:
            os._exit(0)
    return None


def needs_summary(agent: Agent, result: Result, offset: int = 0) -> bool:
    """Sets and returns `result.is_summarized`. The model has what comes before `offset`."""
    budget, shown = budget_of(agent), result.shown_chars
    start = result.read(offset, shown * _MAX_BYTES_PER_CHAR + 1)
    chars = len(start.decode(errors="replace"))
    passes = chars <= shown and (chars <= budget or is_view(result.command))
    result.is_summarized = not passes and agent.can_show_summary(result.workspace)
    return result.is_summarized


def record(agent: Agent, result: Result) -> str | None:
    """Stores it, and returns its summary if it needs one and can be read back."""
    if agent.is_sandboxed and not result.is_summarized:
        from toolgist.agents import outbox

        outbox.put(agent, result)
        return None
    load_site()
    from toolgist.agents.recording import store

    return store(agent, result)


def silence(*descriptors: int) -> None:
    """Lets go of the agent's pipes, which it reads until every writer has closed them."""
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(null, descriptor)
