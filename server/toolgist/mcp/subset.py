"""`toolgist mcp --tools`: only the named tools, and no links, since it serves no resources."""

from collections.abc import Callable, Sequence
from typing import Any

import mcp_types as types
from attrs import frozen
from mcp.server.context import ServerRequestContext

from toolgist.catalog import main_name
from toolgist.mcp.tools import Tools

__all__ = ["Subset"]


@frozen
class Subset:
    tools: Tools
    names: Sequence[str]
    collect: Callable[[], None]
    """Called first, as the result that is asked for may have only just left a sandbox."""

    async def list(self, *_: Any) -> types.ListToolsResult:
        every = (await self.tools.list()).tools
        return types.ListToolsResult(tools=[tool for tool in every if self._has(tool.name)])

    async def call(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if not self._has(params.name):
            text = (
                f"Error: unknown tool {params.name!r:.200}; the tools are {', '.join(self.names)}"
            )
            return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)
        await self.tools.dispatcher.run(self.collect)
        reply = await self.tools.call(context, params)
        if isinstance(reply, types.CallToolResult):
            reply.content = [block for block in reply.content if block.type != "resource_link"]
        return reply

    def _has(self, name: str) -> bool:
        return main_name(name) in map(main_name, self.names)
