"""One list of calls under each real agent, with toolgist and without: `make test-agents`."""

import os

import pytest

from tests.agents import big_mcp, outputs
from tests.agents.drive import drive
from tests.agents.fetch import PACKAGES, adapter_of
from tests.agents.measure import ALLOW_ALL
from tests.agents.scratch import CAUSE, SETTLE
from tests.agents.test_real_agents import comparable

pytestmark = pytest.mark.skipif(
    not os.environ.get("TOOLGIST_TEST_AGENTS"), reason="needs the real agents: make test-agents"
)

BUDGET, LEAST_ROOM, WRAPPING = 8000, 2000, 60
# Each program is a stand-in that prints its output. The last field is what a summary must hold,
# where the agent would have shown the output whole; `None` if that must pass unchanged.
COMMANDS = [
    ("git diff", outputs.diff(18_000), 0, None),
    ("git diff HEAD", outputs.diff(60_000), 0, None),
    ("gh api comments", outputs.comments(14_000), 0, None),
    ("nl a.py", outputs.source(19_000), 0, None),
    ("man parser", outputs.prose(60_000), 0, None),
    ("tool report", outputs.prose(10_500), 1, None),
    ("seq 20000", "".join(f"{n}\n" for n in range(1, 20_001)), 0, None),
    ("rg -n charge", outputs.search(19_000), 0, "charge(150)"),
    ("fd py", outputs.listing(19_000), 0, "file_200.py"),
    ("pytest -v", outputs.failing_tests(9000), 1, "assert 500 == 0"),
    ("pytest tests", outputs.failing_tests(70_000), 1, "assert 500 == 0"),
]
TOOLS = [("snapshot", 15), ("snapshot", 100), ("issues", 100), ("structured", 300)]
TOOLS += [("pictured", 100), ("fail", 100), ("variables", 1)]
SERVER = {"command": "/usr/bin/python3", "args": [big_mcp.__file__]}
SERVER["env"] = {"PATH": "/absent", "x-api-key": "made-up", "spring.profile": "test"}
LOCAL = {
    "type": "local",
    "command": [SERVER["command"], *SERVER["args"]],
    "environment": SERVER["env"],
}
SERVERS = {
    "claude": (".claude.json", {"mcpServers": {"big": SERVER}}),
    "gemini": (".gemini/settings.json", {"mcpServers": {"big": SERVER}}),
    "copilot": (".copilot/mcp-config.json", {"mcpServers": {"big": SERVER | {"tools": ["*"]}}}),
    "pi": (".pi/agent/mcp.json", {"mcpServers": {"big": SERVER | {"exposure": "direct"}}}),
    "opencode": (".config/opencode/opencode.json", {"mcp": {"big": LOCAL}}),
    "opencode2": (".config/opencode/opencode.json", {"mcp": {"big": LOCAL | {"codemode": False}}}),
    "kilo": (".config/kilo/kilo.json", {"mcp": {"big": LOCAL}}),
}
CANNOT_REPLACE = {
    "claude": ["pictured", "fail"],
    "gemini": ["pictured", "fail"],
    **{name: ["fail"] for name in ("copilot", "opencode", "opencode2", "kilo")},
}


def command_steps(scratch):
    for command, output, code, _ in COMMANDS:
        scratch.write(scratch.workspace / "bin" / command, f"{code}\n{output}")
        script = f'read -r code <"$0 $*"; {SETTLE}; tail -n +2 "$0 $*"; {SETTLE}; exit "$code"'
        scratch.write(scratch.workspace / "bin" / command.split()[0], f"#!/bin/sh\n{script}").chmod(
            0o755
        )
    return [f"bin/{command}" for command, *_ in COMMANDS]


def tool_steps(scratch, name):
    if name not in SERVERS:
        return []
    scratch.write(*SERVERS[name])
    if name != "claude":
        return [{"tool": f"big.*{tool}$", "args": {"kb": kb}} for tool, kb in TOOLS]
    query = {"query": "select:" + ",".join(f"mcp__big__{tool}" for tool, _ in TOOLS)}
    calls = [{"name": f"mcp__big__{tool}", "args": {"kb": kb}} for tool, kb in TOOLS]
    return [{"tool": "^ToolSearch$", "args": query}, *calls]


def check_command(output, code, fact, alone, ours):
    is_whole = all(
        line.replace('"', "").strip() in alone["text"].replace('\\"', "").replace('"', "")
        for line in output.splitlines()
    )
    assert ours["error"] == alone["error"]
    if is_whole and not fact:
        assert comparable([ours]) == comparable([alone])
    elif is_whole:
        assert fact in ours["text"]
        assert len(ours["text"]) <= len(output) * 2 / 3 + len(alone["text"]) - len(output)
    else:
        assert "read_output(id=" in ours["text"]
        assert not code or not fact or fact in ours["text"]
        assert len(ours["text"]) <= max(
            len(alone["text"]), BUDGET + WRAPPING if code else LEAST_ROOM
        )


@pytest.mark.parametrize("name", PACKAGES)
def test_the_promise_holds_for_every_pair(scratch, name):
    steps = [*command_steps(scratch), "./noisy.sh 3", *tool_steps(scratch, name)]
    flags = [*ALLOW_ALL.get(name, []), *(["mcp__big"] if name == "claude" else [])]
    alone, _ = drive(scratch, name, steps, *flags)
    scratch.toolgist("install", adapter_of(name))
    scratch.set_timeout(name, 200)  # A busy machine must not be taken for an adapter that hangs.
    ours, _ = drive(scratch, name, steps, *flags)
    for step, before, after in zip(steps, alone, ours, strict=True):
        print(f"{len(before['text']):>7} {len(after['text']):>7}  {step}")

    for (command, *expected), before, after in zip(COMMANDS, alone, ours, strict=False):
        check_command(*expected, before, after)
        if command in ("git diff HEAD", "man parser"):
            assert len(after["text"]) > 0.7 * len(before["text"])
    assert (CAUSE in alone[len(COMMANDS)]["text"], CAUSE in ours[len(COMMANDS)]["text"]) == (
        False,
        True,
    )

    pairs = zip(TOOLS, alone[-len(TOOLS) :], ours[-len(TOOLS) :], strict=True)
    for (tool, kb), before, after in pairs if name in SERVERS else ():
        assert after["error"] == before["error"]
        if tool == "variables":
            assert {*before["text"].split()} <= {*after["text"].split()}
        elif kb < 20 or tool in CANNOT_REPLACE.get(name, []):
            assert "[toolgist" not in after["text"]
            assert abs(len(after["text"]) - len(before["text"])) < 10  # Its paths are random.
        else:
            assert big_mcp.NEEDLE in after["text"]
            assert len(after["text"]) <= max(
                len(before["text"]), BUDGET if tool == "fail" else LEAST_ROOM
            )
