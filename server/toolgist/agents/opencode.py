"""opencode 1 and 2: a plugin. Version 1 can lose parts of an output, so its shell makes a copy."""

from __future__ import annotations

import json
import os
import time

from toolgist.agents.agent import Setting, home, server_command
from toolgist.agents.call import SHELL, Cut, HostCall
from toolgist.agents.hooks import HookAgent, mcp_call
from toolgist.agents.startup import startup_files
from toolgist.system.adapters import open_own_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from toolgist.agents.documents import Document

__all__ = ["AGENT", "Opencode"]

_SHOWN_BYTES, _SHOWN_LINES = 51_200, 2000
_NO_OUTPUT = "(no output)"
_SAVED_TO = "; full output saved to "
_CHECKED_CHARS = 1000
_WAIT_SECONDS = 3


class Opencode(HookAgent):
    name = title = "opencode"
    tested_version = "1.19.5"
    also_tested: tuple[str, ...] = ("2.2.5",)
    shell_tool = "bash"
    recall_tool = "toolgist_read_output"
    internal_shape = "the metadata of its shell tool"

    @property
    def folder(self) -> str:
        return f"{home('XDG_CONFIG_HOME', '.config')}/{self.name}"

    def files(self) -> dict[str, str]:
        plugin = self.template("ask.js", "opencode.js")
        plugin = plugin.replace("@OWN_FOLDER@", json.dumps(self.own_folder))
        plugin = plugin.replace("@SHOWN_BYTES@", str(_SHOWN_BYTES))
        return {**startup_files(self, "opencode.sh"), f"{self.folder}/plugins/toolgist.js": plugin}

    def recall_settings(self) -> list[Setting]:
        # Ours is the file that has the server, else one that is there.
        documents = self._documents(self.folder)
        chosen = max(documents, key=lambda one: ('"toolgist"' in one.text, bool(one.text)))
        server = self.server_setting(chosen.file, "mcp", type="local", command=server_command())
        if isinstance(chosen.data.get("permission"), str):  # One answer for every tool.
            return [server]
        return [server, Setting(chosen.file, ("permission", self.recall_tool), "allow")]

    def cut(self, call: HostCall) -> Cut:
        if call.tool == SHELL:  # The plugin is told whether a command's output was cut.
            return Cut(_SHOWN_BYTES, tail=_SHOWN_BYTES, lines=_SHOWN_LINES, notice_chars=100)
        limits = {"max_bytes": _SHOWN_BYTES, "max_lines": _SHOWN_LINES}
        if call.size > _SHOWN_LINES:
            for document in (*self._documents(self.folder), *self._documents(call.workspace)):
                limits |= document.data.get("tool_output", {})
        size, lines = limits["max_bytes"], limits["max_lines"]
        whole_lines = call.read(0, size).split(b"\n")[:-1][:lines]
        return Cut(size, head=len(b"\n".join(whole_lines)), lines=lines, notice_chars=130)

    def read(self, event: Any) -> HostCall | None:
        given, workspace, session = event["args"], event["directory"], event["sessionID"]
        if "texts" in event:
            if event["tool"] == self.recall_tool:
                return None
            text = ("\n\n" if event["version"] == 1 else "\n").join(event["texts"])
            return mcp_call(event["tool"], given, text, session, workspace=workspace)
        text, metadata = event["output"], event["metadata"]
        if metadata.get("exit") is None:  # It was stopped, or it runs on, and the text says so.
            return None
        call = HostCall(
            SHELL,
            {"command": given["command"]},
            b"" if text == _NO_OUTPUT else text.encode(errors="replace"),
            session,
            workspace=workspace,
            cwd=os.path.normpath(os.path.join(workspace, given.get("workdir") or "")),
            exit_code=metadata["exit"],
            intent=given.get("description"),
            shown=text,
            is_cut=metadata["truncated"],
        )
        copy = event.get("copy") or "/absent"
        if os.path.exists(f"{copy}/whole"):
            call.output = open_own_file(f"{copy}/output")
            # If the agent has lost enough of a long output, it takes the rest for a short one.
            call.is_cut |= call.size > max(_SHOWN_BYTES, len(text.encode(errors="replace")))
        elif call.is_cut and event["version"] == 2:
            call.output = open_own_file(text.rpartition(_SAVED_TO)[2].removesuffix("]"))
        elif call.is_cut:
            call.output = open_own_file(metadata["outputPath"])
            if os.path.exists(f"{copy}/output") or not _is_complete(call, metadata["output"]):
                return None
        return call

    def _documents(self, folder: str) -> list[Document]:
        from toolgist.agents.documents import read_document  # Too slow for the gate.

        return [read_document(f"{folder}/{self.name}.{end}") for end in ("json", "jsonc")]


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
