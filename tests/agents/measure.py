"""`python -m tests.agents.measure [AGENT...]`: what each model gets, without toolgist and with."""

import shutil
import sys
import tempfile
from pathlib import Path

from tests.agents.drive import drive
from tests.agents.fetch import PACKAGES, adapter_of
from tests.agents.scratch import CAUSE, Scratch

ALLOW_ALL = {
    "claude": ["--allowedTools", "Bash"],
    "codex": ["--sandbox", "workspace-write"],
    "gemini": ["--approval-mode", "yolo"],
    "kilo": ["--auto"],
    "copilot": ["--allow-all-tools"],
}
STEPS = [["./noisy.sh 1", "Build the project"], ["pytest -v", "Run the tests"]]
CAUSES = [[CAUSE], ["assert 500 == 0", "KeyError: 'overseas'"]]


def measure(name, folder):
    scratch = Scratch(folder)
    demo = Path(__file__).parents[2] / "examples/demo"
    shutil.copytree(demo, scratch.workspace, ignore=lambda *_: ["__pycache__"], dirs_exist_ok=True)
    pytest = f'#!/bin/sh\nPYTEST_DISABLE_PLUGIN_AUTOLOAD=1 exec "{sys.executable}" -m pytest "$@"\n'
    scratch.write(".local/bin/pytest", pytest).chmod(0o755)
    scratch.environment["PATH"] += f":{scratch.home}/.local/bin"
    scratch.write(".bash_profile", 'PATH="$HOME/.local/bin:$PATH"')  # Codex starts a login shell.
    for state in ("without", "with"):
        if state == "with":
            scratch.toolgist("install", adapter_of(name))
        results, _ = drive(scratch, name, STEPS, *ALLOW_ALL.get(name, []))
        for (command, _), causes, result in zip(STEPS, CAUSES, results, strict=True):
            text = result["text"]
            shown = f"{sum(cause in text for cause in causes)} of {len(causes)} causes"
            print(f"{name:<10}{state:<9}{command:<14}{len(text):>7} characters, {shown}")


if __name__ == "__main__":
    for agent in sys.argv[1:] or PACKAGES:
        with tempfile.TemporaryDirectory() as temporary:
            measure(agent, Path(temporary))
