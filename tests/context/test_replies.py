import json

import pytest
from attrs import evolve

from tests.context.histories import answered, call, parse, result, say, serialize
from tests.context.replies import FORMATS, reply, signature
from tests.context.rules import CHECKS
from toolgist.context.entries import MessageError
from toolgist.context.turns import INTERRUPTED, LATER_RESULT
from toolgist_protocol import ExecuteToolParams

CALLS = [("bash", {"command": "ls é", "some_key": None}), ("grep", {"pattern": "x"})]
TASK = say("user", "Go.")

each_format = pytest.mark.parametrize("provider", FORMATS)


def turn_of(provider, response):
    """The model's turn as a client that knows only this provider would send it back."""
    if provider == "openai":
        message = response["choices"][0]["message"]
        return [{key: message[key] for key in message.keys() - {"refusal", "annotations"}}]
    if provider == "anthropic":
        return [{"role": "assistant", "content": response["content"]}]
    return response["output"] if "output" in response else [response["candidates"][0]["content"]]


def sdk_type(provider):
    from anthropic.types import Message
    from google.genai.types import GenerateContentResponse
    from openai.types.chat import ChatCompletion
    from openai.types.responses import Response

    return [ChatCompletion, Response, Message, GenerateContentResponse][FORMATS.index(provider)]


@each_format
def test_a_reply_gives_its_text_and_calls_without_its_reasoning(provider):
    parsed = parse(provider, reply(provider, "a", "Looking.", CALLS))
    assert (parsed.text, [(it.tool, it.arguments) for it in parsed.calls]) == ("Looking.", CALLS)
    assert len({it.tool_call_id for it in parsed.calls}) == 2
    assert [(message.kind, message.content) for message in parsed.messages] == [
        ("assistant", "Looking."),
        *[("tool_call", "")] * 2,
    ]
    assert parsed.stop_reason in ("tool_calls", "completed", "tool_use", "STOP")


@each_format
@pytest.mark.parametrize(("text", "calls"), [("Looking.", CALLS), ("", CALLS), ("Done.", [])])
def test_a_reply_goes_back_to_its_provider_verbatim(provider, text, calls):
    sent = serialize([TASK, *answered(provider, "a", text, calls, "x"), TASK], provider).messages
    CHECKS[provider](sent)
    turn = turn_of(provider, reply(provider, "a", text, calls))
    assert sent[1 : 1 + len(turn)] == turn


@each_format
def test_the_sdks_dump_of_a_reply_and_its_text_are_read_as_the_reply_is(provider):
    response = reply(provider, "a", "Looking.", CALLS)
    dumped = sdk_type(provider).model_validate(response).model_dump(mode="json")
    first, *others = (
        serialize(parse(provider, form).messages, provider)
        for form in (response, dumped, json.dumps(response))
    )
    assert others == [first, first]


@each_format
@pytest.mark.parametrize("other", FORMATS)
def test_a_history_can_change_provider_and_each_gets_only_its_own_state(provider, other):
    history = [TASK, *answered(provider, "a", "One.", CALLS, "x")]
    history += answered(other, "b", "Two.", CALLS, "y")
    sent = serialize(history, other).messages
    CHECKS[other](sent)
    text = json.dumps(sent)
    assert (signature("a") in text, signature("b") in text) == (provider == other, True)
    assert (text.count("One."), text.count("ls \\u00e9") + text.count("ls \\\\u00e9")) == (1, 2)


@each_format
def test_a_host_may_put_each_result_right_after_its_call(provider):
    said, first, second, *results = answered(provider, "a", "", CALLS, "x")
    assert serialize([said, first, results[0], second, results[1]], provider) == serialize(
        [said, first, second, *results], provider
    )


@each_format
def test_a_turn_that_the_host_changed_is_sent_as_changed_without_its_state(provider):
    said, first, second, *results = answered(provider, "a", "Secret.", CALLS, "x")
    for history, gone in (
        ([TASK, evolve(said, content="Hidden."), first, second, *results], "Secret."),
        ([TASK, said, second, results[1]], "bash"),
    ):
        sent = serialize(history, provider).messages
        CHECKS[provider](sent)
        assert gone not in json.dumps(sent)
        assert signature("a") not in json.dumps(sent)


@pytest.mark.parametrize("provider", ["openai", "openai-responses"])
def test_broken_calls_reach_the_tool_as_written_and_the_provider_as_it_takes_them(provider):
    broken = [("functions.bash", '{"command": "ls')]
    assert parse(provider, reply(provider, "a", "", broken)).calls[0].arguments == broken[0][1]
    sent = serialize([TASK, *answered(provider, "a", "", broken, "x") * 2], provider).messages
    CHECKS[provider](sent)
    assert json.dumps(sent).count(signature("a")) == 2


def test_compatible_endpoints_get_back_their_own_fields_and_no_others():
    response = reply("openai", "a", "", CALLS[:1], reasons=False)
    message, extra = response["choices"][0]["message"], {"google": {"thought_signature": "c2ln"}}
    message |= {"reasoning_details": [{"type": "reasoning.encrypted", "data": "x"}], "audio": None}
    message["tool_calls"][0] |= {"extra_content": extra, "index": 0}
    sent = serialize(parse("openai", response).messages).messages[0]
    assert sent.keys() == {"role", "content", "reasoning_details", "tool_calls"}
    assert sent["tool_calls"][0].keys() == {"id", "type", "function", "extra_content"}
    assert sent["tool_calls"][0]["extra_content"] == extra


def test_a_gemini_call_that_has_an_id_is_answered_by_it():
    response = reply("gemini", "a", "", CALLS[:1])
    response["candidates"][0]["content"]["parts"][-1]["functionCall"]["id"] = "own"
    sent = serialize([*parse("gemini", response).messages, result("own", "x")], "gemini").messages
    answer = {"id": "own", "name": "bash", "response": {"output": "x"}}
    assert sent[-1]["parts"] == [{"functionResponse": answer}]


def test_a_late_result_is_not_moved_ahead_of_claudes_thinking():
    history = [call("slow"), *answered("anthropic", "a", "Waiting.", [], ""), result("slow", "x")]
    outputs = [it["content"] for it in serialize(history).messages if it["role"] == "tool"]
    assert outputs == [INTERRUPTED, f"x\n{LATER_RESULT}"]


@pytest.mark.parametrize(
    ("provider", "response", "text", "stop_reason"),
    [
        ("gemini", {"promptFeedback": {"blockReason": "SAFETY"}}, "", "SAFETY"),
        ("gemini", {"candidates": [{"finishReason": "MAX_TOKENS"}]}, "", "MAX_TOKENS"),
        ("anthropic", {"content": [{"type": "text", "text": "\n"}]}, "", None),
        ("openai", {"choices": [{"message": {"content": None, "refusal": "No."}}]}, "No.", None),
        (
            "openai-responses",
            reply("openai-responses", "a") | {"incomplete_details": {"reason": "too_long"}},
            "",
            "too_long",
        ),
    ],
)
def test_a_reply_with_no_answer_says_why_and_spoils_no_request(
    provider, response, text, stop_reason
):
    parsed = parse(provider, response)
    assert (parsed.text, parsed.calls, parsed.stop_reason) == (text, [], stop_reason)
    CHECKS[provider](serialize([TASK, *parsed.messages, TASK], provider).messages)


@each_format
def test_what_is_no_reply_is_refused_with_the_cause(provider):
    other = FORMATS[FORMATS.index(provider) - 1]
    mistyped = dict.fromkeys(["choices", "output", "content", "candidates"], 7)
    for response, problem in [
        (reply(other, "a", "Hello."), f"not a whole {provider} response: it lacks '"),
        (mistyped, "a field is empty or mistyped"),
        ({"error": {"message": "quota exceeded"}}, "the provider's error: quota exceeded"),
        ("data: {}\n\n", "as a JSON object"),
    ]:
        with pytest.raises(MessageError, match=problem):
            parse(provider, response)


def stopped(provider, response, reason):
    if provider == "openai":
        response["choices"][0]["finish_reason"] = reason
    elif provider == "gemini":
        response["candidates"][0]["finishReason"] = reason
    elif provider == "anthropic":
        response["stop_reason"] = reason
    elif reason in ("cancelled", "failed", "in_progress"):
        response["status"] = reason
    else:
        response |= {"status": "incomplete", "incomplete_details": {"reason": reason}}
    return response


UNFINISHED = {
    "openai": "length content_filter model_length error",
    "openai-responses": "max_output_tokens content_filter cancelled failed in_progress",
    "anthropic": "max_tokens refusal stop_sequence pause_turn model_context_window_exceeded",
    "gemini": "MAX_TOKENS SAFETY MALFORMED_FUNCTION_CALL CONTINUATION",
}


def run_calls(engine, parsed):
    """As the manual's loop does."""
    return [
        engine.execute(
            ExecuteToolParams(tool=it.tool, arguments=it.arguments, tool_call_id=it.tool_call_id)
        )
        for it in parsed.calls
    ]


@pytest.mark.parametrize(
    ("provider", "reason"),
    [(name, it) for name, known in UNFINISHED.items() for it in [*known.split(), "a_new_reason"]]
    + [("anthropic", None), ("gemini", None)],
)
def test_no_call_of_an_unfinished_reply_runs_and_the_model_is_told_why(
    engine, root, provider, reason
):
    calls = [("bash", {"command": "touch a"}), ("file_write", {"path": "b", "content": ""})]
    parsed = parse(provider, stopped(provider, reply(provider, "a", "", calls), reason))
    results = run_calls(engine, parsed)
    assert ([it.status for it in results], list(root.iterdir())) == (["failed"] * 2, [])
    sent = serialize([TASK, *parsed.messages, *(it.message for it in results)], provider).messages
    CHECKS[provider](sent)
    told = f"not run: your reply was cut off or refused ({reason or 'no stop reason'})"
    assert (json.dumps(sent).count(told), "touch a" in json.dumps(sent)) == (2, True)


def test_a_refusal_or_a_cut_call_within_a_finished_reply_stops_its_calls(engine, root):
    calls = [("bash", {"command": "touch a"})]
    chat = reply("openai", "a", "", calls)
    chat["choices"][0]["message"]["refusal"] = "No."
    refused, cut = (reply("openai-responses", "a", "Hm.", calls) for _ in range(2))
    refused["output"][1]["content"] = [{"type": "refusal", "refusal": "No."}]
    cut["output"][-1]["status"] = "incomplete"
    replies = [parse("openai", chat), *(parse("openai-responses", it) for it in (refused, cut))]
    assert [run_calls(engine, it)[0].status for it in replies] == ["failed"] * 3
    assert list(root.iterdir()) == []


@pytest.mark.parametrize(
    ("reason", "block"),
    [
        ("pause_turn", {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}}),
        ("compaction", {"type": "compaction", "content": "So far."}),
    ],
)
def test_a_paused_turn_of_server_side_blocks_goes_back_to_its_provider_alone(reason, block):
    parsed = parse("anthropic", {"content": [block], "stop_reason": reason})
    assert (parsed.paused, parsed.calls) == (True, [])
    history = [TASK, *parsed.messages]
    assert serialize(history, "anthropic").messages[1] == {"role": "assistant", "content": [block]}
    assert [len(serialize(history, it).messages) for it in FORMATS if it != "anthropic"] == [1] * 3


def test_a_responses_patch_is_applied_and_answered_in_its_own_kind(engine, root):
    (root / "old.txt").write_text("x\n")
    operations = [
        {"type": "create_file", "path": "a.txt", "diff": "+one\n+two\n"},
        {"type": "update_file", "path": "a.txt", "diff": "@@\n one\n-two\n+three\n"},
        {"type": "delete_file", "path": "absent.txt"},
    ]
    items = [
        {"type": "apply_patch_call", "id": f"i{n}", "call_id": f"c{n}", "status": "completed"}
        | {"operation": operation}
        for n, operation in enumerate(operations)
    ]
    parsed = parse("openai-responses", {"status": "completed", "output": items})
    history = [TASK, *parsed.messages, *(it.message for it in run_calls(engine, parsed))]
    sent = serialize(history, "openai-responses").messages
    CHECKS["openai-responses"](sent)
    assert ((root / "a.txt").read_text(), sent[1:4]) == ("one\nthree\n", items)
    assert [(it["type"], it["status"]) for it in sent[4:]] == [
        ("apply_patch_call_output", status) for status in ("completed", "completed", "failed")
    ]


def test_a_custom_call_goes_back_as_it_came_and_an_sdks_key_in_the_apis_spelling():
    custom = {"id": "c", "type": "custom", "custom": {"name": "sql", "input": "select 1"}}
    parsed = parse("openai", {"choices": [{"message": {"tool_calls": [custom]}}]})
    assert [(it.tool, it.arguments) for it in parsed.calls] == [("sql", "select 1")]
    assert serialize([*parsed.messages, result("c", "1")]).messages[0]["tool_calls"] == [custom]
    item = {"type": "custom_tool_call", "call_id": "c", "name": "sql", "input": "select 1"}
    parsed = parse("openai-responses", {"output": [item | {"async_": False, "id": None}]})
    assert serialize([*parsed.messages, result("c", "1")], "openai-responses").messages == [
        item | {"async": False},
        {"type": "custom_tool_call_output", "call_id": "c", "output": "1"},
    ]


def test_an_id_that_stands_in_for_a_repeated_one_is_such_as_mistral_takes():
    sent = serialize([call("abcDEF123"), result("abcDEF123", "x"), result("abcDEF123", "y")])
    first, second = (it["tool_call_id"] for it in sent.messages if it["role"] == "tool")
    assert (first, len(second), second.isalnum()) == ("abcDEF123", 9, True)
