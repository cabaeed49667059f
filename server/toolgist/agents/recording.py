"""Stores an agent's result through the engine, and summarizes it."""

import contextlib
import functools
import tempfile
from collections.abc import Iterator
from pathlib import Path

from toolgist.agents import outbox
from toolgist.agents.agent import Agent
from toolgist.agents.call import SHELL, HostCall
from toolgist.agents.documents import DocumentError, find, read_document
from toolgist.agents.pause import is_paused
from toolgist.agents.promise import Terms, ordinary_result, user_settings
from toolgist.engine import Engine
from toolgist.engine.hosted import Host, Hosted
from toolgist.present.views import Presented
from toolgist.store.errors import StoreError, UnknownResultError
from toolgist.system.folders import state_folder
from toolgist.text.notices import call_text
from toolgist_protocol import FormatResultParams, Status, ToolResult
from toolgist_protocol.bounds import MIN_BUDGET

__all__ = ["CallRecorder", "has_recall", "record", "record_collected", "recorder_for"]

_START_BYTES = 256
_SHARES = (1, 0.96, 0.88, 0.75)
"""With less of its room than this, a summary is no better than the agent's own cut."""
_SHARES_OF_FAILURE = (*_SHARES, 0.5, 0.25)
_UNSHAPED = ("general", "ends")
"""These summarizers take prose, source code and whatever else has no shape that we know."""
_FRAME_CHARS = 1000
"""Room for the verdict and the masks, in the record of a result that passed."""


class CallRecorder:
    """One call on its way into the store. Its output may still be growing."""

    def __init__(
        self,
        engine: Engine,
        agent: Agent,
        call: HostCall,
        result_id: str | None = None,
        *,
        is_trial: bool = False,
    ) -> None:
        """A trial is worded as if toolgist were installed for the agent."""
        self._engine, self._agent, self._call = engine, agent, call
        self._is_trial = is_trial
        elsewhere = {"cwd": call.cwd} if call.cwd != call.workspace else {}
        params = FormatResultParams(
            tool=call.tool, arguments={**call.arguments, **elsewhere}, intent=call.intent
        )
        host = Host(
            recall=self._way_of_recall,
            result_id=result_id,
            conversation=call.conversation,
            # A collected result must come out as it did in the sandbox, which had no earlier runs.
            compares=bool(call.conversation and not result_id),
        )
        self._hosted = Hosted(engine, params, host, seconds=lambda: call.seconds)
        self.position, self._start = 0, b""

    def copy_output(self) -> None:
        """Stores what has been printed since the last time."""
        call = self._call
        # A command that opens /dev/stdout or /dev/stderr for writing empties the file.
        earlier, self._start = self._start, call.read(0, _START_BYTES)
        if not self._start.startswith(earlier) or call.size < self.position:
            self.position = 0
        for chunk in call.chunks(self.position):
            self.position += len(chunk)
            self._hosted.write(chunk)

    def finish(self, terms: Terms | None) -> ToolResult | None:
        """Returns the result if its text is to replace the agent's own."""
        self.copy_output()
        call = self._call
        self._hosted.end(_status_of(call), call.exit_code)
        ordinary = ordinary_result(self._agent, call)
        summary = terms and self._summary(terms)
        presented = summary or self._hosted.preview(ordinary.chars + _FRAME_CHARS)
        self._hosted.note_alone(ordinary.text, ordinary.chars, not ordinary.is_whole, summary)
        self.result = self._hosted.finish(presented)
        return self.result if summary and self._hosted.is_stored else None

    def is_known(self) -> bool:
        """Whether the store has a record of it, with its output or not."""
        try:
            return bool(self._engine.results.record(self._hosted.id))
        except (StoreError, UnknownResultError):
            return False

    def _summary(self, terms: Terms) -> Presented | None:
        summary = self._within(terms.budget, is_condensed=terms.must_be_complete)
        if terms.must_be_complete:
            return summary if summary and summary.is_complete else None
        is_unshaped = summary and summary.result.metadata.summarizer in _UNSHAPED
        if is_unshaped and terms.room > terms.budget and not self._call.failed:
            return self._within(terms.room)
        return summary

    def _within(self, budget: int, *, is_condensed: bool = False) -> Presented | None:
        """Tries smaller budgets too, since an agent may count bytes, lines or escapes."""
        for share in _SHARES_OF_FAILURE if self._call.failed else _SHARES:
            smaller = max(int(budget * share), MIN_BUDGET)
            summary = self._hosted.preview(smaller, is_condensed=is_condensed)
            if self._agent.delivers(self._call, summary.result.llm_content):
                return summary
        return None

    @functools.cached_property
    def _is_served(self) -> bool:
        return self._is_trial or has_recall(self._agent)

    def _way_of_recall(self, **arguments: object) -> str:
        if self._is_served:
            return call_text(self._agent.recall_tool, **arguments)
        if self._engine.state != state_folder():
            return "they cannot be read back from here"
        return f"all of it is in {self._engine.state / 'outputs' / str(arguments['id'])}"


@contextlib.contextmanager
def recorder_for(
    agent: Agent, call: HostCall, state: Path | None = None, result_id: str | None = None
) -> Iterator[CallRecorder]:
    engine = Engine(user_settings()[0], [Path(call.workspace)], state or state_folder())
    engine.source = agent.name
    with contextlib.closing(engine):
        yield CallRecorder(engine, agent, call, result_id)


def record(agent: Agent, call: HostCall, terms: Terms | None) -> str | None:
    """Returns the summary, if one meets the terms and the result was stored whole."""
    if is_paused():
        return None
    if not agent.is_sandboxed:
        with recorder_for(agent, call) as recorder:
            result = recorder.finish(terms)
        return result.llm_content if result else None
    with (
        tempfile.TemporaryDirectory(prefix="toolgist-") as scratch,
        recorder_for(agent, call, Path(scratch)) as recorder,
    ):
        result = recorder.finish(terms)
    if not (terms and result):
        outbox.put(agent, call)
        return None
    is_taken = outbox.put(agent, call, (result.id, result.metadata.budget, terms.must_be_complete))
    return result.llm_content if is_taken else None


def record_collected(
    agent: Agent, call: HostCall, result_id: str | None, terms: Terms | None
) -> bool:
    """Returns whether the store has a record of it, after which a second try could do no better."""
    with recorder_for(agent, call, result_id=result_id) as recorder:
        recorder.position = call.offset
        recorder.finish(terms)
        return recorder.is_known()


def has_recall(agent: Agent) -> bool:
    """Whether the agent's settings still start the MCP server."""
    setting = agent.recall_settings()[0]
    try:
        entry = find(read_document(setting.file).data, setting.keys)
    except DocumentError:
        return False
    return isinstance(entry, dict) and entry.get("enabled", True) and not entry.get("disabled")


def _status_of(call: HostCall) -> Status | None:
    if call.tool != SHELL:
        return "failed" if call.is_error else "ok"
    if call.exit_code is not None:
        return None
    return "cancelled" if call.is_stopped else "running"
