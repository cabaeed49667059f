"""The real agents against a scripted model: `make test-agents`.

An agent is slow to start, so each run of one checks several things.
"""

import json
import os
import re
import shutil

import pytest

from tests.agents.drive import drive, with_agent
from tests.agents.fetch import PACKAGES, adapter_of, version_of
from tests.agents.scratch import CAUSE, NOISE, SOURCE
from tests.support import wait_until
from toolgist.agents.agent import START, load_agent

pytestmark = pytest.mark.skipif(
    not os.environ.get("TOOLGIST_TEST_AGENTS"), reason="needs the real agents: make test-agents"
)

# Each user allows the commands of these tests and denies `touch`. None allows read_output.
ALLOWED = ["./noisy.sh", "../noisy.sh", "cat", "echo", "sleep", "cd", "pwd", "sh"]
GEMINI_RULE = '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = {}\ndecision = "{}"\n'
CLAUDE_RULES = {
    "defaultMode": "default",
    "allow": [f"Bash({program}:*)" for program in ALLOWED],
    "deny": ["Bash(touch:*)"],
}
SETTINGS = {
    "claude": {".claude/settings.json": "\ufeff" + json.dumps({"permissions": CLAUDE_RULES})},
    "codex": {
        ".codex/config.toml": '\ufeff# Mine\r\nsandbox_mode = "workspace-write"\r\n',
        ".codex/rules/default.rules": 'prefix_rule(pattern=["touch"], decision="forbidden")',
    },
    "gemini": {
        ".gemini/settings.json": '{\r\n  // Mine\r\n  "ui": {"hideTips": true}\r\n}\r\n',
        ".gemini/policies/mine.toml": GEMINI_RULE.format(json.dumps(ALLOWED), "allow")
        + "priority = 100\n"
        + GEMINI_RULE.format('"touch"', "deny")
        + "priority = 900\n",
    },
    "opencode": {
        ".config/opencode/opencode.jsonc": {
            "$schema": "https://opencode.ai/config.json",
            "permission": {"*": "ask", "bash": {"*": "allow", "touch *": "deny"}},
        }
    },
    "copilot": {},
    "pi": {
        ".pi/agent/extensions/rules.js": "export default (pi) => pi.on('tool_call', (event) =>"
        " event.input.command?.startsWith('touch') ? { block: true } : undefined);"
    },
}
SETTINGS["opencode2"] = SETTINGS["opencode"]
SETTINGS["kilo"] = {
    ".config/kilo/kilo.jsonc": {
        "$schema": "https://app.kilo.ai/config.json",
        "permission": {"*": "ask", "bash": {"*": "allow", "touch *": "deny"}},
    }
}
FLAGS = {"copilot": ["--allow-tool", "shell", "--deny-tool", "shell(touch)"]}
FAILED = {
    "claude": "Exit code 3\n",
    "codex": '"exit_code":3',
    "gemini": "\nExit Code: 3\n",
    "opencode": "exit code 3\n",
    "opencode2": "Exited with code 3",
    "kilo": "exit code 3\n",
    "copilot": "completed with exit code 3>",
    "pi": "Command exited with code 3",
}
DESCRIBED = "module 001777"
"""Only a command's description asks for this line. Some shell tools take none."""
# The adapter's stand-in breaks in the way that the command names.
BROKEN = f"""
import os, subprocess, sys, time
told = " ".join(sys.argv[2:]) or sys.stdin.read()
if "3 no-store" in told:
    words = [sys.executable, "-EPS", {START!r}, *sys.argv[1:]]
    os.execv(words[0], words) if sys.argv[2:] else subprocess.run(words, input=told.encode())
if "3 crash" in told:
    print("[", flush=True)
    os.abort()
if "3 hang" in told:
    os.unlink(__file__)
    time.sleep(400)  # Longer than a run may take, so an agent that waits for it fails.
"""


def prepare(scratch, name):
    for file, content in SETTINGS[name].items():
        scratch.write(file, content)
    scratch.toolgist("install", adapter_of(name))
    report = scratch.toolgist("doctor", env=with_agent(scratch, name))
    (finding,) = [
        line.split() for line in report.splitlines() if line.split()[1] == adapter_of(name)
    ]
    assert (finding[0], finding[-1]) == ("ok", version_of(name))
    scratch.set_timeout(name, 200)  # A busy machine must not be taken for an adapter that hangs.


def recall_steps(name):
    call = {"id": "{id}", "offset": 1040, "limit": 5}
    if name != "claude":
        return [{"tool": "^{tool}$", "args": call}]
    # Claude Code lists an MCP tool only once the model has searched for it.
    search = {"tool": "^ToolSearch$", "args": {"query": "select:{tool}"}}
    return [search, {"name": "{tool}", "args": call}]


def comparable(results):
    """Without the figures that differ from run to run."""
    varying = r'PGID: \d+|PIDs: \d+|Wall time \S+|"chunk_id":"\w+"|_seconds":[\d.e-]+'
    varying += r"|shellId: \d+|(?<=saved to: )\S+ \S+|(?<=Saved to: )\S+|pi-bash-\w+|output see: .*"
    varying += r"|sh_\w+\.out"
    return [(re.sub(varying, "", one["text"]), one["error"]) for one in results]


def check_summaries(scratch, name, failed, passed, recalled):
    for summary in (failed, passed):
        assert CAUSE in summary["text"]
        assert len(summary["text"]) < 2000
        assert f"{load_agent(adapter_of(name)).recall_tool}(id=" in summary["text"]
    assert FAILED[name] in failed["text"]
    assert FAILED[name] not in passed["text"]
    assert (bool(failed["error"]), bool(passed["error"])) == (name == "claude", False)
    assert "module 001040 " in recalled["text"]
    assert "toolgist://" not in recalled["text"]
    assert not (scratch.workspace / "denied").exists()


def stored(scratch, command):
    scratch.toolgist("stats")
    return wait_until(
        lambda: [one for one in scratch.records() if one.command == command and one.result]
    )[0]


@pytest.mark.parametrize("name", PACKAGES)
def test_an_agent_with_toolgist_and_after_it(scratch, name):
    prepare(scratch, name)
    small = ["echo one; echo two", "cat absent", "cat source.py", "touch denied"]
    steps = ["./noisy.sh 3", ["./noisy.sh 0", DESCRIBED], *small, *recall_steps(name)]
    (failed, passed, *results), tools = drive(scratch, name, steps, *FLAGS.get(name, []))
    check_summaries(scratch, name, failed, passed, results[-1])
    assert not [tool for tool in tools if "toolgist" in tool and "read_output" not in tool]
    assert DESCRIBED in passed["text"] or name not in ("gemini", "copilot")
    assert SOURCE.splitlines()[250] in results[2]["text"]

    large, short = stored(scratch, steps[0]), stored(scratch, small[1])
    assert (large.details.source, large.status, short.status) == (
        adapter_of(name),
        "failed",
        "failed",
    )
    assert large.id in failed["text"]
    assert CAUSE in scratch.toolgist("show", large.id, "--lines", "1050")

    # The same commands again: with an adapter that breaks, and then with none.
    broken = [f"./noisy.sh 3 {fault}" for fault in ("no-store", "crash", "hang", "missing")]
    scratch.set_timeout(name, 3)
    scratch.replace_adapter(name, BROKEN)
    scratch.state.rename(scratch.temporary / "store")
    scratch.write(scratch.state, "a file")
    if name == "codex":  # Its sandbox learns of that from the MCP server, after a first result.
        wait = "until [ -e $TMPDIR/toolgist-outbox-*/blocked ]; do sleep 0.1; done"
        broken[:0] = ["echo 3 no-store", wait]
    harmed = drive(scratch, name, broken, *FLAGS.get(name, []))[0][-4:]
    scratch.toolgist("uninstall", adapter_of(name))
    for file, content in SETTINGS[name].items():
        text = (scratch.home / file).read_bytes().decode()
        assert content == (text if isinstance(content, str) else json.loads(text))
    ordinary, tools = drive(scratch, name, [steps[0], *small], *FLAGS.get(name, []))
    assert not [tool for tool in tools if "toolgist" in tool]
    assert CAUSE not in ordinary[0]["text"]
    assert comparable(results[: len(small)]) == comparable(ordinary[1:])
    # Only the end, since where an agent cuts a long output varies from run to run.
    ends = [(text[-900:], error) for text, error in comparable([ordinary[0], *harmed])]
    assert ends[1:] == ends[:1] * 4


@pytest.mark.parametrize("sandbox", [False, True], ids=["plain", "sandbox"])
def test_claude_keeps_its_folder_and_its_background_commands(scratch, sandbox):
    prepare(scratch, "claude")
    wait = f"until [ -e {scratch.workspace}/go ]; do sleep 0.1; done"
    scratch.write(scratch.workspace / "server.sh", f"({wait}; echo > alive) &").chmod(0o755)
    background = {"command": f"echo early; {wait}", "run_in_background": True}
    transcripts = "~/.claude/projects/*/*.jsonl"
    outputs = f"{scratch.temporary}/claude-*/*/*/tasks/*.output"
    steps = [
        "./server.sh",
        {"tool": "^Bash$", "args": background},
        "cd sub",
        "../noisy.sh 3",
        [f"until grep -q 001777 {transcripts}; do sleep 0.1; done; ../noisy.sh 0", DESCRIBED],
        "touch ../denied",
        f"sh -c 'until cat {outputs} | grep ^early; do sleep 0.1; done; echo > ~/outside'",
        "sh -c 'echo > ../go'",
        *recall_steps("claude"),
    ]
    settings = json.dumps({"sandbox": {"enabled": sandbox, "failIfUnavailable": True}})
    results, _ = drive(scratch, "claude", steps, "--settings", settings, "--allowedTools", "Bash")
    check_summaries(scratch, "claude", results[3], results[4], results[-1])
    assert DESCRIBED in results[4]["text"]
    assert "early" in results[6]["text"]
    assert (scratch.home / "outside").exists() != sandbox
    assert sandbox or wait_until((scratch.workspace / "alive").exists)
    assert stored(scratch, steps[3]).details.cwd == str(scratch.workspace / "sub")
    assert stored(scratch, "cd sub").details.source == "claude"


def test_codex_sees_a_running_server_and_keeps_its_sandbox(scratch):
    prepare(scratch, "codex")
    server = {"cmd": "echo listening; sleep 60", "yield_time_ms": 12000}
    steps = [
        {"tool": "^exec_command$", "args": server},
        "echo > ~/outside",
        "echo first; echo second > /dev/stderr; bash -c ./noisy.sh | wc -l",
        "./noisy.sh 3",
    ]
    results, _ = drive(scratch, "codex", steps, "-m", "gpt-5.5")
    assert "listening" in results[0]["text"]
    assert not (scratch.home / "outside").exists()
    assert results[2]["text"].endswith("first\nsecond\n2100\n")
    assert CAUSE in results[3]["text"]
    assert "exited with code 3" in results[3]["text"]

    (read_only,), _ = drive(scratch, "codex", ["./noisy.sh 3"], "--sandbox", "read-only")
    assert FAILED["codex"] in read_only["text"]
    assert "[toolgist" not in read_only["text"]


@pytest.mark.parametrize("name", ["codex", "opencode"])
def test_under_zsh_the_users_files_are_read_once_and_a_nested_shell_is_left_alone(scratch, name):
    scratch.log_in_with(shutil.which("zsh"))
    for file in ("zshenv", "zprofile"):
        scratch.write(f".{file}", f'export READ="$READ {file}"\n')
    prepare(scratch, name)
    steps = [
        'echo "${ZSH_VERSION:+zsh},$ZDOTDIR$BASH_ENV,$READ,"',
        "zsh -c ./noisy.sh | wc -l",
        "./noisy.sh 3",
        "touch denied",
    ]
    (started, nested, failed, _), _ = drive(scratch, name, steps)
    assert ("zsh,, zshenv zprofile," if name == "codex" else "zsh,, zshenv,") in started["text"]
    assert "2100" in nested["text"]
    assert (CAUSE in failed["text"], FAILED[name] in failed["text"]) == (True, True)
    assert not (scratch.workspace / "denied").exists()


def test_opencode_loses_no_part_of_an_output_that_comes_in_quick_writes(scratch):
    prepare(scratch, "opencode")
    steps = [f"while read -r line; do echo $line; done <noise.txt; exit {n}" for n in range(1, 13)]
    short = "head -n 900 noise.txt | while read -r line; do echo $line; done"
    results, _ = drive(scratch, "opencode", [*steps, *[short] * 4])
    assert [results.pop()["text"] for _ in range(4)] == ["".join(NOISE.splitlines(True)[:900])] * 4
    assert [CAUSE in result["text"] for result in results] == [True] * 12
    outputs = [(scratch.state / "outputs" / stored(scratch, step).id).read_text() for step in steps]
    assert outputs == [NOISE] * 12
    assert not list(scratch.temporary.glob("toolgist-*/output"))
