"""Results as `toolgist://` documents, in standard LSP wherever it has a request."""

import asyncio
import bisect
import contextlib
import functools
import itertools
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from toolgist.lsp.positions import Positions
from toolgist.lsp.server import Server
from toolgist.panel.colours import ATTRIBUTES, COLOURS, PLAIN, Style, coloured_rows
from toolgist.panel.document import WHOLE_BYTES, Gap, selection_of, selection_uri
from toolgist.panel.links import Link
from toolgist.panel.page import Page, load_page
from toolgist.present.uris import result_id_of, result_uri
from toolgist.store.errors import UnknownResultError
from toolgist.text.clip import clip
from toolgist.text.lines import count_of, one_line
from toolgist_protocol import GetDocumentLinesResult, Json, Stretch, to_wire
from toolgist_protocol.methods import GET_DOCUMENT_LINES

__all__ = ["register"]

T = TypeVar("T")

_KEPT_PAGES = 4
_MAX_FOLLOWED = 32
_REFRESH_SECONDS = 0.3
_CHARS_PER_SECOND = WHOLE_BYTES / 2
"""Each refresh costs the client the whole text, so a longer one is refreshed less often."""
_KINDS = {"error": types.SymbolKind.Event, "warning": types.SymbolKind.Null}
_MAX_SECTIONS = 1000
_NAME_CHARS = 120
_LEGEND = types.SemanticTokensLegend(
    token_types=[f"ansi{name.title()}" for name in ("default", *COLOURS)],
    token_modifiers=[*ATTRIBUTES, "bright"],
)


def register(server: Server) -> None:
    pages = Pages(server)

    @server.feature(types.WORKSPACE_TEXT_DOCUMENT_CONTENT)
    async def content(params: types.TextDocumentContentParams) -> Json:
        return {"text": await pages.serve(params.uri)}

    @server.feature(GET_DOCUMENT_LINES.name)
    async def document_lines(params: Any) -> Any:
        lines = await pages.answer(params.uri, lambda page, _: _lines(page, params.uri))
        if lines is None:
            raise JsonRpcInvalidParams(f"no stored result has the address {params.uri[:100]!r}")
        return to_wire(lines)

    @server.feature(types.TEXT_DOCUMENT_FOLDING_RANGE)
    async def folding_ranges(params: types.FoldingRangeParams) -> list[Json] | None:
        return await pages.answer(params.text_document.uri, _folds)

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    async def document_symbols(params: types.DocumentSymbolParams) -> list[Json] | None:
        uri, client = params.text_document.uri, server.client_capabilities.text_document
        symbols = client and client.document_symbol
        tree = await pages.answer(uri, _tree)
        if tree is None or (symbols and symbols.hierarchical_document_symbol_support):
            return tree
        return list(_flat(tree, uri))

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    async def document_links(params: types.DocumentLinkParams) -> list[Json] | None:
        return await pages.answer(params.text_document.uri, _links)

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: types.DefinitionParams) -> Json | None:
        target = functools.partial(_target, params.position)
        return await pages.answer(params.text_document.uri, target)

    @server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, _LEGEND)
    async def semantic_tokens(params: types.SemanticTokensParams) -> Json | None:
        return await pages.answer(params.text_document.uri, _tokens)


class Pages:
    """Loads the page that an address names, and refreshes it while its command runs."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._engine = server.engine
        self._served: dict[str, Page] = {}
        """By address, the text that the client holds of each result that is still running."""
        self._followers: dict[str, asyncio.Task[None]] = {}
        self._loading: list[str] = []
        # The encoding is in the key, since it decides what the text is.
        self._ended_page = functools.lru_cache(_KEPT_PAGES)(
            lambda result_id, selection, _encoding: load_page(self._engine, result_id, selection)
        )

    def load(self, uri: str) -> Page:
        result_id, selection = result_id_of(uri), selection_of(uri)
        if result_id is None:
            raise UnknownResultError(f"{uri[:100]!r} is not the address of a toolgist result")
        if self._size_if_running(result_id) is not None:
            return load_page(self._engine, result_id, selection)
        return self._ended_page(result_id, selection, self._engine.settings.fallback_encoding)

    async def answer(self, uri: str, work: Callable[[Page, Positions], T]) -> T | None:
        """Gives `None` for other documents and for expired ones, which an editor may still show."""
        if result_id_of(uri) is None:
            return None
        served, positions = self._served.get(uri), Positions(self._server)
        cancellation = self._server.protocol.cancellation

        def attempt() -> T | None:
            cancellation.check()  # Editors cancel what a refresh has made useless.
            try:
                if served and self._size_if_running(served.record.id) is not None:
                    return work(served, positions)
                return work(self.load(uri), positions)
            except UnknownResultError:
                return None

        return await self._server.offload(attempt)

    async def serve(self, uri: str) -> str:
        self._loading.append(uri)
        try:
            page = await self._server.offload(lambda: self.load(uri))
        finally:
            self._loading.remove(uri)
        if page.record.status == "running":
            self._served.pop(uri, None)  # To be last in line for eviction.
            self._served[uri] = page
            if uri not in self._followers:
                self._followers[uri] = asyncio.create_task(self._follow(uri))
            if len(self._served) > _MAX_FOLLOWED:
                del self._served[next(iter(self._served))]
        return page.document.text

    async def _follow(self, uri: str) -> None:
        """Watches the store, because the command may be another process's."""
        refreshing, announced = None, 0
        with contextlib.suppress(JsonRpcException):  # The result is gone from the store.
            while page := self._served.get(uri):
                await asyncio.sleep(_REFRESH_SECONDS + len(page.document.text) / _CHARS_PER_SECOND)
                look = functools.partial(self._size_if_running, page.record.id)
                if (size := await self._server.offload(look, is_quick=True)) is None:
                    self._announce_end(uri)
                    break
                is_news = size > max(announced, self._served.get(uri, page).size)
                # A refresh makes an editor drop the text it awaits, so a slow one would never show.
                is_busy = uri in self._loading or (refreshing and not refreshing.done())
                if is_news and not is_busy:
                    refreshing, announced = self._refresh(uri), size
        self._served.pop(uri, None)
        del self._followers[uri]

    def _size_if_running(self, result_id: str) -> int | None:
        record = self._engine.results.record(result_id)
        return (
            self._engine.results.reader(record).output.size if record.status == "running" else None
        )

    def _refresh(self, uri: str) -> Future[None]:
        params = types.TextDocumentContentRefreshParams(uri)
        return self._server.workspace_text_document_content_refresh(params)

    def _announce_end(self, uri: str) -> None:
        self._refresh(uri)
        # The folds come with the summary, even where the text is as it was.
        workspace = self._server.client_capabilities.workspace
        if workspace and workspace.folding_range and workspace.folding_range.refresh_support:
            self._server.workspace_folding_range_refresh(None)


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


def _folds(page: Page, _: Positions) -> list[Json]:
    return [
        {
            "startLine": rows.start,
            "endLine": rows.stop - 1,
            "kind": types.FoldingRangeKind.Region.value,
            "collapsedText": f"{count_of(len(rows), 'line')} that the model did not get",
        }
        for rows in page.folds()
    ]


def _tree(page: Page, positions: Positions) -> list[Json]:
    rows = page.document.rows()

    def symbol(name: str, kind: types.SymbolKind, row: int, last: int, **more: object) -> Json:
        own = positions.span(row, rows[row])
        return {
            "name": clip(one_line(name), _NAME_CHARS) or "(no message)",
            "kind": kind.value,
            "range": {"start": own["start"], "end": positions.span(last, rows[last])["end"]},
            "selectionRange": own,
            **more,
        }

    found = list(itertools.islice(page.sections(), _MAX_SECTIONS))
    starts = [row for row, _ in found]
    sections = [
        symbol(title, types.SymbolKind.Namespace, row, stop - 1, children=[])
        for (row, title), stop in zip(found, [*starts[1:], len(rows)], strict=False)
    ]
    outside: list[Json] = []
    for finding in sorted(page.findings, key=lambda finding: finding.output_line or 0):
        if (row := page.document.row_of(finding.output_line or 0)) is None:
            continue
        place = ":".join(str(part) for part in (finding.path, finding.line) if part)
        name, detail = (finding.name, finding.message) if finding.name else (finding.message, place)
        section = bisect.bisect_right(starts, row)
        siblings = sections[section - 1]["children"] if section else outside
        siblings.append(symbol(name, _KINDS[finding.severity], row, row, detail=one_line(detail)))
    return outside + sections


def _flat(symbols: list[Json], uri: str, container: str | None = None) -> Iterator[Json]:
    for symbol in symbols:
        location = {"uri": uri, "range": symbol["range"]}
        within = {"containerName": container} if container else {}
        yield {"name": symbol["name"], "kind": symbol["kind"], "location": location, **within}
        yield from _flat(symbol.get("children", []), uri, symbol["name"])


def _links(page: Page, positions: Positions) -> list[Json]:
    rows = page.document.rows()
    to_gaps = [
        {"range": positions.span(gap.row, gap.text), "target": _gap_uri(page, gap)}
        for gap in page.document.gaps
    ]
    return to_gaps + [
        {
            "range": positions.span(row, rows[row], link.start, link.end),
            "target": positions.source_uri(link.source) + _fragment(link),
        }
        for row, link in page.links()
    ]


def _fragment(link: Link) -> str:
    if not link.line:
        return ""
    return f"#L{link.line},{link.column}" if link.column else f"#L{link.line}"


def _target(at: types.Position, page: Page, positions: Positions) -> Json | None:
    if gap := next((gap for gap in page.document.gaps if gap.row == at.line), None):
        return {"uri": _gap_uri(page, gap), "range": positions.span(0, "")}
    if at.line >= len(rows := page.document.rows()):
        return None
    if not (link := page.link_at(at.line, positions.index(rows[at.line], at.character))):
        return None
    span = positions.source_span(link.source, link.line, link.column)
    return {"uri": positions.source_uri(link.source), "range": span}


def _gap_uri(page: Page, gap: Gap) -> str:
    return selection_uri(result_uri(page.record), gap.selection)


def _tokens(page: Page, positions: Positions) -> Json:
    data: list[int] = []
    last_row = 0
    for row, runs in coloured_rows(page.document, redraws=page.record.details.redraws):
        start = last_start = 0
        for text, style in runs:
            width = positions.width(text)
            if style != PLAIN and not text.isspace():
                data += (row - last_row, start - last_start, width, *_classified(style))
                last_row, last_start = row, start
            start += width
    return {"data": data}


@functools.cache
def _classified(style: Style) -> tuple[int, int]:
    """Tokens have no background, and a badge's black on red is better red than black."""
    colour = style.foreground if style.background is None else style.background
    if colour is None:
        return 0, style.attributes
    brightness, index = divmod(colour, len(COLOURS))
    return 1 + index, style.attributes | brightness << len(ATTRIBUTES)
