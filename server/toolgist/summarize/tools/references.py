"""Summarizes `find_references`: a name's definitions, then every file, place and line of code."""

import functools
import heapq
import itertools
from collections.abc import Iterator, Sequence

from toolgist.code.reports import FileUses, References, heading, use_row
from toolgist.code.uses import Use
from toolgist.core.subject import Subject
from toolgist.core.summary import Evidence, Group, Room, Row, Summary
from toolgist.summarize.data.folders import name_files
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.renderings import in_turn, listed
from toolgist.text.lines import count_of

__all__ = ["summarize", "uses_evidence"]

_PLACES_IN_HEADLINE = 2
_FILES_IN_HEADLINE = 3
_MAX_FILES = 600
_STANDINGS = {"": 0, "field": 1, "prototype": 1, "method": 2, "property": 2, "constructor": 2}
_LINES_TOGETHER = 15
_MAX_DEFINITIONS, _DEFINITIONS_SHARE = 4, 0.3


def summarize(subject: Subject) -> Summary | None:
    references = subject.facts
    if not isinstance(references, References):
        return None
    name, files = references.name, references.files
    total = sum(file.total for file in files)
    data = {"references": total, "files": len(files)}
    if not files:
        return Summary(subject.output.lines[0], data=data)

    found = f"Found {count_of(total, 'reference')} to {name} in {count_of(len(files), 'file')}"
    if by_word := sum(file.total for file in files if file.by_word):
        found += f" ({by_word} by word search)"
    definitions = [(file.path, use) for file in files for use in file.uses if use.defines]
    definitions.sort(key=lambda definition: -_standing(definition[1]))
    defined = [f"{path}:{use.line}" for path, use in definitions[: _PLACES_IN_HEADLINE + 1]]
    busiest = heapq.nlargest(_FILES_IN_HEADLINE, files, key=lambda file: file.total)
    key_files = [f"{file.path} ({file.total})" for file in busiest]
    sentences = (
        found,
        listed("Key files", key_files, _FILES_IN_HEADLINE),
        listed("Defined at", defined, _PLACES_IN_HEADLINE),
    )
    headline = ". ".join(filter(None, sentences))
    ranked = functools.partial(uses_evidence, files, subject.intent)
    return Summary(headline, ranked=ranked, data=data)


def uses_evidence(files: Sequence[FileUses], intent: str, room: Room) -> Iterator[Evidence]:
    wanted = interest(intent, [file.path for file in files])

    def claim(index: int) -> tuple[int, float, bool, int]:
        file = files[index]
        defines = max(map(_standing, file.uses))
        return defines, wanted.get(index, 0), not file.by_word, len(file.uses)

    chosen = heapq.nlargest(_MAX_FILES, range(len(files)), key=claim)
    best = [_Places(files[index], intent) for index in chosen]
    defining = (file for file in best[:_MAX_DEFINITIONS] if any(u.defines for u in file.uses))
    yield from room.within(_DEFINITIONS_SHARE, (next(file.code()) for file in defining))
    counts = {file.path: file.total for file in files}
    yield from name_files(room, [next(f.places()) for f in best], counts, "All uses, by file:")
    named = [file for file in best if room.shows(file.group)]
    yield from room.within(1, in_turn(file.places() for file in named))
    yield from room.within(1, in_turn(file.code() for file in named))


class _Places:
    """One file's uses. Those in one definition are told together, as `12 15 in total`."""

    def __init__(self, file: FileUses, intent: str) -> None:
        self.uses, self._first_line = file.uses, file.output_line + 1
        self.group = Group(heading(file), file.output_line, totals={"": file.total})
        wanted = interest(intent, [*map(use_row, file.uses)]) if intent else {}
        runs: list[list[int]] = []
        for _, run in itertools.groupby(range(len(file.uses)), key=self._owner):
            positions = list(run)
            starts = range(0, len(positions), _LINES_TOGETHER)
            runs += [positions[start : start + _LINES_TOGETHER] for start in starts]

        def order(run: list[int]) -> tuple[int, float, bool]:
            use = file.uses[run[0]]
            return -_standing(use), -max(wanted.get(at, 0) for at in run), not use.enclosing

        self._runs = sorted(runs, key=order)

    def places(self) -> Iterator[Evidence]:
        for run in self._runs:
            uses = [self.uses[at] for at in run]
            text = " ".join(str(use.line) for use in uses)
            text += f" in {uses[0].enclosing}" if uses[0].enclosing else ""
            order, count = self._first_line + run[0], sum(use.times for use in uses)
            yield Evidence([Row(text, parent=self.group, order=order, is_item=True, count=count)])

    def code(self) -> Iterator[Evidence]:
        for run in self._runs:
            uses = ((self._first_line + at, self.uses[at]) for at in run)
            yield Evidence([Row(use_row(u), n, parent=self.group, count=u.times) for n, u in uses])

    def _owner(self, position: int) -> str | int:
        return position if self.uses[position].defines else self.uses[position].enclosing


def _standing(use: Use) -> int:
    """Definitions stand highest. Those of members stand lower, since many types share a name."""
    return _STANDINGS.get(use.defines, 3)
