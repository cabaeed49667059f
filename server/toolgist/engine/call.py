"""One `executeTool`, from its arguments to its result. Whatever goes wrong is a failed result."""

import functools
import logging
import math
import threading
from collections.abc import Callable, Sequence
from typing import Any

from attrs import evolve

from toolgist.catalog import entry_for
from toolgist.core.cancellation import Cancellation, CancelledError
from toolgist.core.errors import ToolError
from toolgist.core.outcome import Ending, Outcome, Recalled, tool_stopped
from toolgist.core.request import Request
from toolgist.core.tool import Context, Job, Tool
from toolgist.engine.consent import Ask, Question, question_for
from toolgist.engine.jobs import JobTable, Running
from toolgist.engine.recording import Recording
from toolgist.engine.results import Results
from toolgist.engine.workspace import Workspace
from toolgist.store.errors import StoreError, UnknownResultError
from toolgist.text.decode import valid
from toolgist.text.notices import call_text
from toolgist.text.patterns import PatternError
from toolgist.tools.arguments import parse_arguments
from toolgist.tools.registry import find_tool, tool_names
from toolgist_protocol import ExecuteToolParams, ToolProgress, ToolResult

__all__ = ["Call"]

logger = logging.getLogger(__name__)


class Call:
    """Making one does no I/O; `run` does the work. Other threads may watch and cancel it."""

    def __init__(
        self,
        workspace: Workspace,
        jobs: JobTable,
        params: ExecuteToolParams,
        cancellation: Cancellation,
    ) -> None:
        self.request = evolve(Request.of(params, workspace.settings), cancellation=cancellation)
        self.cancellation = cancellation
        self.reply_by = math.inf
        """For a host that gives up on slow calls: a command goes to the background then."""
        self.ended = threading.Event()
        """Set after `run` returns, for a background command."""
        self.on_background_end: Callable[[ToolResult], None] = lambda _: None
        """Called on the command's thread, which may be before `run` has returned."""
        self._workspace = workspace
        self._jobs = jobs
        self._recording: Recording | None = None

    def run(self, ask: Ask = lambda _: False) -> ToolResult:
        try:
            tool, arguments = self._parsed
            self._check_permission(tool, ask)
            context = self._begin(tool, arguments)
            work = tool.run(arguments, context)
            outcome = self._wait(work)
            if isinstance(outcome.display, Recalled):
                return self._recall(outcome.display, outcome.notes)
        except Exception as error:
            return self._finish(self._failure(error))
        if isinstance(work, Job) and outcome.status == "running":
            return self._detach(work, outcome)
        return self._finish(outcome)

    def question(self) -> Question | None:
        """What `run` would ask, for a front end that must have the answer before it calls."""
        try:
            tool, arguments = self._parsed
        except ToolError:
            return None
        if self._workspace.settings.permission(tool.permission) != "ask":
            return None
        return question_for(self.request, tool, arguments, self._context())

    def progress(self) -> ToolProgress | None:
        return self._recording.progress() if self._recording else None

    def write(self, data: bytes | str) -> None:
        self._recorded().spool.write(data)

    @functools.cached_property
    def _parsed(self) -> tuple[Tool[Any], Any]:
        name = self.request.called_as
        if (tool := find_tool(name)) is None:
            raise ToolError(f"unknown tool {name!r}; the tools are {', '.join(tool_names())}")
        return tool, parse_arguments(name, tool.arguments, self.request.tool_arguments())

    def _check_permission(self, tool: Tool[Any], ask: Ask) -> None:
        if self._workspace.settings.permission(tool.permission) == "deny":
            setting = f"permissions.{tool.permission}"
            raise _DeniedError(f"{tool.name} is not allowed: the setting {setting} is deny")
        self.cancellation.check()
        is_refused = (question := self.question()) is not None and not ask(question)
        self.cancellation.check()
        if is_refused:
            raise _DeniedError(f"the user did not allow this {tool.name} call")

    def _context(self) -> Context:
        workspace = self._workspace
        return Context(
            output=self,
            settings=workspace.settings,
            roots=workspace.roots,
            editor=workspace.editor,
            cancellation=self.cancellation,
            shared=workspace.shared,
            jobs=self._jobs,
            store_folder=workspace.state,
            reply_by=self.reply_by,
            hide=lambda secrets: self._recorded().hide(secrets),
        )

    def _begin(self, tool: Tool[Any], arguments: Any) -> Context:
        """Records the call before it acts, so that a crash leaves a trace of it."""
        context = self._context()
        if tool.command:
            command, cwd = tool.command(arguments, context)
            self.request = evolve(self.request, command=valid(command))
            self._recorded(redraws=True, cwd=cwd)
        elif tool.has_output:
            is_terminal = entry_for(tool.name).kind == "command"
            self._recorded(redraws=is_terminal, shows_progress=tool.shows_progress)
        return context

    def _recorded(self, **how: Any) -> Recording:
        if self._recording is None:
            self._recording = Recording(self._workspace, self.request, **how)
            self._jobs.running[self._recording.record.id] = Running(self.cancellation, self.ended)
        return self._recording

    def _wait(self, work: Outcome | Job) -> Outcome:
        if isinstance(work, Job):
            record = self._recorded().record
            self._jobs.started[record.id], work.secrets = work, record.details.secrets
            return work.wait()
        if not isinstance(work, Outcome):
            raise TypeError(f"it returned {type(work).__name__}, not an Outcome")
        return work

    def _recall(self, wanted: Recalled, notes: Sequence[str]) -> ToolResult:
        try:
            result = Results(self._workspace).recall(self.request, wanted, notes)
        except (StoreError, UnknownResultError, PatternError) as error:
            raise ToolError(str(error)) from error
        lines = result.metadata.lines
        reaches_end = all(last < lines for _, last in result.omitted)
        if result.status == "running" and reaches_end and not notes:
            self._jobs.mark_given(result.id, lines)
        self.ended.set()
        return result

    def _failure(self, error: Exception) -> Outcome:
        if isinstance(error, CancelledError):
            return tool_stopped(self.request.tool, "cancelled")
        if isinstance(error, _DeniedError):
            return Outcome(status="denied", error=str(error), ending=Ending(f"denied: {error}"))
        if isinstance(error, ToolError):
            self.write(error.detail)
            return Outcome(status="failed", error=error.message, secrets=error.secrets)
        if not isinstance(error, OSError):
            logger.error("%s raised", self.request.tool, exc_info=error)
        return Outcome(
            status="failed", error=f"{self.request.tool} failed: {type(error).__name__}: {error}"
        )

    def _finish(self, outcome: Outcome) -> ToolResult:
        recording = self._recorded()
        recording.status_if_running = "ok"  # The call is over; what runs on has its own result.
        try:
            result = recording.finish(outcome)
            if recording.record.details.background:
                self.on_background_end(result)
            return result
        finally:
            del self._jobs.running[recording.record.id]
            self.ended.set()

    def _detach(self, job: Job, outcome: Outcome) -> ToolResult:
        def follow() -> None:
            try:
                ending = job.wait()
            except Exception as error:
                ending = self._failure(error)
            self._finish(ending)

        recording = self._recorded()
        result_id = recording.record.id
        ways = f"{call_text('bash_stop', id=result_id)} stops it"
        if recording.is_stored:
            ways = f"{call_text('read_output', id=result_id)} gives its output, {ways}"
        try:
            ending = Ending(f"running in the background; {ways}")
            self._jobs.mark_given(result_id, recording.spool.snapshot().newlines)
            return recording.detach(evolve(outcome, ending=ending))
        finally:
            threading.Thread(target=follow, daemon=True).start()


class _DeniedError(Exception):
    pass
