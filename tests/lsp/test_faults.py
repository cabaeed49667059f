"""Whatever a client sends gets the right error, and the next request is served."""

import json

import pytest

from tests.support import Daemon, RpcError, frame
from toolgist.lsp.transport import MAX_MESSAGE_BYTES

PARSE_ERROR, INVALID_REQUEST, UNKNOWN_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
NOT_INITIALIZED = -32002
LIST = b'{"jsonrpc": "2.0", "id": "x", "method": "listResults"}'


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("root"), tmp_path_factory.mktemp("state")) as daemon:
        yield daemon


def request(method, params):
    return frame(b'{"jsonrpc": "2.0", "id": "x", "method": "%s", "params": %s}' % (method, params))


def nested(depth):
    return request(
        b"executeTool", b'{"tool": "t", "arguments": %s}' % (b"[" * depth + b"]" * depth)
    )


def code_of(daemon, request_id):
    with pytest.raises(RpcError) as raised:
        daemon.reply(request_id)
    return raised.value.code


FAULTS = {
    "malformed JSON": (frame(b'{"id": 1,'), None, PARSE_ERROR),
    "an empty body": (frame(b""), None, PARSE_ERROR),
    "invalid UTF-8": (frame(b'{"a": "\xff"}'), None, PARSE_ERROR),
    "NaN": (frame(b'{"a": NaN}'), None, PARSE_ERROR),
    "a batch": (frame(b"[%s]" % LIST), None, INVALID_REQUEST),
    "a scalar": (frame(b"5"), None, INVALID_REQUEST),
    "no method": (frame({"id": "x"}), "x", INVALID_REQUEST),
    "no version": (frame(b'{"id": "x", "method": "listResults"}'), "x", INVALID_REQUEST),
    "an id that is an object": (frame({"id": {}, "method": "getStats"}), None, INVALID_REQUEST),
    "an unknown method": (request(b"fly", b"{}"), "x", UNKNOWN_METHOD),
    "a notification with an id": (request(b"initialized", b"{}"), "x", UNKNOWN_METHOD),
    "a second initialize": (request(b"initialize", b'{"capabilities": {}}'), "x", INVALID_REQUEST),
    "absent params": (frame({"id": "x", "method": "executeTool"}), "x", INVALID_PARAMS),
    "params as an array": (request(b"executeTool", b'["bash"]'), "x", INVALID_PARAMS),
    "bad standard params": (request(b"textDocument/foldingRange", b"{}"), "x", INVALID_PARAMS),
    "a huge integer": (request(b"listResults", b'{"limit": %d}' % 10**30), "x", INVALID_PARAMS),
    "a vast integer": (request(b"listResults", b'{"limit": %d}' % 10**400), "x", INVALID_PARAMS),
    "an integer too long for Python": (
        request(b"listResults", b'{"limit": %s}' % (b"9" * 5000)),
        "x",
        INVALID_PARAMS,
    ),
    "deep nesting": (nested(300), "x", INVALID_REQUEST),
    "very deep nesting": (nested(100_000), "x", INVALID_REQUEST),
    "no length": (b"Content-Type: a/b\r\n\r\n" + LIST, None, INVALID_REQUEST),
    "a negative length": (b"Content-Length: -5\r\n\r\n" + LIST, None, INVALID_REQUEST),
    "too short a length": (b"Content-Length: 9\r\n\r\n" + LIST, None, PARSE_ERROR),
    "too long a length": (b'Content-Length: 9999\r\n\r\n{"id": ', None, PARSE_ERROR),
    "over the size limit": (
        b"Content-Length: %d\r\n\r\n%s" % (MAX_MESSAGE_BYTES + 1, b"x" * 3_000_000),
        None,
        INVALID_REQUEST,
    ),
    "an absurd length": (b"Content-Length: %s\r\n\r\n" % (b"9" * 5000), None, INVALID_REQUEST),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_gets_one_error_and_the_next_request_is_served(daemon, fault):
    data, request_id, code = FAULTS[fault]
    daemon.write(data)
    assert daemon.tool("bash", command="echo next")["llmContent"] == "next\n"
    assert code_of(daemon, request_id) == code
    assert not daemon.unclaimed_replies


@pytest.mark.parametrize(
    "header",
    [
        b"content-length:%d\r\n\r\n",
        b"Content-Type: application/json\r\nCONTENT-LENGTH:  %d \r\nX-Other: 1\r\n\r\n",
        b"\r\n\r\nContent-Length: %d\n\n",
    ],
)
def test_odd_headers_are_understood(daemon, header):
    daemon.write(header % len(LIST) + LIST)
    assert "results" in daemon.reply("x")


@pytest.mark.parametrize("request_id", [0, -1, 2**70, "", "\ud800"], ids=ascii)
def test_any_id_comes_back_as_it_was_sent(daemon, request_id):
    daemon.write(frame({"id": request_id, "method": "listResults"}))
    assert "results" in daemon.reply(request_id)


def test_bad_notifications_and_stray_responses_get_no_reply(daemon):
    for method in ("$/cancelRequest", "textDocument/didOpen", "nonsense", "executeTool"):
        daemon.write(frame({"method": method, "params": {"id": []}}) + frame({"method": method}))
    waiting = daemon.send("executeTool", tool="bash", arguments={"command": "sleep .2"})
    daemon.write(frame({"id": waiting, "result": 1}) + frame({"id": None, "error": {}}))
    assert daemon.reply(waiting)["status"] == "ok"
    assert not daemon.unclaimed_replies


def test_lone_surrogates_and_huge_integers_in_a_result_are_sent(daemon):
    result = daemon.request(
        "formatResult", tool="t\udc00", output="a\ud800b", arguments={"n": 10**400}, exitCode=2**62
    )
    assert result["llmContent"] == f"exit code {2**62}\na\ufffdb"
    assert daemon.request("getResult", id=result["id"]) == result


def test_frames_sent_a_few_bytes_at_a_time_are_exact(daemon):
    text = "é語😀 Content-Length: 3\r\n\r\n"
    message = {"jsonrpc": "2.0", "id": "x", "method": "executeTool"}
    message["params"] = {"tool": "file_write", "arguments": {"path": "a", "content": text}}
    data = frame(json.dumps(message, ensure_ascii=False).encode())
    for start in range(0, len(data), 3):
        daemon.write(data[start : start + 3])
    assert daemon.reply("x")["status"] == "ok"
    assert daemon.tool("file_read", path="a")["uiContent"] == text


def test_requests_outside_the_session_are_refused(root, state):
    with Daemon(root, state, start=False) as daemon:
        early = daemon.send("executeTool", tool="bash", arguments={"command": "touch early"})
        assert code_of(daemon, early) == NOT_INITIALIZED
        assert code_of(daemon, daemon.send("initialize")) == INVALID_PARAMS
        daemon.initialize()
        assert daemon.request("shutdown") is None
        assert code_of(daemon, daemon.send("listResults")) == INVALID_REQUEST
        daemon.notify("exit")
        assert daemon.process.wait(30) == 0
    assert not (root / "early").exists()
