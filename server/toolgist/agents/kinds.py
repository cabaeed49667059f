"""What a call's command is for. It loads the shell parser, and not the settings."""

from toolgist.agents.call import SHELL, HostCall
from toolgist.text.purpose import steps_of

__all__ = ["is_asked_for", "may_be_condensed"]

_RUNS, _SEARCHES = {"run", "echo"}, {"search", "listing", "echo"}


def may_be_condensed(call: HostCall) -> bool:
    """Whether its output is of a kind that can be shortened with nothing lost."""
    kinds = _kinds_of(call)
    return call.tool == SHELL and (kinds <= _RUNS or kinds <= _SEARCHES)


def is_asked_for(call: HostCall) -> bool:
    """Whether the model asked for the very text, as it does for a diff, a file or a search."""
    return not _kinds_of(call) <= _RUNS


def _kinds_of(call: HostCall) -> set[str]:
    return {"view" if one.command.program == "gh" else one.kind for one in steps_of(call.command)}
