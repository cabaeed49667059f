import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from tests.context.replies import reply
from toolgist_protocol.methods import REQUESTS
from toolgist_protocol.schema import schema, schema_text

PUBLISHED = Path(__file__).parents[2] / "protocol" / "schema.json"


def problems(method, part, value):
    whole = schema()
    validator = Draft202012Validator({**whole, **whole["requests"][method][part]})
    return [error.message for error in validator.iter_errors(value)]


def test_the_published_schema_is_that_of_the_types():
    advice = "run: make schema"
    assert PUBLISHED.read_text() == schema_text(), advice


def test_it_is_a_valid_schema():
    Draft202012Validator.check_schema(json.loads(schema_text()))


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("executeTool", {}),
        ("executeTool", {"tool": "bash", "mode": "short"}),
        ("readOutput", {"id": "k3x9qa7m", "offset": "1"}),
        ("fitContext", {"messages": [{"kind": "tool"}]}),
    ],
)
def test_it_rejects_bad_params(method, params):
    assert problems(method, "params", params)


def test_every_reply_of_the_daemon_matches_it(daemon):
    result = daemon.tool("bash", command="seq 5000; echo 'a.c:3:1: error: no'; exit 1")
    stored, messages = {"id": result["id"]}, [{"kind": "user"}, result["message"]]
    daemon.tool("read_output", **stored)
    calls = {
        "executeTool": {"tool": "bash", "arguments": {"command": "seq 5000"}},
        "formatResult": {"tool": "t", "resultJson": "[1]"},
        "listTools": {},
        "readOutput": stored,
        "searchOutput": {**stored, "pattern": "99"},
        "getResult": stored,
        "listResults": {},
        "getDocumentLines": {"uri": result["uri"]},
        "clearProblems": {},
        "getStats": {},
        "serializeMessages": {"messages": messages, "format": "openai"},
        "parseReply": {"format": "openai", "reply": reply("openai", "a", "", [("bash", {})])},
        "fitContext": {"messages": messages},
    }
    assert calls.keys() == REQUESTS.keys()
    for method, params in calls.items():
        assert problems(method, "params", params) == []
        assert problems(method, "result", daemon.request(method, **params)) == []
