"""`read_output` with `pattern` and `context`."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.agent_results import numbered
from tests.support import execute, format_output


@pytest.mark.parametrize("name", ["context", "-C", "context_lines", "-A", "before_context"])
def test_context_comes_under_the_names_that_grep_takes(engine, name):
    stored = format_output(engine, numbered(9000))
    result = execute(engine, "read_output", id=stored.id, pattern=" (1|3|8000)$", **{name: 1})
    assert result.llm_content == (
        "1:line 1\n2-line 2\n3:line 3\n4-line 4\n--\n7999-line 7999\n8000:line 8000\n8001-line 8001"
    )
    assert [list(lines) for lines in result.omitted] == [[5, 7998], [8002, 9000]]


def test_a_context_with_no_room_shrinks_and_says_so(engine):
    stored = format_output(engine, numbered(9000))
    text = execute(engine, "read_output", id=stored.id, pattern=" 5000$", context=10**9).llm_content
    context = int(re.search(r"\[toolgist: context cut to (\d+)\]$", text)[1])
    numbers = [int(number) for number in re.findall(r"(?m)^\d+", text)]
    assert context > 50 and numbers == list(range(5000 - context, 5001 + context))


def test_context_needs_a_pattern(engine):
    stored = format_output(engine, "text")
    assert "needs `pattern`" in execute(engine, "read_output", id=stored.id, context=2).error


@given(st.sets(st.integers(1, 150), min_size=1), st.integers(0, 4), st.integers(450, 900))
def test_the_pages_give_each_match_all_of_its_context(engine, hits, context, budget):
    lines = [f"{'hit' if number in hits else 'line'} {number}" for number in range(1, 151)]
    stored, offset, given_lines = format_output(engine, "\n".join(lines)), 1, set()
    while offset:
        asked = {"pattern": "hit", "context": context, "offset": offset}
        text = execute(engine, "read_output", id=stored.id, max_chars=budget, **asked).llm_content
        rows = re.findall(r"(?m)^(\d+)[-:](.*)", text)
        assert len(text) <= budget and all(lines[int(number) - 1] == row for number, row in rows)
        given_lines |= {int(number) for number, _ in rows}
        offset = (more := re.search(r"offset=(\d+)", text)) and int(more[1])
    wanted = {hit + step for hit in hits for step in range(-context, context + 1)}
    assert given_lines == wanted & set(range(1, 151))
