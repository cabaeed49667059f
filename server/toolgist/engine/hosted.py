"""`formatResult`: output that the host produced itself."""

from collections.abc import Callable, Iterable

from attrs import evolve, field, frozen

from toolgist.catalog import CATALOG, entry_for
from toolgist.core.cancellation import Cancellation
from toolgist.core.outcome import STILL_RUNNING, Ending, Listed, Outcome, exited, tool_stopped
from toolgist.core.request import Request
from toolgist.core.tool import HostOutput
from toolgist.engine import secrets
from toolgist.engine.recording import Recording
from toolgist.engine.result_json import SHORT_ERROR_CHARS, HostResult, read_result_json
from toolgist.engine.workspace import Workspace
from toolgist.text.decode import decode
from toolgist.tools.registry import find_tool
from toolgist_protocol import FormatResultParams, ToolResult

__all__ = ["Host", "format_hosted"]


@frozen(kw_only=True)
class Host:
    """What a caller knows beyond the parameters. See `Request` for the first three."""

    recall: Callable[..., str] | None = None
    result_id: str | None = None
    cancellation: Cancellation = field(factory=Cancellation)
    final_params: Callable[[], FormatResultParams] | None = None
    """Called at the stream's end, for the ending and the budget of a command that was running."""


def format_hosted(
    workspace: Workspace, params: FormatResultParams, stream: Iterable[bytes], host: Host | None
) -> ToolResult:
    request, encoding = Request.of(params, workspace.settings), workspace.settings.fallback_encoding
    if host:
        request = evolve(
            request, recall=host.recall, result_id=host.result_id, cancellation=host.cancellation
        )
    given = HostResult(params.output or "")
    if params.result_json:
        given = read_result_json(params.result_json)
    outcome = _outcome(request, params, given)
    if given.is_list:
        outcome = evolve(outcome, display=Listed())
    cwd = workspace.folders[0]
    if isinstance(folder := request.arguments.get("cwd"), str) and "\0" not in folder:
        cwd /= folder
    chunks = iter(stream)
    first_chunk = next(chunks, b"")
    start = given.text or decode(first_chunk[: secrets.SAMPLE_CHARS], encoding)
    known = secrets.named_by_command(request.command[: secrets.SAMPLE_CHARS], cwd, encoding)
    known += secrets.read_by_host(request, start)
    # A tool that is not one of ours may well be the host's terminal.
    is_terminal = entry_for(request.tool).kind == "command" or request.tool not in CATALOG
    recording = Recording(workspace, request, redraws=is_terminal, cwd=cwd, secrets=known)
    spool = recording.spool
    spool.write(given.text if outcome.error else given.text or given.error or "")
    spool.write(first_chunk)
    for chunk in chunks:
        spool.write(chunk)
    if not is_terminal and (tool := find_tool(request.tool)) and tool.from_host:
        output = HostOutput(
            arguments=request.arguments, start=start, lines=spool.lines, is_object=given.is_object
        )
        outcome = tool.from_host(outcome, output)
    if host and host.final_params:
        final = Request.of(params := host.final_params(), workspace.settings)
        request = evolve(request, mode=final.mode, budget=final.budget)
        outcome = _outcome(request, params, given)
    return recording.finish(outcome, request)


def _outcome(request: Request, params: FormatResultParams, given: HostResult) -> Outcome:
    code = given.exit_code if params.exit_code is None else params.exit_code
    failed = given.failed if params.exit_code is None else code != 0
    status = params.status or ("failed" if failed else "ok")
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
