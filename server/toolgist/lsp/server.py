"""The language server: its lifecycle, its settings, its engine and its questions to the client."""

import asyncio
import logging
import os
import re
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcRequestCancelled
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path
from pygls.workspace import Workspace

from toolgist import __version__
from toolgist.context.entries import MessageError
from toolgist.core.cancellation import Cancellation, CancelledError
from toolgist.engine import Engine
from toolgist.engine.call import Call
from toolgist.engine.consent import Question
from toolgist.engine.dispatch import Dispatcher
from toolgist.lsp.protocol import Protocol
from toolgist.lsp.transport import Outbox
from toolgist.settings import Settings
from toolgist.settings.layers import apply_layer, setting_warnings, with_defaults
from toolgist.store.errors import StoreError, UnknownResultError
from toolgist.system.folders import state_folder
from toolgist.system.processes import is_alive
from toolgist.text.patterns import PatternError
from toolgist_protocol import ApproveToolParams, to_wire
from toolgist_protocol.methods import APPROVE_TOOL

__all__ = ["Server"]

logger = logging.getLogger(__name__)

T = TypeVar("T")

_ANSWER_SECONDS = 3
_ALLOW = "Allow"
_POLL_SECONDS = 0.05


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self, settings: Settings, problems: Sequence[str], outbox: Outbox) -> None:
        """`problems` are those of the settings so far, to be shown once a client is there."""
        # Whole texts, because pygls applies ranges to lines that it also splits at form feeds.
        sync = types.TextDocumentSyncKind.Full
        super().__init__("toolgist", __version__, sync, protocol_cls=Protocol)
        self.outbox = outbox
        self.protocol.send_frame = outbox.put
        self._loop = asyncio.get_running_loop()
        self.engine = Engine(settings, [Path.cwd()], state_folder())
        self.engine.source = "editor"
        self.dispatcher = Dispatcher(outbox.wait_for_room)
        self.client_pid: int | None = None
        self.has_folders = asyncio.Event()
        self._settings_at_start = settings
        self._problems = list(problems)
        self._register_lifecycle()

    @property
    def position_encoding(self) -> str:
        return self.workspace.position_encoding or "utf-16"

    async def offload(self, work: Callable[[], T], *, is_quick: bool = False) -> T:
        """Runs `work` off the event loop, and turns its expected errors into JSON-RPC's."""
        try:
            return await self.dispatcher.run(work, is_quick=is_quick)
        except (UnknownResultError, PatternError) as error:
            raise JsonRpcInvalidParams(str(error)) from None
        except MessageError as error:
            raise JsonRpcInvalidParams(f"invalid params: {error}") from None
        except StoreError as error:
            raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from None
        except CancelledError:
            raise JsonRpcRequestCancelled from None

    async def wind_down(self, *, but: object = None) -> None:
        """Stops every command, and waits a little for the replies that are still owed."""
        unanswered = self.protocol.unanswered
        for cancellation in unanswered.values():
            cancellation.cancel()
        await asyncio.to_thread(self.engine.stop)
        for _ in range(_ANSWER_SECONDS * 100):
            if unanswered.keys() <= {but}:
                return
            await asyncio.sleep(0.01)

    def ask_client(self, method: str, params: Any, cancellation: Cancellation) -> Any:
        """Blocks a worker for the answer, which is `None` after an error or a cancellation."""
        request_id = str(uuid.uuid4())

        async def send() -> Any:
            try:
                return await self.protocol.send_request_async(method, params, request_id)
            except asyncio.CancelledError:  # So that the client can close its dialog.
                self.protocol.notify_plainly(types.CANCEL_REQUEST, {"id": request_id})
                raise

        answer = asyncio.run_coroutine_threadsafe(send(), self._loop)
        while not wait([answer], _POLL_SECONDS).done:
            if cancellation.cancelled:
                answer.cancel()
                return None
        return None if answer.cancelled() or answer.exception() else answer.result()

    def approves(self, call: Call, question: Question) -> bool:
        if self._draws_approvals():
            asked = ApproveToolParams(
                tool_call_id=call.request.tool_call_id,
                tool=call.request.tool,
                arguments=dict(call.request.arguments),
                question=question.text,
                diff=question.diff,
            )
            answer = self.ask_client(APPROVE_TOOL.name, to_wire(asked), call.cancellation)
            return getattr(answer, "approved", None) is True
        actions = [types.MessageActionItem(_ALLOW), types.MessageActionItem("Deny")]
        params = types.ShowMessageRequestParams(types.MessageType.Warning, question.text, actions)
        chosen = self.ask_client(types.WINDOW_SHOW_MESSAGE_REQUEST, params, call.cancellation)
        return chosen is not None and chosen.title == _ALLOW

    def _draws_approvals(self) -> bool:
        match self.protocol.client_capabilities.experimental:
            case {"toolgist": {"approval": True}}:
                return True
        return False

    def report_server_error(self, error: Exception, source: Any) -> None:
        logger.error("%s", error)

    def _register_lifecycle(self) -> None:
        @self.feature(types.INITIALIZE)
        def initialize(params: types.InitializeParams) -> None:
            # A client in another container has a process id that means nothing here.
            if (pid := params.process_id or 0) > 0 and is_alive(pid):
                self.client_pid = pid
            self._adopt_folders()
            self._configure(params.initialization_options)

        @self.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
        def folders_changed(_: types.DidChangeWorkspaceFoldersParams) -> None:
            self._adopt_folders()

        @self.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
        def configuration_changed(params: types.DidChangeConfigurationParams) -> None:
            self._configure(params.settings)

        @self.feature(types.SHUTDOWN)
        async def shutdown(_: None) -> None:
            await self.wind_down(but=self.protocol.msg_id)

    def _adopt_folders(self) -> None:
        problems: list[str] = []
        self.engine.folders = _workspace_roots(self.workspace, problems)
        self.has_folders.set()
        self._warn(problems)

    def _configure(self, given: Any) -> None:
        problems, self._problems = self._problems, []
        layer = given.get("toolgist", given) if isinstance(given, dict) else given
        if isinstance(layer, dict):
            settings = with_defaults(self.engine.settings, layer, self._settings_at_start)
            self.engine.settings = apply_layer(settings, layer, problems)
        elif layer:
            problems.append("the settings must be an object")
        self._warn([*problems, *setting_warnings(self.engine.settings)])

    def _warn(self, problems: Sequence[str]) -> None:
        for problem in problems:
            logger.warning("%s", problem)
            message = types.ShowMessageParams(types.MessageType.Warning, f"toolgist: {problem}")
            self.window_show_message(message)


def _workspace_roots(workspace: Workspace, problems: list[str]) -> list[Path]:
    """Each folder that cannot be used adds a problem, since tools would else act elsewhere."""
    uris = [folder.uri for folder in workspace.folders.values()]
    roots, foreign = [], []
    for uri in uris or filter(None, [workspace.root_uri]):
        if (root := _path(uri)) is None:
            foreign.append(uri)
            continue
        roots.append(root)
        if not os.path.isdir(root):
            problems.append(f"the workspace folder {root} is not a folder on this machine")
    roots = roots or [Path.cwd().resolve()]
    problems += [
        f"the workspace folder {uri[:200]} is not a local one, so tools work in {roots[0]}"
        for uri in foreign
    ]
    return roots


def _path(uri: str) -> Path | None:
    local = re.sub(r"(?i)^file://localhost/", "file:///", uri)
    path = uri if os.path.isabs(uri) else to_fs_path(local)
    return Path(os.path.realpath(path)) if path and "\0" not in path else None
