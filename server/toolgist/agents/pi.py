"""pi: an extension, which gets the whole output or the file that holds it."""

from __future__ import annotations

from toolgist.agents.agent import Setting, home
from toolgist.agents.call import SHELL, Cut, HostCall
from toolgist.agents.hooks import HookAgent
from toolgist.system.adapters import open_own_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["AGENT"]


class Pi(HookAgent):
    name = title = "pi"
    tested_version = "1.10.0"
    shell_tool = "bash"
    recall_tool = "mcp__toolgist__read_output"

    @property
    def folder(self) -> str:
        return home("PI_CODING_AGENT_DIR", ".pi/agent")

    def files(self) -> dict[str, str]:
        return {f"{self.folder}/extensions/toolgist.js": self.template("ask.js", "pi.js")}

    def recall_settings(self) -> list[Setting]:
        return [self.server_setting(f"{self.folder}/mcp.json", "mcpServers", exposure="direct")]

    def cut(self, call: HostCall) -> Cut:
        return Cut(51_200, tail=51_200, lines=2000, notice_chars=100)

    def read(self, event: Any) -> HostCall:
        whole, saved = event["structuredContent"], event.get("fullOutputPath")
        return HostCall(
            SHELL,
            {"command": event["command"]},
            open_own_file(saved) if saved else whole["output"].encode(errors="replace"),
            event.get("session", ""),
            workspace=event["cwd"],
            exit_code=whole["exit_code"],
        )

    def reply(self, event: Any, text: str) -> str:
        code = event["structuredContent"]["exit_code"]
        return f"{text}\n\nCommand exited with code {code}" if code else text


AGENT = Pi()
