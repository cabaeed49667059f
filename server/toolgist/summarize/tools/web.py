"""Summarizes `http_request` and `web_search`."""

import re
from urllib.parse import unquote

from attrs import evolve

from toolgist.core.subject import Subject
from toolgist.core.summary import Row, Summary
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
_MIN_SNIPPET_CHARS, _MAX_SNIPPET_CHARS = 60, 190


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
    answers = [Row(output.line(n + 1) or "", n + 1) for n in range(len(results.answers))]
    entries, number = [], len(answers) + 1
    for hit in hits:
        numbers = range(number, number + 2 + bool(hit.snippet))
        entries.append([Row(output.line(n) or "", n) for n in numbers])
        number = numbers.stop

    def rows(size: int) -> list[Row]:
        shown = [Row(clip(row.text, _MAX_SNIPPET_CHARS), row.line) for row in answers[:1]]
        room, count = size - sum(len(row.text) for row in shown), 0
        for title, url, *_ in entries:
            if (cost := min(len(title.text), _TITLE_CHARS) + len(url.text) + 2) > room:
                break
            room, count = room - cost, count + 1
        width = min(_MAX_SNIPPET_CHARS, max(_MIN_SNIPPET_CHARS, room // max(1, count)))
        for index, (title, url, *snippet) in enumerate(entries[:count]):
            shown += [Row(clip(title.text, _TITLE_CHARS), title.line), url]
            if snippet and (index + 1) * width <= room:
                shown.append(Row(clip(snippet[0].text, width), snippet[0].line))
        if count < len(hits):
            shown.append(Row(f"+{len(hits) - count} more"))
        return shown

    titles = [clip(entry[0].text.partition(" ")[2], _TITLE_CHARS) for entry in entries[:1]]
    sentences = f"Found {count_of(len(hits), 'result')}", listed("First", titles, 1)
    return Summary(
        ". ".join(filter(None, sentences)),
        render=rows,
        data={"results": len(hits)},
        marks_gaps=True,
    )
