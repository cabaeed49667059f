"""`workspace/textDocumentContent`, and the refreshes that follow a running command."""

import asyncio
import contextlib
from concurrent.futures import Future

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from toolgist.lsp.panel.pages import Page, Pages
from toolgist.lsp.server import Server
from toolgist.panel.layout import WHOLE_BYTES
from toolgist_protocol import Json

__all__ = ["register"]

_REFRESH_SECONDS = 0.3
_CHARS_PER_SECOND = WHOLE_BYTES / 2
"""Each refresh costs the client the whole text, so a longer one is refreshed less often."""
_MAX_FOLLOWED = 32


def register(server: Server, pages: Pages) -> None:
    followers: dict[str, asyncio.Task[None]] = {}
    loading: list[str] = []

    @server.feature(types.WORKSPACE_TEXT_DOCUMENT_CONTENT)
    async def content(params: types.TextDocumentContentParams) -> Json:
        uri = params.uri
        loading.append(uri)
        try:
            page = await server.offload(lambda: pages.load(uri))
        finally:
            loading.remove(uri)
        if page.record.status == "running":
            pages.served.pop(uri, None)  # To be last in line for eviction.
            pages.served[uri] = page
            if uri not in followers:
                followers[uri] = asyncio.create_task(follow(uri))
            if len(pages.served) > _MAX_FOLLOWED:
                del pages.served[next(iter(pages.served))]
        return {"text": page.document.text}

    async def follow(uri: str) -> None:
        try:
            with contextlib.suppress(JsonRpcException):  # The result is gone from the store.
                await _refresh_until_ended(server, pages.served, loading, uri)
        finally:
            pages.served.pop(uri, None)
            del followers[uri]


async def _refresh_until_ended(
    server: Server, served: dict[str, Page], loading: list[str], uri: str
) -> None:
    """Watches the store, because the command may be another process's: `toolgist mcp`'s, say."""
    if uri not in served:
        return None
    store, result_id = server.engine.store, served[uri].record.id

    def size_if_running() -> int | None:
        record = store.record(result_id)
        return store.output(record).size if record.status == "running" else None

    refreshing, announced = None, 0
    while page := served.get(uri):
        await asyncio.sleep(_REFRESH_SECONDS + len(page.document.text) / _CHARS_PER_SECOND)
        size = await server.offload(size_if_running, is_quick=True)
        if size is None:
            return _announce_end(server, uri)
        is_news = size > max(announced, served.get(uri, page).size)
        # A refresh makes an editor drop the text that it awaits, so a slow one would never show.
        if is_news and uri not in loading and (refreshing is None or refreshing.done()):
            refreshing, announced = _refresh(server, uri), size
    return None


def _refresh(server: Server, uri: str) -> Future[None]:
    return server.workspace_text_document_content_refresh(
        types.TextDocumentContentRefreshParams(uri)
    )


def _announce_end(server: Server, uri: str) -> None:
    _refresh(server, uri)
    # The folds come with the summary, even where the text is as it was.
    workspace = server.client_capabilities.workspace
    if workspace and workspace.folding_range and workspace.folding_range.refresh_support:
        server.workspace_folding_range_refresh(None)
