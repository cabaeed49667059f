"""`toolgist serve`: joins the server to standard input and output, and ends it with its client."""

import asyncio
import contextlib
import contextvars
import functools
import io
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TextIO, cast

from pygls.exceptions import JsonRpcInvalidRequest, JsonRpcParseError

from toolgist.lsp import buffers, panel, requests
from toolgist.lsp.codec import TooDeepError, load_message
from toolgist.lsp.following import Following
from toolgist.lsp.protocol import Protocol
from toolgist.lsp.server import Server
from toolgist.lsp.transport import FrameError, Outbox, read_frames
from toolgist.settings import Settings
from toolgist.system.processes import is_alive, make_blocking, reader_is_gone

__all__ = ["serve"]

logger = logging.getLogger(__name__)

STUCK_SECONDS = 60
_WATCH_SECONDS = 0.5
_FLUSH_SECONDS = 1
_SWITCH_SECONDS = 0.0005
"""A short call waits this long for the GIL at each of its many system calls, behind a summary."""
_READ_BYTES = 1 << 20
_MAX_HELD_BYTES = 128 << 20
_MESSAGE_OVERHEAD_BYTES = 1 << 14
"""What a waiting request costs beyond its text, so that small ones are bounded too."""


def serve(settings: Settings, problems: Sequence[str]) -> int:
    sys.setswitchinterval(_SWITCH_SECONDS)
    source, sink = _take_stdio()
    with _stderr_without_waiting():
        return asyncio.run(_serve(settings, problems, source, sink))


def _take_stdio() -> tuple[int, int]:
    """Private copies of descriptors 0 and 1, so that no child or stray `print` can touch them."""
    source, sink = os.dup(0), os.dup(1)
    with open(os.devnull, "rb") as null:
        os.dup2(null.fileno(), 0)
    os.dup2(2, 1)
    make_blocking(source, sink)  # A parent such as Node may hand over non-blocking ones.
    return source, sink


class _Messages(io.TextIOBase):
    """Text for stderr. What a client leaves unread is dropped, rather than waited for."""

    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox

    def write(self, text: str) -> int:
        if not self._outbox.is_behind:
            self._outbox.put(text.encode(errors="backslashreplace"))
        return len(text)


@contextlib.contextmanager
def _stderr_without_waiting() -> Iterator[None]:
    outbox = Outbox(2, on_broken=lambda: None)
    messages = cast(TextIO, _Messages(outbox))
    for handler in logging.getLogger().handlers:
        if isinstance(handler, logging.StreamHandler):
            handler.setStream(messages)
    try:
        with contextlib.redirect_stdout(messages), contextlib.redirect_stderr(messages):
            yield
    finally:
        outbox.close(_FLUSH_SECONDS)


async def _serve(settings: Settings, problems: Sequence[str], source: int, sink: int) -> int:
    loop, ended = asyncio.get_running_loop(), asyncio.Event()

    def post(callback: Callable[..., Any], *args: Any) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(callback, *args, context=contextvars.Context())

    server = Server(settings, problems, Outbox(sink, lambda: post(ended.set)))
    for module in (requests, buffers, panel):
        module.register(server)
    following = asyncio.create_task(Following(server).run())
    server.protocol.on_exit = ended.set
    for name in ("SIGTERM", "SIGINT", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: post(ended.set))

    def read() -> None:
        try:
            _Inbox(server.protocol, server.outbox, post).read_all(source)
        finally:
            post(ended.set)

    threading.Thread(target=read, name="inbox", daemon=True).start()
    with server.engine.sweeping():
        await _watch_client(server, sink, ended)
    following.cancel()
    was_shut_down = server.protocol.state == "shut down"
    server.protocol.state = "shut down"
    await server.wind_down()
    server.outbox.close(_FLUSH_SECONDS)
    server.dispatcher.close()
    server.engine.close()
    return 0 if was_shut_down else 1


async def _watch_client(server: Server, sink: int, ended: asyncio.Event) -> None:
    """Returns when told to end, or when the client is gone without a word."""
    while not ended.is_set():
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(ended.wait(), _WATCH_SECONDS)
        if (server.client_pid and not is_alive(server.client_pid)) or reader_is_gone(sink):
            return
        if server.outbox.seconds_stuck > STUCK_SECONDS:
            logger.error("the client has read nothing for %d s; exiting", STUCK_SECONDS)
            return


class _Inbox:
    """Reads the client's messages on a thread, no faster than they are dealt with."""

    def __init__(self, protocol: Protocol, outbox: Outbox, post: Callable[..., None]) -> None:
        """`post(callback, *args)` makes the call on the event loop."""
        self._protocol = protocol
        self._outbox = outbox
        self._post = post
        self._held_bytes = 0
        self._released = threading.Condition()

    def read_all(self, descriptor: int) -> None:
        for body in read_frames(functools.partial(_read, descriptor)):
            self._deliver(body)
            del body
            self._outbox.wait_for_room(fullness=2)
            with self._released:
                self._released.wait_for(lambda: self._held_bytes <= _MAX_HELD_BYTES)

    def _deliver(self, body: bytearray | FrameError) -> None:
        refuse = functools.partial(self._post, self._protocol.refuse)
        if isinstance(body, FrameError):
            return refuse(None, JsonRpcInvalidRequest(str(body)))
        try:
            message = load_message(body)
        except TooDeepError as error:
            return refuse(error.request_id, JsonRpcInvalidRequest(str(error)))
        except ValueError as error:
            return refuse(None, JsonRpcParseError(f"not JSON in UTF-8: {error}"))
        # One message alone never blocks the inbox: its call may wait for an answer or a cancel.
        size = min(len(body), _MAX_HELD_BYTES // 2) + _MESSAGE_OVERHEAD_BYTES
        self._hold(size)
        return self._post(self._protocol.receive, message, functools.partial(self._hold, -size))

    def _hold(self, size: int) -> None:
        with self._released:
            self._held_bytes += size
            self._released.notify()


def _read(descriptor: int) -> bytes:
    try:
        return os.read(descriptor, _READ_BYTES)
    except OSError:
        return b""
