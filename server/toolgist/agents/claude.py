"""Claude Code: a shell prefix, since its hooks get a failure's output only after it was cut."""

from __future__ import annotations

import os
import stat
import sys

from toolgist.agents import wrapper
from toolgist.agents.adapter import needs_summary, record
from toolgist.agents.agent import Agent, Setting, home, load_site
from toolgist.agents.result import Result

TYPE_CHECKING = False  # `typing` takes too long to import.
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

__all__ = ["AGENT"]

_VARIABLE = "CLAUDE_CODE_SHELL_PREFIX"
_SCRIPT = "toolgist/shell-prefix"
_QUOTE = "'\"'\"'"
"""A single quote within single quotes."""
_SHOWN_CHARS, _SHOWN_CHARS_OF_FAILURE = 30_000, 10_000
_LIVE_AFTER_SECONDS = 1.0
_TRANSCRIPT_BYTES = 1 << 18


class Claude(Agent):
    name = "claude"
    title = "Claude Code"
    tested_version = "2.1.358"
    recall_tool = "mcp__toolgist__read_output"
    max_summary_chars = _SHOWN_CHARS_OF_FAILURE - 100
    internal_shape = "the shell line that it builds around a command"

    @property
    def folder(self) -> str:
        return home("CLAUDE_CONFIG_DIR", ".claude")

    @property
    def is_sandboxed(self) -> bool:
        return "SANDBOX_RUNTIME" in os.environ

    def files(self) -> dict[str, str]:
        return {f"{self.folder}/{_SCRIPT}": self.script("watch.sh", "claude.sh")}

    def settings(self) -> list[Setting]:
        file, script = f"{self.folder}/settings.json", f"{self.folder}/{_SCRIPT}"
        return [Setting(file, ("env", _VARIABLE), script, mark=_SCRIPT)]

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

    def adapt(self, arguments: Sequence[str]) -> None:
        """The output goes to a file as it always does, and a summary then takes its place."""
        if not stat.S_ISREG(os.fstat(wrapper.AGENT_OUTPUT).st_mode):
            return
        wrapper.leave_process_group()
        path, cwd = _path_of(wrapper.AGENT_OUTPUT), os.getcwd()
        output = os.open(path, os.O_RDONLY)
        result = Result(_command_in(arguments[0]), output, workspace=_project(path, cwd), cwd=cwd)
        finish = None
        if not wrapper.has_ended(result, None if self.is_sandboxed else _LIVE_AFTER_SECONDS):
            result.intent = self._description(path, result.command)
            finish = self._record_live(result)
            wrapper.has_ended(result, None)
        result.shown_chars = _shown_chars(result.exit_code)
        if needs_summary(self, result):
            load_site()
            # It is needed anyway, and meanwhile a quick command's call reaches the transcript.
            import toolgist.agents.recording  # noqa: F401

            result.intent = result.intent or self._description(path, result.command)
        elif not self.is_sandboxed:  # A sandbox would end now, with the recording unfinished.
            wrapper.release_agent()
        if summary := finish() if finish else record(self, result):
            os.ftruncate(wrapper.AGENT_OUTPUT, 0)
            os.lseek(wrapper.AGENT_OUTPUT, 0, os.SEEK_SET)
            wrapper.write_all(summary.encode() + b"\n")

    def _description(self, output_path: str, command: str) -> str | None:
        """A prefix is told only the command. The session's transcript has the whole call."""
        import contextlib
        import json

        session = "/".join(output_path.split("/")[-4:-2])  # Of `PROJECT/SESSION/tasks/FILE`.
        with (
            contextlib.suppress(OSError),
            open(f"{self.folder}/projects/{session}.jsonl", "rb") as file,
        ):
            file.seek(max(0, file.seek(0, os.SEEK_END) - _TRANSCRIPT_BYTES))
            for line in reversed(file.readlines()):
                with contextlib.suppress(ValueError, LookupError, TypeError):
                    for block in json.loads(line)["message"]["content"]:
                        if "input" in block and block["input"]["command"] == command:
                            return str(block["input"]["description"])
        return None

    def _record_live(self, result: Result) -> Callable[[], str | None]:
        """Stores the output as it grows, for editors. Returns what `record` would be at the end."""
        load_site()
        import threading

        ended, summaries = threading.Event(), list[str | None]()

        def follow() -> None:
            from toolgist.agents.recording import store

            summaries.append(store(self, result, ended))

        def finish() -> str | None:
            ended.set()
            thread.join()
            return summaries[0]

        thread = threading.Thread(target=follow, daemon=True)
        thread.start()
        return finish


def _command_in(line: str) -> str:
    """The line ends `&& eval 'COMMAND' < /dev/null && pwd -P >| FILE`."""
    words = line[line.index("&& eval ") : line.rindex("&& pwd -P")]
    quoted = words.removeprefix("&& eval '").rstrip().removesuffix(" < /dev/null")
    command = quoted.removesuffix("'").replace(_QUOTE, "'")
    if words.startswith(f"&& eval '{command.replace(_QUOTE[0], _QUOTE)}' "):
        return command
    import shlex  # Only for another way of quoting, since it is slow to import.

    return shlex.split(words)[2]


def _path_of(descriptor: int) -> str:
    if sys.platform == "darwin":
        import fcntl

        return os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    return os.readlink(f"/proc/self/fd/{descriptor}")


def _project(output_path: str, cwd: str) -> str:
    """After a `cd`, only the output's path names the project, with a dash for each other sign."""
    folder, names = cwd, output_path.split("/")
    while folder != "/":
        if "".join(c if c.isascii() and c.isalnum() else "-" for c in folder) in names:
            return folder
        folder = os.path.dirname(folder)
    return cwd


def _shown_chars(exit_code: int | None) -> int:
    chosen = os.environ.get("BASH_MAX_OUTPUT_LENGTH", "")
    most = min(int(chosen), _SHOWN_CHARS) if chosen.isdecimal() else _SHOWN_CHARS
    return min(most, _SHOWN_CHARS_OF_FAILURE) if exit_code else most


AGENT = Claude()
