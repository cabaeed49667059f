"""`toolgist install`."""

import difflib
import os
from argparse import Namespace

from toolgist.agents import NAMES
from toolgist.agents.agent import Agent, load_agent
from toolgist.agents.install import (
    FileEdit,
    InstallError,
    can_serve_mcp,
    install,
    is_found,
    is_installed,
)
from toolgist.agents.pause import is_paused
from toolgist.cli.pause import PAUSED
from toolgist.cli.setup import fail
from toolgist.cli.terminal import print_text, warn

__all__ = ["NO_MCP", "list_agents", "main", "print_changes"]

NO_MCP = "the `mcp` extra is missing, so a summary can only name the file that has the whole output"


def main(options: Namespace) -> int:
    if is_paused():
        print_text(f"toolgist is {PAUSED}")
    if not options.agent:
        return list_agents()
    agent = load_agent(options.agent)
    try:
        changes = install(agent, dry_run=options.dry_run)
    except InstallError as error:
        fail(f"cannot install for {agent.title}: {error}", 1)
    print_changes(changes, dry_run=options.dry_run)
    if not changes:
        print_text(f"Already installed for {agent.title}.")
    elif not options.dry_run:
        print_text(f"Installed for {agent.title}, from its next start.")
    for file in _shared_files(agent):
        warn(
            f"{file} leads to {os.path.realpath(file)}, and names paths in this home."
            f" In another home that shares it, {agent.title}'s commands may fail:"
            " keep toolgist's entries out of the shared copy"
        )
    if not can_serve_mcp():
        warn(f"{NO_MCP}. In toolgist's folder: pip install '.[mcp]'; then run this again")
    return 0


def list_agents() -> int:
    for agent in map(load_agent, NAMES):
        print_text(f"{agent.name:<10}{agent.title:<13}{_state(agent)}")
    return 0


def print_changes(changes: list[FileEdit], *, dry_run: bool) -> None:
    for change in changes:
        verb = "create" if change.old is None else "remove" if change.new is None else "change"
        print_text(f"would {verb} {change.file}" if dry_run else f"{verb}d {change.file}")
        if dry_run and change.new is not None:
            old, new = (change.old or "").splitlines(), change.new.splitlines()
            # No lines of context, because those around ours may hold the user's keys.
            for line in list(difflib.unified_diff(old, new, n=0, lineterm=""))[2:]:
                print_text(f"  {line}")


def _shared_files(agent: Agent) -> list[str]:
    """Its settings that lie elsewhere, as they do in a repository of dotfiles."""
    files = dict.fromkeys(setting.file for setting in agent.settings())
    return [file for file in files if os.path.islink(file) or os.path.islink(agent.folder)]


def _state(agent: Agent) -> str:
    if not is_installed(agent):
        if not is_found(agent):
            return "not found"
        return f"found, not installed: toolgist install {agent.name}"
    try:
        is_stale = install(agent, dry_run=True)
    except InstallError as error:
        return f"installed, but {error}"
    return f"out of date: toolgist install {agent.name}" if is_stale else "installed"
