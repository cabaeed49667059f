"""`tools/list` and `tools/call`."""

import asyncio
import itertools
import time
from typing import Any

import mcp_types as types
from attrs import frozen
from mcp.server.context import ServerRequestContext
from mcp.server.session import ServerSession
from mcp_types.version import MODERN_PROTOCOL_VERSIONS, is_version_at_least

from toolgist.engine import Engine
from toolgist.engine.call import Call
from toolgist.engine.dispatch import Dispatcher
from toolgist.mcp import consent
from toolgist.mcp.resources import link_to
from toolgist.present.inline import progress_line
from toolgist.text.notices import notice
from toolgist.tools.registry import find_tool
from toolgist_protocol import ExecuteToolParams, ToolDescription, ToolProgress, ToolResult

__all__ = ["Tools"]

REPLY_SECONDS = 50
"""Hosts give up on a call after 60 s, and their model then gets nothing."""
_FIRST_VERSION_WITH_LINKS = "2025-06-18"
_CANNOT_ASK = notice('its permission is "ask", and this MCP client has no way to ask')


@frozen
class Tools:
    engine: Engine
    dispatcher: Dispatcher

    async def list(self, *_: Any) -> types.ListToolsResult:
        tools = await self.dispatcher.run(self.engine.tools)
        return types.ListToolsResult(tools=[_tool(described) for described in tools])

    async def call(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        session, note = context.session, ""
        call = self.engine.call(ExecuteToolParams(tool=params.name, arguments=params.arguments))
        allowed = consent.answer_in(params)
        if allowed is None and (question := await self.dispatcher.run(call.question)):
            if not consent.can_ask(session):
                note = f"\n{_CANNOT_ASK}"
            elif context.protocol_version in MODERN_PROTOCOL_VERSIONS:
                return consent.question_reply(question.text)
            else:
                allowed = await consent.ask_now(session, question.text)
        result = await self._execute(session, call, allowed=bool(allowed))
        # No structuredContent: clients give the model that as well as the text, or in its place.
        content: list[types.ContentBlock] = [types.TextContent(text=result.llm_content + note)]
        for image in result.attachments:
            content.append(types.ImageContent(data=image.data, mime_type=image.mime_type))
        has_links = is_version_at_least(context.protocol_version, _FIRST_VERSION_WITH_LINKS)
        if has_links and (result.metadata.bytes or result.status == "running"):
            content.append(link_to(result))
        return types.CallToolResult(content=content, is_error=not result.success)

    async def _execute(self, session: ServerSession, call: Call, *, allowed: bool) -> ToolResult:
        call.reply_by = time.monotonic() + REPLY_SECONDS
        unsent: asyncio.Queue[ToolProgress] = asyncio.Queue(maxsize=1)

        def keep_latest(progress: ToolProgress) -> None:
            if unsent.full():
                unsent.get_nowait()
            unsent.put_nowait(progress)

        # It ends with the reply, as its token does, though a background command goes on.
        reporting = asyncio.create_task(_report(session, unsent))
        try:
            return await self.dispatcher.execute(call, lambda _: allowed, keep_latest)
        finally:
            reporting.cancel()


async def _report(session: ServerSession, unsent: "asyncio.Queue[ToolProgress]") -> None:
    for step in itertools.count(1):  # It must rise each time, which the count of lines may not.
        await session.report_progress(step, message=progress_line(await unsent.get()))


def _tool(described: ToolDescription) -> types.Tool:
    tool = find_tool(described.name)
    return types.Tool(
        name=described.name,
        description=described.description,
        input_schema=described.input_schema,
        annotations=types.ToolAnnotations(
            read_only_hint=described.read_only,
            destructive_hint=not described.read_only,
            open_world_hint=tool is not None and tool.permission in ("execute", "network"),
        ),
    )
