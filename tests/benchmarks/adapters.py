"""What a result that passes unchanged costs an agent, beside a bare start of Python."""

import compileall
import json
import os
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path

import toolgist
from tests.agents.scratch import SOURCE, Scratch, can_isolate
from tests.benchmarks.harness import scratch, seconds
from toolgist.agents.agent import load_agent

ROUNDS = 15
_RECORDING_SECONDS = 0.6
"""A short result is stored after the agent has gone on, which must not slow the next round."""


def measure():
    if not can_isolate():
        return
    compileall.compile_dir(Path(toolgist.__file__).parent, quiet=1)
    with scratch() as folder:
        user = Scratch(folder)
        for name in ("claude", "codex", "gemini"):
            user.toolgist("install", name)
        repository = {"PYTHONPATH": Path(__file__).parents[2]}
        done = user.run(sys.executable, "-m", __name__, env=repository, check=True)
    yield from json.loads(done.stdout)


def _added_cost(with_toolgist, without):
    def bare():
        subprocess.run([sys.executable, "-c", "pass"])

    rounds = []
    for _ in range(ROUNDS):
        rounds.append([seconds(work) for work in (bare, without, with_toolgist)])
        time.sleep(_RECORDING_SECONDS)
    start, ordinary, adapted = map(statistics.median, zip(*rounds, strict=True))
    return (adapted - ordinary) / start


def _rows():
    home, temporary = Path.home(), Path(os.environ["TMPDIR"])
    (codex_program := temporary / "codex").symlink_to("/bin/sh")

    def claude(command, *shell):
        line = f"true && eval {shlex.quote(command)} < /dev/null && pwd -P >| {temporary}/cwd"
        with (temporary / "output").open("w") as output:
            subprocess.run([*shell, line], stdout=output, check=True)

    def codex(command, script):
        words = [codex_program, "-c", 'bash -c "$0"; exit $?', command]
        subprocess.run(words, env=os.environ | {"BASH_ENV": script}, capture_output=True)

    def gemini(command, output):
        text = f"<untrusted_context>\nOutput: {output}\nProcess Group PGID: 1\n</untrusted_context>"
        event = {"cwd": os.getcwd(), "tool_input": {"command": command}}
        event = json.dumps(event | {"tool_response": {"llmContent": text}}).encode()
        line = load_agent("gemini").hook_line()
        assert not subprocess.run(["bash", "-c", line], input=event, capture_output=True).stdout

    def rows(what, command, output, target):
        prefix, script = home / ".claude/toolgist/shell-prefix", home / ".codex/toolgist/bash-env"
        pairs = {
            "Claude Code": (lambda: claude(command, prefix), lambda: claude(command, "bash", "-c")),
            "Codex": (lambda: codex(command, str(script)), lambda: codex(command, "")),
            "a hook": (lambda: gemini(command, output), lambda: None),
        }
        for name, pair in pairs.items():
            yield f"added to {what}, {name} / python -c pass", _added_cost(*pair), target

    yield from rows("a short result", "echo hi", "hi", "2")
    yield from rows("a result of 7 kB", "head -c 7000 source.py", SOURCE[:7000], "2")
    yield from rows("a view of 12 kB", "sed -n '1,500p' source.py", SOURCE, "")


if __name__ == "__main__":
    print(json.dumps(list(_rows())))
