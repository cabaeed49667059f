"""The official Python client, in process, with the handshake and with 2026's lack of one."""

import asyncio
import base64
import contextlib

import mcp_types as types
import pytest
from mcp import Client
from mcp.shared.exceptions import MCPError
from PIL import Image

from tests.support import is_running, wait_until
from toolgist.mcp.resources import PAGE_CHARS
from toolgist.mcp.server import open_server
from toolgist.settings import Settings

ASK = Settings(permissions={"execute": "ask"})


@pytest.fixture(params=["legacy", "auto"])
def start(request, root, state):
    @contextlib.asynccontextmanager
    async def start(settings=None, **options):
        with open_server(settings or Settings(), [root], state) as server:
            async with Client(server, mode=request.param, **options) as client:
                yield client

    return start


async def bash(client, command, **options):
    return await client.call_tool("bash", {"command": command}, **options)


async def read(client, uri):
    return (await client.read_resource(uri)).contents[0].text


async def test_tools_have_hints_and_denied_ones_are_left_out(start):
    async with start(Settings(permissions={"network": "deny"})) as client:
        tools = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
    hints = {
        name: (hint.read_only_hint, hint.destructive_hint, hint.open_world_hint)
        for name, hint in tools.items()
    }
    assert "http_request" not in hints
    assert hints["grep"] == hints["read_output"] == (True, False, False)
    assert (hints["file_edit"], hints["bash"]) == ((False, True, False), (False, True, True))


async def test_the_summary_comes_once_and_the_link_gives_the_whole_output(start):
    async with start() as client:
        result = await bash(client, "seq 20000; exit 2")
        text, link = result.content
        assert await read(client, link.uri) == "".join(f"{n}\n" for n in range(1, 20001))
        assert [item.uri for item in (await client.list_resources()).resources] == [link.uri]
    assert (result.is_error, result.structured_content) == (True, None)
    assert text.text.startswith("exit code 2\n")
    assert len(text.text) <= 2000


async def test_asking_for_resource_templates_is_no_error(start):
    async with start() as client:
        assert (await client.list_resource_templates()).resource_templates == []


async def test_an_unknown_tool_is_an_error_and_bad_arguments_a_failed_result(start):
    async with start() as client:
        with pytest.raises(MCPError, match="unknown tool 'nope'; the tools are bash") as refusal:
            await client.call_tool("nope")
        bad = await client.call_tool("bash", {})
    assert refusal.value.code == types.INVALID_PARAMS
    assert (bad.is_error, "`command` is required" in bad.content[0].text) == (True, True)


async def test_a_resource_is_masked_and_paged(start, monkeypatch):
    monkeypatch.setenv("DEMO_API_KEY", "made-up-value-81723")
    async with start() as client:
        result = await bash(client, "echo $DEMO_API_KEY; printf '%01500000d\n' 7")
        uri, text = result.content[1].uri, ""
        while (page := await read(client, uri)).endswith("]"):
            assert len(page) < PAGE_CHARS + 200
            page, _, notice = page.rpartition("\n")
            text += page + "\n" * notice.endswith("column=1]")
            uri = notice.removesuffix("]").rpartition(" ")[2]
    assert text + page == f"[toolgist: masked]\n{7:01500000d}\n"
    assert text


async def test_a_bad_uri_gets_the_code_of_the_negotiated_version(start):
    async with start() as client:
        known = (await bash(client, "echo hi")).content[1].uri
        missing = -32002 if client.protocol_version < "2026-07-28" else types.INVALID_PARAMS
        for uri, code in [
            ("toolgist://result/nosuchid/x.log", missing),
            ("file:///a.txt", missing),
            (f"{known}?offset=0", types.INVALID_PARAMS),
        ]:
            with pytest.raises(MCPError) as refusal:
                await read(client, uri)
            assert refusal.value.code == code


async def test_progress_rises_and_cancelling_stops_the_command(start):
    reports = asyncio.Queue()

    async def report(progress, _total, message):
        reports.put_nowait((progress, message))

    async with start() as client:
        command = "while echo $$; do sleep 0.05; done"
        task = asyncio.create_task(bash(client, command, progress_callback=report))
        (first, _), (second, message) = await reports.get(), await reports.get()
        task.cancel()
        await asyncio.to_thread(wait_until, lambda: not is_running(int(message.split()[-1])))
    assert first < second


@pytest.mark.parametrize("action", ["accept", "decline", "cancel"])
async def test_ask_is_an_elicitation_and_the_command_runs_at_most_once(start, root, action):
    questions = []

    async def answer(_context, params):
        questions.append(params.message)
        return types.ElicitResult(action=action)

    async with start(ASK, elicitation_callback=answer) as client:
        result = await bash(client, "echo ran >> log")
        assert len((await client.list_resources()).resources) == 1
    assert questions == ['Allow bash: command="echo ran >> log"?']
    assert result.is_error == (action != "accept")
    assert [path.read_text() for path in root.iterdir()] == ["ran\n"] * (action == "accept")


async def test_a_client_that_cannot_ask_is_denied_and_told_why(start, root):
    async with start(ASK) as client:
        result = await bash(client, "touch made")
    assert (result.is_error, list(root.iterdir())) == (True, [])
    assert "no way to ask" in result.content[0].text


async def test_an_image_comes_as_image_content(start, root):
    Image.new("RGB", (3, 2)).save(root / "a.png")
    async with start() as client:
        text, image, *_ = (await client.call_tool("file_read", {"path": "a.png"})).content
    assert (text.text, image.mime_type) == ("a.png: PNG image, 3x2", "image/png")
    assert base64.b64decode(image.data) == (root / "a.png").read_bytes()
