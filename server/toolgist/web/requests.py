"""Builds a request from what a model wrote, and the next one from a redirect. No I/O."""

import base64
import json
import re
from collections.abc import Mapping

import httpx

from toolgist import __version__
from toolgist.web.reply import WebError

__all__ = ["first_request", "port_of", "redirected"]

_PORTS = {"http": 80, "https": 443}
_FORM = re.compile(r"[\w.%\[\]-]++=[^\s&]*+(?:&[\w.%\[\]-]++=[^\s&]*+)*+")
_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_BARE_HOST = re.compile(r"(?P<host>[\w.-]+|\[[\w:.]+\])(?P<port>:\d+)?(?:[/?#]|$)")
_DEFAULT_HEADERS = {"User-Agent": f"toolgist/{__version__}", "Accept": "*/*"}
_OWN_HEADERS = ("content-length", "transfer-encoding")
_PUBLIC_HEADERS = frozenset({"accept", "accept-encoding", "accept-language", "range", "user-agent"})
"""All that follows a redirect to another origin: any other header may be a credential."""


def first_request(
    url: str, method: str, headers: Mapping[str, object], body: str | None
) -> httpx.Request:
    if not _TOKEN.fullmatch(method):
        raise WebError("`method` must be an HTTP method, such as GET or POST")
    target = _parsed(_with_scheme(url.strip()))
    sent = httpx.Headers(_DEFAULT_HEADERS, encoding="utf-8")
    if target.userinfo:
        credentials = base64.b64encode(f"{target.username}:{target.password}".encode())
        sent["Authorization"] = f"Basic {credentials.decode()}"
    if body and _is_json(body):
        sent["Content-Type"] = "application/json"
    elif body and _FORM.fullmatch(body):
        sent["Content-Type"] = "application/x-www-form-urlencoded"
    for name, value in headers.items():
        text = value if isinstance(value, str) else json.dumps(value)
        if not _TOKEN.fullmatch(name) or isinstance(value, dict | list) or not text.isprintable():
            raise WebError(f"`headers` must map names to one line of text each, unlike {name!r}")
        if value is not None and name.lower() not in _OWN_HEADERS:
            sent[name] = text.strip()
    sent["Accept-Encoding"] = "gzip, deflate"  # What can be inflated a little at a time.
    return httpx.Request(method, target.copy_with(userinfo=b""), headers=sent, content=body)


def redirected(request: httpx.Request, status: int, location: str) -> httpx.Request | None:
    """`None` for a redirect that would hand the request's body to another origin."""
    try:
        url = _parsed(str(request.url.join(location))).copy_with(userinfo=b"")
    except (WebError, httpx.InvalidURL, ValueError) as error:
        raise WebError(f"redirected to {location}: {error}") from None
    method, body = request.method, request.content
    headers = request.headers.raw
    if (status == 303 and method != "HEAD") or (status in (301, 302) and method == "POST"):
        method, body = "GET", b""
        headers = [pair for pair in headers if not pair[0].lower().startswith(b"content-")]
    if not _is_same_origin(request.url, url):
        if body:
            return None
        headers = [pair for pair in headers if pair[0].decode().lower() in _PUBLIC_HEADERS]
    return httpx.Request(method, url, headers=headers, content=body)


def port_of(url: httpx.URL) -> int:
    return url.port or _PORTS[url.scheme]


def _with_scheme(url: str) -> str:
    """As a browser takes `example.com/docs` and `localhost:3000`."""
    if not (bare := _BARE_HOST.match(url)):
        return url
    is_plain = bare["port"] not in (None, ":443") or bare["host"] == "localhost"
    return f"http://{url}" if is_plain else f"https://{url}"


def _parsed(url: str) -> httpx.URL:
    try:
        parsed = httpx.URL(url)
        host, port = parsed.host, parsed.port
    except (httpx.InvalidURL, ValueError) as error:
        raise WebError(f"the URL is not valid: {error}") from None
    if parsed.scheme not in _PORTS or not host:
        raise WebError("the URL must start with http:// or https:// and name a host")
    if port is not None and not 0 < port < 1 << 16:
        raise WebError(f"the URL is not valid: there is no port {port}")
    return parsed


def _is_same_origin(old: httpx.URL, new: httpx.URL) -> bool:
    """Or the same host, upgraded to HTTPS."""
    before, after = (old.scheme, port_of(old)), (new.scheme, port_of(new))
    is_upgrade = (before, after) == (("http", 80), ("https", 443))
    return old.host == new.host and (before == after or is_upgrade)


def _is_json(body: str) -> bool:
    try:
        return isinstance(json.loads(body), dict | list)
    except (ValueError, RecursionError):
        return False
