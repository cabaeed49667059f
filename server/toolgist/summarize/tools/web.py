"""Summarizes `http_request` and `web_search`."""

import re
from urllib.parse import unquote

from attrs import evolve

from toolgist.core.subject import Subject
from toolgist.core.summary import Evidence, Group, Row, Summary
from toolgist.summarize.data import json_document
from toolgist.summarize.renderings import listed
from toolgist.summarize.tools.web_page import summarize_page
from toolgist.text.clip import clip
from toolgist.text.lines import count_of
from toolgist.web.reply import Content
from toolgist.web.searxng import Results

__all__ = ["summarize", "summarize_text"]

_NOT_MARKDOWN = re.compile(r"\.(?!md|markdown|txt)\w+$")
"""In such a file, a line that starts with `#` is more likely a comment than a heading."""
_TITLE_CHARS = 100
_SNIPPET_CHARS, _ANSWER_CHARS = 80, 190


def summarize(subject: Subject) -> Summary | None:
    content = subject.facts
    if isinstance(content, Results):
        return _results(content, subject)
    if not isinstance(content, Content):
        return json_document.summarize(subject)
    if content.kind == "binary":
        return Summary(subject.output.lines[-1])
    return json_document.summarize(subject) if content.kind == "text" else summarize_text(subject)


def summarize_text(subject: Subject) -> Summary | None:
    """Summarizes a reply as a page to be read."""
    if not isinstance(content := subject.facts, Content):
        return None
    address, _, fragment = content.url.partition("#")
    path = address.partition("?")[0]
    if content.kind == "text" and path.endswith((".log", "/log", "/logs")):
        return None  # The general selector knows what matters in a log.
    is_markdown = content.kind == "html" or not _NOT_MARKDOWN.search(path)
    intent = subject.intent or unquote(fragment)
    summary = summarize_page(subject, content.title, intent, is_markdown=is_markdown)
    # A person wants the first words of an error page, not its table of contents.
    return evolve(summary, telling=[line for line in subject.output.lines if line.strip()][:2])


def _results(results: Results, subject: Subject) -> Summary:
    """Snippets shrink, then go, before any result does. Rows quote the output, which is masked."""
    output, hits = subject.output, results.hits
    top, number = Group("", totals={"": len(hits)}), len(results.answers) + 1

    def row(number: int, width: int | None = None, count: int = 0) -> Row:
        return Row(output.line(number) or "", number, parent=top, width=width, count=count)

    evidence = [Evidence([row(1, _ANSWER_CHARS)], 2)] if results.answers else []
    first = output.line(number) or ""
    for hit in hits:
        evidence.append(named := Evidence([row(number, _TITLE_CHARS, count=1), row(number + 1)]))
        if hit.snippet:
            evidence.append(Evidence([row(number + 2, _SNIPPET_CHARS)], 0, needs=named))
        number += 3 if hit.snippet else 2

    titles = [clip(first.partition(" ")[2], _TITLE_CHARS)] if hits else []
    sentences = f"Found {count_of(len(hits), 'result')}", listed("First", titles, 1)
    return Summary(". ".join(filter(None, sentences)), evidence, data={"results": len(hits)})
