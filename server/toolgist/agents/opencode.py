"""opencode: a plugin, which is told where a large output was saved."""

import json
import os
import sys
import time
from collections.abc import Sequence

from toolgist.agents.adapter import summary_of
from toolgist.agents.agent import Agent, Setting, home, server_command
from toolgist.agents.result import Result, open_saved

__all__ = ["AGENT"]

_CHECKED_CHARS = 1000
_WAIT_SECONDS = 3


class Opencode(Agent):
    name = title = "opencode"
    tested_version = "1.19.5"
    recall_tool = "toolgist_read_output"
    max_summary_chars = 16_000
    internal_shape = "the metadata of its bash tool"

    @property
    def folder(self) -> str:
        return f"{home('XDG_CONFIG_HOME', '.config')}/opencode"

    def files(self) -> dict[str, str]:
        return {f"{self.folder}/plugins/toolgist.js": self.script("ask.js", "opencode.js")}

    def recall_settings(self) -> list[Setting]:
        from toolgist.agents.documents import read_document

        # It reads both files. Ours is the one that has the server, else one that is there.
        documents = [read_document(f"{self.folder}/opencode.{end}") for end in ("json", "jsonc")]
        chosen = max(documents, key=lambda one: ('"toolgist"' in one.text, bool(one.text)))
        server = self.server_setting(chosen.file, "mcp", type="local", command=server_command())
        if isinstance(chosen.data.get("permission"), str):  # One answer for every tool.
            return [server]
        return [server, Setting(chosen.file, ("permission", self.recall_tool), "allow")]

    def adapt(self, arguments: Sequence[str]) -> None:
        event = json.loads(sys.stdin.buffer.read())
        given, text, metadata = event["args"], event["output"], event["metadata"]
        if (code := metadata["exit"]) is None:  # It was stopped, and the text says why.
            return
        is_cut, workspace = metadata["truncated"], event["directory"]
        output = b"" if text == "(no output)" else text.encode(errors="replace")
        result = Result(
            given["command"],
            open_saved(metadata["outputPath"]) if is_cut else output,
            workspace=workspace,
            cwd=os.path.normpath(os.path.join(workspace, given.get("workdir") or "")),
            exit_code=code,
            shown_chars=0 if is_cut else len(text),
            intent=given.get("description"),
        )
        if is_cut and not _is_complete(result, metadata["output"]):
            return
        if summary := summary_of(self, result):
            print(json.dumps(summary))


def _is_complete(result: Result, preview: str) -> bool:
    """opencode may still be writing the file. `preview` has the output's true end."""
    end, deadline = (
        preview[-_CHECKED_CHARS:].encode(errors="ignore"),
        time.monotonic() + _WAIT_SECONDS,
    )
    while result.read(max(0, result.size - len(end)), len(end)) != end:
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


AGENT = Opencode()
