"""toolgist's own requests, which convert, call the engine off the event loop, and convert back."""

import asyncio
import contextlib
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from attrs import evolve
from lsprotocol import types

from toolgist.context.fit import fit_context
from toolgist.context.providers import list_tools, parse_reply, serialize_messages
from toolgist.core.cancellation import Cancellation
from toolgist.engine import Engine
from toolgist.engine.hosted import Host
from toolgist.engine.results import Results
from toolgist.lsp.codec import LargeOutput
from toolgist.lsp.server import Server
from toolgist.present.inline import progress_line
from toolgist.text.notices import notice
from toolgist_protocol import (
    ExecuteToolParams,
    FormatResultParams,
    GetResultParams,
    ToolProgress,
    ToolResult,
    methods,
    to_wire,
)

__all__ = ["register"]

Params = TypeVar("Params")
Result = TypeVar("Result")

_QUICK = (methods.READ_OUTPUT, methods.LIST_RESULTS, methods.LIST_TOOLS)


def register(server: Server) -> None:
    engine, results = server.engine, server.engine.results

    def answer(
        method: methods.Request[Params, Result], work: Callable[[Params, Cancellation], Result]
    ) -> None:
        @server.feature(method.name)
        async def handle(params: Any) -> Any:
            cancellation = server.protocol.cancellation
            return await server.offload(
                lambda: to_wire(work(params, cancellation)), is_quick=method in _QUICK
            )

    answer(methods.FORMAT_RESULT, partial(_format, engine))
    answer(methods.READ_OUTPUT, results.read)
    answer(methods.SEARCH_OUTPUT, results.search)
    answer(methods.GET_RESULT, lambda params, _: _get(results, params))
    answer(methods.LIST_RESULTS, lambda params, _: results.list(params))
    answer(methods.GET_STATS, lambda *_: results.stats())
    answer(methods.LIST_TOOLS, lambda params, _: list_tools(engine.tools(), params.format))
    answer(methods.SERIALIZE_MESSAGES, lambda params, _: serialize_messages(params))
    answer(methods.PARSE_REPLY, lambda params, _: parse_reply(params))
    answer(methods.FIT_CONTEXT, partial(fit_context, engine))

    @server.feature(methods.EXECUTE_TOOL.name)
    async def execute_tool(params: ExecuteToolParams) -> Any:
        return to_wire(await _execute(server, params))


def _get(results: Results, params: GetResultParams) -> ToolResult:
    """Editors show `llmContent` as what the model saw, which may have been the agent's own."""
    result, record = results.get(params), results.record(params.id)
    if not record.details.passed:
        return result
    shown = results.model_text(record).window(1, 1, record.details.agent_chars or 1)
    cut = notice(f"not summarized; the model got {record.details.source}'s own cut of the output")
    return evolve(result, llm_content=shown.text if shown.reaches_end else cut)


def _format(engine: Engine, params: FormatResultParams, cancellation: Cancellation) -> ToolResult:
    chunks = params.output.chunks if isinstance(params.output, LargeOutput) else ()
    return engine.format(params, chunks, Host(cancellation=cancellation))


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
        server.protocol.notify_plainly(methods.TOOL_PROGRESS.name, progress)
        work_done({"kind": "report", "message": progress_line(progress)})

    work_done({"kind": "begin", "title": call.request.called_as})
    try:
        return await server.dispatcher.execute(call, partial(server.approves, call), report)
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
            server.protocol.notify_plainly(methods.TOOL_FINISHED.name, result)

        with contextlib.suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(request.add_done_callback, notify)

    return announce
