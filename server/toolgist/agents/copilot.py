"""Copilot CLI: a `postToolUse` hook, which is told where a large output was saved."""

from __future__ import annotations

import json
import os
import re

from toolgist.agents.agent import TIMEOUT_SECONDS, Setting, home
from toolgist.agents.call import SHELL, Cut, HostCall
from toolgist.agents.hooks import HookAgent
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
        hook = {"type": "command", "matcher": self.shell_tool, "bash": self.hook_line()}
        hooks = {"postToolUse": [{**hook, "timeoutSec": TIMEOUT_SECONDS}]}
        text = json.dumps({"version": 1, "hooks": hooks}, indent=2)
        return {f"{self.folder}/hooks/toolgist.json": text + "\n"}

    def recall_settings(self) -> list[Setting]:
        file = f"{self.folder}/mcp-config.json"
        return [self.server_setting(file, "mcpServers", type="local", tools=["read_output"])]

    def cut(self, call: HostCall) -> Cut:
        return Cut(20_480, head=500, notice_chars=400)

    def read(self, event: Any) -> HostCall | None:
        text, _, ending = event["toolResult"]["textResultForLlm"].rpartition("\n")
        shell, _, code = ending.removesuffix(">").partition(" completed with exit code ")
        if not (shell.startswith("<shellId: ") and code.isdecimal()):
            return None
        saved = _saved_output(text) if text.startswith((_TOO_LARGE, _COMPACTED)) else None
        return HostCall(
            SHELL,
            {"command": event["toolArgs"]["command"]},
            text.encode(errors="replace") if saved is None else saved,
            event.get("sessionId", ""),
            workspace=os.environ.get("COPILOT_PROJECT_DIR") or event["cwd"],
            cwd=event["cwd"],
            exit_code=int(code),
            intent=event["toolArgs"].get("description"),
            shown=text,
            is_cut=saved is not None,
        )

    def reply(self, event: Any, text: str) -> object:
        ending = event["toolResult"]["textResultForLlm"].rpartition("\n")[2]
        return {"modifiedResult": {**event["toolResult"], "textResultForLlm": f"{text}\n{ending}"}}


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
    ends = (end.decode(errors="ignore").strip() for end in (start, os.read(file, _CHECKED_BYTES)))
    return file if any(end and end in text[named.end() :] for end in ends) else None


AGENT = Copilot()
