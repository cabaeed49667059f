"""`toolgist uninstall`."""

from argparse import Namespace

from toolgist.agents.agent import load_agent
from toolgist.agents.install import InstallError, uninstall
from toolgist.cli.install import list_agents, print_changes
from toolgist.cli.setup import fail
from toolgist.cli.terminal import print_text

__all__ = ["main"]


def main(options: Namespace) -> int:
    if not options.agent:
        return list_agents()
    agent = load_agent(options.agent)
    try:
        changes = uninstall(agent, dry_run=options.dry_run)
    except InstallError as error:
        fail(f"cannot uninstall from {agent.title}: {error}", 1)
    print_changes(changes, dry_run=options.dry_run)
    if not changes:
        print_text(f"Not installed for {agent.title}.")
    elif not options.dry_run:
        print_text(f"Uninstalled, from {agent.title}'s next start.")
        for file in agent.files_left():
            print_text(
                f"{file} stays for the sessions that are running, and now only passes their"
                " commands on. Once they have ended, you can delete its folder."
            )
    return 0
