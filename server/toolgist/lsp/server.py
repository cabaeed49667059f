"""The language server: its lifecycle, its settings and its engine."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcRequestCancelled
from pygls.lsp.server import LanguageServer

from toolgist import __version__
from toolgist.core.cancellation import CancelledError
from toolgist.engine import Engine
from toolgist.engine.dispatch import Dispatcher
from toolgist.lsp.host import EditorHost
from toolgist.lsp.outbox import Outbox
from toolgist.lsp.protocol import Protocol
from toolgist.lsp.roots import workspace_roots
from toolgist.settings import Settings
from toolgist.settings.layers import apply_layer, setting_warnings, with_defaults
from toolgist.store.errors import StoreError, UnknownResultError
from toolgist.system.folders import state_folder
from toolgist.system.processes import is_alive
from toolgist.text.patterns import PatternError

__all__ = ["Server"]

logger = logging.getLogger(__name__)

T = TypeVar("T")

_ANSWER_SECONDS = 3


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self, settings: Settings, problems: Sequence[str], outbox: Outbox) -> None:
        """`problems` are those of the settings so far, to be shown once a client is there."""
        # Whole texts, because pygls applies ranges to lines that it also splits at form feeds.
        sync = types.TextDocumentSyncKind.Full
        super().__init__("toolgist", __version__, sync, protocol_cls=Protocol)
        self.outbox = outbox
        self.protocol.send_frame = outbox.put
        self.host = EditorHost(self.protocol, asyncio.get_running_loop())
        self.engine = Engine(settings, [Path.cwd()], state_folder())
        self.engine.source = "editor"
        self.dispatcher = Dispatcher(outbox.wait_for_room)
        self.client_pid: int | None = None
        self.has_folders = asyncio.Event()
        self._settings_at_start = settings
        self._problems = list(problems)
        self._register_lifecycle()

    async def offload(self, work: Callable[[], T], *, is_quick: bool = False) -> T:
        """Runs `work` off the event loop, and turns its expected errors into JSON-RPC's."""
        try:
            return await self.dispatcher.run(work, is_quick=is_quick)
        except (UnknownResultError, PatternError) as error:
            raise JsonRpcInvalidParams(str(error)) from None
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
        self.engine.folders = workspace_roots(self.workspace, problems)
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
