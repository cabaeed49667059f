"""Codex: the shell's start-up file, since its hooks get the output only after it was cut."""

from __future__ import annotations

import os

from toolgist.agents import gate, wrapper
from toolgist.agents.agent import Agent, Setting, home
from toolgist.agents.call import SHELL, Cut, HostCall
from toolgist.agents.startup import BASH_ENV, ZDOTDIR, startup_files, startup_files_left
from toolgist.system.adapters import login_shell, setsid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from toolgist.agents.promise import Terms

__all__ = ["AGENT"]

_SPOOL = 6
"""The descriptor of the held output. The script prints whatever lies beyond its position."""
_SHOWN_BYTES = 40_000
_BYTES_PER_TOKEN = 4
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
    internal_shape = "how it starts its shell"

    @property
    def folder(self) -> str:
        return home("CODEX_HOME", ".codex")

    @property
    def is_sandboxed(self) -> bool:
        return True  # It nearly always is, and has no sign for it that holds in every mode.

    def files(self) -> dict[str, str]:
        return startup_files(self, "codex.sh", _users_zdotdir())

    def files_left(self) -> dict[str, str]:
        return startup_files_left(self, _users_zdotdir())

    def settings(self) -> list[Setting]:
        file, keys = f"{self.folder}/config.toml", ("shell_environment_policy", "set")
        return [
            Setting(file, (*keys, "BASH_ENV"), f"{self.folder}/{BASH_ENV}", mark=BASH_ENV),
            Setting(file, (*keys, "ZDOTDIR"), f"{self.folder}/{ZDOTDIR}", mark=ZDOTDIR),
            Setting(file, ("features", "shell_snapshot"), False),  # Else it wraps each command.
        ]

    def recall_settings(self) -> list[Setting]:
        tools = {"read_output": {"approval_mode": "approve"}}
        file = f"{self.folder}/config.toml"
        return [self.server_setting(file, "mcp_servers", env_vars=_PASSED_ON, tools=tools)]

    def obstacle(self) -> str | None:
        if (file := os.environ.get("BASH_ENV")) and BASH_ENV not in file:
            return f"your environment sets BASH_ENV to {file}, and there can be only one"
        # Codex falls back to bash or zsh for a shell that it does not know, such as fish.
        if os.path.basename(shell := login_shell()) == "sh":
            return f"it runs commands in your login shell, {shell}; the adapter needs bash or zsh"
        return None

    def cut(self, call: HostCall) -> Cut:
        size = self._shown_bytes()
        return Cut(size, head=size // 2, tail=size // 2, notice_chars=_WRAPPING_BYTES)

    def delivers(self, call: HostCall, summary: str) -> bool:
        """In code mode, Codex cuts the result after it has been escaped as JSON."""
        escapes = sum(map(summary.count, '"\\\n\t'))
        return len(summary.encode()) + escapes + _WRAPPING_BYTES <= self._shown_bytes()

    def _shown_bytes(self) -> int:
        """Its setting can only lower the limit. A TOML parser would be too slow for the gate."""
        try:
            with open(f"{self.folder}/config.toml", encoding="utf-8-sig") as file:
                for line in file:
                    key, _, value = line.partition("#")[0].partition("=")
                    if key.strip() == "tool_output_token_limit":
                        return min(_SHOWN_BYTES, int(value) * _BYTES_PER_TOKEN)
                    if key.startswith("["):
                        break
        except (OSError, ValueError):
            pass
        return _SHOWN_BYTES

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


def _users_zdotdir() -> str:
    """A line that keeps the value which our setting hides from a command's shell."""
    own = os.environ.get("ZDOTDIR", "").replace("'", "'\\''")
    return f"TOOLGIST_ZDOTDIR='{own}'\n" if own and not own.endswith(ZDOTDIR) else ""


def _repository(cwd: str) -> str:
    """Codex does not tell a command in which folder the session started."""
    folder = cwd
    while folder != "/":
        if os.path.isfile(f"{folder}/.git") or os.path.exists(f"{folder}/.git/HEAD"):
            return folder
        folder = os.path.dirname(folder)
    return cwd


AGENT = Codex()
