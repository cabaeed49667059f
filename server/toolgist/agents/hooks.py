"""The adapter of an agent that sends each result to a hook or a plugin, as JSON."""

from __future__ import annotations

import json
import sys

from toolgist.agents import gate
from toolgist.agents.agent import Agent
from toolgist.agents.call import HostCall
from toolgist.system.adapters import fork, setsid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

__all__ = ["HookAgent", "is_text", "mcp_call", "text_of", "unwrapped", "with_text"]


class HookAgent(Agent):
    adapts_mcp = True

    def read(self, event: Any) -> HostCall | None:
        """Returns `None` for an event that is to be left alone."""
        raise NotImplementedError

    def reply(self, event: Any, text: str) -> object:
        """The answer that puts `text` in the output's place."""
        return text

    def adapt(self, arguments: Sequence[str]) -> None:
        event = json.loads(sys.stdin.buffer.read())
        if not (call := self.read(event)):
            return
        if not (terms := gate.judge(self, call)):
            gate.silence(0, 1, 2)
            if fork():  # The agent waits for this process, which must not wait for the store.
                return
            setsid()
        if summary := gate.record(self, call, terms):
            print(json.dumps(self.reply(event, summary)))


def mcp_call(
    tool: str, arguments: Any, text: str, conversation: str, *, workspace: str, failed: bool = False
) -> HostCall:
    """A call to another MCP server. The texts among its arguments say what the model looks for."""
    given = arguments if isinstance(arguments, dict) else {}
    intent = " ".join(value for value in given.values() if isinstance(value, str))
    output = text.encode(errors="replace")
    call = HostCall(tool, given, output, conversation, workspace=workspace, intent=intent)
    call.is_error = failed
    return call


def unwrapped(output: bytes) -> bytes:
    """Takes away what a tool's structured result adds to its text.

    Many servers give `{"content": TEXT}`. An agent shows that in the text's place, or below it.
    """
    text, _, last_line = output.rstrip().rpartition(b"\n")
    try:
        structured = json.loads(last_line)
        values = list(structured.values()) if isinstance(structured, dict) else []
        if len(values) == 1 and isinstance(values[0], str):
            inner = values[0].encode(errors="replace")
            return inner if text.strip() in (b"", inner.strip()) else output
        return text if json.loads(text) == structured else output
    except (ValueError, RecursionError):
        return output


def is_text(block: Any) -> bool:
    return isinstance(block.get("text"), str)


def text_of(blocks: Sequence[Any]) -> str:
    return "\n".join(block["text"] for block in blocks if is_text(block))


def with_text(blocks: Sequence[Any], text: str) -> list[Any]:
    """Puts one text in the place of all the text blocks, and keeps the others."""
    return [{"type": "text", "text": text}, *(block for block in blocks if not is_text(block))]
