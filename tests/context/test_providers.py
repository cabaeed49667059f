import json

import pytest
from hypothesis import given

from tests.context.histories import PNG, call, histories, result, say, serialize
from tests.context.rules import CHECKS, RejectedError
from toolgist.context.entries import MessageError
from toolgist.context.providers import list_tools
from toolgist.context.turns import INTERRUPTED, LATER_RESULT, NO_TEXT
from toolgist_protocol import Message, ToolDescription
from toolgist_protocol.agents import tool_call_message

HISTORY = [
    say("system", "Be brief."),
    say("user", "Fix it."),
    say("assistant", "Looking."),
    call("a", command="ls"),
    call("b", "grep", pattern="é"),
    result("b", "exit code 2", success=False),
    result("a", "x.py"),
    say("user", "Go on."),
]


def outline(messages):
    """Each message as its role and text; an assistant's calls as a count."""
    return [
        len(message["tool_calls"]) if "tool_calls" in message else message["content"]
        for message in serialize(messages).messages
    ]


def test_openai_gets_one_assistant_turn_and_a_tool_message_for_each_call():
    def function(call_id, name, arguments):
        return {
            "id": call_id,
            "type": "function",
            "function": {"name": name, "arguments": arguments},
        }

    calls = [function("a", "bash", '{"command":"ls"}'), function("b", "grep", '{"pattern":"é"}')]
    request = serialize(HISTORY)
    assert request.system is None
    assert request.messages == [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Fix it."},
        {"role": "assistant", "content": "Looking.", "tool_calls": calls},
        {"role": "tool", "tool_call_id": "a", "content": "x.py"},
        {"role": "tool", "tool_call_id": "b", "content": "exit code 2"},
        {"role": "user", "content": "Go on."},
    ]


def test_anthropic_gets_the_results_in_one_user_turn_and_the_system_text_apart():
    request = serialize([*HISTORY, say("system", "Be kind.")], "anthropic")
    calls = [
        {"type": "text", "text": "Looking."},
        {"type": "tool_use", "id": "a", "name": "bash", "input": {"command": "ls"}},
        {"type": "tool_use", "id": "b", "name": "grep", "input": {"pattern": "é"}},
    ]
    results = [
        {"type": "tool_result", "tool_use_id": "a", "content": "x.py", "is_error": False},
        {"type": "tool_result", "tool_use_id": "b", "content": "exit code 2", "is_error": True},
        {"type": "text", "text": "Go on."},
    ]
    assert request.system == "Be brief.\n\nBe kind."
    assert request.messages == [
        {"role": "user", "content": "Fix it."},
        {"role": "assistant", "content": calls},
        {"role": "user", "content": results},
    ]


def test_responses_gets_an_item_for_each_text_call_and_result():
    def said(role, text):
        return {"type": "message", "role": role, "content": text}

    request = serialize(HISTORY, "openai-responses")
    assert request.system is None
    assert request.messages == [
        said("system", "Be brief."),
        said("user", "Fix it."),
        said("assistant", "Looking."),
        {"type": "function_call", "call_id": "a", "name": "bash", "arguments": '{"command":"ls"}'},
        {"type": "function_call", "call_id": "b", "name": "grep", "arguments": '{"pattern":"é"}'},
        {"type": "function_call_output", "call_id": "a", "output": "x.py"},
        {"type": "function_call_output", "call_id": "b", "output": "exit code 2"},
        said("user", "Go on."),
    ]


def test_gemini_gets_the_stand_in_signature_on_the_first_call_that_it_did_not_make():
    calls = [
        {"text": "Looking."},
        {
            "functionCall": {"name": "bash", "args": {"command": "ls"}},
            "thoughtSignature": "skip_thought_signature_validator",
        },
        {"functionCall": {"name": "grep", "args": {"pattern": "é"}}},
    ]
    results = [
        {"functionResponse": {"name": "bash", "response": {"output": "x.py"}}},
        {"functionResponse": {"name": "grep", "response": {"error": "exit code 2"}}},
    ]
    request = serialize(HISTORY, "gemini")
    assert request.system == "Be brief."
    assert request.messages == [
        {"role": "user", "parts": [{"text": "Fix it."}]},
        {"role": "model", "parts": calls},
        {"role": "user", "parts": results},
        {"role": "user", "parts": [{"text": "Go on."}]},
    ]


@pytest.mark.parametrize("provider", CHECKS)
def test_an_image_is_sent_once_or_its_absence_is_stated(provider):
    def sent(image, **options):
        pictured = result("a", "a picture", attachments=[image])
        history = [say("user", "Look."), call("a"), call("b"), pictured, result("b", "text")]
        messages = serialize(history, provider, **options).messages
        CHECKS[provider](messages)
        text = json.dumps(messages)
        return text.count(PNG["data"]), text.count("cannot be shown to this model")

    assert sent(PNG) == (1, 0)
    assert sent(PNG, images=False) == sent(PNG | {"mimeType": "image/tiff"}) == (0, 1)


MENDED = {
    "a call with no result": ([call("a"), say("user", "hi")], [1, INTERRUPTED, "hi"]),
    "a late result": ([call("a"), say("user", "hi"), result("a", "x")], [1, "x", "hi"]),
    "an early result": ([result("a", "x"), say("user", "hi"), call("a")], ["hi", 1, "x"]),
    "a result with no call": ([say("user", "hi"), result("a", "x")], ["hi", 1, "x"]),
    "a result given twice": ([call("a"), result("a", "x"), result("a", "x")], [1, "x"]),
    "the end of a background command": (
        [call("a"), result("a", "running"), say("user", "hi"), result("a", "done")],
        [1, "running", "hi", 1, f"done\n{LATER_RESULT}"],
    ),
    "one id for two calls": (
        [call("a"), call("a"), result("a", "x"), result("a", "y")],
        [2, "x", "y"],
    ),
    "an id used again after an interruption": (
        [call("a"), say("user", "hi"), call("a"), result("a", "x")],
        [1, INTERRUPTED, "hi", 1, "x"],
    ),
    "calls with a result between them": (
        [call("a"), result("a", "x"), call("b"), result("b", "y")],
        [1, "x", 1, "y"],
    ),
    "empty texts": (
        [say("system", ""), say("user", " "), say("assistant", ""), call("a"), result("a", "")],
        [NO_TEXT, 1, "(no output)"],
    ),
    "text that UTF-8 cannot hold": ([say("user", "a\ud800\0")], ["a\ufffd␀"]),
    "an output that is not text": ([call("a"), result("a", {"k": [1]})], [1, '{"k":[1]}']),
    "an error for an output": ([call("a"), result("a", None, error="no")], [1, "no"]),
}


@pytest.mark.parametrize(("messages", "expected"), MENDED.values(), ids=MENDED)
def test_a_broken_history_is_mended(messages, expected):
    assert outline(messages) == expected


@pytest.mark.parametrize(
    ("written", "sent"),
    [("", {}), ('{"a": 1', {"invalid_arguments": '{"a": 1'}), ('{"a": NaN}', {"a": "NaN"})],
)
def test_arguments_are_sent_as_an_object_whatever_the_model_wrote(written, sent):
    (use,) = serialize([tool_call_message("a", "t", written)], "anthropic").messages[0]["content"]
    assert use["input"] == sent


@pytest.mark.parametrize("provider", CHECKS)
@given(messages=histories)
def test_the_provider_accepts_any_history(provider, messages):
    CHECKS[provider](serialize(messages, provider).messages)


@given(histories)
def test_no_output_is_lost(messages):
    sent = [text for text in outline(messages) if isinstance(text, str)]
    for message in messages:
        output = json.loads(message.data_json or "{}").get("output", "")
        assert len(output) < 100 or any(text.startswith(output) for text in sent)


def test_a_growing_history_keeps_its_start_so_that_prompt_caches_hold():
    turn = [call("a.b" * 30), result("a.b" * 30, "x")]
    for provider in CHECKS:
        start = serialize(turn * 2, provider).messages
        assert serialize(turn * 3, provider).messages[: len(start)] == start


@pytest.mark.parametrize(
    ("kind", "data_json", "problem"),
    [
        ("user", "{", "is not JSON"),
        ("tool_call", "[" * 100_000, "is not JSON"),
        ("tool_result", None, "must hold an object"),
        ("tool_result", '{"output": "x"}', "must have a string `tool_call_id`"),
        ("tool_call", '{"tool_call_id": "a", "name": 1}', "must have a string `name`"),
        ("tool_result", '{"tool_call_id": "a", "attachments": [{}]}', "has a bad `attachments`"),
        ("assistant", '{"reply": {"format": "openai"}}', "has a bad `reply`"),
    ],
    ids=range(7),
)
def test_malformed_data_is_refused_with_its_place(kind, data_json, problem):
    with pytest.raises(MessageError, match=rf"messages\[1\]\.data_json {problem}"):
        serialize([say("user", "hi"), Message(kind=kind, data_json=data_json)])


@pytest.mark.parametrize("provider", CHECKS)
def test_tools_have_the_providers_shape_and_none_has_a_name_that_it_refuses(engine, provider):
    odd = ToolDescription(name="my.tool", description="", input_schema={}, read_only=True)
    tools = list_tools([*engine.tools(), odd], provider).tools
    CHECKS[provider]([], tools)
    names = [it.get("function", it)["name"] for it in tools[0].get("functionDeclarations", tools)]
    assert names == [tool.name for tool in engine.tools()]


@pytest.mark.parametrize("provider", CHECKS)
@pytest.mark.parametrize(
    "damage",
    [
        lambda messages: messages[: -1 if len(messages) == 3 else -2],
        lambda messages: [message for message in messages if "command" not in str(message)],
        lambda messages: [{"role": "user", "content": "\ud800"}],
        lambda messages: [{"role": "user", "content": [{"type": "text"}]}],
        lambda messages: [{"role": "user", "content": "hi", "kind": "user"}],
    ],
)
def test_the_checks_do_reject_what_is_broken(provider, damage):
    with pytest.raises(RejectedError):
        CHECKS[provider](damage(serialize(HISTORY, provider).messages))
