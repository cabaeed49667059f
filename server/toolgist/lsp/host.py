"""Carries the engine's questions from its worker threads to the client."""

import asyncio
import uuid
from concurrent.futures import wait
from typing import Any

from lsprotocol import types

from toolgist.core.cancellation import Cancellation
from toolgist.engine.call import Call
from toolgist.engine.consent import Question
from toolgist.lsp.protocol import Protocol
from toolgist_protocol import ApproveToolParams, to_wire
from toolgist_protocol.methods import APPROVE_TOOL

__all__ = ["EditorHost"]

_ALLOW = "Allow"
_POLL_SECONDS = 0.05


class EditorHost:
    def __init__(self, protocol: Protocol, loop: asyncio.AbstractEventLoop) -> None:
        self._protocol = protocol
        self._loop = loop

    def request(self, method: str, params: Any, cancellation: Cancellation) -> Any:
        """The client's answer; `None` if it gave an error, or the call was cancelled first."""

        request_id = str(uuid.uuid4())

        async def send() -> Any:
            try:
                return await self._protocol.send_request_async(method, params, request_id)
            except asyncio.CancelledError:  # So that the client can close its dialog.
                self._protocol.notify_plainly(types.CANCEL_REQUEST, {"id": request_id})
                raise

        answer = asyncio.run_coroutine_threadsafe(send(), self._loop)
        while not wait([answer], _POLL_SECONDS).done:
            if cancellation.cancelled:
                answer.cancel()
                return None
        return None if answer.cancelled() or answer.exception() else answer.result()

    def ask(self, call: Call, question: Question) -> bool:
        if self._draws_approvals():
            asked = ApproveToolParams(
                tool_call_id=call.request.tool_call_id,
                tool=call.request.tool,
                arguments=dict(call.request.arguments),
                question=question.text,
                diff=question.diff,
            )
            answer = self.request(APPROVE_TOOL.name, to_wire(asked), call.cancellation)
            return getattr(answer, "approved", None) is True
        actions = [types.MessageActionItem(_ALLOW), types.MessageActionItem("Deny")]
        params = types.ShowMessageRequestParams(types.MessageType.Warning, question.text, actions)
        chosen = self.request(types.WINDOW_SHOW_MESSAGE_REQUEST, params, call.cancellation)
        return chosen is not None and chosen.title == _ALLOW

    def _draws_approvals(self) -> bool:
        match self._protocol.client_capabilities.experimental:
            case {"toolgist": {"approval": True}}:
                return True
        return False
