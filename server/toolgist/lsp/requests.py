"""The requests that convert, call the engine off the event loop, and convert back."""

from collections.abc import Callable
from typing import Any, TypeVar

from toolgist.core.cancellation import Cancellation
from toolgist.engine import Engine, stored
from toolgist.engine.hosted import Host
from toolgist.lsp.large_output import LargeOutput
from toolgist.lsp.server import Server
from toolgist_protocol import FormatResultParams, ToolResult, methods, to_wire

__all__ = ["answer", "register"]

Params = TypeVar("Params")
Result = TypeVar("Result")

_QUICK = (methods.READ_OUTPUT, methods.LIST_RESULTS, methods.LIST_TOOLS)


def register(server: Server) -> None:
    engine = server.engine
    answer(server, methods.FORMAT_RESULT, lambda *request: _format(engine, *request))
    answer(server, methods.READ_OUTPUT, lambda *request: stored.read_output(engine, *request))
    answer(server, methods.SEARCH_OUTPUT, lambda *request: stored.search_output(engine, *request))
    answer(server, methods.GET_RESULT, lambda params, _: stored.get_result(engine, params))
    answer(server, methods.LIST_RESULTS, lambda params, _: stored.list_results(engine, params))


def answer(
    server: Server,
    method: methods.Request[Params, Result],
    work: Callable[[Params, Cancellation], Result],
) -> None:
    is_quick = method in _QUICK

    @server.feature(method.name)
    async def handle(params: Any) -> Any:
        cancellation = server.protocol.cancellation
        return await server.offload(lambda: to_wire(work(params, cancellation)), is_quick=is_quick)


def _format(engine: Engine, params: FormatResultParams, cancellation: Cancellation) -> ToolResult:
    chunks = params.output.chunks if isinstance(params.output, LargeOutput) else ()
    return engine.format(params, chunks, Host(cancellation=cancellation))
