"""Why a string is not in a text, and which lines it was probably meant to be."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from toolgist.files.align import differences
from toolgist.files.exact import exact_matches, line_numbers
from toolgist.files.splices import with_lf
from toolgist.text.lines import split_lines
from toolgist.text.notices import MARK
from toolgist.text.prefix import shared_prefix
from toolgist.text.terminal import strip_escapes

__all__ = ["Nearest", "nearest", "why_missed"]

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_LINE_NUMBER = re.compile(r"(?m)^ *\d+(?:[:|] ?|[\t→])")
_WORD = re.compile(r"\w+|[^\w\s]+")
_VOTING_LINES = 60
_CANDIDATES = 8
_COMPARED_CHARS = 1500
_MAX_RESPELLED = 3
_MAX_VOCABULARY = 20_000
_MIN_LIKENESS = 0.45


def why_missed(name: str, text: str, old: str, new: str) -> str | None:
    if MARK.search(old):
        return "it holds a toolgist mask or notice, so match only the text round that"
    if len(new) > len(old) // 2 and len(done := exact_matches(text, new, overlapping=True)) == 1:
        return f"`new_string` is already at line {line_numbers(text, [done[0][0]])[0]}"
    if name.lower().endswith(".ipynb"):
        return "a notebook is JSON, which file_read shows with `offset`; file_edit edits its cells"
    text = with_lf(text)
    if old.replace("\\n", "\n").replace("\\t", "\t").replace('\\"', '"') in text:
        return "it is escaped once too often: send the characters themselves"
    if (bare := _LINE_NUMBER.sub("", old)).strip() and bare in text:
        return "it has line numbers, which are not in the file"
    if old in strip_escapes(text):
        return "the file has terminal escapes there, which are not shown; match a shorter part"
    if unicodedata.normalize("NFC", old) in unicodedata.normalize("NFC", text):
        return "the file spells its accents with other code points; match text that has none"
    if (visible := _INVISIBLE.sub("", old)) and visible in _INVISIBLE.sub("", text):
        return "it differs only in invisible characters, such as U+200B or U+FEFF"
    return None


class Nearest(NamedTuple):
    first: int
    last: int
    line: int
    column: int
    """With `line`, where the first difference is."""
    comparison: list[str]
    """As in a diff: `-` for a line that was asked for, `+` for the one that is there."""


def nearest(text: str, wanted: str, check: Callable[[], None]) -> Nearest | None:
    lines, asked = split_lines(text), wanted.strip("\n").split("\n")
    goal = " ".join(wanted.split())[:_COMPARED_CHARS]

    def likeness(start: int) -> float:
        there = " ".join(" ".join(lines[start : start + len(asked)]).split())[:_COMPARED_CHARS]
        blocks = difflib.SequenceMatcher(None, goal, there, autojunk=False).get_matching_blocks()
        # What was asked for may be only a part of its line.
        return sum(block.size for block in blocks if block.size > 1) / len(goal)

    scored = [(likeness(start), start) for start in _candidates(lines, asked, check)]
    best, start = max(scored, key=lambda pair: pair[0], default=(0, 0))
    return _compare(lines, asked, start) if best >= _MIN_LIKENESS else None


def _candidates(lines: list[str], asked: list[str], check: Callable[[], None]) -> list[int]:
    """Each word votes for where the match would start, and a rare word counts for more."""
    offsets: dict[str, int] = {}
    for offset, line in enumerate(asked[:_VOTING_LINES]):
        for word in _WORD.findall(line[:_COMPARED_CHARS]):
            offsets.setdefault(word, offset)
    counts: Counter[str] = Counter()
    for line in lines:
        check()
        counts.update(_WORD.findall(line))
    for absent in [word for word in offsets if word not in counts][:_MAX_RESPELLED]:
        vocabulary = [word for word in counts if len(word) < 100][:_MAX_VOCABULARY]
        for word in difflib.get_close_matches(absent[:100], vocabulary, 2, 0.75):
            offsets.setdefault(word, offsets[absent])
    votes: dict[int, float] = {}
    for index, line in enumerate(lines):
        check()
        for word in offsets.keys() & _WORD.findall(line):
            start = max(0, index - offsets[word])
            votes[start] = votes.get(start, 0) + 1 / counts[word]
    return sorted(votes, key=lambda start: (-round(votes[start], 9), start))[:_CANDIDATES]


def _compare(lines: list[str], asked: list[str], start: int) -> Nearest:
    # Lines may have been added or left out, so look a little further, then trim the surplus.
    slack = min(len(asked) - 1, 5)
    low = max(0, start - slack)
    there = lines[low : start + len(asked) + slack]
    found = differences([line.strip() for line in asked], [line.strip() for line in there])
    first, stop = 0, len(there)
    if len(found) == 1 and len(found[0].old) == len(asked):
        first, stop = start - low, start - low + len(asked)
    elif found:
        if found[0].old.start == 0:
            first = max(0, found[0].new.stop - len(found[0].old))
        if found[-1].old.stop == len(asked):
            stop = found[-1].new.start + len(found[-1].old)
    there, top = there[first:stop], low + first + 1

    comparison, position, places = [], 0, []
    for removed, added in differences(asked, there):
        comparison += [f" {line}" for line in there[position : added.start]]
        comparison += [f"-{asked[index]}" for index in removed]
        comparison += [f"+{there[index]}" for index in added]
        same = shared_prefix(asked[removed[0]], there[added[0]]) if removed and added else 0
        places.append((top + added.start, same + 1))
        position = added.stop
    comparison += [f" {line}" for line in there[position:]]
    last = top + len(there) - 1
    # With no line different, it is the blank lines round them that are.
    line, column = places[0] if places else (last, len(there[-1]) + 1)
    return Nearest(top, last, min(line, last), column, comparison)
