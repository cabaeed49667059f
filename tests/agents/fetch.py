"""Installs the tested version of each agent, from its maker's npm package, in a cache folder."""

import os
import platform
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from toolgist.agents.agent import load_agent

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "toolgist-ci" / "agents"
NODE = CACHE / "node" / "bin"
PACKAGES = {
    "claude": "@anthropic-ai/claude-code",
    "codex": "@openai/codex",
    "gemini": "@google/gemini-cli",
    "opencode": "opencode-ai",
    "opencode2": "@opencode/cli",
    "kilo": f"@kilocode/cli-linux-{'arm64' if platform.machine() == 'aarch64' else 'x64'}",
    "copilot": "@github/copilot",
    "pi": "@earendil-works/pi-coding-agent",
}


def adapter_of(name):
    """Both versions of opencode take one adapter."""
    return name.removesuffix("2")


def version_of(name):
    agent = load_agent(adapter_of(name))
    return agent.tested_version if name == agent.name else agent.also_tested[0]


def program_of(name):
    return CACHE / name / "node_modules" / ".bin" / adapter_of(name)


def _stamp(name):
    """Written last, so that an interrupted download is begun again."""
    return CACHE / name / f"fetched-{version_of(name)}"


def fetch(name):
    shutil.rmtree(CACHE / name, ignore_errors=True)
    (CACHE / name).mkdir()
    environment = {**os.environ, "PATH": f"{NODE}:{os.environ['PATH']}"}
    npm = [NODE / "npm", "install", "--prefix", CACHE / name, "--no-audit", "--no-fund"]
    wanted = f"{PACKAGES[name]}@{version_of(name)}"
    subprocess.run([*npm, "--loglevel=error", wanted], env=environment, check=True)
    if name == "kilo":  # The package of its binary declares no program.
        program_of(name).parent.mkdir(exist_ok=True)
        program_of(name).symlink_to(f"../{PACKAGES[name]}/bin/kilo")
    _stamp(name).touch()


def main():
    if not (NODE / "node").exists():
        if not shutil.which("micromamba"):
            sys.exit("the agents need Node.js 24, which is installed with micromamba")
        create = ["micromamba", "create", "-qy", "-p", NODE.parent, "-c", "conda-forge"]
        subprocess.run([*create, "nodejs>=24,<25"], check=True)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(fetch, [name for name in PACKAGES if not _stamp(name).exists()]))


if __name__ == "__main__":
    main()
