"""Codex: bash's start-up file, since its hooks get the output only after it was cut."""

from __future__ import annotations

import os

from toolgist.agents import gate, wrapper
from toolgist.agents.agent import Agent, Setting, home
from toolgist.agents.call import SHELL, Cut, HostCall
from toolgist.system.adapters import login_shell, setsid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from toolgist.agents.promise import Terms

__all__ = ["AGENT"]

_SCRIPT = "toolgist/bash-env"
_SPOOL = 6
"""The descriptor of the held output. The script prints whatever lies beyond its position."""
_SHOWN_BYTES = 40_000
_WRAPPING_BYTES = 150
_POLL_SECONDS = 5
"""Less than the 10 seconds after which Codex shows its model what a command has printed."""
_POLLS_BEFORE_SUMMARY = 6
_PASSED_ON = ["TOOLGIST_STATE_DIR", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "CODEX_HOME"]


class Codex(Agent):
    name = "codex"
    title = "Codex"
    tested_version = "0.177.3"
    shell_tool = "exec_command"
    recall_tool = "mcp__toolgist__read_output"
    internal_shape = "how it starts bash"

    @property
    def folder(self) -> str:
        return home("CODEX_HOME", ".codex")

    @property
    def is_sandboxed(self) -> bool:
        return True  # It nearly always is, and has no sign for it that holds in every mode.

    def files(self) -> dict[str, str]:
        return {f"{self.folder}/{_SCRIPT}": self.template("watch.sh", "codex.sh")}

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
        if (file := os.environ.get("BASH_ENV")) and _SCRIPT not in file:
            return f"your environment sets BASH_ENV to {file}, and there can be only one"
        # Codex falls back to bash on Linux for a shell that it does not know, such as fish.
        if os.path.basename(shell := login_shell()) in ("zsh", "sh"):
            return f"it runs commands in your login shell, {shell}, and the adapter needs bash"
        return None

    def cut(self, call: HostCall) -> Cut:
        half = _SHOWN_BYTES // 2
        return Cut(_SHOWN_BYTES, head=half, tail=half, notice_chars=_WRAPPING_BYTES)

    def delivers(self, call: HostCall, summary: str) -> bool:
        """In code mode, Codex cuts the result after it has been escaped as JSON."""
        escapes = sum(map(summary.count, '"\\\n\t'))
        return len(summary.encode()) + escapes + _WRAPPING_BYTES <= _SHOWN_BYTES

    def adapt(self, arguments: Sequence[str]) -> None:
        """The output is held in a file. A long command's is passed on in parts, for a server."""
        setsid()
        call, polls = self.read(arguments[0]), 0
        while not wrapper.has_ended(call, _POLL_SECONDS):
            polls += 1
            if not (terms := gate.judge(self, call)) or polls >= _POLLS_BEFORE_SUMMARY:
                self._pass_on(call, terms)
                polls = 0
        self._pass_on(call, terms := gate.judge(self, call))
        if not terms:  # Before the script ends, because the sandbox ends with it.
            gate.record(self, call, None)

    def read(self, command: str) -> HostCall:
        cwd, thread = os.getcwd(), os.environ.get("CODEX_THREAD_ID", "")
        arguments = {"command": command}
        return HostCall(SHELL, arguments, _SPOOL, thread, workspace=_repository(cwd), cwd=cwd)

    def _pass_on(self, call: HostCall, terms: Terms | None) -> None:
        """Gives the model what it has not had yet, or in its place a summary of all so far."""
        end = call.size
        try:
            summary = terms and gate.record(self, call, terms)
        except Exception:  # The output itself is passed on instead.
            summary = None
        if summary:
            wrapper.write_all(summary.encode() + b"\n")
            call.offset = os.lseek(_SPOOL, end, os.SEEK_SET)
            return
        for chunk in call.chunks(call.offset):
            wrapper.write_all(chunk)
            call.offset = os.lseek(_SPOOL, len(chunk), os.SEEK_CUR)


def _repository(cwd: str) -> str:
    """Codex does not tell a command in which folder the session started."""
    folder = cwd
    while folder != "/":
        if os.path.isfile(f"{folder}/.git") or os.path.exists(f"{folder}/.git/HEAD"):
            return folder
        folder = os.path.dirname(folder)
    return cwd


AGENT = Codex()
