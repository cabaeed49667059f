"""Summarizes `code_index`: an outline, or the definitions that match a query."""

import functools
import heapq
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from toolgist.code.reports import Matches, Outlines, definition_row, heading, outline_row
from toolgist.code.symbol import CALLABLES, VALUES, Symbol
from toolgist.core.subject import Subject
from toolgist.core.summary import Evidence, Group, Room, Row, Summary
from toolgist.summarize.data.folders import name_files
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.renderings import listed
from toolgist.summarize.tools.references import uses_evidence
from toolgist.text.lines import count_of, first_of

__all__ = ["summarize"]

_MAX_SIGNATURES = 1000
_KINDS_IN_HEADLINE = 4
_PLACES_IN_HEADLINE = 3
_PLURALS = {"class": "classes", "property": "properties"}
_SIGNATURES_SHARE = 0.6
_MAX_FILES = 400
_MINOR_PATH = re.compile(r"(?i)(?:^|[/_.-])(?:tests?|specs?|vendor|third.?party|examples?)[/_.]")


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

    def ranked(room: Room) -> Iterator[Evidence]:
        is_few = kinds.total() - kinds["field"] <= _MAX_SIGNATURES
        yield (signatures := Evidence(list(_without_fields(outlines)) if is_few else []))
        if not (is_few and room.shows(signatures)):
            yield from _by_name({heading(file): file.symbols for file in files}, intent, room)

    counts = [count_of(count, kind, _PLURALS.get(kind)) for kind, count in kinds.most_common()]
    shown = first_of(counts, _KINDS_IN_HEADLINE)
    where = files[0].path if len(files) == 1 else f"{len(files)} files"
    return Summary(
        f"Found {count_of(kinds.total(), 'definition')} in {where} ({shown})",
        ranked=ranked,
        data={"definitions": kinds.total(), "files": len(files), "kinds": kinds},
    )


def _without_fields(outlines: Outlines) -> Iterator[Row]:
    for file in outlines.files:
        fields = sum(symbol.kind == "field" for symbol in file.symbols)
        yield (group := Group(heading(file), file.output_line, totals={"field{s}": fields}))
        for line, symbol in enumerate(file.symbols, file.output_line + 1):
            if symbol.kind != "field":
                yield Row(outline_row(symbol), line, parent=group)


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
        ranked=functools.partial(_matching, matches, len(exact), intent),
        data={"definitions": len(definitions), "files": files, "exact": len(exact)},
    )


def _matching(matches: Matches, exact: int, intent: str, room: Room) -> Iterator[Evidence]:
    """Exact matches with their signatures; the others too if all fit, else by name."""
    definitions, top = matches.definitions, Group("", order=-1)
    first = enumerate(definitions[:_MAX_SIGNATURES], 1)
    rows = [Row(definition_row(each), line, parent=top) for line, each in first]
    signed = 0
    for count, share in ((len(definitions), 1), (exact, _SIGNATURES_SHARE)):
        if not signed and count <= len(rows):
            yield from room.within(share, [piece := Evidence(rows[:count])])
            signed = count if room.shows(piece) else 0
    files: dict[str, list[Symbol]] = {}
    for definition in definitions[signed:]:
        files.setdefault(definition.path, []).append(definition.symbol)
    yield from _by_name(files, intent, room)
    yield from uses_evidence(matches.by_word, intent, room)


def _by_name(files: Mapping[str, Sequence[Symbol]], intent: str, room: Room) -> Iterator[Evidence]:
    """A name for each file, then a second, the outer and public ones first; then signatures."""
    paths = sorted(path for path in files if files[path])
    texts = [" ".join([path, *(s.name for s in files[path])]) for path in paths] if intent else []
    wanted = interest(intent, texts)

    def claim(at: int) -> tuple[float, bool, int]:
        return wanted.get(at, 0), not _MINOR_PATH.search(paths[at]), len(files[paths[at]])

    chosen = heapq.nlargest(_MAX_FILES, range(len(paths)), key=claim)
    best = [_Names(paths[at], files[paths[at]], intent, at / len(paths)) for at in chosen]
    counts = {path: len(files[path]) for path in paths}
    firsts = [file.name(file.best[0]) for file in best]
    yield from name_files(room, firsts, counts, "All definitions, by file:")
    further = [
        (_rank(file.group.text, file.symbols[at]), turn, file, at)
        for file in best
        if room.shows(file.group)
        for turn, at in enumerate(file.best)
    ]
    further.sort(key=lambda entry: entry[:2])
    yield from room.within(1, (file.name(at) for _, _, file, at in further))
    yield from room.within(1, (file.signature(at) for _, _, file, at in further))


class _Names:
    """One file's definitions, as `Cart 12, .total 14`: a dot stands for the last type named."""

    def __init__(self, path: str, symbols: Sequence[Symbol], intent: str, order: float) -> None:
        self.symbols = symbols = sorted(symbols, key=lambda symbol: (symbol.line, symbol.depth))
        self.group = Group(path, order=order, totals={"": len(symbols)})
        wanted = interest(intent, [symbol.name for symbol in symbols]) if intent else {}

        def merit(at: int) -> tuple[float, int, int]:
            """Among equals, the longest is likely to matter most."""
            symbol = symbols[at]
            return -wanted.get(at, 0), _rank(path, symbol), symbol.line - symbol.end_line

        self.best = sorted(range(len(symbols)), key=merit)
        self._anchors: list[int] = []
        """For each, the index of the name that its dot refers to, or else its own."""
        containers, current = {symbol.container for symbol in symbols}, None
        for at, symbol in enumerate(symbols):
            has_members = symbol.qualified_name in containers
            if symbol.container == current and not has_members:
                self._anchors.append(self._anchors[-1])
            else:
                self._anchors.append(at)
                current = symbol.qualified_name if has_members else symbol.container or None

    def name(self, at: int) -> Evidence:
        return Evidence([self._item(each) for each in sorted({self._anchors[at], at})])

    def signature(self, at: int) -> Evidence:
        """It takes the place of the name, unless dots refer to that."""
        text = outline_row(self.symbols[at])
        if self._anchors[at + 1 : at + 2] == [at]:
            return Evidence([Row(text, parent=self.group, order=at + 0.5, count=0)])
        return Evidence([Row(text, parent=self.group, order=at)])

    def _item(self, at: int) -> Row:
        symbol = self.symbols[at]
        owner = symbol.container.rpartition(".")[2]
        lead = "." if self._anchors[at] != at else owner and f"{owner}."
        return Row(f"{lead}{symbol.name} {symbol.line}", parent=self.group, order=at, is_item=True)


def _rank(path: str, symbol: Symbol) -> int:
    is_private = _is_private(path, symbol)
    if symbol.kind in VALUES or symbol.kind in ("impl", "macro", "module"):
        return 3 + is_private + (symbol.kind == "field")
    is_inner = symbol.kind in ("method", "constructor", "property", "test") or (
        symbol.kind in CALLABLES and symbol.depth > 0
    )
    return is_inner + (2 if is_private else 0)


def _is_private(path: str, symbol: Symbol) -> bool:
    if path.endswith(".go"):
        return symbol.name[:1].islower() and symbol.name != "main"
    if path.endswith(".rs") and symbol.kind != "method":  # A trait's methods are never `pub`.
        return not symbol.signature.startswith("pub") and symbol.name != "main"
    if path.endswith(".c"):
        return symbol.signature.startswith("static ")
    is_hidden = symbol.name.startswith(("_", "#")) and symbol.name != "__init__"
    return is_hidden or symbol.signature.startswith("private ")
