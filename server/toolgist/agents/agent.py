"""What each agent's module provides: the changes that install it, and its adapter."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False  # `typing` takes too long to import.
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

__all__ = [
    "START",
    "TIMEOUT_SECONDS",
    "Agent",
    "Setting",
    "home",
    "load_agent",
    "load_site",
    "server_command",
]

START = os.path.join(os.path.dirname(__file__), "start.py")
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
    """Also the name of its program."""
    title: str
    tested_version: str
    recall_tool: str
    """The name under which its model sees `read_output`."""
    max_summary_chars: int
    """It would cut a longer summary."""
    internal_shape = ""
    """What the adapter relies on that the agent does not document."""

    @property
    def folder(self) -> str:
        """Of the agent's user-scope settings."""
        raise NotImplementedError

    @property
    def own_folder(self) -> str:
        """Beside the settings that name its files, so that removing toolgist leaves them."""
        return f"{self.folder}/toolgist"

    @property
    def is_sandboxed(self) -> bool:
        """Whether the adapter that asks runs in the agent's sandbox, away from the store."""
        return False

    def files(self) -> Mapping[str, str]:
        """The text of each file that is wholly ours, by its path."""
        return {}

    def settings(self) -> Sequence[Setting]:
        """Those that start the adapter."""
        return ()

    def recall_settings(self) -> Sequence[Setting]:
        """The MCP server, and then any rule that allows its one tool."""
        raise NotImplementedError

    def obstacle(self) -> str | None:
        """Why it cannot be installed, other than a setting that is taken."""
        return None

    def can_show_summary(self, workspace: str) -> bool:
        """Whether a summary would reach its model."""
        return True

    def adapt(self, arguments: Sequence[str]) -> None:
        """Handles one command, in the process that the agent started."""
        raise NotImplementedError

    def adapter_command(self) -> list[str]:
        # -E and -P keep a workspace's modules out, and -S puts off the cost of `site`.
        return [sys.executable, "-EPS", START, self.name]

    def hook_line(self) -> str:
        """A shell line that cannot fail: agents take some exit codes as a refusal of the result.

        At its timeout Gemini CLI stops only the shell, and then waits for the adapter's output.
        """
        import shlex

        adapter = shlex.join(self.adapter_command())
        return f"exec 3<&0 2>/dev/null; trap 'kill -KILL $!' TERM; {adapter} <&3 3<&- & wait; true"

    def script(self, *templates: str) -> str:
        """Files of `templates/`, joined and filled in."""
        import json
        import shlex
        from pathlib import Path

        text = "\n".join(
            Path(__file__).with_name("templates").joinpath(name).read_text(encoding="utf-8")
            for name in templates
        )
        is_shell, command = templates[0].endswith(".sh"), self.adapter_command()
        text = text.replace("@NAME@", self.name).replace("@TIMEOUT@", str(TIMEOUT_SECONDS))
        return text.replace("@ADAPTER@", shlex.join(command) if is_shell else json.dumps(command))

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


def load_site() -> None:
    """Makes the dependencies importable, in a Python that was started without them."""
    if "site" not in sys.modules:
        import site

        site.main()
