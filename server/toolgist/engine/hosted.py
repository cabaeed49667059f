"""Output that a host produced itself: that of `formatResult`, and of an agent's own tools."""

from collections.abc import Callable, Iterable

from attrs import asdict, evolve, field, frozen

from toolgist.catalog import CATALOG, entry_for
from toolgist.core.cancellation import Cancellation
from toolgist.core.outcome import (
    STILL_RUNNING,
    Condensed,
    Ending,
    Listed,
    Outcome,
    exited,
    tool_stopped,
)
from toolgist.core.request import Request
from toolgist.core.tool import HostOutput
from toolgist.engine.recording import Recording
from toolgist.engine.result_json import SHORT_ERROR_CHARS, HostResult, read_result_json
from toolgist.engine.workspace import Workspace
from toolgist.present.views import Presented
from toolgist.text.decode import decode
from toolgist.text.secrets import file_secrets
from toolgist.text.terminal import clean
from toolgist.tools.registry import find_tool
from toolgist_protocol import FormatResultParams, Status, ToolResult

__all__ = ["Host", "Hosted", "format_hosted"]

_SAMPLE_BYTES = 1 << 18


@frozen(kw_only=True)
class Host:
    """What a caller knows beyond the parameters. Each is a field of `Request`."""

    recall: Callable[..., str] | None = None
    result_id: str | None = None
    cancellation: Cancellation = field(factory=Cancellation)
    conversation: str = ""
    compares: bool = True


class Hosted:
    """One hosted result. Making it begins the record; then come `write` and `finish`."""

    def __init__(
        self,
        workspace: Workspace,
        params: FormatResultParams,
        host: Host,
        first: bytes = b"",
        seconds: Callable[[], float] = lambda: 0,
    ) -> None:
        """`first` is the first part of a streamed output. `seconds` is how long it has run."""
        encoding = workspace.settings.fallback_encoding
        request = evolve(Request.of(params, workspace.settings), **asdict(host, recurse=False))
        given = HostResult(params.output or "")
        if params.result_json:
            given = read_result_json(params.result_json)
        self._request, self._given = request, given
        self.end(params.status, params.exit_code)
        cwd = workspace.folders[0]
        if isinstance(folder := request.arguments.get("cwd"), str) and "\0" not in folder:
            cwd /= folder
        self._start = given.text or decode(first[:_SAMPLE_BYTES], encoding)
        # A tool that is not one of ours may well be the host's terminal.
        self._is_terminal = entry_for(request.tool).kind == "command" or request.tool not in CATALOG
        self._recording = Recording(
            workspace, request, redraws=self._is_terminal, cwd=cwd, seconds=seconds
        )
        path = request.arguments.get("path") or request.arguments.get("file_path")
        if isinstance(path, str):  # The output is most likely that file's text.
            self._recording.hide(file_secrets(path, self._start[:_SAMPLE_BYTES]))
        self.write = self._recording.spool.write
        self.write(given.text if self._outcome.error else given.text or given.error or "")
        self.write(first)

    @property
    def id(self) -> str:
        return self._recording.record.id

    @property
    def is_stored(self) -> bool:
        return self._recording.is_stored

    def end(self, status: Status | None, exit_code: int | None) -> None:
        """Says how the call ended, where that was not known at its beginning."""
        self._outcome = _outcome(self._request, status, exit_code, self._given)

    def preview(self, budget: int, *, is_condensed: bool = False) -> Presented:
        outcome = evolve(self._outcome, display=Condensed()) if is_condensed else self._outcome
        return self._recording.preview(outcome, budget)

    def note_alone(self, text: str, chars: int, is_cut: bool, summary: Presented | None) -> None:
        """Records what the agent alone would have shown, beside the summary that replaces it."""
        ours = summary.result.llm_content if summary else ""
        findings = summary.result.metadata.findings if summary else ()
        errors = [found.message for found in findings if found.severity == "error"]
        theirs = clean(text)
        rescued = is_cut and any(message in ours and message not in theirs for message in errors)
        record = self._recording.record
        details = evolve(
            record.details,
            agent_chars=chars,
            agent_cuts=is_cut,
            passed=not summary,
            rescued=rescued,
        )
        self._recording.record = evolve(record, details=details)

    def finish(self, presented: Presented | None = None) -> ToolResult:
        outcome, request = self._outcome, self._request
        if self._given.is_list:
            outcome = evolve(outcome, display=Listed())
        if not self._is_terminal and (tool := find_tool(request.tool)) and tool.from_host:
            output = HostOutput(
                arguments=request.arguments,
                start=self._start,
                lines=self._recording.spool.lines,
                is_object=self._given.is_object,
            )
            outcome = tool.from_host(outcome, output)
        return self._recording.finish(outcome, presented)


def format_hosted(
    workspace: Workspace, params: FormatResultParams, stream: Iterable[bytes], host: Host | None
) -> ToolResult:
    chunks = iter(stream)
    hosted = Hosted(workspace, params, host or Host(), next(chunks, b""))
    for chunk in chunks:
        hosted.write(chunk)
    return hosted.finish()


def _outcome(
    request: Request, status: Status | None, exit_code: int | None, given: HostResult
) -> Outcome:
    code = given.exit_code if exit_code is None else exit_code
    failed = given.failed if exit_code is None else code != 0
    status = status or ("failed" if failed else "ok")
    fields = {} if code is None else {"exit_code": code}
    if status == "running":
        return STILL_RUNNING
    if status == "ok":
        return Outcome(ending=Ending(exit_code=code), fields=fields)
    if status == "failed" and code:
        outcome = exited(code, negative_is_signal=False)
    else:
        outcome = tool_stopped(request.tool, status)
    verdict, error = outcome.ending.verdict, given.error
    if error and len(error) <= SHORT_ERROR_CHARS and not given.text.startswith(error):
        verdict = f"{verdict}: {error}"
    return evolve(
        outcome, error=error or outcome.error, ending=Ending(verdict, code), fields=fields
    )
