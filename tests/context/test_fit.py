import base64
import contextlib
import io
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.context.histories import (
    PNG,
    answered,
    call,
    data_of,
    histories,
    log,
    parse,
    result,
    say,
    serialize,
)
from tests.context.replies import FORMATS, reply, signature
from tests.context.rules import CHECKS, RejectedError, check_thinking, thinking_signature
from tests.support import execute, format_output, full_output, make_engine
from toolgist.context.entries import read_entries
from toolgist.context.fit import fit_context
from toolgist.context.superseded import find_superseded
from toolgist.context.turns import pair
from toolgist.text.decode import valid
from toolgist.text.tokens import token_counter
from toolgist_protocol import FitContextParams

SEEN = say("assistant", "I see.")
NO_ROOM = {"max_tokens": 0}


def fit(engine, messages, **limits):
    return fit_context(engine, FitContextParams(messages=messages, **limits))


def exchange(engine, call_id, tool="bash", *, exit_code=None, **arguments):
    made = format_output(engine, log(80), tool=tool, tool_call_id=call_id, exit_code=exit_code)
    return [call(call_id, tool, **arguments), made.message]


def retired(messages):
    results = [data_of(message) for message in messages if message.kind == "tool_result"]
    return [data["tool_call_id"] for data in results if "[toolgist: retired" in data["output"]]


def superseded(engine, messages):
    """The ids of the calls whose results are stale, and of those that were repeated."""
    entries = read_entries(messages)
    found = find_superseded(engine, entries, pair(entries))
    return [sorted(it.call_id for it in results) for results in (found.stale, found.repeated)]


def failing_run(engine, call_id):
    errors = "".join(f"src/{name}.c:3:1: error: no member named {name}\n" for name in dir(str))
    output = errors + log(300)
    made = format_output(engine, output, f"make {call_id}", tool_call_id=call_id, exit_code=2)
    return made.message


def test_a_history_at_the_limit_is_unchanged(engine):
    messages = [say("user", "hi"), *exchange(engine, "a")]
    tokens = fit(engine, messages).tokens
    fitted = fit(engine, messages, compress_at=tokens, max_tokens=tokens)
    assert (fitted.messages, fitted.fits) == (messages, True)


def test_a_retired_result_keeps_its_verdict_headline_and_id(engine):
    messages = exchange(engine, "a", exit_code=2)
    before, after = messages[1], fit(engine, messages, **NO_ROOM).messages[1]
    result_id = data_of(before)["result_id"]
    output = (
        f"exit code 2\n{before.content}\n[toolgist: retired: {len(log(80))} characters of bash"
        f' output; read_output(id="{result_id}")]'
    )
    assert (after.content, data_of(after)) == (before.content, data_of(before) | {"output": output})


def test_the_oldest_go_in_one_batch_that_leaves_room_for_several_turns(engine):
    history, changes = [say("user", "hi")], []
    for turn in range(25):
        history += exchange(engine, f"{turn:02}", command=f"make {turn}")
        fitted = fit(engine, history, compress_at=5000)
        assert fitted.tokens <= (5000 if fitted.messages == history else 2500)
        changes += [turn] * (fitted.messages != history)
        history = fitted.messages
    assert 2 <= len(changes) <= 3
    assert retired(history) == [f"{turn:02}" for turn in range(len(retired(history)))]


def test_a_history_that_stays_too_long_is_not_changed_for_a_slight_gain(engine):
    messages = [say("user", "word " * 8200), *exchange(engine, "a"), SEEN]
    assert fit(engine, messages).messages == messages
    assert retired(fit(engine, messages, max_tokens=10_500, compress_at=10_000).messages) == ["a"]


def test_what_is_superseded_goes_before_older_results(engine):
    messages = [
        *exchange(engine, "old", command="ls"),
        *exchange(engine, "stale", "file_read", path="a.py"),
        *exchange(engine, "repeated", command="make"),
        *exchange(engine, "again", command="make"),
        *exchange(engine, "latest", command="make"),
        call("edit", "file_edit", path="a.py"),
        result("edit", "ok"),
    ]
    fitted = fit(engine, messages, compress_at=fit(engine, messages).tokens - 1).messages
    assert retired(fitted) == ["stale", "repeated", "again"]
    assert "the file has changed since" in fitted[3].data_json


def test_a_read_is_stale_after_an_edit_that_succeeded(engine, root):
    messages = [
        *exchange(engine, "other file", "file_read", path="b.py"),
        *exchange(engine, "stale", "read_file", file_path="./a.py"),
        call("edit", "file_edit", path=str(root / "a.py")),
        result("edit", "ok"),
        call("failed edit", "file_edit", path="b.py"),
        result("failed edit", "no", success=False),
        *exchange(engine, "fresh", "file_read", path="a.py"),
    ]
    assert superseded(engine, messages) == [["stale"], []]


def test_a_patch_makes_the_reads_of_its_files_stale(engine, root):
    (root / "a.py").write_text("old\n")
    patch = "--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-old\n+new\n"
    patched = execute(engine, "apply_patch", patch=patch)
    messages = [
        *exchange(engine, "stale", "file_read", path="a.py"),
        *exchange(engine, "other file", "file_read", path="b.py"),
        call(patched.tool_call_id, "apply_patch", patch=patch),
        patched.message,
    ]
    assert superseded(engine, messages) == [["stale"], []]


def test_a_read_is_repeated_only_by_one_that_holds_its_lines(engine, root):
    (root / "a.txt").write_text(log(1000))
    reads = {
        "inside": {"offset": 10, "limit": 5},
        "overlapping": {"offset": 25, "limit": 10},
        "wide": {"offset": 1, "limit": 30},
        "summarized": {},
    }
    messages = []
    for name, lines in reads.items():
        made = execute(engine, "file_read", path="a.txt", **lines)
        data = data_of(made.message)
        messages.append(call(name, "file_read", path="a.txt", **lines))
        messages.append(result(name, data["output"], "file_read", result_id=made.id))
    assert superseded(engine, messages) == [[], ["inside"]]


def test_a_command_is_repeated_by_its_next_run_in_that_folder_even_if_that_fails(engine):
    messages = [
        *exchange(engine, "elsewhere", command="make", cwd="docs"),
        *exchange(engine, "first", "execute_bash", command="make", timeout_seconds=5),
        *exchange(engine, "second", command="make", exit_code=2),
    ]
    assert superseded(engine, messages) == [[], ["first"]]


def test_results_that_the_model_has_not_seen_are_changed_only_to_meet_the_maximum(engine):
    slow_call, slow_result = exchange(engine, "slow")
    read_call, read_result = exchange(engine, "read", "file_read", path="a")
    latest = [read_call, call("edit", "file_edit", path="a"), read_result, result("edit", "ok")]
    messages = [slow_call, *exchange(engine, "seen"), *latest, slow_result]
    assert retired(fit(engine, messages, compress_at=0).messages) == ["seen"]
    assert retired(fit(engine, messages, **NO_ROOM).messages) == ["seen", "read", "slow"]


def test_an_unseen_result_becomes_a_shorter_summary_before_a_bare_headline(engine):
    messages = [call("a"), call("b"), failing_run(engine, "a"), failing_run(engine, "b")]
    room = fit(engine, messages).tokens * 3 // 4
    fitted = fit(engine, messages, max_tokens=room)
    assert (fitted.fits, retired(fitted.messages), engine.results.stats().total.calls) == (
        True,
        [],
        2,
    )
    for data in map(data_of, fitted.messages[2:]):
        assert data["output"].startswith("exit code 2\n")
        assert "src/__add__.c:3:1: error: no member named __add__" in data["output"]
        assert f'read_output(id="{data["result_id"]}"' in data["output"]


def test_a_shortened_run_is_not_compared_with_itself(engine):
    output = "".join(f"src/a.c:{line}:1: error: no member named m{line}\n" for line in range(1, 99))
    made = format_output(engine, output, "make", tool_call_id="a", exit_code=2)
    fitted = fit(engine, [call("a", command="make"), made.message], max_tokens=250)
    shorter = data_of(fitted.messages[1])["output"]
    assert "src/a.c" in shorter
    assert not re.search("last run|previous|before|unchanged|same", shorter)


def test_a_shortened_range_of_a_file_is_its_own_first_lines(engine, root):
    (root / "a.txt").write_text(log(500))
    made = execute(engine, "file_read", path="a.txt", offset=101, limit=100)
    shorter = data_of(fit(engine, [made.message], max_tokens=300).messages[0])["output"]
    assert "".join(log(110).splitlines(keepends=True)[100:]) in shorter
    assert len(shorter) < 1200


def test_an_image_is_counted_and_retired(engine):
    plain = [call("a"), result("a", "a picture"), SEEN]
    pictured = [call("a"), result("a", "a picture", attachments=[PNG]), SEEN]
    assert fit(engine, pictured).tokens == fit(engine, plain).tokens + 1600
    fitted = fit(engine, pictured, compress_at=1000)
    assert fitted.tokens < 100
    assert "attachments" not in data_of(fitted.messages[1])
    assert "with its image" in data_of(fitted.messages[1])["output"]


@pytest.mark.parametrize("provider", FORMATS)
def test_reasoning_is_counted_and_texts_and_calls_only_once(engine, provider):
    def tokens(state):
        response = reply(provider, "a", "word " * 800, [("bash", {"command": "x" * 4000})])
        text = json.dumps(response).replace(signature("a"), state)
        return fit(engine, parse(provider, text).messages).tokens

    assert 2000 < tokens("AAAA") < 2120
    assert tokens("AAAA" * 1001) == tokens("AAAA") + 1000


@pytest.mark.parametrize("provider", FORMATS)
def test_retiring_takes_out_claudes_later_thinking_and_no_other_state(engine, provider):
    outputs = {"a": "short", "b": log(80), "c": "short"}
    messages = [say("user", "Go.")]
    for name, output in outputs.items():
        messages += answered(provider, name, "", [("bash", {"command": name})], output)
    sent = serialize(fit(engine, messages, compress_at=0).messages, provider).messages
    CHECKS[provider](sent)
    kept = [name for name in outputs if signature(name) in json.dumps(sent)]
    assert kept == (["a", "b"] if provider == "anthropic" else ["a", "b", "c"])


def test_claude_accepts_the_thinking_in_every_request_of_a_long_task(engine):
    history, late, kept = [say("user", "Go.")], [], []
    for turn in range(24):
        history = fit(engine, history, compress_at=5000).messages
        sent = serialize(history, "anthropic").messages
        check_thinking(sent)
        kept.append(json.dumps(sent).count('"signature"'))
        response = reply("anthropic", str(turn), "", [("bash", {"command": f"make {turn}"})])
        response["content"][0]["signature"] = thinking_signature(sent)
        parsed = parse("anthropic", response)
        made = [result(parsed.calls[0].tool_call_id, log(3000 if turn % 7 == 6 else 80))]
        # One result arrives only after the model's next turn.
        history += [*parsed.messages, *late, *(made if turn != 2 else [])]
        late = made if turn == 2 else []
    assert kept[:6] == list(range(6))
    assert retired(history)
    with pytest.raises(RejectedError):
        check_thinking(serialize([say("user", "No."), *history[1:]], "anthropic").messages)


def test_without_compress_at_a_small_maximum_is_still_met(engine):
    assert fit(engine, exchange(engine, "a"), max_tokens=100).fits


def test_what_cannot_be_made_to_fit_says_so(engine):
    messages = [say("user", "word " * 20_000), call("a"), result("a", "short")]
    fitted = fit(engine, messages)
    assert (fitted.messages, fitted.fits) == (messages, False)


@pytest.mark.parametrize("claimed", [{}, {"result_id": "nosuchid"}, {"result_id": 7}])
def test_a_raw_output_over_the_hard_cap_is_stored_and_summarized(engine, claimed):
    raw = log(3000) + "error: link step failed\n" + log(3000)
    messages = [call("a"), result("a", raw, headline=raw, success=False, exit_code=2, **claimed)]
    capped = fit(engine, messages).messages[1]
    data = data_of(capped)
    assert len(data["output"]) <= 3000
    assert len(capped.content) <= 600
    assert data["output"].startswith("exit code 2\n")
    assert "error: link step failed" in data["output"]
    assert full_output(engine, data["result_id"]) == raw


def test_other_text_under_one_of_our_ids_is_stored_too(engine):
    ours = format_output(engine, "small")
    messages = [call("a"), result("a", log(50), result_id=ours.id)]
    retired = fit(engine, messages, **NO_ROOM).messages[1]
    assert full_output(engine, data_of(retired)["result_id"]) == log(50)


def test_a_result_whose_stored_output_is_gone_is_stored_again(engine, state):
    made = format_output(engine, log(50))
    (state / "outputs" / made.id).unlink()
    retired = fit(engine, [made.message], **NO_ROOM).messages[0]
    assert full_output(engine, data_of(retired)["result_id"]) == log(50)


def test_a_result_made_under_a_larger_cap_is_cut_and_keeps_its_id(engine, root, state):
    roomy = make_engine(root, state, profile="roomy")
    made = format_output(roomy, log(300), tool_call_id="a")
    roomy.close()
    capped = fit(engine, [call("a"), made.message]).messages
    assert len(data_of(capped[1])["output"]) <= 3000
    for messages in (capped, fit(engine, capped, **NO_ROOM).messages):
        assert data_of(messages[1])["output"].endswith(f'read_output(id="{made.id}")]')


def test_a_retired_page_points_to_the_output_that_it_was_read_from(engine):
    made = format_output(engine, log(50))
    page = execute(engine, "read_output", id=made.id, offset=10)
    retired = fit(engine, [page.message], **NO_ROOM).messages[0]
    assert data_of(retired)["output"].endswith(f'read_output(id="{made.id}")]')


def test_the_same_raw_history_gets_the_same_answer_from_any_daemon(engine, root, state):
    messages = [call("big"), result("big", log(3000))]
    for number in range(1100):
        messages += [call(str(number)), result(str(number), "x" * 400)]
    fitted = fit(engine, messages, **NO_ROOM)
    assert len(retired(fitted.messages)) == 1101
    with contextlib.closing(make_engine(root, state)) as restarted:
        assert fit(restarted, messages, **NO_ROOM) == fitted
    assert engine.results.stats().total.calls == 1101


def test_a_raw_result_whose_copy_has_expired_is_stored_once_more(engine):
    messages = [call("a"), result("a", log(50))]
    first = fit(engine, messages, **NO_ROOM)
    engine.store.tidy(days=1, max_bytes=0, keep="")
    second = fit(engine, messages, **NO_ROOM)
    assert first != second == fit(engine, messages, **NO_ROOM)
    assert full_output(engine, data_of(second.messages[1])["result_id"]) == log(50)


def test_nothing_is_retired_that_could_not_be_stored(root, state):
    state.write_text("a file, where the store's folder should be")
    messages = [call("a"), result("a", log(50)), call("b"), result("b", log(3000))]
    fitted = fit(make_engine(root, state), messages, **NO_ROOM)
    assert fitted.messages[:3] == messages[:3]
    assert "could not be stored" in data_of(fitted.messages[3])["output"]


def test_the_tokenizer_setting_gives_exact_counts(engine, root, state):
    pytest.importorskip("rs_bpe")
    messages = [say("user", "0 " * 1000)]
    exact = make_engine(root, state, tokenizer="o200k_base")
    assert (fit(engine, messages).tokens, fit(exact, messages).tokens) == (504, 2004)


@settings(max_examples=60)
@given(histories, st.integers(0, 1500), st.integers(0, 1500))
def test_any_history_keeps_its_shape_and_its_outputs(engine, messages, max_tokens, compress_at):
    limits = {"max_tokens": max_tokens, "compress_at": compress_at}
    fitted = fit(engine, messages, **limits)
    assert fit(engine, fitted.messages, **limits) == fitted
    assert fitted.fits == (fitted.tokens <= max_tokens)
    for before, after in zip(messages, fitted.messages, strict=True):
        if before.kind != "tool_result":
            assert (after.kind, after.content) == (before.kind, before.content)
            assert after == before or "thinking" in before.data_json
            continue
        old, new = data_of(before), data_of(after)
        assert valid(new["tool_call_id"]) == valid(old["tool_call_id"])
        assert new["success"] == old["success"]
        assert len(new["output"]) <= engine.settings.cap
        if after != before:
            assert new["result_id"] in new["output"]
            assert full_output(engine, new["result_id"]) == old["output"]


@settings(max_examples=60)
@given(histories, st.integers(0, 1500))
def test_the_count_covers_all_that_a_provider_is_sent(engine, messages, compress_at):
    fitted = fit(engine, messages, compress_at=compress_at)
    request = serialize(fitted.messages)
    keys = ("content", "reasoning_content")
    texts = [it[key] for it in request.messages for key in keys if isinstance(it.get(key), str)]
    for message in request.messages:
        for item in message.get("tool_calls", ()):
            texts += [item["function"]["name"], item["function"]["arguments"].replace(" ", "")]
    assert sum(map(token_counter(None), texts)) <= fitted.tokens


def screenshot(width, padding=0):
    Image.new("1", (width, 9)).save(saved := io.BytesIO(), "PNG")
    data = base64.b64encode(saved.getvalue() + bytes(padding)).decode()
    return {"mimeType": "image/png", "data": data}


@pytest.mark.parametrize(
    ("count", "width", "padding", "kept"),
    [
        (20, 2560, 0, 20),
        (21, 2560, 0, 10),
        (21, 2000, 0, 21),
        (101, 100, 0, 50),
        (8, 100, 3_000_000, 2),
        (1, 8001, 0, 0),
        (1, 100, 4_000_000, 0),
    ],
)
def test_the_oldest_images_go_until_any_provider_takes_the_rest(
    engine, count, width, padding, kept
):
    image, room = screenshot(width, padding), {"max_tokens": 10**6, "compress_at": 10**6}
    messages = [
        message
        for n in range(count)
        for message in (call(f"c{n}", "shot"), result(f"c{n}", "x", "shot", attachments=[image]))
    ]
    fitted = fit(engine, messages, **room)
    assert (fitted.fits, retired(fitted.messages)) == (True, [f"c{n}" for n in range(count - kept)])
    assert fit(engine, fitted.messages, **room).messages == fitted.messages
