"""Records a command of Claude Code's, with what the session's transcript says of the call.

The shell prefix is told only the command.
"""

import contextlib
import json
import os

from toolgist.agents import gate, recording, wrapper
from toolgist.agents.agent import Agent
from toolgist.agents.call import HostCall
from toolgist.agents.promise import Terms

__all__ = ["Session"]

_TRANSCRIPT_BYTES = 1 << 18
_POLL_SECONDS = 0.1


class Session:
    def __init__(self, agent: Agent, call: HostCall, output_path: str) -> None:
        self._agent, self._call = agent, call
        *_, project, session, _, _ = f"////{output_path}".split("/")  # PROJECT/SESSION/tasks/FILE
        call.conversation = session
        call.intent = _description(f"{agent.folder}/projects/{project}/{session}.jsonl", call)

    def record(self, terms: Terms | None) -> str | None:
        return recording.record(self._agent, self._call, terms)

    def follow(self) -> str | None:
        """Stores a long command's output as it grows, for editors."""
        with recording.recorder_for(self._agent, self._call) as recorder:
            while not wrapper.has_ended(self._call, _POLL_SECONDS):
                recorder.copy_output()
            if not (terms := gate.judge(self._agent, self._call)):
                wrapper.release_agent()
            result = recorder.finish(terms)
        return result.llm_content if result else None


def _description(transcript: str, call: HostCall) -> str | None:
    with contextlib.suppress(OSError), open(transcript, "rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - _TRANSCRIPT_BYTES))
        for line in reversed(file.readlines()):
            with contextlib.suppress(ValueError, LookupError, TypeError):
                for block in json.loads(line)["message"]["content"]:
                    if "input" in block and block["input"]["command"] == call.command:
                        return str(block["input"]["description"])
    return None
