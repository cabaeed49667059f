"""The requests that an agent loop needs besides `executeTool`."""

import contextlib
from collections.abc import Iterator

from pygls.exceptions import JsonRpcInvalidParams

from toolgist.context.entries import MessageError
from toolgist.context.fit import fit_context
from toolgist.context.providers import list_tools, parse_reply, serialize_messages
from toolgist.engine.stats import get_stats
from toolgist.lsp.requests import answer
from toolgist.lsp.server import Server
from toolgist_protocol import methods

__all__ = ["register"]


def register(server: Server) -> None:
    engine, checked = server.engine, _bad_messages_refused()
    answer(server, methods.LIST_TOOLS, lambda params, _: list_tools(engine.tools(), params.format))
    answer(server, methods.GET_STATS, lambda *_: get_stats(engine))
    answer(server, methods.SERIALIZE_MESSAGES, checked(lambda asked, _: serialize_messages(asked)))
    answer(server, methods.PARSE_REPLY, checked(lambda asked, _: parse_reply(asked)))
    answer(server, methods.FIT_CONTEXT, checked(lambda *request: fit_context(engine, *request)))


@contextlib.contextmanager
def _bad_messages_refused() -> Iterator[None]:
    try:
        yield
    except MessageError as error:
        raise JsonRpcInvalidParams(f"invalid params: {error}") from None
