"""pi: an extension, which gets the whole output or the file that holds it."""

from __future__ import annotations

from toolgist.agents.agent import Setting, home
from toolgist.agents.call import SHELL, Cut, HostCall
from toolgist.agents.hooks import HookAgent, mcp_call, text_of, with_text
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
        if call.tool != SHELL:
            return Cut(20_480, head=10_240, tail=10_240, notice_chars=200)
        return Cut(51_200, tail=51_200, lines=2000, notice_chars=100)

    def read(self, event: Any) -> HostCall:
        whole, session, cwd = event["structuredContent"], event.get("session", ""), event["cwd"]
        saved = (event.get("details") or {}).get("fullOutputPath")
        if (tool := event["toolName"]) == self.shell_tool:
            output = open_own_file(saved) if saved else whole["output"].encode(errors="replace")
            arguments, code = {"command": event["input"]["command"]}, whole["exit_code"]
            call = HostCall(SHELL, arguments, output, session, workspace=cwd, exit_code=code)
        else:
            text, failed = text_of(event["content"]), event["isError"]
            call = mcp_call(tool, event["input"], text, session, workspace=cwd, failed=failed)
            call.output = open_own_file(saved) if saved else call.output
        call.shown, call.is_cut = text_of(event["content"]), bool(saved)
        return call

    def reply(self, event: Any, text: str) -> object:
        if event["toolName"] == self.shell_tool and (
            code := event["structuredContent"]["exit_code"]
        ):
            text += f"\n\nCommand exited with code {code}"
        return with_text(event["content"], text)


AGENT = Pi()
