"""What each agent's module provides: the changes that install it, and its adapter."""

from __future__ import annotations

import os
import sys

from toolgist.agents.call import SHELL, Cut, HostCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

__all__ = [
    "MARK",
    "START",
    "TIMEOUT_SECONDS",
    "Agent",
    "Setting",
    "home",
    "load_agent",
    "server_command",
]

START = os.path.join(os.path.dirname(__file__), "start.py")
MARK = "toolgist/agents/start.py"
"""Every file or hook that starts an adapter has this."""
TIMEOUT_SECONDS = 20
"""How long an agent waits for its adapter before it goes on with the ordinary result."""
_SERVER_WORDS = "-m toolgist mcp --tools read_output"


class Setting:
    """A value in one of the agent's JSON or TOML files, or with `is_item` an item of a list there.

    A value whose strings contain `mark` is ours, though another version of toolgist wrote it.
    """

    def __init__(
        self, file: str, keys: Sequence[str], value: Any, *, mark: str = "", is_item: bool = False
    ) -> None:
        self.file, self.keys, self.value = file, tuple(keys), value
        self.mark, self.is_item = mark, is_item


class Agent:
    name: str
    """The agent's name on our command line, and the name of its program."""
    title: str
    tested_version: str
    also_tested: tuple[str, ...] = ()
    shell_tool: str
    recall_tool: str
    """The name under which its model sees `read_output`."""
    adapts_mcp = False
    """Whether the results of other MCP servers reach the adapter."""
    internal_shape = ""
    """What the adapter relies on that the agent does not document."""

    @property
    def folder(self) -> str:
        """The folder of the agent's user-scope settings."""
        raise NotImplementedError

    @property
    def own_folder(self) -> str:
        """Our files lie beside the settings that name them, so removing toolgist leaves them."""
        return f"{self.folder}/toolgist"

    @property
    def is_sandboxed(self) -> bool:
        """Whether the adapter that asks runs in the agent's sandbox, away from the store."""
        return False

    def files(self) -> Mapping[str, str]:
        """The text of each file that is wholly ours, by its path. `install` fills in `@NAMES@`."""
        return {}

    def files_left(self) -> Mapping[str, str]:
        """What some of those files become at `uninstall`, since a running agent needs them."""
        return {}

    def settings(self) -> Sequence[Setting]:
        """The settings that start the adapter."""
        return ()

    def recall_settings(self) -> Sequence[Setting]:
        """The MCP server, and then any rule that allows its one tool."""
        raise NotImplementedError

    def obstacle(self) -> str | None:
        """Why it cannot be installed, other than a setting that is taken."""
        return None

    def cut(self, call: HostCall) -> Cut:
        """How the agent alone cuts the result of such a call."""
        raise NotImplementedError

    def can_show_summary(self, call: HostCall) -> bool:
        """Whether there is any way to put a summary in this result's place."""
        return call.tool == SHELL or self.adapts_mcp

    def is_short(self, call: HostCall, budget: int) -> bool:
        return len(text := call.start(budget + 1)) <= budget and self.cut(call).spares(text)

    def delivers(self, call: HostCall, summary: str) -> bool:
        """Whether a summary would reach the model whole."""
        return self.cut(call).spares(summary + "\n")

    def adapt(self, arguments: Sequence[str]) -> None:
        """Handles one call, in the process that the agent started."""
        raise NotImplementedError

    def adapter_command(self) -> list[str]:
        # -E and -P keep a workspace's modules out, and -S puts off the cost of `site`.
        return [sys.executable, "-EPS", START, self.name]

    def hook_line(self, module: str = "") -> str:
        """A shell line that cannot fail: agents take some exit codes as a refusal of the result.

        At its timeout Gemini CLI stops only the shell, and then waits for the adapter's output.
        """
        words = [*self.adapter_command()[:-1], module or self.name]
        adapter = " ".join("'" + word.replace("'", "'\\''") + "'" for word in words)
        return f"exec 3<&0 2>/dev/null; trap 'kill -KILL $!' TERM; {adapter} <&3 3<&- & wait; true"

    def template(self, *names: str) -> str:
        """Joins files of `templates/`."""
        texts = []
        for name in names:
            with open(f"{os.path.dirname(__file__)}/templates/{name}", encoding="utf-8") as file:
                texts.append(file.read())
        return "\n".join(texts)

    def server_setting(self, file: str, table: str, **entry: Any) -> Setting:
        program, *words = server_command()
        entry = entry if "command" in entry else {"command": program, "args": words, **entry}
        return Setting(file, (table, "toolgist"), entry, mark=_SERVER_WORDS)


def server_command() -> list[str]:
    return [sys.executable, "-EP", *_SERVER_WORDS.split()]


def home(variable: str, default: str) -> str:
    """The folder that an environment variable names, else `default` in the user's home."""
    return os.path.abspath(os.path.expanduser(os.environ.get(variable) or f"~/{default}"))


def load_agent(name: str) -> Agent:
    agent: Agent = __import__(f"toolgist.agents.{name}", fromlist=["AGENT"]).AGENT
    return agent
