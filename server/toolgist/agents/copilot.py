"""Copilot CLI: a `postToolUse` hook, which is told where a large output was saved."""

from __future__ import annotations

import json
import os
import re

from toolgist.agents.agent import TIMEOUT_SECONDS, Setting, home
from toolgist.agents.call import SHELL, Cut, HostCall
from toolgist.agents.hooks import HookAgent, mcp_call, unwrapped
from toolgist.system.adapters import open_own_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["AGENT"]

_TOO_LARGE = "Output too large to read at once"
_COMPACTED = "Shell output was automatically compacted"
_SAVED = (
    r".*? (?:Saved to:|Original at) (/.*)/((?:\d+-copilot-tool|original)-output-[\w-]+\.txt)[\n;]"
)
_ENDING = r"\n?<shellId: .* completed with exit code (\d+)>\Z"
_CHECKED_BYTES = 200


class Copilot(HookAgent):
    name = "copilot"
    title = "Copilot CLI"
    tested_version = "1.0.102"
    shell_tool = "bash"
    recall_tool = "toolgist-read_output"
    internal_shape = "the text that it puts around a command's output"

    @property
    def folder(self) -> str:
        return home("COPILOT_HOME", ".copilot")

    def files(self) -> dict[str, str]:
        matcher = f"{self.shell_tool}|.+-.+"  # An MCP tool is named `SERVER-TOOL`.
        hook = {"type": "command", "matcher": matcher, "bash": self.hook_line()}
        hooks = {"postToolUse": [{**hook, "timeoutSec": TIMEOUT_SECONDS}]}
        text = json.dumps({"version": 1, "hooks": hooks}, indent=2)
        return {f"{self.folder}/hooks/toolgist.json": text + "\n"}

    def recall_settings(self) -> list[Setting]:
        file = f"{self.folder}/mcp-config.json"
        return [self.server_setting(file, "mcpServers", type="local", tools=["read_output"])]

    def cut(self, call: HostCall) -> Cut:
        return Cut(20_480, head=500, notice_chars=400)

    def read(self, event: Any) -> HostCall | None:
        tool, given, session = event["toolName"], event["toolArgs"], event["sessionId"]
        text = event["toolResult"]["textResultForLlm"]
        workspace = os.environ.get("COPILOT_PROJECT_DIR") or event["cwd"]
        if tool.startswith("toolgist-"):
            return None
        if tool != self.shell_tool:
            call = mcp_call(tool, given, text, session, workspace=workspace)
        elif ending := re.search(_ENDING, text):
            text = text[: ending.start()]
            call = HostCall(
                SHELL,
                {"command": given["command"]},
                text.encode(errors="replace"),
                session,
                workspace=workspace,
                cwd=event["cwd"],
                exit_code=int(ending[1]),
                intent=given.get("description"),
            )
        else:  # It is still running.
            return None
        saved = _saved_output(text) if text.startswith((_TOO_LARGE, _COMPACTED)) else None
        call.shown, call.is_cut = text, saved is not None
        if saved is not None:
            call.output = saved
            if tool != self.shell_tool:
                call.output = unwrapped(b"".join(call.chunks()))
        return call

    def reply(self, event: Any, text: str) -> object:
        result = event["toolResult"]
        if event["toolName"] == self.shell_tool:
            text += "\n" + result["textResultForLlm"].rpartition("\n")[2]
        return {"modifiedResult": {**result, "textResultForLlm": text}}


def _saved_output(text: str) -> int | None:
    """A command can print the same words, so the file must be Copilot's, and an end of it shown."""
    temporary = next(filter(None, map(os.environ.get, ("TMPDIR", "TMP", "TEMP"))), "/tmp")
    named = re.match(_SAVED, text)
    if not named or os.path.realpath(named[1]) != os.path.realpath(temporary):
        return None
    try:
        file = open_own_file(f"{temporary}/{named[2]}")
    except OSError:
        return None
    start = os.read(file, _CHECKED_BYTES)
    os.lseek(file, max(0, os.fstat(file).st_size - _CHECKED_BYTES), os.SEEK_SET)
    ends = (end.decode(errors="ignore") for end in (start, os.read(file, _CHECKED_BYTES)))
    shown = _squeezed(text[named.end() :])  # It saves JSON indented, and shows it compact.
    return file if any(end and end in shown for end in map(_squeezed, ends)) else None


def _squeezed(text: str) -> str:
    return "".join(text.split())


AGENT = Copilot()
