"""Gemini CLI: an `AfterTool` hook, which gets the whole output.

`gemini_files` is too slow to import before the gate.
"""

from __future__ import annotations

import os
import re

from toolgist.agents.agent import MARK, TIMEOUT_SECONDS, Setting, home
from toolgist.agents.call import SHELL, Cut, HostCall
from toolgist.agents.hooks import HookAgent, mcp_call, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["AGENT"]

_OPENING, _CLOSING = "<untrusted_context>\n", "\n</untrusted_context>"
_OUTPUT = _OPENING + "Output: "
_ENDING = (
    r"(?:\nExit Code: (\d+))?(?:\nSignal: (\d+))?(?:\nBackground PIDs: [\d, ]+)?"
    r"\nProcess Group PGID: \d+\Z"
)
_MAX_ENDING_CHARS = 4000
_SHOWN_CHARS, _WRAPPING_CHARS = 40_000, 80
_READ_LINE_CHARS = 1990
"""`read_file` cuts a line at 2,000 characters, and some of that is the wrapping."""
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
        value = {"matcher": f"^({self.shell_tool}$|mcp_(?!toolgist_))", "hooks": hooks}
        file = f"{self.folder}/settings.json"
        return [Setting(file, ("hooks", "AfterTool"), value, mark=MARK, is_item=True)]

    def recall_settings(self) -> list[Setting]:
        return [self.server_setting(f"{self.folder}/settings.json", "mcpServers", trust=True)]

    def obstacle(self) -> str | None:
        from toolgist.agents import gemini_files

        file = gemini_files.file_against_reading(self.folder)
        return file and f"{file} does not allow read_file, by which its model gets a summary"

    def cut(self, call: HostCall) -> Cut:
        size = _SHOWN_CHARS
        if call.size > size - _WRAPPING_CHARS:  # Only then does a user's higher threshold matter.
            from toolgist.agents import gemini_files

            size = gemini_files.threshold(self._folders(call)) or size
        size = max(size - _WRAPPING_CHARS, 0)
        return Cut(size, head=size // 5, tail=size - size // 5, in_chars=True, notice_chars=280)

    def can_show_summary(self, call: HostCall) -> bool:
        from toolgist.agents import gemini_files

        return not any(map(gemini_files.file_against_reading, self._folders(call)))

    def delivers(self, call: HostCall, summary: str) -> bool:
        return max(map(len, summary.split("\n"))) <= _READ_LINE_CHARS

    def read(self, event: Any) -> HostCall | None:
        """Gemini gives no sign of a subagent, so the conversation is never known."""
        if "mcp_context" in event:
            return _read_mcp(event)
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
        from toolgist.agents import gemini_files

        ending = None if "mcp_context" in event else _ending_of(event["tool_response"])
        text = _OUTPUT + text + ending[0] if ending else _OPENING + text
        file = gemini_files.leave(event["transcript_path"], text + _CLOSING)
        # Without `end_line`, it would stop at 2,000 lines.
        call = {"name": "read_file", "args": {"file_path": file, "end_line": text.count("\n") + 2}}
        return {"hookSpecificOutput": {"hookEventName": "AfterTool", "tailToolCallRequest": call}}

    def _folders(self, call: HostCall) -> list[str]:
        """The folders of its settings. A later one overrides an earlier one."""
        return [self.folder, f"{call.workspace}/.gemini", *_SYSTEM_FOLDERS]


def _read_mcp(event: Any) -> HostCall:
    content = event["tool_response"]["llmContent"]
    failed = isinstance(content, str)
    text = content if failed else text_of(content)
    is_one_text = not failed and len(content) == 1
    if is_one_text:
        text = text.removeprefix(_OPENING).removesuffix(_CLOSING)
    tool, given = event["tool_name"], event["tool_input"]
    call = mcp_call(tool, given, text, "", workspace=event["cwd"], failed=failed)
    # Gemini gives an error whole. A call to `read_file` could carry neither that nor an image.
    call.is_fixed = not is_one_text
    call.shown = text if call.is_fixed else None
    return call


def _ending_of(response: Any) -> re.Match[str] | None:
    """Finds Gemini's own lines after a command's output."""
    text, displayed = response["llmContent"], response.get("returnDisplay")
    if not (text.startswith(_OUTPUT) and text.endswith(_CLOSING)):
        return None
    text = text[len(_OUTPUT) : -len(_CLOSING)]
    # The output may itself end with such a line as `Exit Code: 1`.
    known = len(displayed) if isinstance(displayed, str) and text.startswith(displayed) else 0
    return re.compile(_ENDING).search(text, max(known, len(text) - _MAX_ENDING_CHARS))


AGENT = Gemini()
