"""Claude Code's `PostToolUse` hook, for the results of other MCP servers."""

from __future__ import annotations

import os
import re

from toolgist.agents.call import HostCall
from toolgist.agents.claude import Claude
from toolgist.agents.hooks import HookAgent, is_text, mcp_call, text_of, unwrapped
from toolgist.system.adapters import open_own_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["AGENT"]

_SAVED = r"Error: result \(.*?\) exceeds maximum allowed tokens\. Output has been saved to (.*)\.\n"


class ClaudeHook(HookAgent, Claude):
    @property
    def is_sandboxed(self) -> bool:
        return False

    def read(self, event: Any) -> HostCall | None:
        response = event["tool_response"]
        text = response if isinstance(response, str) else text_of(response)
        call = mcp_call(
            event["tool_name"],
            event["tool_input"],
            text,
            f"agent-{event['agent_id']}" if "agent_id" in event else event["session_id"],
            workspace=os.environ.get("CLAUDE_PROJECT_DIR") or event["cwd"],
        )
        if not (isinstance(response, str) or all(map(is_text, response))):
            # Beside an image, Claude Code has cut the text already, and has kept none of the rest.
            call.shown, call.is_fixed = text, True
        elif (saved := _saved_output(text, event["transcript_path"])) is not None:
            call.output, call.shown, call.is_cut = saved, text, True
        elif not (cut := self.cut(call)).spares(text):
            call.shown, call.is_cut = text[: cut.head], True
        if call.is_cut:
            call.output = unwrapped(b"".join(call.chunks()))
        return call

    def reply(self, event: Any, text: str) -> object:
        is_string = isinstance(event["tool_response"], str)
        output = text if is_string else [{"type": "text", "text": text}]
        return {"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": output}}


def _saved_output(text: str, transcript: str) -> int | None:
    """A server can send the same words, so the file must be among this session's results."""
    if not (named := re.match(_SAVED, text)):
        return None
    folder, name = os.path.split(named[1])
    results = transcript.removesuffix(".jsonl") + "/tool-results"
    try:
        return open_own_file(f"{results}/{name}") if os.path.samefile(folder, results) else None
    except OSError:
        return None


AGENT = ClaudeHook()
