"""A run is compared only with one that the same conversation has seen."""

import pytest

from tests.agent_results import agent_result
from tests.support import format_output, make_engine

FAILING = (
    "".join(f"tests/test_cart.py::test_total[{number}] PASSED\n" for number in range(200))
    + "=========== short test summary info ===========\n"
    + "FAILED tests/test_cart.py::test_free - assert 500 == 0\n"
    + "=========== 1 failed, 200 passed in 0.31s ===========\n"
)


@pytest.mark.parametrize(
    ("first", "second", "is_compared"),
    [
        (("claude", "a"), ("claude", "a"), True),
        (("claude", "a"), ("claude", "b"), False),
        (("claude", "a"), ("codex", "a"), False),
        (("claude", ""), ("claude", ""), False),
        (("run", ""), ("run", ""), True),
        (("run", ""), ("editor", ""), False),
    ],
)
def test_earlier_runs_belong_to_their_conversation(engine, first, second, is_compared):
    for agent, conversation in (first, second):
        origin = {"agent": agent, "conversation": conversation}
        result = agent_result(engine, "pytest -v", FAILING, code=1, **origin)
    assert ("still failing" in result.llm_content) == is_compared


def test_each_mcp_server_is_a_conversation_of_its_own(root, state):
    one, other = make_engine(root, state), make_engine(root, state)
    one.source = other.source = "mcp"
    results = [format_output(by, FAILING, "pytest -v", exit_code=1) for by in (one, other, one)]
    assert ["still failing" in result.llm_content for result in results] == [False, False, True]
    one.close()
    other.close()
