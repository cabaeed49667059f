"""Stored outputs as resources: masked, unlike a panel's, as a client may show them to a model."""

from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import parse_qsl

import mcp_types as types
from attrs import frozen
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from toolgist.engine import Engine
from toolgist.engine.dispatch import Dispatcher
from toolgist.present.frame import join
from toolgist.present.uris import result_id_of, result_uri
from toolgist.present.views import binary_description
from toolgist.store.errors import StoreError, UnknownResultError
from toolgist.text.notices import notice
from toolgist_protocol import ToolResult

__all__ = ["PAGE_CHARS", "Resources", "link_to"]

T = TypeVar("T")

PAGE_CHARS = 1 << 20
_MAX_LISTED = 50
_MAX_DIGITS = 18
_NOT_FOUND = -32002
"""The code for a missing resource, in the versions before 2026-07-28."""
_TEXT = "text/plain"


def link_to(result: ToolResult) -> types.ResourceLink:
    return types.ResourceLink(
        uri=result.uri,
        name=result.uri.rpartition("/")[2],
        mime_type=_TEXT,
        size=result.metadata.bytes,
        annotations=types.Annotations(audience=["user"]),
    )


@frozen
class Resources:
    engine: Engine
    dispatcher: Dispatcher

    async def list(self, *_: Any) -> types.ListResourcesResult:
        records = await self._offload(lambda: self.engine.results.newest(_MAX_LISTED))
        resources = [
            types.Resource(
                uri=result_uri(record), name=record.id, title=record.details.call, mime_type=_TEXT
            )
            for record in records
        ]
        return types.ListResourcesResult(resources=resources)

    async def templates(self, *_: Any) -> types.ListResourceTemplatesResult:
        """None, but clients ask any server that has resources, and log an error as a fault."""
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def read(
        self, context: ServerRequestContext[Any], params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        try:
            text = await self._offload(lambda: self._page(params.uri))
        except UnknownResultError as error:
            is_modern = context.protocol_version in MODERN_PROTOCOL_VERSIONS
            raise MCPError(types.INVALID_PARAMS if is_modern else _NOT_FOUND, str(error)) from None
        contents = types.TextResourceContents(uri=params.uri, mime_type=_TEXT, text=text)
        return types.ReadResourceResult(contents=[contents])

    def _page(self, uri: str) -> str:
        if (result_id := result_id_of(uri)) is None:
            raise UnknownResultError(f"{uri[:200]} is not the URI of a result")
        record = self.engine.results.record(result_id)
        reader = self.engine.results.model_reader(record)
        if reader.is_binary():
            return binary_description(reader)[0]
        query = dict(parse_qsl(uri.partition("?")[2]))
        page = reader.window(_position(query, "offset"), _position(query, "column"), PAGE_CHARS)
        if page.reaches_end:
            return page.text
        rest = f"{result_uri(record)}?offset={page.next_line}&column={page.next_column}"
        return join(page.text, notice(f"{reader.output.total_lines} lines in all; next: {rest}"))

    async def _offload(self, work: Callable[[], T]) -> T:
        try:
            return await self.dispatcher.run(work)
        except StoreError as error:
            raise MCPError(types.INTERNAL_ERROR, str(error)) from None


def _position(query: dict[str, str], name: str) -> int:
    text = query.get(name, "1")
    if not text.isdecimal() or len(text) > _MAX_DIGITS or int(text) < 1:
        raise MCPError(types.INVALID_PARAMS, f"`{name}` must be a whole number of at least 1")
    return int(text)
