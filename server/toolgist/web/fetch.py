"""One request and its redirects, within limits on time and size."""

import threading
import time
from collections.abc import Sequence

import httpx
from attrs import evolve, frozen

from toolgist.core.cancellation import Cancellation, CancelledError
from toolgist.web.connection import Connection, proxy_note
from toolgist.web.inflate import CODINGS, inflate
from toolgist.web.reply import MAX_BODY_BYTES, MAX_REDIRECTS, RefusedError, Reply, WebError
from toolgist.web.requests import redirected

__all__ = ["Fetched", "fetch"]

_POLL_SECONDS = 0.02


@frozen
class Fetched:
    reply: Reply | None
    """As much as arrived. `None` only with an error."""
    error: Exception | None
    """A `WebError`, `TimeoutError` or `CancelledError`."""


def fetch(
    request: httpx.Request, allow_hosts: Sequence[str], seconds: float, cancellation: Cancellation
) -> Fetched:
    """Works on another thread, since nothing can interrupt the look-up of a name."""
    deadline = time.monotonic() + seconds
    # Longer than the wait below, so that running out of time always reads the same.
    transfer = _Transfer(request, Connection(allow_hosts, seconds + 1))
    transfer.start()
    while not transfer.ended.wait(_POLL_SECONDS):
        if cancellation.cancelled or time.monotonic() > deadline:
            reply = transfer.reply
            reply = reply and evolve(reply, body=reply.body[:], is_cut=True)
            transfer.connection.hang_up()
            if cancellation.cancelled:
                return Fetched(reply, CancelledError())
            # A firewall that wants a proxy often drops the attempt without a word.
            is_blocked = not transfer.connection.has_connected
            return Fetched(
                reply, TimeoutError(f"no connection{proxy_note()}" if is_blocked else "")
            )
    if transfer.error and not isinstance(transfer.error, WebError):
        raise transfer.error
    return Fetched(transfer.reply, transfer.error)


class _Transfer(threading.Thread):
    def __init__(self, request: httpx.Request, connection: Connection) -> None:
        super().__init__(name="fetch", daemon=True)
        self.connection = connection
        self.ended = threading.Event()
        self.reply: Reply | None = None
        self.error: Exception | None = None
        self._request = request

    def run(self) -> None:
        try:
            self._follow()
        except httpx.TransportError as error:
            self.error = WebError(self._explained(error))
        except Exception as error:
            self.error = error
        if self.reply and self.error:
            self.reply.is_cut = True
        self.ended.set()

    def _follow(self) -> None:
        for redirects in range(MAX_REDIRECTS + 1):
            try:
                with self.connection.send(self._request) as response:
                    if (following := self._following(response)) is None:
                        self._receive(response, redirects)
                        return
            except RefusedError as error:
                lead = f"redirected to {self._request.url}, but " if redirects else ""
                raise RefusedError(f"{lead}{error}") from None
            self._request = following
        raise WebError(f"stopped after {MAX_REDIRECTS} redirects, before {self._request.url}")

    def _following(self, response: httpx.Response) -> httpx.Request | None:
        if not response.has_redirect_location:
            return None
        return redirected(self._request, response.status_code, response.headers["location"])

    def _receive(self, response: httpx.Response, redirects: int) -> None:
        reply = Reply(
            url=str(self._request.url),
            status=response.status_code,
            reason=httpx.codes.get_reason_phrase(response.status_code),
            headers=response.headers,
            redirects=redirects,
        )
        coding = response.headers.get("content-encoding", "").strip().lower()
        is_plain = coding in ("", "identity", "none", "utf-8")  # The last two are common slips.
        reply.is_opaque = reply.has_binary_type or not (is_plain or coding in CODINGS)
        self.reply = reply
        for piece in inflate(response.iter_raw()) if coding in CODINGS else response.iter_raw():
            room = MAX_BODY_BYTES - reply.size
            reply.size += min(len(piece), room)
            if not reply.is_opaque:
                reply.body += piece[:room]
            if len(piece) > room:
                reply.is_cut = True
                return

    def _explained(self, error: httpx.TransportError) -> str:
        host, cause = self._request.url.netloc.decode(), str(error) or type(error).__name__
        if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
            return f"could not connect to {host}: {cause}{proxy_note()}"
        return f"the connection to {host} failed: {cause}"
