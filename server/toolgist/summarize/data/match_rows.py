"""A search's matches, best first: their paths, line numbers, text and context in turn."""

import bisect
import heapq
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from toolgist.core.facts import FileMatches, Matches
from toolgist.core.subject import Excerpt
from toolgist.core.summary import ALL_NAMED, Evidence, Gap, Group, Room, Row
from toolgist.summarize.data.folders import FILES, name_files
from toolgist.summarize.data.matches import Hit, hits_of
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.lines.source import DEFINITION, IMPORT_OR_COMMENT, SECONDARY_PATH
from toolgist.summarize.renderings import singly
from toolgist.summarize.usual import Usual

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
_NEARLY_WHOLE = 2
_PATHS_SHARE = 0.25
"""With less of it in paths, as in `grep -n "" a.py`, a search shrinks only by losing its text."""
_MAX_COPIES = 10
"""Of one line in one file. More would say nothing that their count does not."""
_NEAR_LINES = 30
"""Whoever opens the file at one match will see the others within this distance."""
_NO_DIGITS = str.maketrans("", "", "0123456789")

_ALL_NUMBERS, _SOME_NUMBERS = 0.5, 0.2
"""Shares of the room."""
# Factors of a match's worth.
_INTENDED, _DEFINES_IT, _DEFINES_ANOTHER = 10, 4, 1.5
_ODD_ONE_OUT = 3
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
        most = _MAX_LINES_READ if output.complete else _MAX_LINES_SAMPLED
        self._has_all = output.complete and len(output.lines) <= most
        usual = Usual(output.lines)
        self._odd = {output.numbers[index] for index in usual.odd} if usual.is_uniform else set()
        sought = self._intended | self._odd
        files = matches.files if self._has_all else _worth_reading(matches.files, sought)
        self._files = {file.path: file for file in files}
        count = most if self._has_all else min(_MAX_LINES_A_FILE, most // len(files))
        hits = []
        for file in self._files.values():
            wanted = itertools.islice(filter(sought.__contains__, file.lines), count)
            hits += hits_of(file, output, sorted({*file.lines[:count], *wanted}))
        # A file is searched twice if two of the folders that were given hold it.
        once = {(hit.path, hit.number or -hit.output_line, hit.text): hit for hit in hits[::-1]}
        self._twice = Counter(h.path for h in {*hits}.difference(once.values()) if h.is_match)
        hits = sorted(once.values())
        self._hits, self._chars = hits, output.total_chars
        self._ranked = list(self._best_first([hit for hit in hits if hit.is_match]))

    def evidence(self, room: Room, *, has_all_else: bool) -> Iterator[Evidence]:
        """`has_all_else` says that the output's other lines, such as complaints, are shown."""
        best = [*dict.fromkeys(hit.path for hit in self._ranked)]
        groups = self._groups(best)
        by_file: dict[str, list[Row]] = {
            path: [groups[path]] for path in best[:_BUSIEST] + self._busiest(best) + best
        }
        numbers = []
        taken: Counter[str] = Counter()
        for hit in self._ranked:
            taken[hit.path] += 1
            if hit.number is not None and self._files[hit.path].matches <= _ALWAYS_NUMBERED:
                by_file[hit.path].append(_number(hit, groups[hit.path]))
            elif hit.number is not None and taken[hit.path] <= _MAX_NUMBERS:
                numbers.append(hit)
        counts = {file.path: file.matches for file in self._matches.files}
        names = [Evidence(rows) for rows in by_file.values()]
        has_names = yield from name_files(room, names, counts, "All matches by folder:")

        groups = {path: group for path, group in groups.items() if room.shows(group)}
        matches = [hit for hit in self._hits if hit.is_match]
        has_numbers = has_names and self._has_all and all(hit.number for hit in matches)
        # Where most of the output has to go, text is worth more than the last of the numbers.
        if has_numbers := has_numbers and self._chars <= _NEARLY_WHOLE * room.size:
            every = Evidence([_number(hit, groups[hit.path]) for hit in matches])
            has_numbers = yield from room.within(_ALL_NUMBERS, [every])
        is_repetitive = sum(len(hit.path) for hit in matches) >= _PATHS_SHARE * self._chars
        if has_numbers and has_all_else and is_repetitive and len(matches) == len(self._hits):
            yield ALL_NAMED
        numbered = (_number(hit, groups[hit.path]) for hit in numbers if hit.path in groups)
        yield from room.within(_SOME_NUMBERS, singly(numbered))
        lines = itertools.chain(self._ranked, _nearest_first(self._hits))
        rows = (self._row(hit, groups[hit.path]) for hit in lines if hit.path in groups)
        yield from room.within(1, singly(rows))

    def _busiest(self, paths: Sequence[str]) -> list[str]:
        return heapq.nlargest(_BUSIEST, paths, key=lambda path: self._files[path].matches)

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
        worth *= _ODD_ONE_OUT if hit.output_line in self._odd else 1
        if definition := DEFINITION.match(hit.text):
            is_sought = self._matches.first_match(hit.text) <= definition.start("name")
            worth *= _DEFINES_IT if is_sought else _DEFINES_ANOTHER
        elif IMPORT_OR_COMMENT.match(hit.text):
            worth *= _IMPORT if hit.text.lstrip()[:1].isalpha() else _COMMENT
        return worth * (_TEST_OR_DOC if SECONDARY_PATH.search(hit.path) else 1)

    def _groups(self, paths: Sequence[str]) -> dict[str, Group]:
        """Each file's heading. Among many, the busiest stand first, each with its whole path."""
        busiest = self._busiest(paths) if len(paths) > _FEW else []
        places = {path: path[len(self._root) :].rpartition("/") for path in paths}
        sizes = Counter(places[path][0] for path in paths if path not in busiest)
        title = f"Under {self._root}" if self._root else ""
        top = Group(title, order=0, totals={FILES: len(self._matches.files)})
        folders = {
            folder: Group(f"{folder}/", parent=top, order=(1, folder, ""), count=0)
            for folder, size in sizes.items()
            if folder and size > 1
        }
        has_context = not all(hit.is_match for hit in self._hits)
        groups = {}
        for path, (folder, slash, name) in places.items():
            file, parent = self._files[path], None if path in busiest else folders.get(folder)
            groups[path] = Group(
                f" {name}" if parent else folder + slash + name,
                parent=parent or top,
                order=(0, "", f"{busiest.index(path)}") if path in busiest else (1, folder, name),
                unit=FILES,
                totals={"": file.matches - self._twice[path]},
                lines=range(file.lines[0], file.lines[-1] + 1),
                # Without context, nobody takes two neighbours for consecutive lines.
                describe=(lambda *_: Gap()) if has_context else None,
                separator=" ",
            )
        return groups

    def _row(self, hit: Hit, group: Group) -> Row:
        lead, mark = "  " if hit.path else "", ":" if hit.is_match else "-"
        if hit.number is not None:
            lead += f"{hit.number}{mark}"
        elif hit.path:
            lead += mark
        text = lead + hit.text
        return Row(
            text,
            hit.output_line,
            len(lead) + self._matches.first_match(hit.text),
            parent=group,
            count=int(hit.is_match),
            width=len(text) - len(hit.text.lstrip()) + _TEXT_CHARS,
        )


def _number(hit: Hit, group: Group) -> Row:
    return Row(str(hit.number), parent=group, order=hit.output_line, is_item=True)


def _nearest_first(hits: Sequence[Hit]) -> Iterator[Hit]:
    """The lines of context. What follows a match comes before what leads up to it."""
    matched = sorted(hit.output_line for hit in hits if hit.is_match)
    unfinished = {h.output_line for h in hits if h.text.endswith(("(", "[", "{", ",", ":", "="))}

    def distance(hit: Hit) -> float:
        line = hit.output_line
        at = bisect.bisect(matched, line)
        after = [line - each - (each in unfinished) / 2 for each in matched[max(0, at - 1) : at]]
        return min([*after, *(1.5 * (each - line) for each in matched[at : at + 1])], default=0)

    yield from sorted((hit for hit in hits if not hit.is_match), key=distance)


def _worth_reading(files: Sequence[FileMatches], sought: set[int]) -> list[FileMatches]:
    def claim(file: FileMatches) -> tuple[bool, int]:
        return bool(sought) and not sought.isdisjoint(file.lines), file.matches

    return heapq.nlargest(_MAX_FILES, files, key=claim)
