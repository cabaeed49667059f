import pytest
from openai import BadRequestError

from examples.agent.agent import GaveUpError
from tests.examples.replay import DONE, Model, Step
from tests.examples.task import FAULTS, ORIGINAL, RAW, UNLIMITED, make_project, run_task, script


async def test_the_task_of_sixty_turns_completes(root, state):
    make_project(root)
    model = Model(script())
    answer, _ = await run_task(model, root, state)
    assert (answer, len(model.results)) == (DONE, 60)
    assert model.prefix_changes <= 5
    assert "failed" not in model.results[-2][0]
    for fault in FAULTS:
        assert (root / "jsonschema" / fault.file).read_bytes() == (
            ORIGINAL / fault.file
        ).read_bytes()


async def test_with_raw_outputs_it_is_rejected(root, state):
    make_project(root)
    with pytest.raises(BadRequestError, match="context_length_exceeded"):
        await run_task(Model(script()), root, state, RAW, max_tokens=UNLIMITED)


async def test_a_careless_model_and_wild_output_never_make_a_bad_request(root, state):
    steps = [
        Step("bash", '{"command": "ls', "A valid call"),
        Step("functions.run", {}, "unknown tool"),
        Step("bash", '{"command": "echo \\ud800"}', "lone surrogate"),
        Step("bash", {"command": r"printf 'a\0\377\033[31mb'"}, "b"),
        Step("bash", {"command": "seq 500000"}, "123456"),
    ]
    model = Model(steps)
    answer, stats = await run_task(model, root, state)
    assert (answer, model.recalls, stats.total.calls) == (DONE, 1, 5)


async def test_it_gives_up_rather_than_send_a_history_that_does_not_fit(root, state):
    model = Model([])
    with pytest.raises(GaveUpError, match="over 10"):
        await run_task(model, root, state, max_tokens=10)
    assert model.largest_request == 0
