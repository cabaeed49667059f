"""JSON-RPC with LSP's framing, over the pipes of a child process. Used by the client alone."""

import asyncio
import contextlib
import functools
import itertools
import json
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from toolgist_protocol.wire import Json

__all__ = ["Connection", "DaemonExitedError", "RequestError"]

logger = logging.getLogger(__name__)

_METHOD_NOT_FOUND, _INTERNAL_ERROR, _CANCELLED = -32601, -32603, -32800


class RequestError(Exception):
    """The daemon refused a request. A tool that fails is a `ToolResult`, never this."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


class DaemonExitedError(ConnectionError):
    """The daemon ended before it replied."""


class Connection:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout
        self.listeners: dict[str, Callable[[Any], None]] = {"$/cancelRequest": self._withdraw}
        """By method, for the daemon's notifications."""
        self.answerers: dict[str, Callable[[Any], Awaitable[Any]]] = {}
        """By method, for the daemon's requests."""
        self._process, self._sink, self._source = process, process.stdin, process.stdout
        self._ids = itertools.count(1)
        self._replies: dict[int, asyncio.Future[Json]] = {}
        self._answering: dict[int | str, asyncio.Task[None]] = {}
        self._reading = asyncio.create_task(self._read())

    def notify(self, method: str, params: Json) -> None:
        self._write({"method": method, "params": params})

    def send(self, method: str, params: Json | None) -> int:
        """Starts a request, whose `reply` must then be awaited."""
        request_id = next(self._ids)
        self._write({"id": request_id, "method": method, "params": params})
        self._replies[request_id] = asyncio.get_running_loop().create_future()
        return request_id

    async def reply(self, request_id: int) -> Any:
        """Cancelling the task that waits here cancels the request."""
        try:
            message = await self.while_alive(self._replies[request_id])
        except asyncio.CancelledError:
            self.cancel(request_id)
            raise
        finally:
            del self._replies[request_id]
        if "error" in message:
            raise RequestError(message["error"]["code"], message["error"]["message"])
        return message["result"]

    def cancel(self, request_id: int) -> None:
        self.notify("$/cancelRequest", {"id": request_id})

    async def while_alive(self, awaited: "asyncio.Future[Json]") -> Json:
        either: list[asyncio.Future[Any]] = [awaited, self._reading]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if awaited.done():
            return awaited.result()
        raise DaemonExitedError(self._reading.result())

    async def close(self, patience_seconds: float) -> None:
        """At the end of its input the daemon stops its commands and exits."""
        self._sink.close()
        try:
            await asyncio.wait_for(self._process.wait(), patience_seconds)
        except TimeoutError:
            self._process.kill()
        await self._reading

    def _write(self, message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}, allow_nan=False).encode()
        if not self._sink.is_closing():
            self._sink.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    async def _read(self) -> str:
        """Runs until the daemon ends, and says how it did."""
        try:
            with contextlib.suppress(asyncio.IncompleteReadError):
                while True:
                    header = await self._source.readuntil(b"\r\n\r\n")
                    length = int(header.lower().partition(b"content-length:")[2].split(b"\r")[0])
                    self._take(json.loads(await self._source.readexactly(length)))
        except (ValueError, asyncio.LimitOverrunError):
            return "the daemon's command wrote something that is not an LSP message"
        finally:
            for task in self._answering.values():
                task.cancel()
        return f"the daemon exited with code {await self._process.wait()}"

    def _take(self, message: Json) -> None:
        if "method" not in message:
            if reply := self._replies.get(message["id"]):
                reply.set_result(message)
        elif "id" in message:
            task = self._answering[message["id"]] = asyncio.create_task(self._answer(message))
            task.add_done_callback(functools.partial(self._answered, message["id"]))
        elif listener := self.listeners.get(message["method"]):
            try:
                listener(message.get("params"))
            except Exception:
                logger.exception("the listener for %s raised", message["method"])

    async def _answer(self, request: Json) -> None:
        outcome: Json = {"error": {"code": _METHOD_NOT_FOUND, "message": "unknown method"}}
        if answerer := self.answerers.get(request["method"]):
            try:
                outcome = {"result": await answerer(request.get("params"))}
            except Exception as error:
                logger.exception("the answer to %s raised", request["method"])
                outcome = {"error": {"code": _INTERNAL_ERROR, "message": str(error)}}
        self._write({"id": request["id"], **outcome})

    def _answered(self, request_id: int | str, task: "asyncio.Task[None]") -> None:
        del self._answering[request_id]
        if task.cancelled():
            self._write({"id": request_id, "error": {"code": _CANCELLED, "message": "cancelled"}})

    def _withdraw(self, params: Json) -> None:
        """The daemon no longer wants an answer, because the call in question was cancelled."""
        if task := self._answering.get(params["id"]):
            task.cancel()
