"""Records a command of Claude Code's, with what the session's transcripts say of the call.

The shell prefix is told only the command: not its description, whether a subagent asked for it, or
whether it runs in the background.
"""

import contextlib
import json
import mmap
import os
import time
from datetime import datetime
from pathlib import Path
from typing import Any

from toolgist.agents import gate, recording, wrapper
from toolgist.agents.agent import Agent
from toolgist.agents.call import HostCall
from toolgist.agents.pause import is_paused
from toolgist.agents.promise import Terms

__all__ = ["Session"]

_TAIL_BYTES = 1 << 20
_MAX_SUBAGENTS = 32
_WAIT_SECONDS = 3
"""Claude Code writes a call to its transcript a moment after it has started the command."""
_POLL_SECONDS = 0.05
_DEFAULT_TIMEOUT_MS = 120_000
_START_SECONDS = 2
"""On a busy machine, the adapter's clock starts this long after Claude Code's."""


class Session:
    def __init__(self, agent: Agent, call: HostCall, output_path: str, started: float) -> None:
        self._agent, self._call, self._started = agent, call, started
        self._output_name = os.path.basename(output_path).encode()
        self._transcript: Path | None = None
        self._is_in_background = False

    def record(self, terms: Terms | None) -> str | None:
        self._find_call(_WAIT_SECONDS)
        return recording.record(self._agent, self._call, self._unless_in_background(terms))

    def follow(self) -> str | None:
        """Stores a long command's output as it grows, for editors."""
        if is_paused():
            return None
        self._find_call(0)  # It has had its moment, and a short result must not wait.
        with recording.recorder_for(self._agent, self._call) as recorder:
            while not wrapper.has_ended(self._call, _POLL_SECONDS):
                recorder.copy_output()
            if terms := gate.judge(self._agent, self._call):  # The transcript is further on now.
                self._find_call(_WAIT_SECONDS)
            if not (terms := self._unless_in_background(terms)):
                wrapper.release_agent()
            result = recorder.finish(terms)
        return result.llm_content if result else None

    def _unless_in_background(self, terms: Terms | None) -> Terms | None:
        """Such a command's file belongs to the model, which reads and searches it as it likes."""
        if not (terms and self._transcript):
            return terms
        # A command that is moved there later is known only by the reply that names its file.
        with (
            contextlib.suppress(OSError, ValueError),
            self._transcript.open("rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text,
        ):
            if text.rfind(self._output_name) >= 0:
                terms = None
        if self._is_in_background:
            terms = None
        if not terms:
            self._call.shown = ""
        return terms

    def _find_call(self, seconds: float) -> None:
        session = os.environ.get("CLAUDE_CODE_SESSION_ID", "")
        # At a session's first call, the transcript itself may not be there yet.
        while not (
            main := next(Path(self._agent.folder).glob(f"projects/*/{session}.jsonl"), None)
        ):
            if not session or time.time() > self._started + seconds:
                self._call.conversation = session
                return
            time.sleep(_POLL_SECONDS)
        self._transcript = main
        while True:
            subagents = main.with_suffix("").glob("subagents/**/*.jsonl")
            transcripts = [main, *sorted(subagents, key=os.path.getmtime)[-_MAX_SUBAGENTS:]]
            found = [(file, given) for file in transcripts for given in self._open_calls(file)]
            if found or time.time() > self._started + seconds:
                break
            time.sleep(_POLL_SECONDS)
        # Of several with this command, any may be this one.
        self._is_in_background |= any(self._is_left(given) for _, given in found)
        if len(found) == 1:
            self._transcript, given = found[0]
            self._call.conversation = self._transcript.stem
            self._call.intent = given.get("description")

    def _is_left(self, given: dict[str, Any]) -> bool:
        """A command goes to the background at its timeout, before the transcript says so."""
        default = os.environ.get("BASH_DEFAULT_TIMEOUT_MS") or _DEFAULT_TIMEOUT_MS
        timeout = float(given.get("timeout") or default) / 1000
        is_late = time.time() > self._started + timeout - _START_SECONDS
        return is_late or bool(given.get("run_in_background"))

    def _open_calls(self, transcript: Path) -> list[dict[str, Any]]:
        """The inputs of the calls of this command that had no result when it started."""
        calls = {}
        with contextlib.suppress(OSError), transcript.open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
            for line in file:
                with contextlib.suppress(ValueError, LookupError, TypeError, AttributeError):
                    entry = json.loads(line)
                    for block in entry["message"]["content"]:
                        if block.get("input", {}).get("command") == self._call.command:
                            calls[block["id"]] = block["input"]
                        elif block.get("tool_use_id") in calls and self._is_earlier(entry):
                            del calls[block["tool_use_id"]]
        return list(calls.values())

    def _is_earlier(self, entry: dict[str, Any]) -> bool:
        return datetime.fromisoformat(entry["timestamp"]).timestamp() < self._started
