"""`textDocument/documentLink` and `definition`: to the source, and into a large output's gaps."""

import itertools

from lsprotocol import types

from toolgist.lsp.panel.pages import Page, Pages
from toolgist.lsp.panel.positions import Positions
from toolgist.lsp.server import Server
from toolgist.panel.document import Gap
from toolgist.panel.links import Link, link_at, links_in
from toolgist.panel.selection import selection_uri
from toolgist.present.places import Sources
from toolgist.present.uris import result_uri
from toolgist_protocol import Json

__all__ = ["register"]


def register(server: Server, pages: Pages) -> None:
    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    async def document_links(params: types.DocumentLinkParams) -> list[Json] | None:
        return await pages.answer(
            params.text_document.uri,
            lambda page, positions: _links(page, positions, pages.sources(page)),
        )

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: types.DefinitionParams) -> Json | None:
        return await pages.answer(
            params.text_document.uri,
            lambda page, positions: _target(page, positions, pages.sources(page), params.position),
        )


def _links(page: Page, positions: Positions, sources: Sources) -> list[Json]:
    document, rows = page.document, page.document.rows()
    shown = (found for lines in page.evidence for found in document.rows_of(*lines))
    links = list(links_in(rows, sources, set(itertools.chain.from_iterable(shown))))
    linked_rows = {row for row, _ in links}
    for row, link in _reported(page, sources).items():
        if row not in linked_rows:
            indent = len(rows[row]) - len(rows[row].lstrip())
            links.append((row, link._replace(start=indent, end=len(rows[row]))))
    to_gaps = [
        {"range": positions.span(gap.row, gap.text), "target": _gap_uri(page, gap)}
        for gap in document.gaps
    ]
    return to_gaps + [
        {
            "range": positions.span(row, rows[row], link.start, link.end),
            "target": positions.source_uri(link.source) + _fragment(link),
        }
        for row, link in sorted(links, key=lambda entry: entry[0])
    ]


def _fragment(link: Link) -> str:
    if not link.line:
        return ""
    return f"#L{link.line},{link.column}" if link.column else f"#L{link.line}"


def _target(page: Page, positions: Positions, sources: Sources, at: types.Position) -> Json | None:
    if gap := next((gap for gap in page.document.gaps if gap.row == at.line), None):
        return {"uri": _gap_uri(page, gap), "range": positions.span(0, "")}
    if at.line >= len(rows := page.document.rows()):
        return None
    link = link_at(rows, at.line, positions.index(rows[at.line], at.character), sources)
    if not (link and link.line) and (reported := _reported(page, sources).get(at.line)):
        link = reported if link is None or link.source == reported.source else link
    if link is None:
        return None
    span = positions.source_span(link.source, link.line, link.column)
    return {"uri": positions.source_uri(link.source), "range": span}


def _reported(page: Page, sources: Sources) -> dict[int, Link]:
    """By row, where each finding is: a failure's title often names no file."""
    links: dict[int, Link] = {}
    for finding in page.findings:
        row = page.document.row_of(finding.output_line or 0)
        source = sources.find(finding.path) if finding.path else None
        if row is not None and source:
            links.setdefault(row, Link(0, 0, source, finding.line, finding.column))
    return links


def _gap_uri(page: Page, gap: Gap) -> str:
    return selection_uri(result_uri(page.record), gap.selection)
