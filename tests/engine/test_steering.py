import json

import pytest

from tests.support import Daemon, execute
from toolgist.text.tokens import estimate
from toolgist_protocol import ExecuteToolParams, FormatResultParams

LINES = [f"step {number} of the build went by" for number in range(2000)]
LINES[777] = "linked against zebra 4.2"
OUTPUT = "\n".join(LINES)


def call(engine, **arguments):
    return engine.execute(ExecuteToolParams(tool="bash", arguments=arguments))


@pytest.mark.parametrize("key", ["intent", "description"])
def test_what_the_model_looks_for_is_kept(engine, root, key):
    (root / "out").write_text(OUTPUT)
    arguments = {"command": "sh -c 'cat out'", key: "which zebra version"}
    assert LINES[777] in call(engine, **arguments).llm_content
    hosted = FormatResultParams(tool="Bash", output=OUTPUT, arguments=arguments)
    assert LINES[777] in engine.format(hosted).llm_content


@pytest.mark.parametrize(("asked", "budget"), [(500, 500), ("2800", 2800), (10**6, 3000), (5, 200)])
def test_max_chars_sets_the_budget_within_the_hard_cap(engine, asked, budget):
    result = call(engine, command="seq 5000", max_chars=asked)
    assert result.status == "ok" and len(result.llm_content) <= result.metadata.budget == budget


def test_the_hosts_budget_comes_before_the_models(engine):
    params = ExecuteToolParams(
        tool="glob", arguments={"pattern": "*", "max_chars": 900}, max_chars=300
    )
    assert engine.execute(params).metadata.budget == 300


def test_a_budget_that_is_no_number_is_named(engine, root):
    assert "`max_chars` must be" in call(engine, command="touch x", max_chars="lots").error
    assert execute(engine, "glob", pattern="x").response["count"] == 0


def test_the_tools_that_summarize_offer_both(engine):
    tools = engine.tools()
    steerable = {
        t.name for t in tools if {"intent", "max_chars"} <= {*t.input_schema["properties"]}
    }
    assert {"bash", "grep", "glob", "file_read", "http_request"} <= steerable
    assert not steerable & {"file_write", "file_edit", "bash_stop"}


def test_the_list_of_tools_stays_short(root, state):
    with Daemon(root, state, settings={"searchUrl": "http://localhost:8080"}) as daemon:
        tools = daemon.request("listTools", format="openai")["tools"]
    assert estimate(len(json.dumps(tools, separators=(",", ":")))) < 2400
