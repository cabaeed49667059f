import asyncio
import json
import shlex
import shutil
import sys
from pathlib import Path
from unittest.mock import ANY

import pytest
from lsprotocol import types

pytestmark = pytest.mark.asyncio(loop_scope="module")

DEMO = Path(__file__).parents[2] / "examples" / "demo"


async def test_it_reports_its_protocol_version(client):
    assert client.initialized_as.capabilities.experimental == {"toolgist": {"version": 1}}


async def test_a_result_has_every_field(client):
    result = await client.request(
        "executeTool", tool="bash", arguments={"command": "echo hi"}, toolCallId="call_1"
    )
    data = {"tool_call_id": "call_1", "name": "bash", "output": "hi\n", "success": True}
    assert json.loads(result["message"].pop("data_json")) == {**data, "result_id": result["id"]}
    assert result == {
        "id": result["id"].lower(),
        "tool": "bash",
        "toolCallId": "call_1",
        "status": "ok",
        "success": True,
        "error": None,
        "call": '→ bash: command="echo hi"',
        "inline": "← bash: hi",
        "llmContent": "hi\n",
        "uiContent": "hi\n",
        "uri": f"toolgist://result/{result['id']}/echo.log",
        "omitted": [],
        "attachments": [],
        "response": {"success": True, "output": "hi\n", "exit_code": 0},
        "message": {"kind": "tool_result", "content": ANY},
        "metadata": {
            "bytes": 3,
            "lines": 1,
            "durationMs": ANY,
            "summarizer": ANY,
            "budget": 2000,
            "masked": 0,
            "files": [],
            "findings": [],
            "data": ANY,
            "tokens": {"llm": 1, "ui": 1, "saved": 0, "savedPercent": 0, "significant": False},
        },
    }


async def test_a_failing_suite_gets_three_views(client):
    shutil.copytree(DEMO, client.root / "demo")
    command = f"set -o pipefail; {shlex.quote(sys.executable)} -m pytest -v 2>&1 | tee ../copy.txt"
    result = await client.tool("bash", command=command, cwd="demo")

    assert (result["status"], result["response"]["exit_code"]) == ("failed", 1)
    verdict, headline, _ = result["inline"].split("\n")
    assert verdict == "← bash: [error] Command failed with exit code 1"
    assert "2 failed, 198 passed" in headline
    summary = result["llmContent"]
    assert summary.startswith("exit code 1\n") and len(summary) <= 2000
    for fact in ("test_shipping_is_free_from_fifty", "500 == 0", "KeyError: 'overseas'"):
        assert fact in summary
    assert f'read_output(id="{result["id"]}"' in summary
    assert result["metadata"]["tokens"]["significant"]
    page = await client.request("readOutput", id=result["id"], ansi=True)
    assert page["text"].encode() == (client.root / "copy.txt").read_bytes()


@pytest.mark.parametrize(
    ("tool", "arguments", "named"),
    [
        ("teleport", {}, "unknown tool 'teleport'"),
        ("bash", {}, '`command` is required. A valid call: {"command": "..."}'),
        ("bash", [1], "must be a JSON object"),
        ("bash", {"command": "true", "timeout_seconds": "soon"}, "`timeout_seconds`"),
        ("bash", {"command": "true", "cwd": "nowhere"}, "nowhere"),
        ("read_output", {"id": "../x"}, "no stored result"),
    ],
)
async def test_a_bad_call_is_a_failed_result(client, tool, arguments, named):
    result = await client.request("executeTool", tool=tool, arguments=arguments)
    assert result["status"] == "failed"
    assert result["response"] == {"success": False, "error": result["error"]}
    assert named in result["error"] and named in result["llmContent"]


async def test_a_call_with_no_arguments_is_its_name_alone(client):
    result = await client.request("executeTool", tool="list_files")
    assert (result["call"], result["status"]) == ("→ list_files", "ok")
    assert result["toolCallId"]


async def test_a_cancelled_call_replies_with_its_output_so_far(client):
    params = {"tool": "bash", "arguments": {"command": "printf 'step 1 ok'; sleep 60"}}
    reply = asyncio.create_task(
        client.request("executeTool", "slow", toolCallId="slow", workDoneToken="bar", **params)
    )
    (progress,) = await client.until(
        lambda: [
            report
            for report in client.notified["toolProgress"]
            if report["toolCallId"] == "slow" and report["lines"]
        ]
    )
    assert (progress["lines"], progress["tail"]) == (1, "step 1 ok")
    page = await client.request("readOutput", id=progress["id"])
    assert (page["text"], page["done"]) == ("step 1 ok", False)
    assert (await client.request("getResult", id=progress["id"]))["status"] == "running"

    client.cancel_request(types.CancelParams("slow"))
    result = await reply
    assert (result["status"], result["llmContent"]) == ("cancelled", "cancelled\nstep 1 ok")
    assert (result["id"], result["uri"]) == (progress["id"], progress["uri"])
    kinds = [item.value["kind"] for item in client.notified[types.PROGRESS] if item.token == "bar"]
    assert (kinds[0], set(kinds[1:-1]), kinds[-1]) == ("begin", {"report"}, "end")


async def test_requests_run_at_the_same_time(client):
    waiting = asyncio.create_task(
        client.tool("bash", command="until [ -e go ]; do sleep .02; done")
    )
    await client.tool("bash", command="touch go")
    assert (await waiting)["status"] == "ok"


async def test_a_background_command_replies_at_once_and_announces_its_end(client):
    command = "echo listening; until [ -e stop ]; do sleep .02; done; exit 4"
    started = await client.tool("bash", command=command, background=True)
    assert (started["status"], started["success"]) == ("running", True)
    while (
        "listening"
        not in (page := await client.tool("read_output", id=started["id"]))["llmContent"]
    ):
        await asyncio.sleep(0.02)
    assert page["status"] == "running"

    (client.root / "stop").touch()
    (ended,) = await client.until(lambda: finished(client, started))
    assert ended["llmContent"] == "exit code 4\nlistening\n"
    assert ended == await client.request("getResult", id=started["id"])
    page = await client.tool("read_output", id=started["id"])
    assert (page["status"], page["llmContent"]) == ("failed", ended["llmContent"])


async def test_bash_stop_ends_a_background_command(client):
    started = await client.tool("bash", command="sleep 60", background=True)
    assert (await client.tool("bash_stop", id=started["id"]))["status"] == "ok"
    (ended,) = await client.until(lambda: finished(client, started))
    assert ended["status"] == "cancelled"
    assert "already ended" in (await client.tool("bash_stop", id=started["id"]))["llmContent"]


def finished(client, started):
    return [result for result in client.notified["toolFinished"] if result["id"] == started["id"]]


async def test_writes_to_one_file_run_in_the_order_sent(client):
    await client.tool("file_write", path="count.txt", content="<0>")
    edits = [
        client.tool("file_edit", path="count.txt", old_string=f"<{n}>", new_string=f"<{n + 1}>")
        for n in range(20)
    ]
    assert {result["status"] for result in await asyncio.gather(*edits)} == {"ok"}
    assert (client.root / "count.txt").read_text() == "<20>"
