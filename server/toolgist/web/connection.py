"""Sends requests, each to an address that was judged first, and can hang up from another thread."""

import contextlib
import os
import socket
import threading
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import httpx

from toolgist.web.addresses import refusal
from toolgist.web.reply import RefusedError, WebError
from toolgist.web.requests import port_of

__all__ = ["Connection", "proxy_note"]

_NEXT_ADDRESS_SECONDS = 4
"""How long one address may keep the host's others waiting."""


def proxy_note() -> str:
    """To end the error of a failed connection, where the user may expect a proxy to be used."""
    names = ("HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy")
    name = next(filter(os.environ.get, names), None)
    return f"; {name} is set, but the web tools use no proxy (curl in bash does)" if name else ""


class Connection:
    """Uses no proxy: one would choose the address itself, where it cannot be judged."""

    def __init__(self, allow_hosts: Sequence[str], seconds: float) -> None:
        self.has_connected = False
        self._allow_hosts = allow_hosts
        self._seconds = seconds
        self._lock = threading.Lock()
        self._socket: socket.socket | None = None
        self._has_hung_up = False

    @contextlib.contextmanager
    def send(self, request: httpx.Request) -> Iterator[httpx.Response]:
        """The response, with its body still to be read."""
        *others, last = self._addresses(request.url)
        # Loading the certificates takes longer than a whole local request.
        with httpx.HTTPTransport(verify=request.url.scheme == "https") as transport:
            try:
                for address in others:
                    with contextlib.suppress(httpx.ConnectError, httpx.ConnectTimeout):
                        pinned = self._pinned(request, address, _NEXT_ADDRESS_SECONDS)
                        response = transport.handle_request(pinned)
                        break
                else:
                    response = transport.handle_request(self._pinned(request, last, self._seconds))
                yield response
            finally:
                self._watch(None)

    def hang_up(self) -> None:
        """Wakes a read or write that is waiting. Nothing more is sent after this."""
        with self._lock, contextlib.suppress(OSError):
            self._has_hung_up = True
            if self._socket:
                self._socket.shutdown(socket.SHUT_RDWR)

    def _addresses(self, url: httpx.URL) -> list[str]:
        host, port = url.raw_host.decode(), port_of(url)
        try:
            found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError) as error:
            raise WebError(f"could not look up {host}: {error}{proxy_note()}") from None
        addresses = [str(entry[4][0]) for entry in found]
        reasons = {each: refusal(host, port, each, self._allow_hosts) for each in addresses}
        if allowed := [address for address, reason in reasons.items() if reason is None]:
            return allowed
        raise RefusedError(reasons[addresses[0]])

    def _pinned(self, request: httpx.Request, address: str, seconds: float) -> httpx.Request:
        """Names the address itself, since a second look-up could give another."""
        return httpx.Request(
            request.method,
            request.url.copy_with(host=address),
            headers=request.headers,
            stream=request.stream,
            extensions={
                "sni_hostname": request.url.raw_host.decode(),  # The certificate must match it.
                "timeout": {"connect": seconds},
                "trace": self._trace,
            },
        )

    def _trace(self, event: str, details: Mapping[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            self.has_connected = True
            # A copy, since TLS takes the original over.
            self._watch(details["return_value"].get_extra_info("socket").dup())
            if self._has_hung_up:
                self.hang_up()

    def _watch(self, current: socket.socket | None) -> None:
        with self._lock:
            if self._socket:
                self._socket.close()
            self._socket = current
