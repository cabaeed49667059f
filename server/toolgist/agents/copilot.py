"""Copilot CLI: a `postToolUse` hook, which is told where a large output was saved."""

import json
import os
import re
import sys
from collections.abc import Sequence

from toolgist.agents.adapter import summary_of
from toolgist.agents.agent import TIMEOUT_SECONDS, Agent, Setting, home
from toolgist.agents.result import Result, open_saved

__all__ = ["AGENT"]

_TOO_LARGE = "Output too large to read at once"
_COMPACTED = "Shell output was automatically compacted"
_SAVED = (
    r".*? (?:Saved to:|Original at) (/.*)/((?:\d+-copilot-tool|original)-output-[\w-]+\.txt)[\n;]"
)
_SHOWN_CHARS = 20_000
_CHECKED_BYTES = 200


class Copilot(Agent):
    name = "copilot"
    title = "Copilot CLI"
    tested_version = "1.0.102"
    recall_tool = "toolgist-read_output"
    max_summary_chars = 16_000
    internal_shape = "the text that it puts around a command's output"

    @property
    def folder(self) -> str:
        return home("COPILOT_HOME", ".copilot")

    def files(self) -> dict[str, str]:
        hook = {"type": "command", "matcher": "bash", "bash": self.hook_line()}
        hooks = {"postToolUse": [{**hook, "timeoutSec": TIMEOUT_SECONDS}]}
        text = json.dumps({"version": 1, "hooks": hooks}, indent=2)
        return {f"{self.folder}/hooks/toolgist.json": text + "\n"}

    def recall_settings(self) -> list[Setting]:
        file = f"{self.folder}/mcp-config.json"
        return [self.server_setting(file, "mcpServers", type="local", tools=["read_output"])]

    def adapt(self, arguments: Sequence[str]) -> None:
        event = json.loads(sys.stdin.buffer.read())
        text, _, ending = event["toolResult"]["textResultForLlm"].rpartition("\n")
        shell, _, code = ending.removesuffix(">").partition(" completed with exit code ")
        if not (shell.startswith("<shellId: ") and code.isdecimal()):
            return
        saved = _saved_output(text) if text.startswith((_TOO_LARGE, _COMPACTED)) else None
        is_cut = saved is not None and text.startswith(_TOO_LARGE)
        result = Result(
            event["toolArgs"]["command"],
            text.encode(errors="replace") if saved is None else saved,
            workspace=os.environ.get("COPILOT_PROJECT_DIR") or event["cwd"],
            cwd=event["cwd"],
            exit_code=int(code),
            shown_chars=0 if is_cut else max(len(text), _SHOWN_CHARS),
            intent=event["toolArgs"].get("description"),
        )
        if summary := summary_of(self, result):
            modified = {**event["toolResult"], "textResultForLlm": f"{summary}\n{ending}"}
            print(json.dumps({"modifiedResult": modified}))


def _saved_output(text: str) -> int | None:
    """A command can print the same words, so the file must be Copilot's, and an end of it shown."""
    import tempfile

    named = re.match(_SAVED, text)
    if not named or os.path.realpath(named[1]) != os.path.realpath(tempfile.gettempdir()):
        return None
    try:
        file = open_saved(f"{tempfile.gettempdir()}/{named[2]}")
    except OSError:
        return None
    start = os.read(file, _CHECKED_BYTES)
    os.lseek(file, max(0, os.fstat(file).st_size - _CHECKED_BYTES), os.SEEK_SET)
    ends = (end.decode(errors="ignore").strip() for end in (start, os.read(file, _CHECKED_BYTES)))
    return file if any(end and end in text[named.end() :] for end in ends) else None


AGENT = Copilot()
