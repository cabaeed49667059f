"""`make test-model`: llama.cpp's server, with a small real model, in each format that it speaks.

It shows that a real server takes our tools and histories, and that `parseReply` reads its answers.
A model of this size cannot solve a task, so nothing here depends on what it says.
"""

import json
import shutil
import socket
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.model.convert import convert
from tests.support import wait_until
from toolgist_protocol import Message
from toolgist_protocol.client import connect, tool_call_message

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PATHS = {"openai": "chat/completions", "openai-responses": "responses", "anthropic": "messages"}
FIRST_CALLS = [
    ("bash", {"command": "seq 9999; echo 'cart.py:2: error: no such name: totl'; exit 3"}),
    ("file_read", {"path": "cart.py"}),
    ("grep", '{"pattern": "tot'),
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    assert shutil.which("llama-server"), (
        "needs llama-server on PATH: conda-forge's llama.cpp has it"
    )
    folder = tmp_path_factory.mktemp("model")
    convert(MODEL, folder / "model.gguf")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["llama-server", "--model", folder / "model.gguf", "--ctx-size", "8192"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--parallel", "1", "--temp", "0"]
    command += ["--jinja", "--chat-template-file", Path(__file__).with_name("template.jinja")]
    # On a busy machine, several threads spend their time waiting for each other.
    command += ["--threads", "1", "--log-file", folder / "server.log"]
    address = f"http://127.0.0.1:{port}"
    with (
        subprocess.Popen(command, stderr=subprocess.DEVNULL) as process,
        httpx.Client(base_url=address, timeout=1800, trust_env=False) as http,
    ):

        def is_ready():
            assert process.poll() is None, (folder / "server.log").read_text()
            try:
                return http.get("/health").is_success
            except httpx.TransportError:
                return False

        try:
            wait_until(is_ready)
            yield http
        finally:
            process.kill()
            (folder / "model.gguf").unlink()


async def ask(server, toolgist, provider, history, tools, *, must_call=False):
    """The parsed reply, and how many tokens the server made of the request."""
    sent = await toolgist.serialize_messages(history, provider)
    request = {"model": MODEL, "tools": tools}
    if provider == "openai-responses":
        request |= {"input": sent.messages, "max_output_tokens": 64}
    else:
        request |= {"messages": sent.messages, "max_tokens": 64}
    if sent.system:
        request["system"] = sent.system
    if must_call:
        request["tool_choice"] = {"type": "any"} if provider == "anthropic" else "required"
    response = server.post(f"/v1/{PATHS[provider]}", json=request)
    assert response.is_success, response.text
    usage = response.json()["usage"]
    counts = ("prompt_tokens", "input_tokens", "cache_read_input_tokens")
    return await toolgist.parse_reply(response.json(), provider), sum(
        usage.get(it, 0) for it in counts
    )


@pytest.fixture
async def toolgist(root, state):
    (root / "cart.py").write_text("def total(items):\n    return totl(items)\n")
    async with connect(root, env={"TOOLGIST_STATE_DIR": str(state)}) as client:
        yield client


async def history_with_results(toolgist):
    history = [Message(kind="system", content="Be brief."), Message(kind="user", content="Fix it.")]
    history.append(Message(kind="assistant", content="Looking."))
    history += [tool_call_message(f"call_{at}", *call) for at, call in enumerate(FIRST_CALLS)]
    for at, call in enumerate(FIRST_CALLS):
        history.append((await toolgist.execute_tool(*call, tool_call_id=f"call_{at}")).message)
    return history


@pytest.mark.parametrize("provider", PATHS)
async def test_it_takes_every_tool_and_real_results_and_then_its_own_answer(
    server, toolgist, provider
):
    tools, history = await toolgist.list_tools(provider), await history_with_results(toolgist)
    reply, tokens = await ask(server, toolgist, provider, history, tools)
    assert reply.text or reply.calls
    assert tokens > len(json.dumps(tools)) // 5, "the tools did not reach the model"

    history += [*reply.messages, Message(kind="user", content="Go on.")]
    retired = (await toolgist.fit_context(history, compress_at=0)).messages
    assert retired != history
    again, _ = await ask(server, toolgist, provider, retired, tools)
    assert again.text or again.calls


@pytest.mark.parametrize("provider", PATHS)
async def test_its_call_is_read_run_and_answered(server, toolgist, provider):
    # Only a tool that reads, since the model's arguments are really used.
    tools = [it for it in await toolgist.list_tools(provider) if '"name": "glob"' in json.dumps(it)]
    history = [
        Message(kind="user", content="Hello."),
        tool_call_message("a", "glob", {"pattern": "*.md"}),
    ]
    history.append(
        (await toolgist.execute_tool("glob", {"pattern": "*.md"}, tool_call_id="a")).message
    )
    history.append(Message(kind="user", content='Call the tool with the pattern "*.py".'))
    reply, before = await ask(server, toolgist, provider, history, tools, must_call=True)
    assert [call.tool for call in reply.calls][:1] == ["glob"]

    history += reply.messages
    for call in reply.calls:
        assert isinstance(call.arguments["pattern"], str)
        ran = await toolgist.execute_tool("glob", call.arguments, tool_call_id=call.tool_call_id)
        history.append(ran.message)
    _, after = await ask(server, toolgist, provider, history, tools)
    assert after > before + 20, "the call and its result did not reach the model"
