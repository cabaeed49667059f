"""A search's matches at any length. Room goes to paths, line numbers, text and context in turn."""

import bisect
import heapq
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from toolgist.core.facts import FileMatches, Matches
from toolgist.core.subject import Excerpt
from toolgist.core.summary import Row
from toolgist.summarize.data.folders import FolderTree
from toolgist.summarize.data.matches import Hit, hits_of
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.lines.source import DEFINITION, IMPORT_OR_COMMENT, SECONDARY_PATH
from toolgist.summarize.renderings import size_of, titled
from toolgist.text.clip import shorten

__all__ = ["MatchRows"]

_MAX_FILES, _BUSIEST = 300, 3
_MAX_LINES_READ, _MAX_LINES_A_FILE = 4500, 1500
_MAX_LINES_SAMPLED = 900
"""Of a search too large to read, where the counts matter more than the choice of matches."""
_TEXT_CHARS = 100
"""Of a line after its indentation, until every line has been shown."""
_MAX_NUMBERS, _FEW = 24, 10
_ALWAYS_NUMBERED = 3
"""So few line numbers are shorter than their count."""
_MAX_COPIES = 10
"""Of one line in one file. More would say nothing that their count does not."""
_NEAR_LINES = 30
"""Whoever opens the file at one match will see the others within this distance."""
_NO_DIGITS = str.maketrans("", "", "0123456789")

# Shares of the room.
_ALL_NAMES, _SOME_NAMES, _BY_FOLDER, _NUMBERS = 0.85, 0.5, 0.2, 0.2
# Factors of a match's worth.
_INTENDED, _DEFINES_IT, _DEFINES_ANOTHER = 10, 4, 1.5
_IMPORT, _COMMENT, _TEST_OR_DOC, _NEAR_ANOTHER = 0.15, 0.5, 0.7, 0.35
# A match is worth less by these powers of how many were taken from its file, and of its term.
_FILE_DECAY, _TERM_DECAY = 0.4, 0.4
_MAX_REPEAT_DECAY = 5


class MatchRows:
    def __init__(
        self, matches: Matches, output: Excerpt, intent: str, terms: Sequence[str], root: str
    ) -> None:
        """`terms` are the pattern's alternatives, and `root` the folder that holds every file."""
        self._matches, self._terms, self._root = matches, terms, root
        scores = interest(intent, output.lines)
        self._intended = {output.numbers[index] for index in scores}
        self._files = {file.path: file for file in self._worth_reading(matches.files)}
        most = _MAX_LINES_READ if output.complete else _MAX_LINES_SAMPLED
        count = min(_MAX_LINES_A_FILE, most // len(self._files))
        hits = []
        for file in self._files.values():
            wanted = itertools.islice(filter(self._intended.__contains__, file.lines), count)
            hits += hits_of(file, output, sorted({*file.lines[:count], *wanted}))
        # A file is searched twice if two of the folders that were given hold it.
        once = {(hit.path, hit.number or -hit.output_line, hit.text): hit for hit in hits[::-1]}
        self._twice = Counter(h.path for h in {*hits}.difference(once.values()) if h.is_match)
        hits = sorted(once.values())
        self._ranked = list(self._best_first([hit for hit in hits if hit.is_match]))
        self._context = _nearest_first(hits)
        self._tree = FolderTree(
            {file.path: file.matches for file in matches.files if file.path}, shows_weights=True
        )

    def rows(self, size: int) -> list[Row]:
        best = [*dict.fromkeys(hit.path for hit in self._ranked)]
        paths = [*dict.fromkeys(best[:_BUSIEST] + self._busiest(best) + best)]
        costs = list(itertools.accumulate(self._name_costs(paths)))
        by_folder = []
        if len(self._files) < len(self._matches.files) or (costs and costs[-1] > size * _ALL_NAMES):
            paths = paths[: bisect.bisect(costs, size * _SOME_NAMES)]
            by_folder = self._tree.rows(int(size * (_BY_FOLDER if paths else 1)))
        room = size - size_of(by_folder) - sum(costs[len(paths) - 1 : len(paths)])
        named = set(paths)
        ranked = [hit for hit in self._ranked if hit.path in named]

        numbered: dict[Hit, int] = {}
        allowance = min(room, size * _NUMBERS)
        for hit in ranked:
            cost, is_few = (
                len(str(hit.number)) + 1,
                self._files[hit.path].matches <= _ALWAYS_NUMBERED,
            )
            if hit.number is not None and cost <= (room if is_few else allowance):
                numbered[hit] = cost
                room, allowance = room - cost, allowance - cost
        shown = []
        for hit in (*ranked, *(hit for hit in self._context if hit.path in named)):
            cost = len(self._row(hit, _TEXT_CHARS).text) + 1 - numbered.get(hit, 0)
            if (room := room - cost) < 0:
                break
            shown.append(hit)
            numbered.pop(hit, None)
        long = sum(len(hit.text.strip()) > _TEXT_CHARS for hit in shown)
        width = _TEXT_CHARS + max(0, room) // max(1, long)
        rows = list(self._by_file(paths, shown, [*numbered], width))
        return titled(rows, "All matches by folder:", by_folder)

    def _busiest(self, paths: Sequence[str]) -> list[str]:
        return heapq.nlargest(_BUSIEST, paths, key=lambda path: self._files[path].matches)

    def _worth_reading(self, files: Sequence[FileMatches]) -> list[FileMatches]:
        def claim(file: FileMatches) -> tuple[bool, int]:
            return bool(self._intended) and not self._intended.isdisjoint(file.lines), file.matches

        return heapq.nlargest(_MAX_FILES, files, key=claim)

    def _best_first(self, hits: Sequence[Hit]) -> Iterator[Hit]:
        """Each match that is taken lowers the worth of those that are like it or near it."""
        holding = Counter(term for hit in hits for term in self._terms if term in hit.text.lower())
        taken: Counter[object] = Counter()
        near: defaultdict[str, set[int]] = defaultdict(set)

        def traits(hit: Hit) -> tuple[float, object, object]:
            held = (term for term in self._terms if term in hit.text.lower())
            term = min(held, key=holding.__getitem__, default=None)
            return (
                self._worth(hit),
                ("term", term),
                ("text", hit.text.strip().translate(_NO_DIGITS)),
            )

        known = {hit: traits(hit) for hit in hits}

        def worth(hit: Hit) -> float:
            own, _, wording = known[hit]
            own *= _NEAR_ANOTHER if hit.number in near[hit.path] else 1
            own /= (1 + taken[hit.path]) ** _FILE_DECAY
            return float(own / min(1 + taken[wording], _MAX_REPEAT_DECAY))

        # A term's matches sink together, so with a queue for each term they need no new order.
        queues: dict[object, list[tuple[float, Hit]]] = {}
        for entry in sorted((-worth(hit), hit) for hit in hits):
            queues.setdefault(known[entry[1]][1], []).append(entry)
        while waiting := [term for term, queue in queues.items() if queue]:
            term = min(waiting, key=lambda t: queues[t][0][0] / (1 + taken[t]) ** _TERM_DECAY)
            stale, hit = heapq.heappop(queues[term])
            # Worth only falls, so a match that has hardly lost any is still about the best.
            if (now := worth(hit)) < -stale * 0.9:
                heapq.heappush(queues[term], (-now, hit))
            elif taken[hit.path, hit.text, None] < _MAX_COPIES:
                taken.update((hit.path, *known[hit][1:], (hit.path, hit.text, None)))
                if hit.number:
                    around = range(hit.number - _NEAR_LINES, hit.number + _NEAR_LINES)
                    near[hit.path].update(around)
                yield hit

    def _worth(self, hit: Hit) -> float:
        worth: float = _INTENDED if hit.output_line in self._intended else 1
        if definition := DEFINITION.match(hit.text):
            is_sought = self._matches.first_match(hit.text) <= definition.start("name")
            worth *= _DEFINES_IT if is_sought else _DEFINES_ANOTHER
        elif IMPORT_OR_COMMENT.match(hit.text):
            worth *= _IMPORT if hit.text.lstrip()[:1].isalpha() else _COMMENT
        return worth * (_TEST_OR_DOC if SECONDARY_PATH.search(hit.path) else 1)

    def _name_costs(self, paths: Sequence[str]) -> Iterator[int]:
        folders = set()
        for path in paths:
            folder, name = self._split(path)
            count_chars = len(" (9): …") * (self._files[path].matches > _ALWAYS_NUMBERED)
            yield len(name) + 2 + count_chars + len(folder) * (folder not in folders)
            folders.add(folder)

    def _split(self, path: str) -> tuple[str, str]:
        cut = path.rfind("/") + 1
        return path[len(self._root) : cut], path[cut:]

    def _by_file(
        self, paths: Sequence[str], shown: Sequence[Hit], numbered: Sequence[Hit], width: int
    ) -> Iterator[Row]:
        hits: dict[str, list[Hit]] = {path: [] for path in paths}
        numbers: dict[str, list[int]] = {path: [] for path in paths}
        for hit in sorted(shown):
            hits[hit.path].append(hit)
        for hit in numbered:
            numbers[hit.path].append(hit.number or 0)
        # Among many files the busiest stand first, each with its whole path.
        busiest = self._busiest(paths) if len(paths) > _FEW else []
        ordered = sorted({*paths}.difference(busiest), key=self._split)
        by_folder = itertools.groupby(ordered, lambda path: self._split(path)[0])
        alone = ((self._split(path)[0], [path]) for path in busiest)
        for folder, group in itertools.chain(alone, by_folder):
            own = list(group)
            if folder and own[1:]:
                yield Row(folder)
            for path in own:
                name = (" " if folder and own[1:] else folder) + self._split(path)[1]
                others = self._others(path, hits[path], sorted(numbers[path][:_MAX_NUMBERS]))
                if name or others:
                    yield Row((name + others).removeprefix(": "))
                yield from (self._row(hit, width) for hit in hits[path])

    def _others(self, path: str, shown: Sequence[Hit], numbers: Sequence[int]) -> str:
        """Says where the matches are whose text is not shown, or how many they are."""
        total, matched = self._files[path].matches, sum(hit.is_match for hit in shown)
        more = total - matched - len(numbers) - self._twice[path]
        is_unclear = (more > 0 and total > 1) or total > _FEW > matched
        count = f" ({total})" if path and is_unclear else ""
        listed = " ".join(["also"] * bool(shown) + [*map(str, numbers)] + ["…"] * (more > 0))
        return count + f": {listed}" * bool(numbers)

    def _row(self, hit: Hit, width: int) -> Row:
        lead = "  " * bool(hit.path)
        if hit.number is not None:
            lead += f"{hit.number}{':' if hit.is_match else '-'}"
        elif hit.path:
            lead += ":" if hit.is_match else "-"
        text, focus = hit.text, 0
        if len(text.strip()) > width:
            indent = len(text) - len(text.lstrip())
            focus = self._matches.first_match(text)
            if hit.is_masked:  # Cutting comes after masking, since half a secret looks like none.
                text = text[:indent] + shorten(text[indent:], width, focus - indent)
                focus = 0
        return Row(lead + text, hit.output_line, len(lead) + focus)


def _nearest_first(hits: Sequence[Hit]) -> list[Hit]:
    """The lines of context. What follows a match comes before what leads up to it."""
    matched = sorted(hit.output_line for hit in hits if hit.is_match)
    unfinished = {h.output_line for h in hits if h.text.endswith(("(", "[", "{", ",", ":", "="))}

    def distance(hit: Hit) -> float:
        line = hit.output_line
        at = bisect.bisect(matched, line)
        after = [line - each - (each in unfinished) / 2 for each in matched[max(0, at - 1) : at]]
        return min([*after, *(1.5 * (each - line) for each in matched[at : at + 1])], default=0)

    return sorted((hit for hit in hits if not hit.is_match), key=distance)
