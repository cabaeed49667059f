"""Sorts lines into templates: what one print statement wrote, with slots for what varies.

As in Drain, lines go down a tree a token at a time. Here each node sees all of its lines at once,
so the result does not depend on their order, and a rare word is not merged into a slot.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from operator import attrgetter

from attrs import define, evolve

from toolgist.summarize.usual.column import rare, without_ids

__all__ = ["MIN_USES", "Template", "find_templates", "without_ids"]

MIN_USES = 5
"""Fewer lines make no habit."""

_REPEATED_MARK = re.compile(r"([^\w\s])\1+")
# A word, a name or a path; or else one mark, or one character of a script that has no spaces.
_TOKEN = re.compile(
    r"[^\s!-*,:-?\[-^`{-~«»\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2010-\u9fff\uff00-\uffef]+|\S"
)
_WORD = re.compile(r"\w")
_ZEROED = bytes.maketrans(b"123456789", b"000000000")
_END, _SLOT = "", "any word"
_MAX_CHARS, _MAX_TOKENS = 500, 100
_MIN_LABEL_USES, _MAX_LABELS = 8, 300
_PROSE_WORDS, _FEW_NAMES = 2, 12
_size = attrgetter("size")


@define(eq=False)
class Template:
    lines: list[int]
    """Their indexes, ascending."""
    oddness: float
    """Above 0 if many other lines go the same way as these up to a token, and then another way."""
    is_prose: bool
    """Its lines have next to nothing in common."""


@define
class _Wording:
    """Lines that differ only in numbers and ids."""

    tokens: list[str]
    lines: list[int]
    size: int


@define
class _Node:
    wordings: list[_Wording]
    depth: int = 0
    oddness: float = 0
    fixed: int = 0
    """How much its lines have in common so far: 1 for a word, and 2 for a mark or a number."""
    slots: int = 0
    """The number of free words just before this token."""
    is_labelled: bool = False
    is_reversed: bool = False


def find_templates(lines: Sequence[str], check: Callable[[], None]) -> list[Template]:
    """In the order of their first lines. Blank lines belong to none."""
    templates = []
    waiting = [_Node(wordings)] if (wordings := _wordings(lines, check)) else []
    while waiting:
        check()
        node = waiting.pop()
        if node.slots >= _PROSE_WORDS and not node.is_reversed:
            # Free text has no positions, but what follows it has, counted from the end.
            for wording in node.wordings:
                wording.tokens[node.depth : -1] = wording.tokens[node.depth : -1][::-1]
            node = evolve(node, slots=0, is_reversed=True)
        first = node.wordings[0].tokens
        has_ended = node.depth == len(first)
        if len(node.wordings) == 1 or has_ended or node.slots >= _PROSE_WORDS:
            indexes = sorted(chain.from_iterable(wording.lines for wording in node.wordings))
            is_prose = node.is_reversed and node.fixed < 2
            templates.append(Template(indexes, node.oddness, is_prose))
        else:
            waiting += _branches(node)
    return sorted(templates, key=lambda template: template.lines[0])


def _wordings(lines: Sequence[str], check: Callable[[], None]) -> list[_Wording]:
    """Most lines differ from another only in digits, which is the quickest to find."""
    alike: dict[bytes, list[int]] = defaultdict(list)
    for index, line in enumerate(lines):
        alike[line[:_MAX_CHARS].encode(errors="replace").translate(_ZEROED)].append(index)
    wordings: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for indexes in alike.values():
        check()
        text = _REPEATED_MARK.sub(r"\1", without_ids(lines[indexes[0]][:_MAX_CHARS]))
        wordings[tuple(map(sys.intern, _TOKEN.findall(text)[:_MAX_TOKENS]))] += indexes
    return [
        _Wording([*tokens, _END], indexes, len(indexes))
        for tokens, indexes in wordings.items()
        if tokens
    ]


def _branches(node: _Node) -> Iterator[_Node]:
    """Marks, labels and rare words each go their own way. The other words make a slot."""
    by_token: dict[str, list[_Wording]] = defaultdict(list)
    for wording in node.wordings:
        by_token[wording.tokens[node.depth]].append(wording)
    counts = {token: sum(map(_size, wordings)) for token, wordings in by_token.items()}
    total = sum(counts.values())
    odd = rare(counts)
    # Many rare words with the same words after them are the names in one slot.
    rests = {token: tuple(by_token[token][0].tokens[node.depth + 1 :]) for token in odd}
    sharing = Counter(rests.values())
    odd = {token: score for token, score in odd.items() if sharing[rests[token]] <= _FEW_NAMES}
    words = {token for token in counts if _WORD.search(token) and token not in odd}
    slot = words - _labels(node, by_token, counts, words) if len(words) > 1 else set()
    is_free = sum(counts[word] for word in slot if counts[word] < MIN_USES) * 4 > total
    if slot:
        by_token[_SLOT] = [wording for word in sorted(slot) for wording in by_token.pop(word)]
        counts[_SLOT] = sum(map(counts.pop, slot))
        # Among free words, a mark or an early end is less of a surprise.
        doubt = 2 + 2 * node.slots if is_free else 1
        odd = {token: score / doubt for token, score in rare(counts).items()} | odd
    for token, wordings in by_token.items():
        is_slot = token == _SLOT
        yield _Node(
            wordings,
            node.depth + 1,
            max(node.oddness, odd.get(token, 0)),
            node.fixed + (0 if is_slot else 1 if token.isalpha() else 2),
            node.slots + 1 if is_slot and is_free else 0,
            node.is_labelled or len(words) > 1,
            node.is_reversed,
        )


def _labels(
    node: _Node, by_token: dict[str, list[_Wording]], counts: dict[str, int], words: set[str]
) -> set[str]:
    """The words that say which message a line is: its first, or one that decides what follows."""
    common = [word for word in words if counts[word] >= MIN_USES]
    if not common or len(common) > _MAX_LABELS:
        return set()
    followers: dict[str, Counter[str]] = defaultdict(Counter)
    uses: Counter[str] = Counter()
    for word in words:
        for wording in by_token[word]:
            follower = next(filter(_WORD.search, wording.tokens[node.depth + 1 :]), _END)
            followers[word][follower] += wording.size
            uses[follower] += wording.size

    def is_label(word: str) -> bool:
        is_plain = len(word) > 1 and word.isidentifier()
        if is_plain and not node.is_labelled and counts[word] >= _MIN_LABEL_USES:
            return True
        [(follower, count)] = followers[word].most_common(1)
        is_word = follower not in ("0", _END) or word != "0"
        return is_word and count * 5 >= max(counts[word], uses[follower]) * 4

    return set(filter(is_label, common))
