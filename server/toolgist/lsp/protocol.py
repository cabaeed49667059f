"""pygls's dispatch, mended so that every request gets exactly one reply."""

import asyncio
import logging
import re
from collections.abc import Callable, Generator
from concurrent.futures import Future
from typing import Any, Literal

import attrs
import cattrs
from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInternalError,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcMethodNotFound,
    JsonRpcServerNotInitialized,
)
from pygls.protocol import LanguageServerProtocol, lsp_method

from toolgist.core.cancellation import Cancellation
from toolgist.lsp.codec import LargeOutput, dumps
from toolgist.lsp.transport import frame
from toolgist_protocol import Json, to_wire
from toolgist_protocol.converter import WireError, from_wire
from toolgist_protocol.methods import REQUESTS, VERSION

__all__ = ["Protocol"]

logger = logging.getLogger(__name__)

RequestId = int | str
_DISPENSABLE = ("capabilities", "clientInfo", "locale", "trace")
_MAX_PRUNED_DEPTH = 4


class Protocol(LanguageServerProtocol):
    """Runs on the event loop. Requests are cancelled through their `Cancellation`."""

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.state: Literal["new", "serving", "shut down"] = "new"
        self.unanswered: dict[RequestId, Cancellation] = {}
        self.send_frame: Callable[[bytes], None] = lambda _: None
        self.on_exit: Callable[[], None] = lambda: None

    @property
    def cancellation(self) -> Cancellation:
        """The cancellation of the request that is being handled."""
        request_id = self.msg_id
        return (None if request_id is None else self.unanswered.get(request_id)) or Cancellation()

    def receive(self, message: Any, on_done: Callable[[], None]) -> None:
        """Calls `on_done` once the message has been dealt with, and a request answered."""
        self._receive(message)
        request_id = message.get("id") if isinstance(message, dict) else None
        if isinstance(request_id, RequestId) and (future := self._request_futures.get(request_id)):
            future.add_done_callback(lambda _: on_done())
        else:
            on_done()

    def _receive(self, message: Any) -> None:
        if not isinstance(message, dict):
            problem = "batches are not supported" if isinstance(message, list) else "not an object"
            return self.refuse(None, JsonRpcInvalidRequest(f"invalid request: {problem}"))
        request_id, method = message.get("id"), message.get("method")
        if "id" in message and type(request_id) not in (int, str):
            if method is None and "error" in message:
                return None
            return self.refuse(None, JsonRpcInvalidRequest("`id` must be an integer or a string"))
        if method is None and "id" in message and ("result" in message or "error" in message):
            return self._receive_response(message)
        if message.get("jsonrpc") != "2.0" or not isinstance(method, str):
            problem = 'a request needs `jsonrpc` "2.0" and a `method`'
            return self.refuse(request_id, JsonRpcInvalidRequest(problem))
        try:
            if request_id is None:
                return self._receive_notification(method, message)
            return self._receive_request(request_id, method, message)
        except JsonRpcException as error:
            if request_id is None:
                return logger.warning("ignored %s: %s", method, error.message)
            return self.refuse(request_id, error)

    def refuse(self, request_id: Any, error: JsonRpcException) -> None:
        problem = {"code": error.code, "message": error.message}
        self._send_data({"jsonrpc": "2.0", "id": request_id, "error": problem})

    def notify_plainly(self, method: str, params: Any) -> None:
        """For toolgist's own types, which pygls's converter would strip of their defaults."""
        self._send_data({"jsonrpc": "2.0", "method": method, "params": to_wire(params)})

    @lsp_method(types.INITIALIZE)
    def lsp_initialize(
        self, params: types.InitializeParams
    ) -> Generator[Any, Any, types.InitializeResult]:
        result = yield from super().lsp_initialize(params)
        result.capabilities.experimental = {"toolgist": {"version": VERSION}}
        if result.capabilities.workspace:  # pygls serves the request, but does not say so.
            content = types.TextDocumentContentOptions(schemes=["toolgist"])
            result.capabilities.workspace.text_document_content = content
        self.state = "serving"
        return result

    def _receive_request(self, request_id: RequestId, method: str, message: Json) -> None:
        if self.state == "new" and method != types.INITIALIZE:
            raise JsonRpcServerNotInitialized("the first request must be `initialize`")
        if self.state == "shut down":
            raise JsonRpcInvalidRequest("the daemon has been shut down")
        if self.state == "serving" and method == types.INITIALIZE:
            raise JsonRpcInvalidRequest("the daemon is already initialized")
        is_served = method in self.fm.features or method in self.fm.builtin_features
        if not is_served or not (method in REQUESTS or self.get_result_type(method)):
            raise JsonRpcMethodNotFound(f"unknown method {method[:100]!r}")
        params = self._params(method, message)
        if method == types.SHUTDOWN:
            self.state = "shut down"
        self.unanswered[request_id] = Cancellation()
        self._handle_request(request_id, method, params)

    def _receive_notification(self, method: str, message: Json) -> None:
        params = message.get("params")
        if method == types.EXIT:
            self.on_exit()
        elif method == types.CANCEL_REQUEST:
            wanted = params.get("id") if isinstance(params, dict) else None
            if isinstance(wanted, RequestId) and wanted in self.unanswered:
                self.unanswered[wanted].cancel()
        elif self.state == "serving" and self._is_notification(method):
            self._handle_notification(method, self._params(method, message))

    def _is_notification(self, method: str) -> bool:
        return bool(self.get_message_type(method)) and not self.get_result_type(method)

    def _receive_response(self, message: Json) -> None:
        request_id = message["id"]
        if request_id not in self._result_types:
            return  # Not a request of ours; pygls would take it for the end of one of the client's.
        try:
            self.handle_message(self.structure_message(message))
        except JsonRpcException as error:
            self._handle_response(request_id, error=error.to_response_error())

    def _params(self, method: str, message: Json) -> Any:
        if method in REQUESTS:
            return _own_params(method, message.get("params"))
        if method == types.SHUTDOWN:
            return None
        kind = self.get_message_type(method) or dict
        return _standard_params(method, message, lambda data: self._converter.structure(data, kind))

    def _execute_handler(self, msg_id: RequestId, *args: Any, **kwargs: Any) -> None:
        super()._execute_handler(msg_id, *args, **kwargs)
        # pygls keeps the future of each notification's handler for ever.
        if future := self._request_futures.get(msg_id):
            future.add_done_callback(lambda _: self._request_futures.pop(msg_id, None))

    def _send_handler_result(self, future: Future[Any], *, msg_id: RequestId) -> None:
        self.unanswered.pop(msg_id, None)
        try:
            self._send_data({"jsonrpc": "2.0", "id": msg_id, "result": future.result()})
        except JsonRpcException as error:
            self.refuse(msg_id, error)
        except (Exception, asyncio.CancelledError) as error:
            logger.exception("request %r failed", msg_id)
            self.refuse(msg_id, JsonRpcInternalError(f"{type(error).__name__}: {error}"))

    def _send_data(self, data: Any) -> None:
        self.send_frame(frame(dumps(data, self._serialize_message)))


def _own_params(method: str, given: Any) -> Any:
    output = given.get("output") if isinstance(given, dict) else None
    try:
        if isinstance(output, LargeOutput):
            params = from_wire({**given, "output": ""}, REQUESTS[method].params)
            return attrs.evolve(params, output=output)
        return from_wire({} if given is None else given, REQUESTS[method].params)
    except WireError as error:
        raise JsonRpcInvalidParams(f"invalid params for {method}: {error}") from None


def _standard_params(method: str, message: Json, structure: Callable[[Json], Any]) -> Any:
    """`structure` reads a whole message, as lsprotocol does."""
    try:
        try:
            return structure(message).params
        except Exception:
            if method != types.INITIALIZE or not isinstance(message.get("params"), dict):
                raise
        return structure(_without_the_unknown(message, structure)).params
    except Exception as error:
        problems = "; ".join(cattrs.transform_error(error)[:5]).replace("$.params", "$")
        in_camel_case = re.sub(r"_(\w)", lambda letter: letter[1].upper(), problems)
        raise JsonRpcInvalidParams(f"invalid params for {method}: {in_camel_case}") from None


def _without_the_unknown(message: Json, structure: Callable[[Json], Any]) -> Json:
    """A newer editor announces values that lsprotocol refuses. LSP says to ignore them."""

    def is_valid(part: Json) -> bool:
        try:
            structure({**message, "params": {"capabilities": {}, **part}})
        except Exception:
            return False
        return True

    given = message["params"]
    dispensable = {name: given[name] for name in _DISPENSABLE if name in given}
    needed = {name: value for name, value in given.items() if name not in dispensable}
    kept = _valid_parts(dispensable, is_valid, _MAX_PRUNED_DEPTH)
    return {**message, "params": needed | kept}


def _valid_parts(table: Json, is_valid: Callable[[Json], bool], depth: int) -> Json:
    def valid_part(name: str, value: Any) -> Json:
        if is_valid({name: value}):
            return {name: value}
        if not (isinstance(value, dict) and depth):
            return {}
        pruned = {name: _valid_parts(value, lambda part: is_valid({name: part}), depth - 1)}
        return pruned if is_valid(pruned) else {}

    return {key: kept for item in table.items() for key, kept in valid_part(*item).items()}
