"""`toolgist mcp`: serves on standard input and output, until the input ends or a signal comes."""

import asyncio
import contextlib
import signal
from collections.abc import AsyncIterable, Callable, Sequence
from pathlib import Path
from typing import Any

import anyio
from anyio.abc import ObjectSendStream
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from toolgist.mcp.server import open_server
from toolgist.settings import Settings
from toolgist.system.folders import state_folder

__all__ = ["serve"]

_QUEUED_SECONDS = 0.2
_AFTER_GIVING_UP = ("initialize", "notifications/cancelled")


def serve(
    settings: Settings,
    roots: Sequence[Path],
    tools: Sequence[str] | None,
    collect: Callable[[], None],
) -> None:
    # Not `asyncio.run`: after a signal it would wait for ever on the SDK's read of stdin.
    loop = asyncio.new_event_loop()
    with open_server(settings, roots, state_folder(), tools, collect) as server:
        serving = loop.create_task(_run(server))
        serving.add_done_callback(lambda _: loop.stop())
        for name in ("SIGTERM", "SIGINT", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(
                    getattr(signal, name), lambda *_: loop.call_soon_threadsafe(loop.stop)
                )
        loop.run_forever()
    if serving.done():
        serving.result()


async def _run(server: Server[Any]) -> None:
    try:
        async with stdio_server() as (incoming, outgoing):
            send, receive = anyio.create_memory_object_stream[SessionMessage | Exception]()
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(_forward(incoming, send))
                await server.run(receive, outgoing, server.create_initialization_options())
    except* BrokenPipeError:
        pass  # The client has gone.


async def _forward(incoming: AsyncIterable[Any], send: ObjectSendStream[Any]) -> None:
    """All but an opening probe that the client gave up on while this server was starting.

    The SDK would take the probe for the choice of a protocol, and refuse the handshake behind it.
    """
    messages = aiter(incoming)
    async with send:
        with contextlib.suppress(StopAsyncIteration, anyio.BrokenResourceError):
            first = await anext(messages)
            following = asyncio.ensure_future(anext(messages))
            if _method(first) == "server/discover":
                await asyncio.wait([following], timeout=_QUEUED_SECONDS)
                if following.done() and not following.exception():
                    is_given_up = _method(following.result()) in _AFTER_GIVING_UP
                    first = None if is_given_up else first
            if first is not None:
                await send.send(first)
            await send.send(await following)
            async for message in messages:
                await send.send(message)


def _method(received: object) -> object:
    return getattr(getattr(received, "message", None), "method", None)
