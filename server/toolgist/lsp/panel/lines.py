"""`getDocumentLines`: which lines of the output a document's rows are."""

from typing import Any

from pygls.exceptions import JsonRpcInvalidParams

from toolgist.lsp.panel.pages import Page, Pages
from toolgist.lsp.server import Server
from toolgist.panel.selection import selection_of
from toolgist_protocol import GetDocumentLinesResult, Stretch, to_wire
from toolgist_protocol.methods import GET_DOCUMENT_LINES

__all__ = ["register"]


def register(server: Server, pages: Pages) -> None:
    @server.feature(GET_DOCUMENT_LINES.name)
    async def document_lines(params: Any) -> Any:
        lines = await pages.answer(params.uri, lambda page, _: _lines(page, params.uri))
        if lines is None:
            raise JsonRpcInvalidParams(f"no stored result has the address {params.uri[:100]!r}")
        return to_wire(lines)


def _lines(page: Page, uri: str) -> GetDocumentLinesResult:
    return GetDocumentLinesResult(
        stretches=[
            Stretch(row=stretch.row, line=stretch.lines.start, count=len(stretch.lines))
            for stretch in page.document.stretches
            if stretch.lines
        ],
        total_lines=page.total_lines,
        whole=not page.document.gaps and selection_of(uri) is None,
    )
