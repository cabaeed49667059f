import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolgist.lsp.codec import LargeOutput, load_message

PIECE = 16
TEXT = st.text(st.sampled_from('ab"\\/u\n\0é語😀'), min_size=150, max_size=300)


def body_of(params, method="formatResult", **options):
    return bytearray(json.dumps({"method": method, "params": params}, **options).encode())


@given(TEXT, st.booleans())
def test_the_pieces_join_into_the_output(text, ensure_ascii):
    params = {"output": text, "tool": "t", "arguments": {"output": "x" * 100}}
    read = load_message(body_of(params, ensure_ascii=ensure_ascii), PIECE)["params"]
    assert b"".join(read["output"].chunks) == text.encode()
    assert read == {**params, "output": ""}


def test_a_lone_surrogate_is_replaced_as_in_a_small_output():
    read = load_message(body_of({"output": "a" * 200 + "\ud800" + "b" * 200}), PIECE)
    assert b"".join(read["params"]["output"].chunks).decode() == "a" * 200 + "\ufffd" + "b" * 200


@pytest.mark.parametrize(
    "body",
    [
        body_of({"arguments": {"output": "x" * 200}, "output": "y"}),
        body_of({'a"output': "x" * 200, "output": "y"}),
        body_of({"output": "x" * 200}, method="executeTool"),
        body_of([{"output": "x" * 200}]),
    ],
)
def test_any_other_long_text_is_read_as_usual(body):
    assert load_message(body, PIECE) == json.loads(body)


@pytest.mark.parametrize("damage", [b"\xff", b"\n", b"\\x", b'"'])
def test_damage_within_the_output_is_still_refused(damage):
    body = body_of({"output": "x" * 200 + "!" + "x" * 200}).replace(b"!", damage)
    with pytest.raises(ValueError, match=r"decode|Invalid|Expecting"):
        load_message(body, PIECE)


def test_the_daemon_stores_and_summarizes_all_of_it(daemon, state):
    text = "step ✓ done\n" * 300_000 + 'error: "no" such 😀\n' + "step ✓ done\n" * 100_000
    assert isinstance(load_message(body_of({"output": text}))["params"]["output"], LargeOutput)
    result = daemon.request("formatResult", tool="bash", output=text, exitCode=1)
    assert 'error: "no" such 😀' in result["llmContent"]
    assert (state / "outputs" / result["id"]).read_bytes() == text.encode()
