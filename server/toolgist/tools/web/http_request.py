"""The `http_request` tool."""

from collections.abc import Iterator
from typing import Any, ClassVar

from attrs import evolve, frozen

from toolgist.core.errors import ToolError
from toolgist.core.outcome import Ending, Outcome, Summarized
from toolgist.core.tool import Context, Tool
from toolgist.tools.arguments import argument
from toolgist.tools.borrowed import TIMEOUTS, only, seconds
from toolgist.tools.web.failures import failure
from toolgist.web.reply import MAX_BODY_BYTES, MAX_HTML_CHARS, Content, Reply, WebError

__all__ = ["TOOL"]

DEFAULT_TIMEOUT_SECONDS = 30
_MAX_TIMEOUT_SECONDS = 3600
_TELLING_HEADERS = ("Location", "Retry-After", "WWW-Authenticate", "Allow")
_METHODS_FOR_HEADERS = ("HEAD", "OPTIONS")


@frozen(kw_only=True)
class Arguments:
    url: str = argument("An http or https URL", aliases=["uri"])
    method: str = argument("Default GET, or POST with a body. HEAD shows the headers", default="")
    headers: dict[str, Any] | None = argument("Names and values", default=None)  # noqa: RUF009
    body: str | None = argument(
        "Text to send", default=None, aliases=["data", "json"], takes_json=True
    )
    timeout_seconds: float = argument(
        f"Default {DEFAULT_TIMEOUT_SECONDS}",
        default=DEFAULT_TIMEOUT_SECONDS,
        minimum=0.001,
        convert=seconds,
    )
    BORROWED: ClassVar = {
        **TIMEOUTS,
        "follow_redirects": only(True, otherwise="redirects are followed"),
        "format": only("markdown", "text", otherwise="a page comes back as Markdown"),
    }


def run(arguments: Arguments, context: Context) -> Outcome:
    from toolgist.web import content, fetch, requests  # httpx and bs4 are slow to import.

    method = arguments.method.strip().upper() or ("POST" if arguments.body else "GET")
    try:
        request = requests.first_request(
            arguments.url, method, arguments.headers or {}, arguments.body
        )
    except WebError as error:
        raise ToolError(f"http_request: {error}") from None
    limit = min(arguments.timeout_seconds, _MAX_TIMEOUT_SECONDS)
    fetched = fetch.fetch(request, context.settings.allow_hosts, limit, context.cancellation)
    if (reply := fetched.reply) is None:
        return failure(fetched.error, limit)
    if method in _METHODS_FOR_HEADERS:
        context.output.write("".join(f"{name}: {value}\n" for name, value in reply.headers.items()))
    body = content.read_content(
        reply, context.settings.fallback_encoding, context.cancellation.check
    )
    context.output.write(body.text)
    if fetched.error:
        outcome = failure(fetched.error, limit)
        cause = outcome.ending.verdict or f"Error: {outcome.error}"
        outcome = evolve(outcome, ending=Ending(f"{cause}; {reply.status_line}, body incomplete"))
    elif reply.status >= 400:
        outcome = Outcome(
            status="failed", error=reply.status_line, ending=Ending(reply.status_line)
        )
    else:
        outcome = Outcome(ending=Ending(reply.status_line))
    return evolve(
        outcome,
        display=Summarized(outcome.ending.verdict if outcome.error else None),
        facts=body,
        fields={"status_code": reply.status, "content_type": reply.media_type, "url": reply.url},
        notes=list(_notes(reply, body, is_whole=not fetched.error)),
    )


def _notes(reply: Reply, content: Content, *, is_whole: bool) -> Iterator[str]:
    if reply.is_cut and is_whole:
        yield f"Stopped at the size limit of {MAX_BODY_BYTES >> 20} MiB; the rest was not fetched"
    if content.is_cut:
        yield f"Only the first {MAX_HTML_CHARS} characters of the page's HTML were read"
    if reply.redirects:
        yield f"Redirected to {reply.url}"
    if reply.status in (301, 302, 307, 308) and "location" in reply.headers:
        yield "The redirect was not followed, since the body would go to another origin"
    if content.kind == "html" and content.text.strip() == content.title:
        yield "The page has no readable text; it may need JavaScript"
    for name in _TELLING_HEADERS:
        if value := reply.headers.get(name):
            yield f"{name}: {value}"
    if 'rel="next"' in reply.headers.get("link", ""):
        yield f"Link: {reply.headers['link']}"


TOOL = Tool(
    name="http_request",
    description=(
        "Make an HTTP request. A page comes back as readable text, large JSON as a summary, binary"
        " data as its type and size. Local and private hosts need the user's allowHosts setting."
    ),
    arguments=Arguments,
    run=run,
    permission="network",
)
