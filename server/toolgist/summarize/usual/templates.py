"""Sorts lines into templates: what one print statement wrote, with slots for what varies.

As in Drain, lines go down a tree a token at a time. Here each node sees all of its lines at once,
so the result does not depend on their order, and a rare word is not merged into a slot.

That is slow for many lines. So of a long output, only a sample and the lines that are unlike it go
down the tree, and the rest join the template of the sampled lines that they are like.
"""

import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, compress, filterfalse
from operator import attrgetter

from attrs import define, evolve

from toolgist.summarize.usual.column import rare, without_ids
from toolgist.summarize.usual.forms import Form, find_forms
from toolgist.text.lines import ZEROED

__all__ = ["MIN_USES", "Template", "find_templates", "learn_forms", "without_ids"]

MIN_USES = 5
"""Fewer lines make no habit."""

_REPEATED_MARK = re.compile(r"([^\w\s])\1+")
# A word, a name or a path; or else one mark, or one character of a script that has no spaces.
_TOKEN = re.compile(
    r"[^\s!-*,:-?\[-^`{-~«»\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2010-\u9fff\uff00-\uffef]+|\S"
)
_WORD = re.compile(r"\w")
_END, _SLOT = "", "any word"
_MAX_CHARS, _MAX_TOKENS = 500, 100
_MIN_LABEL_USES, _MAX_LABELS = 8, 300
_PROSE_WORDS, _FEW_NAMES = 2, 12
_MANY_LINES, _SAMPLED_LINES, _MAX_FORMS = 5000, 1000, 60
_LINES_A_CHOICE = 10
_size, _weight = attrgetter("size"), attrgetter("weight")


@define(eq=False)
class Template:
    lines: list[int]
    """Their indexes, ascending."""
    oddness: float
    """Above 0 if many other lines go the same way as these up to a token, and then another way."""
    is_prose: bool
    """Its lines have next to nothing in common."""
    examined: list[int]
    """All of its lines; or in a long output, a sample and those with an unusual word or number."""


@define
class _Wording:
    """Lines that differ only in numbers and ids."""

    tokens: list[str]
    lines: list[int]
    size: int
    weight: int
    """Its size, and its share of the lines that do not go down the tree."""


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
    indexes = list(compress(range(len(lines)), lines))
    if len(indexes) <= _MANY_LINES:
        return _grow(_wordings(lines, indexes, check), check)
    # Evenly spaced lines could all fall on the same step of a loop.
    sample = sorted(random.Random(0).sample(indexes, _SAMPLED_LINES))
    forms = learn_forms(lines, sample, check)
    unlike, *alike = _by_form(lines, filterfalse(set(sample).__contains__, indexes), forms, check)
    wordings = _wordings(lines, sorted(sample + unlike), check)
    wording_of = {index: wording for wording in wordings for index in wording.lines}
    for form, others in zip(forms, alike, strict=True):
        for index in form.lines:
            wording_of[index].weight += len(others) // len(form.lines)
    templates = _grow(wordings, check)
    template_of = {index: template for template in templates for index in template.lines}
    for form, others in zip(forms, alike, strict=True):
        [(template, _)] = Counter(map(template_of.__getitem__, form.lines)).most_common(1)
        template.lines = sorted(template.lines + others)
    return sorted(templates, key=lambda template: template.lines[0])


def learn_forms(
    lines: Sequence[str], sample: Iterable[int], check: Callable[[], None]
) -> list[Form]:
    """The commonest forms of the sampled lines."""
    forms = [
        form
        for template in _grow(_wordings(lines, sample, check), check)
        for form in find_forms((index, lines[index][:_MAX_CHARS]) for index in template.lines)
    ]
    return sorted(forms, key=lambda form: -len(form.lines))[:_MAX_FORMS]


def _by_form(
    lines: Sequence[str], indexes: Iterable[int], forms: Sequence[Form], check: Callable[[], None]
) -> list[list[int]]:
    """The lines of no form, and then those of each."""
    match = re.compile("|".join(f"{form.pattern}()" for form in forms)).fullmatch
    groups: list[list[int]] = [[] for _ in range(1 + len(forms))]
    for index in indexes:
        if not index % _SAMPLED_LINES:
            check()
        found = match(lines[index], 0, _MAX_CHARS)
        groups[(found and found.lastindex) or 0].append(index)
    return groups


def _grow(wordings: list[_Wording], check: Callable[[], None]) -> list[Template]:
    templates = []
    waiting = [_Node(wordings)] if wordings else []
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
            templates.append(Template(indexes, node.oddness, is_prose, indexes))
        else:
            waiting += _branches(node)
    return sorted(templates, key=lambda template: template.lines[0])


def _wordings(
    lines: Sequence[str], chosen: Iterable[int], check: Callable[[], None]
) -> list[_Wording]:
    """Most lines differ from another only in digits, which is the quickest to find."""
    alike: dict[bytes, list[int]] = defaultdict(list)
    for index in chosen:
        alike[lines[index][:_MAX_CHARS].encode(errors="replace").translate(ZEROED)].append(index)
    wordings: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for indexes in alike.values():
        check()
        text = _REPEATED_MARK.sub(r"\1", without_ids(lines[indexes[0]][:_MAX_CHARS]))
        wordings[tuple(map(sys.intern, _TOKEN.findall(text)[:_MAX_TOKENS]))] += indexes
    return [
        _Wording([*tokens, _END], indexes, len(indexes), len(indexes))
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
    weights = {token: sum(map(_weight, wordings)) for token, wordings in by_token.items()}
    # By weight, any free word that was not sampled would seem rare.
    odd = rare(weights if len(counts) * _LINES_A_CHOICE <= total else counts)
    # Many rare words with the same words after them are the names in one slot.
    rests = {token: tuple(by_token[token][0].tokens[node.depth + 1 :]) for token in odd}
    sharing = Counter(rests.values())
    odd = {token: score for token, score in odd.items() if sharing[rests[token]] <= _FEW_NAMES}
    words = {token for token in counts if _WORD.search(token) and token not in odd}
    slot = words - _labels(node, by_token, counts, words) if len(words) > 1 else set()
    is_free = sum(counts[word] for word in slot if counts[word] < MIN_USES) * 4 > total
    if slot:
        by_token[_SLOT] = [wording for word in sorted(slot) for wording in by_token.pop(word)]
        weights[_SLOT] = sum(map(weights.pop, slot))
        # Among free words, a mark or an early end is less of a surprise.
        doubt = 2 + 2 * node.slots if is_free else 1
        odd = {token: score / doubt for token, score in rare(weights).items()} | odd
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
