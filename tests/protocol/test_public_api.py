"""A program written against the released Python interface keeps working."""

from pathlib import Path

import pytest

from tests.protocol.public_api import describe

RELEASED = Path(__file__).with_name("released_api.txt").read_text().splitlines()


def accepts(now, before):
    """Whether every call that the arguments `before` allowed is still allowed."""

    def ordered(words):
        return [word.rstrip("?") for word in [*words, "*"][: [*words, "*"].index("*")]]

    keeps_order = ordered(now)[: len(ordered(before))] == ordered(before)
    keeps_all = all(word in now or f"{word}?" in now for word in before if word != "*")
    return keeps_order and keeps_all and all(word[-1] in "?*" or word in before for word in now)


def test_nothing_released_was_removed_or_narrowed():
    api = describe()
    released = {name: words for name, *words in map(str.split, RELEASED)}
    assert [name for name in released if name not in api] == []
    changed = [name for name, words in released.items() if words and not accepts(api[name], words)]
    assert {name: api[name] for name in changed} == {}


@pytest.mark.parametrize("now", ["a b? * c?", "a? b? c?", "a b? d? * e? c?"])
def test_an_addition_is_no_break(now):
    assert accepts(now.split(), ["a", "b?", "*", "c?"])


@pytest.mark.parametrize("now", ["a b?", "a b * c?", "b? a * c?", "a * b? c?", "a b? * c? d"])
def test_a_removal_or_a_new_demand_is_a_break(now):
    assert not accepts(now.split(), ["a", "b?", "*", "c?"])
