"""Loads the document that a `toolgist://` address names, for each feature that reads it."""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from attrs import frozen

from toolgist.lsp.panel.positions import Positions
from toolgist.lsp.server import Server
from toolgist.panel.document import Document
from toolgist.panel.layout import lay_out
from toolgist.panel.selection import Selection, selection_of
from toolgist.present.places import Sources, source_folders
from toolgist.present.uris import result_id_of
from toolgist.store.errors import UnknownResultError
from toolgist.store.record import Record
from toolgist_protocol import Finding
from toolgist_protocol.converter import from_wire

__all__ = ["Page", "Pages"]

T = TypeVar("T")

_KEPT_PAGES = 4


@frozen(kw_only=True)
class Page:
    record: Record
    size: int
    """Of the output, when the document was made."""
    total_lines: int
    document: Document
    findings: Sequence[Finding]
    evidence: Sequence[tuple[int, int]]
    """Ranges of the lines that the model got, then of the findings."""


class Pages:
    def __init__(self, server: Server) -> None:
        self.served: dict[str, Page] = {}
        """By address, the text that the client holds of each result that is still running."""
        self._server = server
        self._engine = server.engine
        self._ended_page = functools.lru_cache(_KEPT_PAGES)(self._page)

    def load(self, uri: str) -> Page:
        """Blocks, and raises `UnknownResultError` or `StoreError`."""
        result_id = result_id_of(uri)
        if result_id is None:
            raise UnknownResultError(f"{uri[:100]!r} is not the address of a toolgist result")
        is_running = self._engine.store.record(result_id).status == "running"
        page = self._page if is_running else self._ended_page
        return page(result_id, selection_of(uri), self._engine.settings.fallback_encoding)

    async def answer(self, uri: str, work: Callable[[Page, Positions], T]) -> T | None:
        """`None` for other documents and for expired ones, which an editor may still show."""
        if result_id_of(uri) is None:
            return None
        served, positions = self.served.get(uri), Positions(self._server)
        cancellation = self._server.protocol.cancellation

        def attempt() -> T | None:
            cancellation.check()  # Editors cancel what a refresh has made useless.
            try:
                if served and self._engine.store.record(served.record.id).status == "running":
                    return work(served, positions)
                return work(self.load(uri), positions)
            except UnknownResultError:
                return None

        return await self._server.offload(attempt)

    def sources(self, page: Page) -> Sources:
        return Sources(source_folders(page.record, self._engine.folders))

    def _page(self, result_id: str, selection: Selection | None, _encoding: str) -> Page:
        """The encoding is an argument for the cache's sake."""
        record = self._engine.store.record(result_id)
        reader = self._engine.panel_reader(record)
        found = result["metadata"]["findings"] if (result := record.result) else []
        findings = [from_wire(finding, Finding) for finding in found]
        evidence = list(_evidence(record, findings, reader.output.total_lines))
        return Page(
            record=record,
            size=reader.output.size,
            total_lines=reader.output.total_lines,
            document=lay_out(reader, selection, evidence),
            findings=findings,
            evidence=evidence,
        )


def _evidence(record: Record, findings: Sequence[Finding], total: int) -> Iterator[tuple[int, int]]:
    seen_from = 1
    for first, last in record.details.unseen:
        if seen_from < first:
            yield seen_from, first - 1
        seen_from = last + 1
    if 1 < seen_from <= total:
        yield seen_from, total
    yield from ((line, line) for finding in findings if (line := finding.output_line))
