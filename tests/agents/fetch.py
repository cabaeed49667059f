"""Installs the tested version of each agent, from its maker's npm package, in a cache folder."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from toolgist.agents.agent import load_agent

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "toolgist-ci" / "agents"
NODE = CACHE / "node" / "bin"
PACKAGES = {
    "claude": "@anthropic-ai/claude-code",
    "codex": "@openai/codex",
    "gemini": "@google/gemini-cli",
    "opencode": "opencode-ai",
    "copilot": "@github/copilot",
    "pi": "@earendil-works/pi-coding-agent",
}


def program_of(name):
    return CACHE / name / "node_modules" / ".bin" / name


def is_fetched(name):
    manifest = CACHE / name / "node_modules" / PACKAGES[name] / "package.json"
    if not (program_of(name).exists() and manifest.exists()):
        return False
    return json.loads(manifest.read_text())["version"] == load_agent(name).tested_version


def main():
    if not (NODE / "node").exists():
        if not shutil.which("micromamba"):
            sys.exit("the agents need Node.js 24, which is installed with micromamba")
        create = ["micromamba", "create", "-qy", "-p", NODE.parent, "-c", "conda-forge"]
        subprocess.run([*create, "nodejs>=24,<25"], check=True)
    environment = {**os.environ, "PATH": f"{NODE}:{os.environ['PATH']}"}
    for name, package in PACKAGES.items():
        if not is_fetched(name):
            (CACHE / name).mkdir(exist_ok=True)
            npm = [NODE / "npm", "install", "--prefix", CACHE / name, "--no-audit", "--no-fund"]
            wanted = f"{package}@{load_agent(name).tested_version}"
            subprocess.run([*npm, "--loglevel=error", wanted], env=environment, check=True)


if __name__ == "__main__":
    main()
