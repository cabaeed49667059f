"""Carries the engine's questions and news from its worker threads to the client."""

import asyncio
import contextlib
from collections.abc import Callable
from concurrent.futures import wait
from typing import Any

from lsprotocol import types

from toolgist.core.cancellation import Cancellation
from toolgist.engine.consent import Question
from toolgist.lsp.protocol import Protocol
from toolgist.store.record import Record
from toolgist_protocol import ToolResult

__all__ = ["EditorHost"]

_ALLOW = "Allow"
_POLL_SECONDS = 0.05


class EditorHost:
    def __init__(self, protocol: Protocol, loop: asyncio.AbstractEventLoop) -> None:
        self.listeners: list[Callable[[ToolResult, Record], None]] = []
        """Called on the event loop with each final result, before its reply is sent."""
        self._protocol = protocol
        self._loop = loop

    def request(self, method: str, params: Any, cancellation: Cancellation) -> Any:
        """The client's answer; `None` if it gave an error, or the call was cancelled first."""

        async def send() -> Any:
            return await self._protocol.send_request_async(method, params)

        answer = asyncio.run_coroutine_threadsafe(send(), self._loop)
        while not wait([answer], _POLL_SECONDS).done:
            if cancellation.cancelled:
                answer.cancel()
                return None
        return None if answer.cancelled() or answer.exception() else answer.result()

    def ask(self, question: Question, cancellation: Cancellation) -> bool:
        actions = [types.MessageActionItem(_ALLOW), types.MessageActionItem("Deny")]
        params = types.ShowMessageRequestParams(types.MessageType.Warning, question.text, actions)
        chosen = self.request(types.WINDOW_SHOW_MESSAGE_REQUEST, params, cancellation)
        return chosen is not None and chosen.title == _ALLOW

    def ended(self, result: ToolResult, record: Record) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._announce, result, record)

    def _announce(self, result: ToolResult, record: Record) -> None:
        for listener in self.listeners:
            listener(result, record)
