"""The files that bash and zsh read first, for agents that start a new shell for each command."""

from toolgist.agents.agent import Agent

__all__ = ["BASH_ENV", "ZDOTDIR", "startup_files"]

BASH_ENV, ZDOTDIR = "toolgist/bash-env", "toolgist/zsh"
"""Below the agent's folder. The variables of these names lead each shell to its file."""


def startup_files(agent: Agent, runner: str, first_lines: str = "") -> dict[str, str]:
    """`runner` is the template that defines `toolgist_run` and `toolgist_copy`."""
    files = {
        f"{agent.folder}/{BASH_ENV}": agent.template("watch.sh", runner, "bash-env.sh"),
        f"{agent.folder}/{ZDOTDIR}/.zshenv": agent.template("zshenv.sh"),
    }
    shared = first_lines + agent.template("startup.sh")
    return {file: text.replace("@STARTUP@", shared) for file, text in files.items()}
