"""The adapter of an agent that sends each result to a hook or a plugin, as JSON."""

from __future__ import annotations

import json
import shlex
import sys

from toolgist.agents import gate
from toolgist.agents.agent import Agent
from toolgist.agents.call import HostCall
from toolgist.system.adapters import fork, setsid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

__all__ = ["HookAgent"]


class HookAgent(Agent):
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

    def hook_line(self) -> str:
        """A shell line that cannot fail: agents take some exit codes as a refusal of the result.

        At its timeout Gemini CLI stops only the shell, and then waits for the adapter's output.
        """
        adapter = shlex.join(self.adapter_command())
        return f"exec 3<&0 2>/dev/null; trap 'kill -KILL $!' TERM; {adapter} <&3 3<&- & wait; true"
