"""Summarizes `web_search`, and a reply to `http_request`: its headings and start, or passages."""

import heapq
import re
from collections.abc import Iterator
from urllib.parse import unquote

from attrs import evolve

from toolgist.core.subject import Excerpt, Subject
from toolgist.core.summary import Evidence, Group, Row, Summary
from toolgist.summarize.data import json_document
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.renderings import listed
from toolgist.summarize.tools.read import heading_levels
from toolgist.text.clip import clip
from toolgist.text.lines import count_of
from toolgist.web.reply import Content
from toolgist.web.searxng import SearchPage

__all__ = ["summarize", "summarize_text"]

_NOT_MARKDOWN = re.compile(r"\.(?!md|markdown|txt)\w+$")
"""In such a file, a line that starts with `#` is more likely a comment than a heading."""
_TITLE_CHARS = 100
_SNIPPET_CHARS, _ANSWER_CHARS = 80, 190
_LINK = re.compile(r"\[([^\[\]]*+)\]\([^()\s]*+\)")
_MAX_HEADINGS = 2000
_HEADING_CHARS = 80
_PASSAGES = 8
_PASSAGE_LINES = 40


def summarize(subject: Subject) -> Summary | None:
    content = subject.facts
    if isinstance(content, SearchPage):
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
    summary = _page(subject, content.title, intent, is_markdown=is_markdown)
    # A person wants the first words of an error page, not its table of contents.
    return evolve(summary, telling=[line for line in subject.output.lines if line.strip()][:2])


def _results(results: SearchPage, subject: Subject) -> Summary:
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


def _page(subject: Subject, title: str, intent: str, *, is_markdown: bool) -> Summary:
    output = subject.output
    levels = heading_levels(output.lines) if is_markdown else {}
    if not title and levels:
        title = clip(_unlinked(output.lines[min(levels)]).lstrip("# "), _HEADING_CHARS)
    size = count_of(output.total_lines, "line")
    headline = f"{title} ({size})" if title else size
    data = {"title": title} if title else {}
    if passages := list(_passages(output, levels, intent)):
        return Summary(headline, passages, data=data)
    closing = Evidence([Row("The page starts:")], section=1)
    group = Group("", totals={"heading{s}": len(levels)})
    contents = [
        # Among equals, earlier ones first.
        Evidence([_contents_row(output, index, group)], -levels[index] - index / len(output.lines))
        for index in heapq.nsmallest(_MAX_HEADINGS, levels, key=levels.__getitem__)
    ]
    return Summary(headline, [closing, *contents] if contents else [], data=data, then_start=True)


def _contents_row(output: Excerpt, index: int, group: Group) -> Row:
    number = output.numbers[index]
    text = f"line {number}: {clip(_unlinked(output.lines[index]), _HEADING_CHARS)}"
    return Row(text, number, parent=group, unit="heading{s}")


def _passages(output: Excerpt, levels: dict[int, int], intent: str) -> Iterator[Evidence]:
    """The lines that match best, each with its heading and ever less of what follows it."""
    if not intent:
        return
    lines = [_unlinked(line) for line in output.lines]
    # A fragment spells out its heading, perhaps in words too short or common to be searched for.
    named = {index: 1.0 for index in levels if _words(lines[index]) == _words(intent)}
    scores = named or interest(intent.replace("-", " "), lines)

    def merit(index: int) -> tuple[float, int]:
        # A short line that matches is about the matter; a long one may only mention it.
        return scores[index] * (1.5 if index in levels else 1), -len(lines[index])

    for rank, start in enumerate(heapq.nlargest(_PASSAGES, scores, key=merit)):
        heading = max((index for index in levels if index <= start), default=start)
        rows = [Row(lines[index], output.numbers[index]) for index in sorted({heading, start})]
        yield (previous := Evidence(rows, 1 / (rank + 1)))
        for distance, index in enumerate(range(start + 1, len(lines))[:_PASSAGE_LINES], 1):
            if levels.get(index, 9) <= levels.get(heading, 0):
                break
            row = Row(lines[index], output.numbers[index])
            score = 1 / (rank + 1) / (1 + distance / 8)
            yield (previous := Evidence([row], score, needs=previous))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _unlinked(line: str) -> str:
    return _LINK.sub(r"\1", line) if "](" in line else line
