"""`executeTool`, with its notifications of progress and of a background command's end."""

import asyncio
import contextlib
from collections.abc import Callable

from lsprotocol import types

from toolgist.lsp.server import Server
from toolgist.present.inline import progress_line
from toolgist_protocol import ExecuteToolParams, Json, ToolProgress, ToolResult, to_wire
from toolgist_protocol.methods import EXECUTE_TOOL, TOOL_FINISHED, TOOL_PROGRESS

__all__ = ["register"]


def register(server: Server) -> None:
    @server.feature(EXECUTE_TOOL.name)
    async def execute_tool(params: ExecuteToolParams) -> Json:
        reply: Json = to_wire(await _execute(server, params))
        return reply


async def _execute(server: Server, params: ExecuteToolParams) -> ToolResult:
    call = server.engine.call(params, server.protocol.cancellation)
    call.on_background_end = _announcer(server)
    token = params.work_done_token

    def work_done(value: object) -> None:
        if token is not None:
            server.progress(types.ProgressParams(token, value))

    def report(progress: ToolProgress) -> None:
        if server.outbox.is_behind:
            return
        server.protocol.notify_plainly(TOOL_PROGRESS.name, progress)
        work_done({"kind": "report", "message": progress_line(progress)})

    work_done({"kind": "begin", "title": call.request.called_as})
    try:
        return await server.dispatcher.execute(
            call, lambda question: server.host.ask(call, question), report
        )
    finally:
        work_done({"kind": "end"})
        token = None  # It is valid only until the reply, and a background command goes on.


def _announcer(server: Server) -> Callable[[ToolResult], None]:
    """Sends `toolFinished` from any thread, but never before the current request's reply."""
    loop, request = asyncio.get_running_loop(), asyncio.current_task()
    assert request

    def announce(result: ToolResult) -> None:
        # A task's callbacks run in the order added, and the first one sends its reply.
        def notify(_: object) -> None:
            server.protocol.notify_plainly(TOOL_FINISHED.name, result)

        with contextlib.suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(request.add_done_callback, notify)

    return announce
