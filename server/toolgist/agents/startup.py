"""The files that bash and zsh read first, for agents that start a new shell for each command."""

from toolgist.agents.agent import Agent

__all__ = ["BASH_ENV", "ZDOTDIR", "startup_files", "startup_files_left"]

BASH_ENV, ZDOTDIR = "toolgist/bash-env", "toolgist/zsh"
"""Below the agent's folder. The variables of these names lead each shell to its file."""


def startup_files(agent: Agent, runner: str, first_lines: str = "") -> dict[str, str]:
    """`runner` is the template that defines `toolgist_run` and `toolgist_copy`."""
    return {
        **_file(agent, BASH_ENV, first_lines, "watch.sh", runner, "bash-env.sh"),
        **_file(agent, f"{ZDOTDIR}/.zshenv", first_lines, "zshenv.sh"),
    }


def startup_files_left(agent: Agent, first_lines: str) -> dict[str, str]:
    """A zsh that is led to an empty folder would read none of the user's files."""
    return _file(agent, f"{ZDOTDIR}/.zshenv", first_lines, "zshenv-left.sh")


def _file(agent: Agent, name: str, first_lines: str, *templates: str) -> dict[str, str]:
    shared = first_lines + agent.template("startup.sh")
    return {f"{agent.folder}/{name}": agent.template(*templates).replace("@STARTUP@", shared)}
