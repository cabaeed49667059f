"""Repeated blocks of lines: the label that opens each, and those that are unlike their siblings."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise

from toolgist.summarize.usual.column import Column
from toolgist.summarize.usual.templates import Template
from toolgist.text.lines import indent_of

__all__ = ["Blocks"]

_CLOCK = re.compile(r"\d\d:\d\d:\d\d[.,\d]*")
_WORDS = re.compile(r"[\w\s./-]+")
_MIN_BLOCKS = 4
_MAX_LOOPS, _GAP_LINES = 6, 4
_PARENT_REACH_LINES, _PARAGRAPH_LINES = 2000, 60


class Blocks:
    def __init__(self, lines: Sequence[str], templates: Sequence[Template]) -> None:
        self._lines, self._templates = lines, templates
        self._ends: dict[int, int] = {}

    @cached_property
    def template_of(self) -> dict[int, Template]:
        return {index: each for each in self._templates for index in each.lines}

    def titles(self, index: int) -> list[int]:
        """Its parent by indent, and the label of its turn in a loop or else its paragraph."""
        lines = self._lines
        above = range(index - 1, max(-1, index - _PARENT_REACH_LINES), -1)
        blank = next((i for i in above if not lines[i].strip()), -1)
        indent = indent_of(lines[index])
        parents = (
            i for i in range(index - 1, max(blank, above.stop), -1) if indent_of(lines[i]) < indent
        )
        found = {next(parents, index) if indent else index}
        turns = [
            (labels, labels[at - 1]) for labels in self._loops if (at := bisect(labels, index))
        ]
        turns = [(labels, label) for labels, label in turns if index < self._end_of(labels)]
        labels, label = max(turns, key=lambda turn: turn[1], default=([], -1))
        if label > blank or (labels and not self._are_paragraphs(labels)):
            found.add(label)
        elif (
            blank >= 0 and index - blank < _PARAGRAPH_LINES and indent_of(lines[blank + 1]) < indent
        ):
            found.add(blank + 1)
        return sorted(found - {index})

    def short_turns(self, most_lines: int) -> Iterator[range]:
        turns = (range(*pair) for labels in self._loops for pair in pairwise(labels))
        return (turn for turn in turns if len(turn) <= most_lines)

    def odd(self) -> Iterator[tuple[range, float]]:
        """The blocks that have a common kind of line far more or less often than the others do."""
        for labels in self._loops:
            # Where the last turn ends is only a guess.
            spans = [range(*pair) for pair in pairwise(labels)]
            shapes = [Counter(map(self.template_of.get, span)) for span in spans]
            for template, uses in Counter(each for shape in shapes for each in shape).items():
                if template and uses >= len(spans) * 0.8:
                    counts = [str(shape[template]) for shape in shapes]
                    odd = Column(counts).odd
                    for span, count in zip(spans, counts, strict=True):
                        if count in odd:
                            yield span, odd[count]

    @cached_property
    def _loops(self) -> list[list[int]]:
        """For each loop, the indexes of its labels."""
        loops: list[list[int]] = []
        for template in filter(self._may_be_a_label, self._templates):
            own = template.lines
            # Of the lines that come once in each turn, the first is the label.
            if not any(
                len(own) * 0.7 < len({bisect(loop, i) for i in own}) and own[0] < loop[-1]
                for loop in loops
            ):
                loops.append(self._with_variants(own))
            if len(loops) == _MAX_LOOPS:
                break
        return loops

    def _may_be_a_label(self, template: Template) -> bool:
        """Its lines differ, stand apart, and each opens a run of the same other lines."""
        own = template.lines
        if len(own) < _MIN_BLOCKS or len(own) * 2 > own[-1] - own[0] + 2:
            return False
        if len({_CLOCK.sub("", self._lines[index]) for index in own}) < len(own) * 0.9:
            return False
        below = Counter(map(self._template_below, own))
        [(follower, count)] = below.most_common(1)
        opens = follower is not None and own[0] < follower.lines[0]
        # Kinds of row that only take turns, in a log or a table, are no loop.
        label, above = self._lines[own[1]], self._lines[own[1] - 1]
        marks = _WORDS.sub("", label)
        is_a_peer = len(marks) > 2 and marks == _WORDS.sub("", above)
        is_a_peer |= label[:4] == above[:4] and own[1] - own[0] <= 2
        return opens and not is_a_peer and count * 2 > len(own) >= below[template] * 10

    def _template_below(self, index: int) -> Template | None:
        """That of the next line that is not blank."""
        below = map(self.template_of.get, range(index + 1, index + _GAP_LINES + 2))
        return next(filter(None, below), None)

    def _with_variants(self, labels: list[int]) -> list[int]:
        """A label that is worded otherwise still ends the turn before it."""
        first = self._lines[labels[0]]
        lead = first.removesuffix(first.lstrip()) + first.split()[0]
        alike = [index for index, line in enumerate(self._lines) if line.startswith(lead)]
        has_all = set(alike).issuperset(labels)
        is_apart = all(second - first > 1 for first, second in pairwise(alike))
        return alike if has_all and is_apart and len(alike) <= 3 * len(labels) else labels

    def _end_of(self, labels: Sequence[int]) -> int:
        """The last turn ends once it has had as many common lines as the one before it."""
        if labels[-1] not in self._ends:

            def is_common(index: int) -> bool:
                template = self.template_of.get(index)
                return template is None or len(template.lines) * 2 > len(labels)

            count = sum(map(is_common, range(labels[-2], labels[-1])))
            common = filter(is_common, range(labels[-1], len(self._lines)))
            self._ends[labels[-1]] = (
                next(islice(common, max(0, count - 1), None), len(self._lines) - 1) + 1
            )
        return self._ends[labels[-1]]

    def _are_paragraphs(self, labels: Sequence[int]) -> bool:
        """One blank line ends each turn, so what follows a blank line is no longer in it."""
        turn = self._lines[labels[1] : labels[2]]
        return not turn[-1].strip() and all(map(str.strip, turn[:-1]))
