"""What the shell prefix must leave as it is, under the real Claude Code: `make test-agents`."""

import json
import os
import shlex

import pytest

from tests.agents import outputs
from tests.agents.drive import drive
from tests.support import TOOLGIST

pytestmark = pytest.mark.skipif(
    not os.environ.get("TOOLGIST_TEST_AGENTS"), reason="needs the real agents: make test-agents"
)

TOOLGIST_LINE = shlex.join(TOOLGIST)


def test_claudes_background_files_stay_as_they_were_written(scratch):
    scratch.toolgist("install", "claude")
    scratch.set_timeout("claude", 200)
    count = f"cat {scratch.temporary}/claude-*/*/*/tasks/*.output | grep -c ^compiling"
    gated = "until [ -e go ]; do sleep 0.1; done; ./noisy.sh 0"
    is_stored = f"[ $({TOOLGIST_LINE} list | grep -v running | grep -c noisy.s[h]) -ge 3 ]"
    steps = [
        {"tool": "^Bash$", "args": {"command": "./noisy.sh 0", "run_in_background": True}},
        {"tool": "^Bash$", "args": {"command": f": noisy.sh; {gated}", "run_in_background": True}},
        {"tool": "^Bash$", "args": {"command": f": noisy.sh late; {gated}", "timeout": 2000}},
        f"touch go; until {is_stored}; do sleep 0.5; done; {count}",
        "kill -9 $$",
    ]
    results, _ = drive(scratch, "claude", steps, "--allowedTools", "Bash")
    assert "background" in results[2]["text"]
    assert (results[3]["text"], results[4]["text"]) == (str(3 * 2099), "Exit code 1")


def test_a_subagents_first_run_is_not_compared_with_its_parents(scratch):
    """The scripted subagent starts from the first step, and then finds no tool for the second."""
    scratch.toolgist("install", "claude")
    scratch.set_timeout("claude", 200)
    scratch.write(scratch.workspace / "report", outputs.failing_tests(70_000))
    scratch.write(scratch.workspace / "pytest", "#!/bin/sh\ncat report; exit 1").chmod(0o755)
    run = "./pytest -v"
    task = {"description": "Test", "prompt": "Run the tests", "subagent_type": "Explore"}
    steps = [run, {"tool": "^(Agent|Task)$", "args": task}, "sleep 5", run]
    drive(scratch, "claude", steps, "--allowedTools", "Bash")
    runs = [record for record in scratch.records() if record.command == run]
    assert ["last run" in one.result["llmContent"] for one in runs] == [False, False, True]
    assert len({one.details.conversation for one in runs} - {""}) == 2


def test_the_first_run_after_clear_is_not_compared_with_the_last_before_it(scratch):
    scratch.toolgist("install", "claude")
    scratch.set_timeout("claude", 200)
    scratch.write(scratch.workspace / "report", outputs.failing_tests(70_000))
    scratch.write(scratch.workspace / "pytest", "#!/bin/sh\ncat report; exit 1").chmod(0o755)
    typed = "".join(
        json.dumps({"type": "user", "message": {"role": "user", "content": text}}) + "\n"
        for text in ("Test.", "/clear", "Test again.")
    )
    streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
    drive(scratch, "claude", ["./pytest -v"] * 2, *streams, "--allowedTools", "Bash", typed=typed)
    compared = ["last run" in record.result["llmContent"] for record in scratch.records()]
    assert compared == [False, True, False, True]


def test_claude_goes_on_after_uninstall_and_its_guard_still_blocks(scratch):
    guard = {"type": "command", "command": "! grep -q forbidden || { echo guarded >&2; exit 2; }"}
    hooks = {"PreToolUse": [{"matcher": "Bash", "hooks": [guard]}]}
    scratch.write(".claude/settings.json", {"hooks": hooks})
    scratch.toolgist("install", "claude")
    steps = [f"{TOOLGIST_LINE} uninstall claude", "echo alive", "touch forbidden", "./noisy.sh 3"]
    results, _ = drive(scratch, "claude", steps, "--allowedTools", "Bash")
    assert ("Uninstalled" in results[0]["text"], results[1]["text"]) == (True, "alive")
    assert ("guarded" in results[2]["text"], "[toolgist" in results[3]["text"]) == (True, False)
