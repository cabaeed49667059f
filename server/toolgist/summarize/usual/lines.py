"""The usual lines of an output, once each with their count, and the odd ones under their titles."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby, islice
from typing import NamedTuple

from toolgist.core.summary import Evidence, Row
from toolgist.summarize.usual.blocks import Blocks
from toolgist.summarize.usual.column import Column, rare, rarity, spread, without_ids
from toolgist.summarize.usual.templates import MIN_USES, Template, find_templates

__all__ = ["Usual", "count_row", "odd_values"]

# A measure, but not a part of a name, a place, a date or a time.
_NUMBER = re.compile(
    r"(?=[-\d])(?<![\w.@/-])(?<!\d:)-?\d++(?:[.,]\d++)*+(?:e[-+]\d\d)?"
    r"(?: ?(?:[kKMGT]i?B|[nµum]?s)\b|(?:[KMGT]i|[kKMGTB%m])?(?![\w:@-]|/\D))",
    re.ASCII,
)
# A name with a digit in it: a code, a version, a region or a hash.
_CODE = re.compile(
    r"(?<![\w.@-])(?=[\d.-]*+[A-Za-z]|\d+\.\d+\.)[A-Za-z_.@-]*+\d[\w.@-]*+", re.ASCII
)
_PIECE = re.compile(r"[A-Za-zÀ-ӿ]+|\d+|\s+|.")
_ROUTINE_SHARE, _UNIFORM_SHARE = 0.6, 0.92
_MAX_ODD_LINES, _MAX_USUAL_TEMPLATES = 200, 12
_SMALL_GROUP, _BLOCK_LINES, _TURN_LINES = 12, 8, 20
_SAMPLED_LINES, _COUNTED_LINES = 40, 2000
_MIN_PHRASE_CHARS, _MAX_PHRASE_CHARS = 2, 36
_OPENERS, _CLOSERS = " \"'`«»“„([{,", " \"'`«»“”)]}:,-"
_MAX_CODED_LINES, _RUN_LINES = 10_000, 3
_LEAST_SCORE = 0.15
_LEAD_CHARS = 6
_NEAR_LINES, _TRIED_LINES = 10, 250


class _Piece(NamedTuple):
    score: float
    lines: Sequence[int]
    counted: Template | None = None
    """Its count stands below the first of the lines."""


class Usual:
    """Lines are named by their index. Nothing is worked out until it is asked for."""

    def __init__(
        self,
        lines: Sequence[str],
        check: Callable[[], None] = lambda: None,
        skip: Container[int] = (),
    ) -> None:
        """The lines in `skip` are told of by other means, and are taken to be blank."""
        self._all_lines, self._check = lines, check
        self._lines = ["" if i in skip else line for i, line in enumerate(lines)] if skip else lines

    @property
    def is_repetitive(self) -> bool:
        """Only then does it mean something for a line to be unlike the others."""
        return self._routine_share > _ROUTINE_SHARE

    @property
    def is_uniform(self) -> bool:
        """Nearly every line is routine, as in a file of data and hardly ever in source code."""
        middle = len(self._lines) // 2
        # A long output's middle is quick to ask, and nearly always says no.
        if middle > 10 * _TRIED_LINES:
            tried = Usual(self._lines[middle : middle + _TRIED_LINES], self._check)
            if not tried.is_uniform:
                return False
        return self._routine_share > _UNIFORM_SHARE

    def is_routine(self, index: int) -> bool:
        return index in self._routine

    def is_amid_routine(self, index: int) -> bool:
        """Whether it stands in a stretch of like lines, whatever the rest of the output is."""
        near = range(index - _NEAR_LINES, index + _NEAR_LINES + 1)
        kinds = Counter(self._blocks.template_of[at] for at in near if self.is_routine(at))
        common = (uses for kind, uses in kinds.items() if len(kind.lines) > _SMALL_GROUP)
        return sum(common) * 2 > len(near)

    def titles(self, index: int) -> list[int]:
        """The lines above that say what this one is about."""
        return self._blocks.titles(index)

    @cached_property
    def templates(self) -> list[Template]:
        return find_templates(self._lines, self._check)

    @cached_property
    def odd(self) -> dict[int, float]:
        """The lines that stand out, best first, each with a score of up to 1."""
        scores = dict(self._rare_lines())
        for index, score in chain(self._odd_values(), self._strays()):
            scores[index] = max(score, scores.get(index, 0))
        # Of a long passage, its start and its last line come before the start of no other.
        for _, run in groupby(enumerate(sorted(scores)), lambda pair: pair[1] - pair[0]):
            passage = [index for _, index in run]
            for nth, index in enumerate(passage):
                scores[index] /= 1 + min(nth, 2 * (len(passage) - nth)) / 12
        for nth, (span, score) in enumerate(
            heapq.nlargest(_SMALL_GROUP, self._blocks.odd(), _second)
        ):
            if not any(index in scores for index in span):
                shown = (index for index in span if self._lines[index].strip())
                for line, index in enumerate(islice(shown, _BLOCK_LINES)):
                    scores[index] = 0.8 * score / (1 + nth / 6 + line / 6)
        # Nor do many odd lines that start alike come before the first of another kind.
        turns: Counter[str] = Counter()
        best = {}
        for index, score in heapq.nlargest(_MAX_ODD_LINES, scores.items(), _second):
            lead = without_ids(self._lines[index][:100]).strip()[:_LEAD_CHARS]
            best[index] = score / (1 + max(0, turns[lead] - MIN_USES) / 10)
            turns[lead] += 1
        ranked = sorted(best.items(), key=_second, reverse=True)
        return {index: score for index, score in ranked if score >= _LEAST_SCORE}

    def evidence(
        self, row: Callable[[int], Row], weight: float = 1, *, is_whole: bool = True
    ) -> Iterator[Evidence]:
        """Best first. Nothing is counted unless the lines are the whole output."""
        pieces = [_Piece(score, [index]) for index, score in self.odd.items()]
        for template in self.templates:
            first, is_large = template.lines[0], len(template.lines) > _SMALL_GROUP
            if template.oddness and is_large and first in self.odd:
                pieces.append(_Piece(0.99 * self.odd[first], [first], template))
        pieces += self._examples()
        # The other lines of a short record say which one it is.
        for index, score in islice(self.odd.items(), MIN_USES):
            turns = self._blocks.short_turns(_BLOCK_LINES)
            pieces += [_Piece(score / 2, turn) for turn in turns if index in turn][:1]
        for score, indexes, counted in sorted(pieces, key=lambda piece: -piece.score):
            titles = self.titles(indexes[0]) if indexes[0] in self.odd else []
            rows = list(map(row, [*titles, indexes[0]]))
            if counted and is_whole:
                rows += count_row([self._lines[at] for at in counted.lines], self._all_lines)
            yield Evidence([*rows, *map(row, indexes[1:])], weight * score)

    def _has_words(self, index: int) -> bool:
        """Rules, margins and brackets are alike in any text."""
        return any(map(str.isalnum, self._lines[index]))

    def _examples(self) -> Iterator[_Piece]:
        """One usual turn of a loop, as a passage, and a line of each other usual template."""
        shown = set()
        for turn in self._blocks.short_turns(_TURN_LINES):
            lines = [index for index in turn if self._lines[index].strip()]
            if all(map(self.is_routine, lines)):
                shown = {self._blocks.template_of[index] for index in lines}
                yield _Piece(0.7 - len(lines) / 80, lines, self._blocks.template_of[lines[0]])
                break
        others = [each for each in self._habits if each not in shown]
        largest = heapq.nlargest(_MAX_USUAL_TEMPLATES, others, lambda each: len(each.lines))
        for nth, template in enumerate(largest):
            example = next(filter(self.is_routine, template.lines), template.lines[0])
            if self._has_words(example):
                yield _Piece(0.7 / (1 + (len(shown) + nth) / 2), [example], template)

    @cached_property
    def _routine_share(self) -> float:
        sizes = {each: len(each.lines) for each in self.templates if self._has_words(each.lines[0])}
        return sum(sizes.get(each, 0) for each in self._habits) / max(1, sum(sizes.values()))

    @cached_property
    def _habits(self) -> list[Template]:
        return [
            each
            for each in self.templates
            if len(each.lines) >= MIN_USES and not (each.is_prose or each.oddness > _LEAST_SCORE)
        ]

    @cached_property
    def _routine(self) -> set[int]:
        large = [each for each in self.templates if len(each.lines) > _SMALL_GROUP]
        alike = (each for each in (*self._habits, *large) if not each.is_prose)
        return set(chain.from_iterable(each.lines for each in alike)).difference(self.odd)

    @cached_property
    def _blocks(self) -> Blocks:
        return Blocks(self._lines, self.templates)

    def _rare_lines(self) -> Iterator[tuple[int, float]]:
        """A small group comes whole. A line that is said again in the same words adds less."""
        for template in self.templates:
            count, seen = len(template.lines), set[str]()
            score = max(template.oddness, 0.3 * rarity(count) if count < MIN_USES else 0)
            for nth, index in enumerate(template.lines[:_SMALL_GROUP] if score else ()):
                pace = 1 if count > _SMALL_GROUP else 3 if self._lines[index] in seen else 16
                seen.add(self._lines[index])
                yield index, score / (1 + nth / pace)

    def _strays(self) -> Iterator[tuple[int, float]]:
        """A kind of line that comes in runs is odd where it stands alone in a run of another."""
        if len(self._habits) < 2:
            return
        kinds = {index: template for template in self._habits for index in template.lines}
        for template in self._habits:
            own = template.lines
            alone = [i for i in own if template not in (kinds.get(i - 1), kinds.get(i + 1))]
            for index in alone if len(alone) * 5 < len(own) else ():
                near = range(index - _RUN_LINES, index + _RUN_LINES + 1)
                others = {kinds.get(at) for at in near if at != index}
                if len(others) == 1 and None not in others:
                    yield index, 0.7 * rarity(len(alone))

    def _odd_values(self) -> Iterator[tuple[int, float]]:
        for template in self.templates:
            if (count := len(template.examined)) > MIN_USES:
                self._check()
                yield from self._odd_in_slots(template.examined, _NUMBER, 1)
                if count <= _MAX_CODED_LINES:
                    yield from self._odd_in_slots(template.examined, _CODE, 0.8)
                    for named in self._by_name(template):
                        yield from self._odd_in_slots(named, _NUMBER, 0.8)

    def _by_name(self, template: Template) -> list[list[int]]:
        """Where a few names share a slot, as in `cpu 3` and `mem 900`, each has its own range."""
        named: dict[str, list[int]] = defaultdict(list)
        for index in template.examined:
            named[" ".join(without_ids(self._lines[index]).split())].append(index)
            if len(named) > _SMALL_GROUP:
                return []
        return list(named.values()) if len(named) > 1 else []

    def _odd_in_slots(
        self, indexes: Sequence[int], value: re.Pattern[str], weight: float
    ) -> Iterator[tuple[int, float]]:
        rows: dict[int, dict[int, list[str]]] = defaultdict(dict)
        for index in indexes:
            values = value.findall(self._lines[index])
            rows[len(values)][index] = values
        for alike in (each for each in rows.values() if len(each) > MIN_USES):
            for slot in zip(*alike.values(), strict=True):
                column = Column(slot)
                if odd := column.odd if value is _NUMBER else rare(column.counts):
                    pairs = zip(alike, slot, strict=True)
                    yield from spread(
                        (i, text, weight * odd[text]) for i, text in pairs if text in odd
                    )


def odd_values(column: Column, texts: Sequence[str]) -> dict[str, float]:
    """The odd ones of a column's `texts`. Phrases, such as messages, are judged as lines are."""
    usual = Usual(texts if column.has_phrases else ())
    found = {texts[at]: score for at, score in usual.odd.items()} if usual.is_repetitive else {}
    return found | {text: max(score, found.get(text, 0)) for text, score in column.odd.items()}


def count_row(alike: Sequence[str], lines: Sequence[str]) -> list[Row]:
    """Counts the `lines` that have what `alike` have in common, as `grep -cF` would."""
    if len(set(alike)) == 1:
        return [Row(f"[×{lines.count(alike[0])}]")]
    some = lines[:: len(lines) // _COUNTED_LINES + 1]
    phrases = [each for each in _shared_phrases(alike) if _letters(each) >= _MIN_PHRASE_CHARS]
    phrase = min(phrases, key=lambda p: (sum(p in line for line in some), -_letters(p)), default="")
    count = sum(phrase in line for line in lines)
    # A phrase that many other lines have says nothing of these.
    return [Row(f"[{count} lines have `{phrase}`]")] if phrase and count <= 1.5 * len(alike) else []


def _shared_phrases(alike: Sequence[str]) -> Iterator[str]:
    """The longest runs of whole words in the first line that the others have too."""
    sample = [*alike[:: len(alike) // _SAMPLED_LINES + 1], alike[-1]]
    phrase = ""
    for piece in [*_PIECE.findall(alike[0][:300]), "\n"]:
        if (piece.isspace() and piece != " ") or not all(piece in line for line in sample):
            yield phrase.lstrip(_CLOSERS).rstrip(_OPENERS)
            phrase = ""
        elif len(phrase + piece) <= _MAX_PHRASE_CHARS and all(phrase + piece in s for s in sample):
            phrase += piece
        else:
            yield phrase.lstrip(_CLOSERS).rstrip(_OPENERS)
            phrase = piece


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def _second(pair: tuple[object, float]) -> float:
    return pair[1]
