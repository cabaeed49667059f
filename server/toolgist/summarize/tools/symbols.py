"""Summarizes `code_index`: an outline, or the definitions that match a query."""

import bisect
import functools
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

from toolgist.code.reports import (
    Definition,
    Matches,
    Outlines,
    definition_row,
    heading,
    outline_row,
)
from toolgist.code.symbol import Symbol
from toolgist.core.subject import Subject
from toolgist.core.summary import Render, Row, Summary
from toolgist.summarize.renderings import lazily, listed, size_of
from toolgist.summarize.tools.symbol_rows import SymbolRows
from toolgist.summarize.tools.use_rows import UseRows
from toolgist.text.lines import count_of, first_of

__all__ = ["summarize"]

_MAX_SIGNATURES = 1000
_KINDS_IN_HEADLINE = 4
_PLACES_IN_HEADLINE = 3
_PLURALS = {"class": "classes", "property": "properties"}
_SIGNATURES_SHARE = 0.6


def summarize(subject: Subject) -> Summary | None:
    facts = subject.facts
    if isinstance(facts, Outlines) and facts.files:
        return _outline(facts, subject.intent)
    if isinstance(facts, Matches) and (facts.definitions or facts.by_word):
        return _matches(facts, subject.intent)
    if isinstance(facts, Outlines | Matches):
        return Summary(subject.output.lines[0], data={"definitions": 0, "files": 0})
    return None


def _outline(outlines: Outlines, intent: str) -> Summary:
    files = outlines.files
    kinds = Counter(symbol.kind for file in files for symbol in file.symbols)

    def prepare() -> Render:
        is_few = kinds.total() - kinds["field"] <= _MAX_SIGNATURES
        signatures = list(_without_fields(outlines)) if is_few else []
        names = SymbolRows({heading(file): file.symbols for file in files}, intent)
        return lambda size: signatures if 0 < size_of(signatures) <= size else names.rows(size)

    counts = [count_of(count, kind, _PLURALS.get(kind)) for kind, count in kinds.most_common()]
    shown = first_of(counts, _KINDS_IN_HEADLINE)
    where = files[0].path if len(files) == 1 else f"{len(files)} files"
    return Summary(
        f"Found {count_of(kinds.total(), 'definition')} in {where} ({shown})",
        render=lazily(prepare),
        data={"definitions": kinds.total(), "files": len(files), "kinds": kinds},
        marks_gaps=True,
    )


def _without_fields(outlines: Outlines) -> Iterator[Row]:
    for file in outlines.files:
        yield Row(heading(file), file.output_line)
        for line, symbol in enumerate(file.symbols, file.output_line + 1):
            if symbol.kind != "field":
                yield Row(outline_row(symbol), line)
        if fields := sum(symbol.kind == "field" for symbol in file.symbols):
            yield Row(f"  +{count_of(fields, 'field')}")


def _matches(matches: Matches, intent: str) -> Summary:
    definitions = matches.definitions
    files = len({definition.path for definition in definitions})
    words = sum(file.total for file in matches.by_word)
    found = f"Found {count_of(len(definitions), 'definition')} matching {matches.query}"
    if files:
        found += f" in {count_of(files, 'file')}"
    if words:
        found += f", and {count_of(words, 'mention')} by word search"
    exact = [f"{each.path}:{each.symbol.line}" for each in definitions if each.is_exact]

    return Summary(
        ". ".join(filter(None, (found, listed("Exact", exact, _PLACES_IN_HEADLINE)))),
        render=lazily(lambda: _match_rows(matches, len(exact), intent)),
        data={"definitions": len(definitions), "files": files, "exact": len(exact)},
        marks_gaps=True,
    )


def _match_rows(matches: Matches, exact: int, intent: str) -> Render:
    """Exact matches with their signatures; the others too if all fit, else by name."""
    definitions = matches.definitions
    first = definitions[:_MAX_SIGNATURES]
    signatures = [Row(definition_row(each), line) for line, each in enumerate(first, 1)]
    costs = list(itertools.accumulate(len(row.text) + 1 for row in signatures))
    words = UseRows(matches.by_word, intent)

    @functools.cache
    def names_after(count: int) -> SymbolRows:
        return SymbolRows(_by_file(definitions[count:]), intent)

    def rows(size: int) -> list[Row]:
        count = bisect.bisect(costs, size)
        if count < len(definitions):
            # So many that not all can be shown: none stands out.
            count = exact if exact <= bisect.bisect(costs, size * _SIGNATURES_SHARE) else 0
        shown = signatures[:count]
        if count < len(definitions):
            shown += names_after(count).rows(size - size_of(shown))
        return shown + (words.rows(max(0, size - size_of(shown))) if matches.by_word else [])

    return rows


def _by_file(definitions: Sequence[Definition]) -> dict[str, list[Symbol]]:
    files: dict[str, list[Symbol]] = {}
    for definition in definitions:
        files.setdefault(definition.path, []).append(definition.symbol)
    return files
