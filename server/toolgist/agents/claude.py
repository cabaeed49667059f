"""Claude Code: a shell prefix, since its hooks get a failure's output only after it was cut."""

from __future__ import annotations

import os
import stat
import time

from toolgist.agents import gate, wrapper
from toolgist.agents.agent import MARK, TIMEOUT_SECONDS, Agent, Setting, home
from toolgist.agents.call import SHELL, Cut, HostCall
from toolgist.system.adapters import path_of, setsid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

__all__ = ["AGENT", "Claude"]

_VARIABLE = "CLAUDE_CODE_SHELL_PREFIX"
_SCRIPT = "toolgist/shell-prefix"
_QUOTE = "'\"'\"'"
"""A single quote within single quotes."""
_SHOWN, _SHOWN_OF_FAILURE, _SHOWN_OF_MCP = 30_000, 10_000, 50_000
_FAILURE_SLACK = 1010
"""A failure that is over its limit by no more than this is not cut."""
_PREVIEW, _PREVIEW_NOTICE = 2000, 240
_LEAST_CHOSEN, _MOST_CHOSEN = 4000, 128_000
_SHORT_BYTES = 8000
"""Up to this size a result passes whatever Claude Code's settings say, so they are not read."""
_SYSTEM_FOLDERS = ("/etc/claude-code", "/Library/Application Support/ClaudeCode")
_LIVE_AFTER_SECONDS = 1.0


class Claude(Agent):
    name = "claude"
    title = "Claude Code"
    tested_version = "2.1.358"
    shell_tool = "Bash"
    recall_tool = "mcp__toolgist__read_output"
    adapts_mcp = True
    internal_shape = "the shell line that it builds around a command"

    @property
    def folder(self) -> str:
        return home("CLAUDE_CONFIG_DIR", ".claude")

    @property
    def is_sandboxed(self) -> bool:
        return "SANDBOX_RUNTIME" in os.environ

    def files(self) -> dict[str, str]:
        return {f"{self.folder}/{_SCRIPT}": self.template("watch.sh", "claude.sh")}

    def files_left(self) -> dict[str, str]:
        return {f"{self.folder}/{_SCRIPT}": self.template("left.sh", "claude.sh")}

    def settings(self) -> list[Setting]:
        file, script = f"{self.folder}/settings.json", f"{self.folder}/{_SCRIPT}"
        line = self.hook_line("claude_hook")
        hooks = [{"type": "command", "command": line, "timeout": TIMEOUT_SECONDS}]
        entry = {"matcher": "^mcp__(?!toolgist__).*", "hooks": hooks}
        return [
            Setting(file, ("env", _VARIABLE), script, mark=_SCRIPT),
            Setting(file, ("hooks", "PostToolUse"), entry, mark=MARK, is_item=True),
        ]

    def recall_settings(self) -> list[Setting]:
        servers, rules = f"{home('CLAUDE_CONFIG_DIR', '')}/.claude.json", ("permissions", "allow")
        return [
            self.server_setting(servers, "mcpServers", type="stdio"),
            Setting(f"{self.folder}/settings.json", rules, self.recall_tool, is_item=True),
        ]

    def obstacle(self) -> str | None:
        prefix = os.environ.get(_VARIABLE)
        if prefix and _SCRIPT not in prefix:
            return f"your environment sets {_VARIABLE} to {prefix}, and there can be only one"
        return None

    def cut(self, call: HostCall) -> Cut:
        if call.tool != SHELL:
            return Cut(_SHOWN_OF_MCP, head=_PREVIEW, in_chars=True, notice_chars=_PREVIEW_NOTICE)
        window = os.environ.get("BASH_MAX_OUTPUT_LENGTH", "")
        reach = int(window) if window.isdecimal() else _SHOWN
        most = min(reach, _SHOWN)
        if call.size > _SHORT_BYTES and (chosen := self._chosen_limit(call)):
            most = reach = min(max(chosen, _LEAST_CHOSEN), _MOST_CHOSEN)
        if not call.failed:
            return Cut(most, head=min(most, _PREVIEW), notice_chars=_PREVIEW_NOTICE)
        size, half = (
            min(most, _SHOWN_OF_FAILURE + _FAILURE_SLACK),
            min(most, _SHOWN_OF_FAILURE) // 2,
        )
        return Cut(size, head=half, tail=half, in_chars=True, reach=reach, notice_chars=40)

    def _chosen_limit(self, call: HostCall) -> int | None:
        from toolgist.agents.documents import last_number  # Too slow for the gate.

        project = [f"{call.workspace}/.claude/settings{end}.json" for end in ("", ".local")]
        managed = [f"{folder}/managed-settings.json" for folder in _SYSTEM_FOLDERS]
        files = [f"{self.folder}/settings.json", *project, *managed]
        return last_number(files, "bashOutputMaxChars")

    def adapt(self, arguments: Sequence[str]) -> None:
        """The output goes to a file as it always does, and a summary then takes its place."""
        if not stat.S_ISREG(os.fstat(wrapper.AGENT_OUTPUT).st_mode):
            return
        setsid()
        path, started = path_of(wrapper.AGENT_OUTPUT), time.time()
        call = _read(arguments[0], path)
        has_ended = wrapper.has_ended(call, None if self.is_sandboxed else _LIVE_AFTER_SECONDS)
        terms = gate.judge(self, call) if has_ended else None
        if has_ended and not terms:
            if self.is_sandboxed:  # The sandbox ends with the script, so the script has to wait.
                gate.record(self, call, None)
                return
            wrapper.release_agent()
        gate.load_site()
        from toolgist.agents import claude_session

        session = claude_session.Session(self, call, path, started)
        if summary := session.record(terms) if has_ended else session.follow():
            _reply(summary)


def _read(line: str, output_path: str) -> HostCall:
    output, cwd = os.open(output_path, os.O_RDONLY), os.getcwd()
    arguments = {"command": _command_in(line)}
    return HostCall(SHELL, arguments, output, workspace=_project(output_path, cwd), cwd=cwd)


def _reply(text: str) -> None:
    os.ftruncate(wrapper.AGENT_OUTPUT, 0)
    os.lseek(wrapper.AGENT_OUTPUT, 0, os.SEEK_SET)
    wrapper.write_all(text.encode() + b"\n")


def _command_in(line: str) -> str:
    """The line ends `&& eval 'COMMAND' < /dev/null && pwd -P >| FILE`."""
    words = line[line.index("&& eval ") : line.rindex("&& pwd -P")]
    quoted = words.removeprefix("&& eval '").rstrip().removesuffix(" < /dev/null")
    command = quoted.removesuffix("'").replace(_QUOTE, "'")
    if words.startswith(f"&& eval '{command.replace(_QUOTE[0], _QUOTE)}' "):
        return command
    import shlex  # Only for another way of quoting, since it is slow to import.

    return shlex.split(words)[2]


def _project(output_path: str, cwd: str) -> str:
    """After a `cd`, only the output's path names the project, with a dash for each other sign."""
    folder, names = cwd, output_path.split("/")
    while folder != "/":
        if "".join(c if c.isascii() and c.isalnum() else "-" for c in folder) in names:
            return folder
        folder = os.path.dirname(folder)
    return cwd


AGENT = Claude()
