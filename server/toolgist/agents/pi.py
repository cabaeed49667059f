"""pi: an extension, which gets the whole output or the file that holds it."""

import json
import sys
from collections.abc import Sequence

from toolgist.agents.adapter import summary_of
from toolgist.agents.agent import Agent, Setting, home
from toolgist.agents.result import Result, open_saved

__all__ = ["AGENT"]


class Pi(Agent):
    name = title = "pi"
    tested_version = "1.10.0"
    recall_tool = "mcp__toolgist__read_output"
    max_summary_chars = 30_000

    @property
    def folder(self) -> str:
        return home("PI_CODING_AGENT_DIR", ".pi/agent")

    def files(self) -> dict[str, str]:
        return {f"{self.folder}/extensions/toolgist.js": self.script("ask.js", "pi.js")}

    def recall_settings(self) -> list[Setting]:
        return [self.server_setting(f"{self.folder}/mcp.json", "mcpServers", exposure="direct")]

    def adapt(self, arguments: Sequence[str]) -> None:
        event = json.loads(sys.stdin.buffer.read())
        whole, saved = event["structuredContent"], event.get("fullOutputPath")
        text, code = whole["output"], whole["exit_code"]
        result = Result(
            event["command"],
            open_saved(saved) if saved else text.encode(errors="replace"),
            workspace=event["cwd"],
            exit_code=code,
            shown_chars=0 if saved else len(text),
        )
        if summary := summary_of(self, result):
            print(json.dumps(f"{summary}\n\nCommand exited with code {code}" if code else summary))


AGENT = Pi()
