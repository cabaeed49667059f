"""The requests that an agent loop needs besides `executeTool`.

Each loads `context/` when it is first called, since an editor calls none and waits for the start.
"""

import contextlib
from collections.abc import Iterator

from pygls.exceptions import JsonRpcInvalidParams

from toolgist.core.cancellation import Cancellation
from toolgist.engine.stats import get_stats
from toolgist.lsp.requests import answer
from toolgist.lsp.server import Server
from toolgist_protocol import agents as wire
from toolgist_protocol import methods

__all__ = ["register"]


def register(server: Server) -> None:
    def list_tools(params: wire.ListToolsParams, _: Cancellation) -> wire.ListToolsResult:
        from toolgist.context import providers

        return providers.list_tools(server.engine.tools(), params.format)

    def fit(params: wire.FitContextParams, cancellation: Cancellation) -> wire.FitContextResult:
        from toolgist.context.fit import fit_context

        return fit_context(server.engine, params, cancellation)

    checked = _bad_messages_refused()
    answer(server, methods.LIST_TOOLS, list_tools)
    answer(server, methods.GET_STATS, lambda *_: get_stats(server.engine))
    answer(server, methods.SERIALIZE_MESSAGES, checked(_serialize))
    answer(server, methods.PARSE_REPLY, checked(_parse))
    answer(server, methods.FIT_CONTEXT, checked(fit))


def _serialize(params: wire.SerializeMessagesParams, _: object) -> wire.SerializeMessagesResult:
    from toolgist.context.providers import serialize_messages

    return serialize_messages(params)


def _parse(params: wire.ParseReplyParams, _: object) -> wire.ParseReplyResult:
    from toolgist.context.providers import parse_reply

    return parse_reply(params)


@contextlib.contextmanager
def _bad_messages_refused() -> Iterator[None]:
    from toolgist.context.entries import MessageError

    try:
        yield
    except MessageError as error:
        raise JsonRpcInvalidParams(f"invalid params: {error}") from None
