"""A typed asyncio client that starts the daemon. See docs/integrating.md."""

import asyncio
import contextlib
import os
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, overload

import toolgist_protocol as wire
from toolgist_protocol import Json, Message, Mode, Provider, ToolProgress, ToolResult, methods
from toolgist_protocol.agents import tool_call_message
from toolgist_protocol.connection import Connection, DaemonExitedError, RequestError
from toolgist_protocol.converter import from_wire

__all__ = ["Client", "DaemonExitedError", "RequestError", "connect", "tool_call_message"]

Params = TypeVar("Params")
Result = TypeVar("Result")
Ask = Callable[[str], Awaitable[bool]]
Approve = Callable[[wire.ApproveToolParams], Awaitable[bool]]

# Without -P, a module in the working folder could stand in for one of the daemon's.
_SERVE = (sys.executable, "-P", "-m", "toolgist", "serve")
_EXIT_SECONDS = 10


@contextlib.asynccontextmanager
async def connect(
    *roots: str | os.PathLike[str],
    settings: Mapping[str, Any] | None = None,
    ask: Ask | None = None,
    approve: Approve | None = None,
    command: Sequence[str] = _SERVE,
    env: Mapping[str, str] | None = None,
) -> AsyncIterator["Client"]:
    """Starts a daemon for `roots` (by default the working folder), and ends it with the block.

    A call whose permission is "ask" goes to `approve`, which gets its tool, arguments and diff, or
    else to `ask`, which gets only the question. With neither it is denied.
    `env` is added to the environment of the daemon and its commands.
    """
    folders = [Path(root).resolve() for root in roots or ["."]]
    for folder in folders:
        if not folder.is_dir():
            raise NotADirectoryError(f"the root {folder} is not a folder")
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *command, stdin=pipe, stdout=pipe, env={**os.environ, **(env or {})}
    )
    connection = Connection(process)
    try:
        client = Client(connection, ask, approve)
        hello = {
            "processId": os.getpid(),
            "capabilities": {"experimental": {"toolgist": {"approval": approve is not None}}},
            "workspaceFolders": [{"uri": path.as_uri(), "name": path.name} for path in folders],
            "initializationOptions": dict(settings or {}),
        }
        await connection.reply(connection.send("initialize", hello))
        connection.notify("initialized", {})
        yield client
    finally:
        await connection.close(_EXIT_SECONDS)


class Client:
    """Made by `connect`. Requests may run at the same time; cancelling a task cancels its own."""

    def __init__(
        self, connection: Connection, ask: Ask | None = None, approve: Approve | None = None
    ) -> None:
        self._connection = connection
        self._ask = ask
        self._approve = approve
        self._request_ids: dict[str, int] = {}
        self._watchers: dict[str, Callable[[ToolProgress], None]] = {}
        self._endings: dict[str, asyncio.Future[Json]] = {}
        connection.listeners[methods.TOOL_PROGRESS.name] = self._on_progress
        connection.listeners[methods.TOOL_FINISHED.name] = self._on_finished
        connection.answerers["window/showMessageRequest"] = self._on_question
        connection.answerers[methods.APPROVE_TOOL.name] = self._on_approval

    async def execute_tool(
        self,
        tool: str,
        arguments: Mapping[str, Any] | str | None = None,
        *,
        tool_call_id: str | None = None,
        mode: Mode | None = None,
        max_chars: int | None = None,
        intent: str | None = None,
        on_progress: Callable[[ToolProgress], None] | None = None,
    ) -> ToolResult:
        """`arguments` may be the JSON text that the model wrote, valid or not."""
        call_id = tool_call_id or f"call_{os.urandom(8).hex()}"
        params = wire.ExecuteToolParams(
            tool=tool,
            arguments=_plain(arguments),
            tool_call_id=call_id,
            mode=mode,
            max_chars=max_chars,
            intent=intent,
        )
        request_id = self._connection.send(methods.EXECUTE_TOOL.name, wire.to_wire(params))
        self._request_ids[call_id] = request_id
        if on_progress:
            self._watchers[call_id] = on_progress
        result = None
        try:
            result = from_wire(await self._connection.reply(request_id), ToolResult)
            return result
        finally:
            self._request_ids.pop(call_id, None)
            if result is None or result.status != "running":
                self._watchers.pop(call_id, None)

    def cancel(self, tool_call_id: str) -> None:
        """Makes that `execute_tool` return a `cancelled` result, with the output so far."""
        if request_id := self._request_ids.get(tool_call_id):
            self._connection.cancel(request_id)

    async def finished(self, result_id: str) -> ToolResult:
        """Waits for the end of a background command that this client started."""
        loop = asyncio.get_running_loop()
        ending = self._endings.setdefault(result_id, loop.create_future())
        if (result := await self.get_result(result_id)).status != "running":
            self._on_finished(wire.to_wire(result))  # Others may be waiting for it too.
            return result
        return from_wire(await self._connection.while_alive(ending), ToolResult)

    async def format_result(
        self,
        tool: str,
        output: str | None = None,
        *,
        result_json: str | None = None,
        arguments: Mapping[str, Any] | str | None = None,
        exit_code: int | None = None,
        status: wire.Status | None = None,
        tool_call_id: str | None = None,
        mode: Mode | None = None,
        max_chars: int | None = None,
        intent: str | None = None,
    ) -> ToolResult:
        """Stores and summarizes the output of a tool that the caller ran itself."""
        params = wire.FormatResultParams(
            tool=tool,
            output=output,
            result_json=result_json,
            arguments=_plain(arguments),
            exit_code=exit_code,
            status=status,
            tool_call_id=tool_call_id,
            mode=mode,
            max_chars=max_chars,
            intent=intent,
        )
        return await self._request(methods.FORMAT_RESULT, params)

    @overload
    async def list_tools(self, format: None = None) -> list[wire.ToolDescription]: ...
    @overload
    async def list_tools(self, format: Provider) -> list[Json]: ...
    async def list_tools(self, format: Provider | None = None) -> list[Any]:
        return (await self._request(methods.LIST_TOOLS, wire.ListToolsParams(format=format))).tools

    async def read_output(
        self,
        result_id: str,
        *,
        offset: int = 1,
        column: int = 1,
        limit: int | None = None,
        ansi: bool = False,
    ) -> wire.ReadOutputResult:
        """A page for a person, unmasked. The model reads with the `read_output` tool."""
        params = wire.ReadOutputParams(
            id=result_id, offset=offset, column=column, limit=limit, ansi=ansi
        )
        return await self._request(methods.READ_OUTPUT, params)

    async def search_output(
        self,
        result_id: str,
        pattern: str,
        *,
        limit: int | None = None,
        offset: int = 1,
        backward: bool = False,
    ) -> wire.SearchOutputResult:
        params = wire.SearchOutputParams(
            id=result_id, pattern=pattern, offset=offset, backward=backward, **_given(limit=limit)
        )
        return await self._request(methods.SEARCH_OUTPUT, params)

    async def get_result(self, result_id: str) -> ToolResult:
        return await self._request(methods.GET_RESULT, wire.GetResultParams(id=result_id))

    async def list_results(self, *, limit: int | None = None) -> list[wire.ResultEntry]:
        params = wire.ListResultsParams(**_given(limit=limit))
        return (await self._request(methods.LIST_RESULTS, params)).results

    async def get_stats(self) -> wire.GetStatsResult:
        return await self._request(methods.GET_STATS, wire.GetStatsParams())

    async def serialize_messages(
        self, messages: Sequence[Message], format: Provider, *, images: bool = True
    ) -> wire.SerializeMessagesResult:
        params = wire.SerializeMessagesParams(messages=list(messages), format=format, images=images)
        return await self._request(methods.SERIALIZE_MESSAGES, params)

    async def parse_reply(
        self, reply: Mapping[str, Any] | str, format: Provider
    ) -> wire.ParseReplyResult:
        """`reply` is the provider's JSON: of an SDK's, `model_dump(mode="json", by_alias=True)`."""
        params = wire.ParseReplyParams(format=format, reply=_plain(reply))
        return await self._request(methods.PARSE_REPLY, params)

    async def fit_context(
        self,
        messages: Sequence[Message],
        *,
        max_tokens: int | None = None,
        compress_at: int | None = None,
    ) -> wire.FitContextResult:
        limits = _given(max_tokens=max_tokens, compress_at=compress_at)
        params = wire.FitContextParams(messages=list(messages), **limits)
        return await self._request(methods.FIT_CONTEXT, params)

    def configure(self, settings: Mapping[str, Any]) -> None:
        """Changes these settings, from the next request on."""
        self._connection.notify("workspace/didChangeConfiguration", {"settings": dict(settings)})

    async def _request(self, method: methods.Request[Params, Result], params: Params) -> Result:
        request_id = self._connection.send(method.name, wire.to_wire(params))
        return from_wire(await self._connection.reply(request_id), method.result)

    def _on_progress(self, params: Json) -> None:
        if watcher := self._watchers.get(params["toolCallId"]):
            watcher(from_wire(params, ToolProgress))

    def _on_finished(self, result: Json) -> None:
        self._watchers.pop(result["toolCallId"], None)
        if ending := self._endings.pop(result["id"], None):
            ending.set_result(result)

    async def _on_question(self, params: Json) -> Json | None:
        is_allowed = self._ask is not None and await self._ask(params["message"])
        return {"title": "Allow"} if is_allowed else None

    async def _on_approval(self, params: Json) -> Json:
        call = from_wire(params, wire.ApproveToolParams)
        return {"approved": self._approve is not None and bool(await self._approve(call))}


def _plain(arguments: Mapping[str, Any] | str | None) -> Json | str | None:
    return dict(arguments) if isinstance(arguments, Mapping) else arguments


def _given(**values: int | None) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
