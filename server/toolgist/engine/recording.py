"""One result on its way through the store: begun, written to, presented, saved."""

import contextlib
import functools
import logging
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from attrs import evolve

from toolgist.catalog import entry_for
from toolgist.core.outcome import Outcome, Paged, Screen
from toolgist.core.request import Request
from toolgist.core.secrets import Secrets
from toolgist.engine.presenting import present_run
from toolgist.engine.workspace import Workspace
from toolgist.present.inline import call_line
from toolgist.present.places import anchors_of
from toolgist.present.result import Origin
from toolgist.present.uris import result_uri
from toolgist.present.views import Presented
from toolgist.store.errors import StoreError
from toolgist.store.output import Output
from toolgist.store.reader import Reader
from toolgist.store.record import Details, Record, dump, title_of
from toolgist.store.spool import Spool
from toolgist.store.store import new_id
from toolgist.text.decode import decode
from toolgist.text.secrets import Masker
from toolgist.text.shell import without_here_documents
from toolgist.text.terminal import strip_escapes
from toolgist_protocol import ToolProgress, ToolResult, to_wire

__all__ = ["Recording"]

logger = logging.getLogger(__name__)

_MAX_COMMAND_CHARS = 2000
_QUOTED_BYTES = 8 << 20
"""So much of a command's output is searched for the names of files with secrets."""
_SMALL_BYTES = 1 << 18
_READERS = ("files", "search", "code")
"""The tools of these folders show files, whose secrets they know."""
_SUBJECTS = ("pattern", "query", "name", "url", "path", "id")
"""The arguments that say best what a call is about, the best first."""


class Recording:
    """Whatever happens to the store, it gives a true result."""

    def __init__(
        self,
        workspace: Workspace,
        request: Request,
        *,
        redraws: bool = False,
        cwd: Path | None = None,
        shows_progress: bool = True,
        seconds: Callable[[], float] | None = None,
    ) -> None:
        """`seconds` says how long the call has run, if it did not begin now."""
        self._workspace = workspace
        self._shows_progress = shows_progress
        self._request = request
        began = time.monotonic()
        self._seconds = seconds or (lambda: time.monotonic() - began)
        self.status_if_running = "unknown"
        """A host may report its own run as going on, but nothing more of it will arrive here."""
        self._problem: str | None = None
        self._cwd = cwd or workspace.folders[0]
        self._secrets = workspace.shared.get(Secrets)
        self._secrets.look_in(workspace.folders[0])
        # A command's output can be read while it grows, and by another process.
        secrets = self._secrets.for_command(request.command, self._cwd) if request.command else []
        secrets += self._secrets.known() if redraws else []
        self._has_ended = False
        self._lock = threading.Lock()
        details = Details(
            called_as=request.called_as,
            tool_call_id=request.tool_call_id,
            source=request.source or workspace.source,
            conversation=request.conversation,
            redraws=redraws,
            cwd=str(self._cwd),
            secrets=list(dict.fromkeys(secrets)),
        )
        command = request.command
        if len(command) > _MAX_COMMAND_CHARS:  # What runs after a long here-document must be kept.
            command = without_here_documents(command)
        self.record = Record(
            id=request.result_id or new_id(),
            tool=request.tool,
            status="running",
            started_at=time.time() - self._seconds(),
            command=command[:_MAX_COMMAND_CHARS] or None,
            details=self._with_call(details),
        )
        max_bytes = workspace.settings.max_output_bytes
        try:
            self.record, self.spool = workspace.store.begin(self.record, workspace.key, max_bytes)
        except StoreError as error:
            self._problem = str(error)
            self.spool = Spool(None, max_bytes)

    def progress(self) -> ToolProgress:
        last_lines = self.spool.last_lines() if self._shows_progress else b""
        return ToolProgress(
            tool_call_id=self._request.tool_call_id,
            id=self.record.id,
            uri=result_uri(self.record),
            call=self.record.details.call,
            lines=self.spool.lines,
            tail=self._workspace.live_tail(self.record, last_lines),
        )

    @property
    def is_stored(self) -> bool:
        return self._problem is None

    def hide(self, secrets: Sequence[str]) -> None:
        """Any thread may call it."""
        self._secrets.remember(secrets)
        with self._lock, contextlib.suppress(StoreError):
            if secrets and not self._has_ended:
                self._keep_secrets([*self.record.details.secrets, *secrets])
                self._workspace.store.update(self.record)

    def detach(self, outcome: Outcome) -> ToolResult:
        """The reply for a run that goes on in the background."""
        self._note(outcome, self.spool.snapshot(), background=True)
        with contextlib.suppress(StoreError):
            self._workspace.store.update(self.record)
        screen = outcome.display
        output = Output.of_bytes(screen.text.encode()) if isinstance(screen, Screen) else None
        return self._present(outcome, output or self.spool.snapshot()).result

    def preview(self, outcome: Outcome, budget: int) -> Presented:
        """Ends the output and presents it in another budget, but saves nothing."""
        self._request = evolve(self._request, budget=budget)
        self._note(outcome, output := self.spool.finish(), background=False)
        return self._present(outcome, output)

    def finish(self, outcome: Outcome, presented: Presented | None = None) -> ToolResult:
        """`presented` is the last preview, if there was one."""
        output = self.spool.finish()
        self._has_ended = True
        self._note(outcome, output, background=self.record.details.background)
        is_indexed = self._problem is None
        if self.spool.failure:
            self._problem = self._problem or self.spool.failure
        try:
            presented = presented or self._present(outcome, output)
        except StoreError as error:  # Its file can no longer be read.
            self._problem, output = str(error), Output.of_bytes(self.spool.last_lines())
            presented = self._present(outcome, output)
        if not self._problem:
            try:
                self._save(presented, output)
            except StoreError as error:
                self._problem = str(error)
                presented = self._present(outcome, output)
        if self._problem:
            logger.warning("result %s was not stored: %s", self.record.id, self._problem)
            self._conclude(presented)
            if is_indexed:
                tokens = presented.result.metadata.tokens
                self._workspace.store.finish_without_output(self.record, tokens)
        for listener in self._workspace.on_result:
            listener(presented.result, self.record)
        return presented.result

    def _note(self, outcome: Outcome, output: Output, *, background: bool) -> None:
        """Keeps what later readers of the output need to know."""
        first_line = outcome.display.first_line if isinstance(outcome.display, Paged) else None
        with self._lock:
            details = evolve(self.record.details, background=background, first_line=first_line)
            self.record = evolve(self.record, status=outcome.status, details=details)
            self._keep_secrets(
                [*self._secrets_in(output, outcome.status != "running"), *outcome.secrets]
            )
        self._secrets.remember(outcome.secrets)

    def _secrets_in(self, output: Output, is_whole: bool) -> list[str]:
        @functools.cache
        def printed() -> bytes:
            data = output.read(0, _QUOTED_BYTES)
            return (
                strip_escapes(data.decode("latin-1")).encode("latin-1") if b"\x1b" in data else data
            )

        command, secrets = self._request.command, list(self.record.details.secrets)
        with contextlib.suppress(StoreError):
            secrets += self._secrets.in_output(command, printed, self._cwd, is_whole=is_whole)
            if entry_for(self._request.tool).folder not in _READERS:
                secrets += self._secrets.in_data(command, printed())
            secrets += self._secrets.known()
            if secrets and self._has_ended and output.size <= _SMALL_BYTES:
                # The store need not hold what was never printed.
                whole = (
                    f"{command}\n{decode(printed(), self._workspace.settings.fallback_encoding)}"
                )
                return [one for one in dict.fromkeys(secrets) if Masker([one]).occurs_in(whole)]
        return secrets

    def _keep_secrets(self, secrets: Sequence[str]) -> None:
        if secrets or self.record.details.secrets:
            details = evolve(self.record.details, secrets=list(dict.fromkeys(secrets)))
            self.record = evolve(self.record, details=self._with_call(details))

    def _with_call(self, details: Details) -> Details:
        safe = self._workspace.model_renderer(details).safe
        call = call_line(details.called_as, self._request.given_arguments, safe)
        return evolve(details, call=call, title=title_of(_subject(self._request), safe))

    def _present(self, outcome: Outcome, output: Output) -> Presented:
        workspace = self._workspace
        outcome = evolve(outcome, notes=[*self._store_notes(outcome, output), *outcome.notes])
        reader = Reader(output, workspace.model_renderer(self.record.details))
        duration_ms = round(self._seconds() * 1000)
        origin = Origin(self.record, workspace.folders, duration_ms, self.is_stored)
        return present_run(workspace, self._request, outcome, reader, origin)

    def _store_notes(self, outcome: Outcome, output: Output) -> list[str]:
        notes = []
        if self._problem and (output.size or outcome.status == "running"):
            notes.append(f"the full output could not be kept: {self._problem}")
        if lost := self.spool.lost_bytes:
            why = "so this summary lacks them" if self._problem else "being past maxOutputBytes"
            notes.append(f"{lost} bytes in the middle were not kept, {why}")
        if damaged := self._workspace.store.index.take_set_aside():
            notes.append(f"the index of earlier results was damaged, and is now {damaged.name}")
        return notes

    def _conclude(self, presented: Presented) -> None:
        result, details = presented.result, evolve(self.record.details, unseen=presented.unseen)
        details = evolve(details, anchors=anchors_of(result.metadata.findings))
        status = self.status_if_running if result.status == "running" else result.status
        result_json = dump(to_wire(result))
        self.record = evolve(self.record, status=status, details=details, result_json=result_json)

    def _save(self, presented: Presented, output: Output) -> None:
        result, store, settings = presented.result, self._workspace.store, self._workspace.settings
        self._conclude(presented)
        store.finish(self.record, output, result.metadata.tokens)
        with contextlib.suppress(StoreError):
            days, max_bytes = settings.retention_days, settings.max_store_bytes
            store.tidy(days=days, max_bytes=max_bytes, keep=result.id)


def _subject(request: Request) -> str:
    """The command as it was typed; for another tool, its name and its main argument."""
    values = [*map(request.arguments.get, _SUBJECTS), *request.arguments.values()]
    lines = (value for value in values if isinstance(value, str) and "\n" not in value.strip())
    return request.command or f"{request.called_as} {next(filter(None, lines), '')}"
