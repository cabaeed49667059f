"""A stored result as a person reads it: its text, folds, links and sections."""

import functools
import itertools
import re
from collections.abc import Callable, Iterator, Sequence

from attrs import frozen

from toolgist.engine import Engine
from toolgist.panel.document import Document, Selection, lay_out
from toolgist.panel.links import Link, link_at, links_in
from toolgist.present.places import Sources
from toolgist.store.record import Record
from toolgist_protocol import Finding
from toolgist_protocol.converter import from_wire

__all__ = ["Page", "load_page"]

_HEADING = re.compile(
    r"""(?:\ufeff?\d{4}-\d\d-\d\dT[\d:.]{8,18}Z\ )?                 # A CI service's timestamp
    (?: ={3,}+\ (\w.*?)\ ={3,}+$                                    # pytest
      | ⎯{3,}+\ (\w.*?)\ ⎯{3,}+$                                    # Vitest
      | (?:\#\#\[group\]|::group::|\#\#\[section\]Starting:\ )(.+)  # GitHub Actions, Azure
      | diff\ --git\ a/.+?\ b/(.+)
      | (commit\ [0-9a-f]{10})
      | >\ (Task\ :\S+)                                             # Gradle
      | \[INFO\]\ ---\ (.+?)\ ---$                                  # Maven
      | \ {1,8}((?:Running\ (?:unittests|tests/)|Doc-tests).+)      # Cargo
      | \ ?(FAIL\ +\S+$|(?:[Ff]ailures|Failed\ examples):$)         # Jest, Cargo, RSpec
      | \#\d+\ (\[[\w -]*\d+/\d+\].+)                               # BuildKit
      | ==>\ (.+)
    )""",
    re.VERBOSE,
)
_MAX_HEADING_CHARS = 300


@frozen(kw_only=True)
class Page:
    record: Record
    size: int
    """The output's bytes, when the document was made."""
    total_lines: int
    document: Document
    make_sources: Callable[[], Sources]
    findings: Sequence[Finding]
    evidence: Sequence[tuple[int, int]]
    """Ranges of the lines that the model got, then of the findings."""

    def folds(self) -> Iterator[range]:
        """The rows of which the model got nothing. A fold stops at a gap, which stays in view."""
        details = self.record.details
        for first, last in () if details.passed else details.unseen:
            yield from self.document.rows_of(first, last)

    def sections(self) -> Iterator[tuple[int, str]]:
        """The rows with which tools divide their output, and their titles."""
        for row, text in enumerate(self.document.rows()):
            if len(text) <= _MAX_HEADING_CHARS and (match := _HEADING.match(text)):
                yield row, match[match.lastindex or 0].strip() or text

    def links(self) -> list[tuple[int, Link]]:
        """Each link with its row, in order."""
        rows, sources = self.document.rows(), self.make_sources()
        shown = (found for lines in self.evidence for found in self.document.rows_of(*lines))
        favoured, reported = set(itertools.chain.from_iterable(shown)), self._reported(sources)
        links = [
            (row, _with_column(link, reported.get(row)))
            for row, link in links_in(rows, sources, favoured, self.document.line_of)
        ]
        linked_rows = {row for row, _ in links}
        for row, link in reported.items():
            if row not in linked_rows:
                indent = len(rows[row]) - len(rows[row].lstrip())
                links.append((row, link._replace(start=indent, end=len(rows[row]))))
        return sorted(links, key=lambda entry: entry[0])

    def link_at(self, row: int, column: int) -> Link | None:
        """The place at the cursor, else the row's first, else that of the failure on the row."""
        sources = self.make_sources()
        link = link_at(self.document.rows(), row, column, sources, self.document.line_of(row))
        reported = self._reported(sources).get(row)
        if link and link.line:
            return _with_column(link, reported)
        return reported if reported and (link is None or link.source == reported.source) else link

    def _reported(self, sources: Sources) -> dict[int, Link]:
        """By row, where each finding is: a failure's title often names no file."""
        links: dict[int, Link] = {}
        for finding in self.findings:
            row = self.document.row_of(finding.output_line or 0)
            source = sources.find(finding.path, finding.output_line or 0) if finding.path else None
            if row is not None and source:
                links.setdefault(row, Link(0, 0, source, finding.line, finding.column))
        return links


def load_page(engine: Engine, result_id: str, selection: Selection | None = None) -> Page:
    """Blocks, and raises `UnknownResultError` or `StoreError`."""
    record = engine.results.record(result_id)
    reader = engine.results.reader(record)
    found = result["metadata"]["findings"] if (result := record.result) else []
    findings = [from_wire(finding, Finding) for finding in found]
    evidence = list(_evidence(record, findings, reader.output.total_lines))
    return Page(
        record=record,
        size=reader.output.size,
        total_lines=reader.output.total_lines,
        document=lay_out(reader, selection, evidence),
        make_sources=functools.partial(Sources.of, record, engine.folders, reader.output),
        findings=findings,
        evidence=evidence,
    )


def _with_column(link: Link, reported: Link | None) -> Link:
    """A finding's column is in code points, which the one in a compiler's text may not be."""
    if reported and link.column and (link.source, link.line) == (reported.source, reported.line):
        return link._replace(column=reported.column)
    return link


def _evidence(record: Record, findings: Sequence[Finding], total: int) -> Iterator[tuple[int, int]]:
    seen_from = 1
    for first, last in record.details.unseen:
        if seen_from < first:
            yield seen_from, first - 1
        seen_from = last + 1
    if 1 < seen_from <= total:
        yield seen_from, total
    yield from ((line, line) for finding in findings if (line := finding.output_line))
