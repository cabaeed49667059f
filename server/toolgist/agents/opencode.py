"""opencode: a plugin, which is told where a large output was saved."""

from __future__ import annotations

import os
import time

from toolgist.agents.agent import Setting, home, server_command
from toolgist.agents.call import SHELL, Cut, HostCall
from toolgist.agents.hooks import HookAgent
from toolgist.system.adapters import open_own_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["AGENT"]

_CHECKED_CHARS = 1000
_WAIT_SECONDS = 3


class Opencode(HookAgent):
    name = title = "opencode"
    tested_version = "1.19.5"
    shell_tool = "bash"
    recall_tool = "toolgist_read_output"
    internal_shape = "the metadata of its bash tool"

    @property
    def folder(self) -> str:
        return f"{home('XDG_CONFIG_HOME', '.config')}/opencode"

    def files(self) -> dict[str, str]:
        return {f"{self.folder}/plugins/toolgist.js": self.template("ask.js", "opencode.js")}

    def recall_settings(self) -> list[Setting]:
        from toolgist.agents.documents import read_document  # Too slow for the gate.

        # It reads both files. Ours is the one that has the server, else one that is there.
        documents = [read_document(f"{self.folder}/opencode.{end}") for end in ("json", "jsonc")]
        chosen = max(documents, key=lambda one: ('"toolgist"' in one.text, bool(one.text)))
        server = self.server_setting(chosen.file, "mcp", type="local", command=server_command())
        if isinstance(chosen.data.get("permission"), str):  # One answer for every tool.
            return [server]
        return [server, Setting(chosen.file, ("permission", self.recall_tool), "allow")]

    def cut(self, call: HostCall) -> Cut:
        return Cut(51_200, tail=51_200, lines=2000, notice_chars=100)

    def read(self, event: Any) -> HostCall | None:
        given, text, metadata = event["args"], event["output"], event["metadata"]
        if metadata["exit"] is None:  # It was stopped, and the text says why.
            return None
        is_cut, workspace = metadata["truncated"], event["directory"]
        output = b"" if text == "(no output)" else text.encode(errors="replace")
        call = HostCall(
            SHELL,
            {"command": given["command"]},
            open_own_file(metadata["outputPath"]) if is_cut else output,
            event.get("sessionID", ""),
            workspace=workspace,
            cwd=os.path.normpath(os.path.join(workspace, given.get("workdir") or "")),
            exit_code=metadata["exit"],
            intent=given.get("description"),
            shown=text,
            is_cut=is_cut,
        )
        return call if not is_cut or _is_complete(call, metadata["output"]) else None


def _is_complete(call: HostCall, preview: str) -> bool:
    """opencode may still be writing the file. `preview` has the output's true end."""
    end = preview[-_CHECKED_CHARS:].encode(errors="ignore")
    deadline = time.monotonic() + _WAIT_SECONDS
    while call.read(max(0, call.size - len(end)), len(end)) != end:
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


AGENT = Opencode()
