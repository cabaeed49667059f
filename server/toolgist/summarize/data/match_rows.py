"""A search's matches at any length: with context, without, a few a file, counts, totals."""

import bisect
import functools
import heapq
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from toolgist.core.facts import FileMatches, Matches
from toolgist.core.subject import Excerpt
from toolgist.core.summary import Row
from toolgist.summarize.data.folders import FolderTree
from toolgist.summarize.data.matches import Hit, hits_of
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.renderings import size_of, titled, wrapped
from toolgist.text.clip import shorten

__all__ = ["DEFINITION", "MatchRows"]

DEFINITION = re.compile(
    r"\s*+(?:(?:pub(?:\(\w+\))?|export|default|async|public|private|protected|static|final) ){0,4}"
    r"(?:(?P<callable>def|fn|func|function)|class|struct|enum|interface|trait|type)"
    r" (?:\([^()]{1,60}\) )?(?P<name>[A-Za-z_]\w*)"
)
_IMPORT = re.compile(r"\s*+(?:import |from \S+ import |use [\w:]+|using [\w.]+;|#include\b)")

_MAX_FILES = 300
_MAX_LINES_READ = 4500
_MAX_LINES_A_FILE = 1500
_TEXT_CHARS = 160
_GAP_CHARS = 12
_SHORTEST_NAME_CHARS = len("a.c (1), ")
_MAX_WANTED_FILES = 20
_NO_DIGITS = str.maketrans("", "", "0123456789")
_LISTED_NUMBERS = 6
_MAX_COPIES = 10
"""Of one line in one file. More would say nothing that their count does not."""
_CONTEXT_REACHES = (1 << 30, 5, 3, 2, 1)
_NAMES_SHARE, _LINES_SHARE = 0.9, 0.5
"""Every file is named if that takes no more than the first; else lines get the second."""


class MatchRows:
    def __init__(self, matches: Matches, output: Excerpt, intent: str) -> None:
        self._matches = matches
        self._output = output
        self._first_match = functools.cache(matches.first_match)
        scores = interest(intent, output.lines)
        self._intended = {output.numbers[index]: score for index, score in scores.items()}
        self._intended_lines = sorted(self._intended)
        self._wanted = {
            matches.files[index].path: score
            for index, score in interest(intent, [file.path for file in matches.files]).items()
        }
        files = heapq.nlargest(_MAX_FILES, matches.files, key=self._claim if intent else _matches)
        per_file = min(_MAX_LINES_A_FILE, _MAX_LINES_READ // len(files))
        self._hits = {file.path: self._read(file, per_file) for file in files}
        self._best = {path: self._best_first(hits) for path, hits in self._hits.items()}
        self._files = self._ranked([file for file in files if self._best[file.path]])

    def rows(self, size: int) -> list[Row]:
        if with_context := self._with_context(size):
            return with_context
        costs = list(itertools.accumulate(self._opening_cost(file) for file in self._files))
        if len(self._files) == len(self._matches.files) and costs[-1] <= size:
            return self._lines(self._files, size - costs[-1])
        too_many = len(self._matches.files) * _SHORTEST_NAME_CHARS > size
        if too_many or size_of(self._named_after(0)) > size * _NAMES_SHARE:
            lines = self._lines(self._files[: bisect.bisect(costs, size * _LINES_SHARE)], 0)
            return titled(lines, "Matches by folder:", self._tree.rows(size - size_of(lines)))
        # Every file is named, and as many as possible get a line.
        count = bisect.bisect(range(1, len(costs) + 1), size, key=self._size_with_lines_for)
        return titled(self._lines(self._files[:count], 0), "Also in:", self._named_after(count))

    def _size_with_lines_for(self, count: int) -> int:
        return sum(map(self._opening_cost, self._files[:count])) + size_of(self._named_after(count))

    def _named_after(self, count: int) -> list[Row]:
        """The files but the best `count`, each with its number of matches."""
        shown = {"", *(file.path for file in self._files[:count])}
        names: dict[str, list[str]] = {}
        for file in self._matches.files:
            if file.path not in shown:
                cut = file.path.rfind("/") + 1
                names.setdefault(file.path[:cut], []).append(f"{file.path[cut:]} ({file.matches})")
        return [
            row
            for folder, own in names.items()
            for row in wrapped(f"{folder}: " if folder and len(own) > 1 else folder, own)
        ]

    @functools.cached_property
    def _tree(self) -> FolderTree:
        weights = {file.path: file.matches for file in self._matches.files if file.path}
        return FolderTree(weights, first=list(self._wanted)[:_MAX_WANTED_FILES], shows_weights=True)

    def _claim(self, file: FileMatches) -> tuple[float, int]:
        intended = map(self._intended.__getitem__, self._intended_in(file))
        return max(intended, default=0) + self._wanted.get(file.path, 0), file.matches

    def _intended_in(self, file: FileMatches) -> list[int]:
        if not isinstance(file.lines, range):
            return [line for line in file.lines if line in self._intended]
        start, stop = (
            bisect.bisect_left(self._intended_lines, n) for n in (file.lines.start, file.lines.stop)
        )
        return self._intended_lines[start:stop]

    def _read(self, file: FileMatches, count: int) -> list[Hit]:
        intended = heapq.nlargest(count, self._intended_in(file), key=self._intended.__getitem__)
        return hits_of(file, self._output, sorted({*file.lines[:count], *intended}))

    def _best_first(self, hits: Sequence[Hit]) -> list[Hit]:
        """What was asked for, then one of each wording before repeats; imports after uses."""
        uses: Counter[str] = Counter()

        def order(hit: Hit) -> tuple[float, int, bool, bool]:
            intended = self._intended.get(hit.output_line, 0)
            is_import = _IMPORT.match(hit.text) is not None
            return -intended, _use(uses, hit), not DEFINITION.match(hit.text), is_import

        return sorted((hit for hit in hits if hit.is_match), key=order)

    def _ranked(self, files: Sequence[FileMatches]) -> list[FileMatches]:
        """For when not every file can have a line."""
        uses: Counter[str] = Counter()

        def order(file: FileMatches) -> tuple[float, bool, int]:
            best = self._best[file.path][0]
            return -self._claim(file)[0], not self._defines(best), _use(uses, best)

        return sorted(files, key=order)

    def _defines(self, hit: Hit) -> bool:
        """Whether it is the definition of what was searched for, rather than of a user of it."""
        definition = DEFINITION.match(hit.text)
        return bool(definition and self._first_match(hit.text) <= definition.start("name"))

    def _opening_cost(self, file: FileMatches) -> int:
        return len(file.path) + _cost(self._best[file.path][0]) + _GAP_CHARS * (file.matches > 1)

    def _with_context(self, size: int) -> list[Row]:
        files = self._matches.files
        if any(len(self._best.get(file.path, ())) < file.matches for file in files):
            return []
        if all(hit.is_match for hits in self._hits.values() for hit in hits):
            return []
        for reach in _CONTEXT_REACHES:
            near = {path: _within(hits, reach) for path, hits in self._hits.items()}
            if sum(len(path) + sum(map(_cost, hits)) for path, hits in near.items()) <= size:
                return [r for f in files for r in self._file_rows(f, near[f.path], indented=True)]
        return []

    def _lines(self, files: Sequence[FileMatches], room: int) -> list[Row]:
        """One line for each file, and with the room that is left a second for each, and so on."""
        shown = {file.path: self._best[file.path][:1] for file in files}
        further = (
            (-self._intended.get(hit.output_line, 0), turn, file.path, hit)
            for file in files
            for turn, hit in enumerate(_few_copies(self._best[file.path])[1 : room // 8 + 1])
        )
        by_turn = (entry[2:] for entry in sorted(further, key=lambda entry: entry[:2]))
        for path, hit in itertools.chain(by_turn, self._context(files)):
            if (room := room - _cost(hit)) < 0:
                break
            shown[path].append(hit)
        ordered = sorted(files, key=lambda file: file.lines[0])
        return [row for file in ordered for row in self._file_rows(file, sorted(shown[file.path]))]

    def _context(self, files: Sequence[FileMatches]) -> Iterator[tuple[str, Hit]]:
        """The line after a match, first where that is plainly unfinished; then the one before."""
        lines = []
        for file in files:
            for one, other in itertools.pairwise(self._hits[file.path]):
                if one.is_match != other.is_match and other.output_line == one.output_line + 1:
                    is_open = one.text.rstrip().endswith(("(", "[", "{", ",", ":", "=", "\\"))
                    rank, hit = (1 - is_open, other) if one.is_match else (2, one)
                    lines.append((rank, file.path, hit))
        ranked = (entry[1:] for entry in sorted(lines) if entry[2].text.strip())
        yield from dict.fromkeys(ranked)

    def _file_rows(
        self, file: FileMatches, hits: Sequence[Hit], *, indented: bool = False
    ) -> Iterator[Row]:
        if indented and file.path:
            yield Row(file.path)
        for index, hit in enumerate(hits):
            mark = ":" if hit.is_match else "-"
            lead = "" if indented or not file.path else "  " if index else file.path + mark
            if hit.number is not None:
                lead += f"{hit.number}{mark}"
            text = hit.text.rstrip() if indented else hit.text.strip()
            focus = self._first_match(text) if len(text) > _TEXT_CHARS else 0
            if hit.is_masked and len(text) > _TEXT_CHARS:  # Cutting comes after masking.
                text, focus = shorten(text, _TEXT_CHARS, focus), _TEXT_CHARS // 4
            yield Row(lead + text, hit.output_line, len(lead) + focus)
        if more := file.matches - sum(hit.is_match for hit in hits):
            shown = {hit.output_line for hit in hits}
            known = self._best[file.path] if more <= _LISTED_NUMBERS else []
            numbers = sorted(h.number for h in known if h.number and h.output_line not in shown)
            where = f" at {', '.join(map(str, numbers))}" if len(numbers) == more else ""
            yield Row(f"  +{more} more{where}")


def _use(uses: Counter[str], hit: Hit) -> int:
    """Counts one more use of its wording."""
    wording = hit.text.strip().translate(_NO_DIGITS)
    uses[wording] += 1
    return uses[wording]


def _few_copies(hits: Sequence[Hit]) -> list[Hit]:
    copies: Counter[str] = Counter()
    kept = []
    for hit in hits:
        copies[hit.text] += 1
        if copies[hit.text] <= _MAX_COPIES:
            kept.append(hit)
    return kept


def _matches(file: FileMatches) -> int:
    return file.matches


def _cost(hit: Hit) -> int:
    return min(len(hit.text.strip()), _TEXT_CHARS) + 8


def _within(hits: Sequence[Hit], reach: int) -> list[Hit]:
    matched = [hit.output_line for hit in hits if hit.is_match]
    return [
        hit
        for hit in hits
        if bisect.bisect_left(matched, hit.output_line - reach)
        < bisect.bisect_right(matched, hit.output_line + reach)
    ]
