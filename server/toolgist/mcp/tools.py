"""`tools/list` and `tools/call`."""

import asyncio
import itertools
import time
from collections.abc import Callable, Sequence
from typing import Any

import mcp_types as types
from attrs import frozen
from mcp.server.context import ServerRequestContext
from mcp.server.session import ServerSession
from mcp.shared.exceptions import MCPError
from mcp_types.version import MODERN_PROTOCOL_VERSIONS, is_version_at_least

from toolgist.catalog import main_name
from toolgist.engine import Engine
from toolgist.engine.call import Call
from toolgist.engine.dispatch import Dispatcher
from toolgist.mcp.resources import link_to
from toolgist.present.inline import progress_line
from toolgist.text.notices import notice
from toolgist.tools.registry import find_tool
from toolgist_protocol import ExecuteToolParams, ToolDescription, ToolProgress, ToolResult

__all__ = ["Tools"]

REPLY_SECONDS = 50
"""Hosts give up on a call after 60 s, and their model then gets nothing."""
_FIRST_VERSION_WITH_LINKS = "2025-06-18"
_KEY = "allow"
_NO_FIELDS: dict[str, Any] = {"type": "object", "properties": {}}
_CANNOT_ASK = notice('its permission is "ask", and this MCP client has no way to ask')


@frozen
class Tools:
    engine: Engine
    dispatcher: Dispatcher
    only: Sequence[str] | None
    """The main names of the tools to serve, where that is not all of them."""
    collect: Callable[[], None]
    """Called first, as the result that is asked for may have only just left a sandbox."""

    async def list(self, *_: Any) -> types.ListToolsResult:
        tools = await self.dispatcher.run(self.engine.tools)
        return types.ListToolsResult(tools=[_tool(it) for it in tools if self._serves(it.name)])

    async def call(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if not self._serves(params.name) or not await self.dispatcher.run(
            lambda: find_tool(params.name)
        ):
            names = ", ".join(tool.name for tool in (await self.list()).tools)
            problem = f"unknown tool {params.name!r:.200}; the tools are {names}"
            raise MCPError(types.INVALID_PARAMS, problem)
        await self.dispatcher.run(self.collect)
        session, note = context.session, ""
        call = self.engine.call(ExecuteToolParams(tool=params.name, arguments=params.arguments))
        allowed = _answer_in(params)
        if allowed is None and (question := await self.dispatcher.run(call.question)):
            if not _can_ask(session):
                note = f"\n{_CANNOT_ASK}"
            elif context.protocol_version in MODERN_PROTOCOL_VERSIONS:
                return _question_reply(question.text)
            else:
                allowed = await _ask_now(session, question.text)
        result = await self._execute(session, call, allowed=bool(allowed))
        # No structuredContent: clients give the model that as well as the text, or in its place.
        content: list[types.ContentBlock] = [types.TextContent(text=result.llm_content + note)]
        for image in result.attachments:
            content.append(types.ImageContent(data=image.data, mime_type=image.mime_type))
        has_links = is_version_at_least(context.protocol_version, _FIRST_VERSION_WITH_LINKS)
        if has_links and not self.only and (result.metadata.bytes or result.status == "running"):
            content.append(link_to(result))
        return types.CallToolResult(content=content, is_error=not result.success)

    def _serves(self, name: str) -> bool:
        return not self.only or main_name(name) in self.only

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


def _can_ask(session: ServerSession) -> bool:
    form = types.ElicitationCapability(form=types.FormElicitationCapability())
    return session.check_client_capability(types.ClientCapabilities(elicitation=form))


async def _ask_now(session: ServerSession, question: str) -> bool:
    try:
        return (await session.elicit_form(question, _NO_FIELDS)).action == "accept"
    except (MCPError, ValueError):
        return False


def _question_reply(question: str) -> types.InputRequiredResult:
    """Since 2026-07-28 a server replies with its question, and the client calls again."""
    params = types.ElicitRequestFormParams(message=question, requested_schema=_NO_FIELDS)
    return types.InputRequiredResult(input_requests={_KEY: types.ElicitRequest(params=params)})


def _answer_in(params: types.CallToolRequestParams) -> bool | None:
    response = (params.input_responses or {}).get(_KEY)
    return response.action == "accept" if isinstance(response, types.ElicitResult) else None
