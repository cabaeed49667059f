"""Codex: bash's start-up file, since its hooks get the output only after it was cut."""

from __future__ import annotations

import os
import sys

from toolgist.agents import wrapper
from toolgist.agents.adapter import needs_summary, record
from toolgist.agents.agent import Agent, Setting, home
from toolgist.agents.result import Result

TYPE_CHECKING = False  # `typing` takes too long to import.
if TYPE_CHECKING:
    from collections.abc import Sequence

__all__ = ["AGENT"]

_SCRIPT = "toolgist/bash-env"
_SPOOL = 6
"""The descriptor of the held output. The script prints whatever lies beyond its position."""
_SHOWN_CHARS = 40_000
_POLL_SECONDS = 5
"""Less than the 10 seconds after which Codex shows its model what a command has printed."""
_POLLS_BEFORE_SUMMARY = 6
_PASSED_ON = ["TOOLGIST_STATE_DIR", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "CODEX_HOME"]


class Codex(Agent):
    name = "codex"
    title = "Codex"
    tested_version = "0.177.3"
    recall_tool = "mcp__toolgist__read_output"
    max_summary_chars = 30_000
    internal_shape = "how it starts bash"

    @property
    def folder(self) -> str:
        return home("CODEX_HOME", ".codex")

    @property
    def is_sandboxed(self) -> bool:
        return True  # It nearly always is, and has no sign for it that holds in every mode.

    def files(self) -> dict[str, str]:
        return {f"{self.folder}/{_SCRIPT}": self.script("watch.sh", "codex.sh")}

    def settings(self) -> list[Setting]:
        file, keys = f"{self.folder}/config.toml", ("shell_environment_policy", "set", "BASH_ENV")
        return [
            Setting(file, keys, f"{self.folder}/{_SCRIPT}", mark=_SCRIPT),
            Setting(file, ("features", "shell_snapshot"), False),  # Else bash skips BASH_ENV.
        ]

    def recall_settings(self) -> list[Setting]:
        tools = {"read_output": {"approval_mode": "approve"}}
        file = f"{self.folder}/config.toml"
        return [self.server_setting(file, "mcp_servers", env_vars=_PASSED_ON, tools=tools)]

    def obstacle(self) -> str | None:
        if sys.platform == "win32":
            raise NotImplementedError
        import contextlib
        import pwd

        if (file := os.environ.get("BASH_ENV")) and _SCRIPT not in file:
            return f"your environment sets BASH_ENV to {file}, and there can be only one"
        with contextlib.suppress(KeyError):
            # Codex falls back to bash on Linux for a shell that it does not know, such as fish.
            if os.path.basename(shell := pwd.getpwuid(os.getuid()).pw_shell) in ("zsh", "sh"):
                return f"it runs commands in your login shell, {shell}, and the adapter needs bash"
        return None

    def adapt(self, arguments: Sequence[str]) -> None:
        """The output is held in a file. A long command's is passed on in parts, for a server."""
        wrapper.leave_process_group()
        cwd = os.getcwd()
        result = Result(
            arguments[0], _SPOOL, workspace=_repository(cwd), cwd=cwd, shown_chars=_SHOWN_CHARS
        )
        polls = 0
        while not wrapper.has_ended(result, _POLL_SECONDS):
            polls += 1
            if not needs_summary(self, result, _position()) or polls >= _POLLS_BEFORE_SUMMARY:
                self._pass_on(result)
                polls = 0
        needs_summary(self, result, _position())
        self._pass_on(result)
        if not result.is_summarized:  # Before the script ends, because the sandbox ends with it.
            record(self, result)

    def _pass_on(self, result: Result) -> None:
        """What the model has not had yet, or in its place a summary of all so far."""
        end, summary = result.size, None
        if result.is_summarized:
            import contextlib

            with contextlib.suppress(Exception):  # The output itself is passed on instead.
                summary = record(self, result)
        if summary:
            wrapper.write_all(summary.encode() + b"\n")
            os.lseek(_SPOOL, end, os.SEEK_SET)
            return
        for chunk in result.chunks(_position()):
            wrapper.write_all(chunk)
            os.lseek(_SPOOL, len(chunk), os.SEEK_CUR)


def _position() -> int:
    return os.lseek(_SPOOL, 0, os.SEEK_CUR)


def _repository(cwd: str) -> str:
    """Codex does not tell a command in which folder the session started."""
    folder = cwd
    while folder != "/":
        if os.path.isfile(f"{folder}/.git") or os.path.exists(f"{folder}/.git/HEAD"):
            return folder
        folder = os.path.dirname(folder)
    return cwd


AGENT = Codex()
