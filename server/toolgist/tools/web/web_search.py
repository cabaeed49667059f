"""The `web_search` tool."""

import time
from collections.abc import Iterator

from attrs import evolve, frozen

from toolgist.core.cancellation import CancelledError
from toolgist.core.errors import ToolError
from toolgist.core.outcome import Outcome
from toolgist.core.tool import Context, Tool
from toolgist.tools.arguments import argument
from toolgist.tools.web.failures import failure
from toolgist.web.reply import WebError
from toolgist.web.searxng import SearchPage, page_url, read_results

__all__ = ["TOOL"]

DEFAULT_COUNT = 8
TIMEOUT_SECONDS = 30
_MAX_PAGES = 5
_FULL_PAGE_HITS = 10
"""A page with fewer is taken to be the last."""
_ADVICE = {403: "; add json to search.formats in its settings.yml", 429: "; its limiter is on"}


@frozen(kw_only=True)
class Arguments:
    query: str = argument("What to search for", aliases=["q", "search_term"])
    count: int = argument(
        f"How many results; default {DEFAULT_COUNT}",
        default=DEFAULT_COUNT,
        aliases=["limit", "max_results", "num_results"],
        minimum=1,
    )


def run(arguments: Arguments, context: Context) -> Outcome:
    if not context.settings.search_url:
        raise ToolError("web_search needs the setting searchUrl: a SearXNG server's base URL")
    if not arguments.query.strip():
        raise ToolError('web_search: `query` is empty. A valid call: {"query": "..."}')
    try:
        results = _search(context.settings.search_url, arguments, context)
    except WebError as error:
        raise ToolError(f"the search server at searchUrl failed: {error}") from None
    except (TimeoutError, CancelledError) as error:
        return failure(error, TIMEOUT_SECONDS)
    failures = ", ".join(results.failures)
    if failures and not (results.hits or results.answers):
        raise ToolError(f"no results, and these search engines did not answer: {failures}")
    context.output.write("".join(f"{line}\n" for line in _lines(arguments.query, results)))
    return Outcome(
        facts=results,
        fields={"count": len(results.hits)},
        notes=[f"These search engines did not answer: {failures}"] if failures else [],
    )


def _search(base: str, arguments: Arguments, context: Context) -> SearchPage:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    first = page = _page(base, arguments.query, 1, deadline, context)
    hits = {hit.url: hit for hit in first.hits}
    for number in range(2, _MAX_PAGES + 1):
        if len(hits) >= arguments.count or len(page.hits) < _FULL_PAGE_HITS:
            break
        try:
            page = _page(base, arguments.query, number, deadline, context)
        except (WebError, TimeoutError) as error:
            reason = f"page {number}: {str(error) or 'timeout'}"
            first = evolve(first, failures=[*first.failures, reason])
            break
        hits |= {hit.url: hit for hit in page.hits if hit.url not in hits}
    return evolve(first, hits=[*hits.values()][: arguments.count])


def _page(base: str, query: str, number: int, deadline: float, context: Context) -> SearchPage:
    from toolgist.web import fetch, requests  # httpx is slow to import.

    request = requests.first_request(page_url(base, query, number), "GET", {}, None)
    # The user chose this server, which is often a local one.
    allowed = [f"[{request.url.raw_host.decode()}]:{requests.port_of(request.url)}"]
    allowed += context.settings.allow_hosts
    fetched = fetch.fetch(
        request, allowed, max(0, deadline - time.monotonic()), context.cancellation
    )
    if fetched.error:
        raise fetched.error
    assert fetched.reply
    if fetched.reply.status != 200:
        raise WebError(fetched.reply.status_line + _ADVICE.get(fetched.reply.status, ""))
    return read_results(bytes(fetched.reply.body))


def _lines(query: str, results: SearchPage) -> Iterator[str]:
    yield from (f"Answer: {answer}" for answer in results.answers)
    for rank, hit in enumerate(results.hits, 1):
        yield f"{rank}. {hit.title}"
        yield from (f"   {text}" for text in (hit.url, hit.snippet) if text)
    if not results.hits:
        yield f"No results for {' '.join(query.split())}"
        if results.suggestions:
            yield f"Try: {'; '.join(results.suggestions[:5])}"


TOOL = Tool(
    name="web_search",
    description="Search the web. Gives titles, URLs and snippets; http_request reads a result.",
    arguments=Arguments,
    run=run,
    permission="network",
    is_configured=lambda settings: bool(settings.search_url),
)
