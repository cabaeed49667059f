"""SearXNG's search API: the address of a page of results, and what its JSON holds. No I/O."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from attrs import frozen

from toolgist.text.decode import valid
from toolgist.web.reply import WebError

__all__ = ["Hit", "SearchPage", "page_url", "read_results"]


class Hit(NamedTuple):
    title: str
    url: str
    snippet: str


@frozen
class SearchPage:
    hits: Sequence[Hit]
    answers: Sequence[str] = ()
    suggestions: Sequence[str] = ()
    failures: Sequence[str] = ()
    """Each engine that did not answer, with the reason."""


def page_url(base: str, query: str, page: int) -> str:
    """Parameters that `base` has, such as `language`, are kept."""
    parts = urlsplit(base)
    path = parts.path.rstrip("/").removesuffix("/search") + "/search"
    asked = {**dict(parse_qsl(parts.query)), "q": query, "format": "json", "pageno": page}
    return parts._replace(path=path, query=urlencode(asked), fragment="").geturl()


def read_results(body: bytes) -> SearchPage:
    try:
        document = json.loads(body)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict) or not isinstance(document.get("results"), list):
        raise WebError("its reply is not SearXNG's JSON")

    def listed(key: str) -> list[Any]:
        return items if isinstance(items := document.get(key), list) else []

    hits = [_hit(item) for item in listed("results") if isinstance(item, dict)]
    # An answer was a string in earlier versions, and is an object in later ones.
    answers = [item.get("answer") if isinstance(item, dict) else item for item in listed("answers")]
    answers += [box.get("content") for box in listed("infoboxes") if isinstance(box, dict)]
    failures = [pair for pair in listed("unresponsive_engines") if isinstance(pair, list)]
    return SearchPage(
        hits=[hit for hit in hits if hit.url],
        answers=[*filter(None, map(_line, answers))],
        suggestions=[*filter(None, map(_line, listed("corrections") + listed("suggestions")))],
        failures=[": ".join(map(_line, pair[:2])) for pair in failures],
    )


def _hit(item: dict[str, Any]) -> Hit:
    title, url, snippet, date = (
        _line(item.get(key)) for key in ("title", "url", "content", "publishedDate")
    )
    return Hit(title or url, url, f"({date[:10]}) {snippet}".strip() if date else snippet)


def _line(value: object) -> str:
    return " ".join(valid(value).split()) if isinstance(value, str) else ""
