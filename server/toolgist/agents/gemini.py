"""Gemini CLI: an `AfterTool` hook, which gets the whole output."""

from __future__ import annotations

import os
import re

from toolgist.agents.agent import TIMEOUT_SECONDS, Setting, home
from toolgist.agents.call import SHELL, Cut, HostCall
from toolgist.agents.hooks import HookAgent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["AGENT"]

_OPENING, _CLOSING = "<untrusted_context>\nOutput: ", "\n</untrusted_context>"
_ENDING = (
    r"(?:\nExit Code: (\d+))?(?:\nSignal: (\d+))?(?:\nBackground PIDs: [\d, ]+)?"
    r"\nProcess Group PGID: \d+\Z"
)
_MAX_ENDING_CHARS = 4000
_READ_LINES = 1990
"""`read_file` shows 2,000 lines, and some of them are the wrapping."""
_SYSTEM_FOLDERS = ("/etc/gemini-cli", "/Library/Application Support/GeminiCli")


class Gemini(HookAgent):
    name = "gemini"
    title = "Gemini CLI"
    tested_version = "0.72.0"
    shell_tool = "run_shell_command"
    recall_tool = "mcp_toolgist_read_output"
    internal_shape = "the text that it puts around a command's output"

    @property
    def folder(self) -> str:
        return f"{home('GEMINI_CLI_HOME', '')}/.gemini"

    def settings(self) -> list[Setting]:
        hook = {"name": "toolgist", "type": "command", "command": self.hook_line()}
        hooks = [{**hook, "timeout": TIMEOUT_SECONDS * 1000}]
        file, value = f"{self.folder}/settings.json", {"matcher": self.shell_tool, "hooks": hooks}
        mark = "toolgist/agents/start.py"
        return [Setting(file, ("hooks", "AfterTool"), value, mark=mark, is_item=True)]

    def recall_settings(self) -> list[Setting]:
        return [self.server_setting(f"{self.folder}/settings.json", "mcpServers", trust=True)]

    def obstacle(self) -> str | None:
        file = _file_against_reading(self.folder)
        return file and f"{file} does not allow read_file, by which its model gets a summary"

    def cut(self, call: HostCall) -> Cut:
        return Cut(39_920, head=8000, tail=31_920, in_chars=True, notice_chars=280)

    def can_show_summary(self, call: HostCall) -> bool:
        folders = (self.folder, f"{call.workspace}/.gemini", *_SYSTEM_FOLDERS)
        return not any(map(_file_against_reading, folders))

    def delivers(self, call: HostCall, summary: str) -> bool:
        return super().delivers(call, summary) and summary.count("\n") < _READ_LINES

    def read(self, event: Any) -> HostCall | None:
        if not (ending := _ending_of(event["tool_response"])):
            return None
        given, output = event["tool_input"], ending.string[: ending.start()]
        return HostCall(
            SHELL,
            {"command": given["command"]},
            b"" if output == "(empty)" else output.encode(errors="replace"),
            workspace=event["cwd"],
            cwd=os.path.normpath(os.path.join(event["cwd"], given.get("dir_path") or "")),
            exit_code=int(ending[1] or 0) or (128 + int(ending[2]) if ending[2] else 0),
            intent=given.get("description"),
        )

    def reply(self, event: Any, text: str) -> object:
        """A hook's own text would count as an error, but it may name a call to make instead."""
        from toolgist.agents.gemini_files import leave

        ending = _ending_of(event["tool_response"])
        text = _OPENING + text + (ending[0] if ending else "") + _CLOSING
        call = {"name": "read_file", "args": {"file_path": leave(event["transcript_path"], text)}}
        return {"hookSpecificOutput": {"hookEventName": "AfterTool", "tailToolCallRequest": call}}


def _ending_of(response: Any) -> re.Match[str] | None:
    """Finds Gemini's own lines after a command's output."""
    text, displayed = response["llmContent"], response.get("returnDisplay")
    if not (text.startswith(_OPENING) and text.endswith(_CLOSING)):
        return None
    text = text[len(_OPENING) : -len(_CLOSING)]
    # The output may itself end with such a line as `Exit Code: 1`.
    known = len(displayed) if isinstance(displayed, str) and text.startswith(displayed) else 0
    return re.compile(_ENDING).search(text, max(known, len(text) - _MAX_ENDING_CHARS))


def _file_against_reading(folder: str) -> str | None:
    from toolgist.agents.gemini_files import file_against_reading  # Too slow for the gate.

    return file_against_reading(folder)


AGENT = Gemini()
