"""`toolgist mcp` as a child process."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from mcp.shared.exceptions import MCPError

from tests.support import PATIENCE_SECONDS, TOOLGIST, is_running, wait_until

TYPESCRIPT = Path(__file__).parent / "typescript"


@pytest.fixture
def environment(state):
    return {**os.environ, "TOOLGIST_STATE_DIR": str(state)}


async def test_the_profile_is_roomy_and_the_root_is_the_one_given(root, environment):
    command, *args = [*TOOLGIST, "mcp", "--root", str(root)]
    async with Client(StdioServerParameters(command=command, args=args, env=environment)) as client:
        result = await client.call_tool("bash", {"command": "pwd; seq 1500"})
    assert result.content[0].text == f"{root}\n" + "".join(f"{n}\n" for n in range(1, 1501))


async def test_only_the_named_tools_are_served_and_with_no_link(root, environment):
    ran = subprocess.run(
        [*TOOLGIST, "run", "--json", "--", "seq 9000"],
        cwd=root,
        env=environment,
        capture_output=True,
    )
    command, *args = [*TOOLGIST, "mcp", "--root", str(root), "--tools", "read_output"]
    async with Client(StdioServerParameters(command=command, args=args, env=environment)) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == ["read_output"]
        with pytest.raises(MCPError, match="unknown tool 'bash'; the tools are read_output"):
            await client.call_tool("bash", {"command": "touch made"})
        call = {"id": json.loads(ran.stdout)["id"], "offset": 4500, "limit": 1}
        (page,) = (await client.call_tool("read_output", call)).content
    assert not (root / "made").exists()
    assert "4500" in page.text


def test_the_typescript_client_can_do_everything(root, environment):
    if not (shutil.which("node") and (TYPESCRIPT / "node_modules").is_dir()):
        give_up = pytest.fail if os.environ.get("TOOLGIST_REQUIRE_EDITORS") == "1" else pytest.skip
        give_up("needs node, and: npm install --prefix tests/mcp/typescript")
    server = [*TOOLGIST, "mcp", "--set", "permissions.write=ask"]
    ran = subprocess.run(
        ["node", TYPESCRIPT / "client.js", *server],
        cwd=root,
        env=environment,
        capture_output=True,
        text=True,
        timeout=2 * PATIENCE_SECONDS,
    )
    assert (ran.returncode, ran.stdout) == (0, "passed\n"), ran.stderr


@pytest.mark.parametrize("ending", ["end of input", "SIGTERM"])
def test_its_end_stops_its_commands(root, environment, ending):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*TOOLGIST, "mcp"], cwd=root, env=environment, **pipes) as server:

        def send(method, params, **more):
            message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
            print(json.dumps(message), file=server.stdin, flush=True)

        def start(name, **more):
            arguments = {"command": f"echo $$ > {name}; exec sleep 60", **more}
            send("tools/call", {"name": "bash", "arguments": arguments}, id=name)
            return int(wait_until(lambda: (root / name).exists() and (root / name).read_text()))

        client = {"name": "test", "version": "1"}
        hello = {"protocolVersion": "2025-03-26", "capabilities": {}, "clientInfo": client}
        send("initialize", hello, id=0)
        server.stdout.readline()
        send("notifications/initialized", {})
        commands = [start("behind", background=True), start("front")]
        # This version has no resource links.
        assert len(json.loads(server.stdout.readline())["result"]["content"]) == 1
        server.terminate() if ending == "SIGTERM" else server.stdin.close()
        assert server.wait(PATIENCE_SECONDS / 2) == 0
    assert not any(map(is_running, commands))


@pytest.mark.parametrize(
    ("setup", "flags", "message"),
    [
        ("sys.modules['mcp'] = None", [], "needs the `mcp` extra"),
        ("pass", ["--root", "absent"], "--root absent is not a folder"),
        ("pass", ["--tools", "read_output,absent"], "unknown tool 'absent'"),
    ],
)
def test_it_says_why_it_cannot_start(root, setup, flags, message):
    script = f"import sys; {setup}; from toolgist.cli.main import main; main()"
    command = [sys.executable, "-c", script, "mcp", *flags]
    ran = subprocess.run(command, cwd=root, input="", capture_output=True, text=True)
    assert (ran.returncode, message in ran.stderr) == (2, True)
