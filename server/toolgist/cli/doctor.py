"""`toolgist doctor`."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import Literal

from toolgist import __version__
from toolgist.agents import NAMES
from toolgist.agents.agent import TIMEOUT_SECONDS, Agent, load_agent
from toolgist.agents.install import InstallError, can_serve_mcp, install, is_found, is_installed
from toolgist.agents.pause import is_paused
from toolgist.agents.recording import has_recall
from toolgist.cli.install import NO_MCP
from toolgist.cli.pause import PAUSED
from toolgist.cli.setup import load_settings
from toolgist.cli.terminal import paint, print_text
from toolgist.settings import Settings
from toolgist.settings.layers import setting_warnings
from toolgist.store.errors import StoreError
from toolgist.store.store import Store
from toolgist.system.folders import settings_file, state_folder
from toolgist.system.programs import NO_SHELL, shell_path
from toolgist.system.sandbox import sandbox_means

__all__ = ["main"]

Level = Literal["ok", "warning", "error"]
Findings = Iterator[tuple[Level, str]]

_STYLES = {"ok": "dim", "warning": "bold", "error": "red"}
_LOW_BYTES = 100 << 20


def main(options: Namespace) -> int:
    settings, problems = load_settings(options)
    checks = {
        "toolgist": _installation(),
        "settings": _settings(settings, problems),
        "store": _store(),
        "shell": _shell(settings),
        "ripgrep": _ripgrep(settings),
        **{name: _adapter(load_agent(name)) for name in NAMES},
    }
    levels = set()
    for name, findings in checks.items():
        for level, text in findings:
            levels.add(level)
            print_text(f"{paint(level.ljust(9), _STYLES[level])}{name:<10}{text}")
    return int("error" in levels)


def _installation() -> Findings:
    yield "ok", f"{__version__}, run by {sys.executable}"
    if is_paused():
        yield "warning", PAUSED
    if not shutil.which("toolgist"):
        folder = os.path.dirname(sys.executable)
        yield "warning", f"not on PATH, where editors look for it; add {folder}"
    if not can_serve_mcp():
        yield "warning", f"{NO_MCP}. In toolgist's folder: pip install '.[mcp]'"


def _settings(settings: Settings, problems: list[str]) -> Findings:
    file = settings_file()
    for problem in problems:
        yield "error", f"{problem}. Correct it in {file}"
    for warning in setting_warnings(settings):
        yield "warning", warning
    if not problems:
        yield "ok", str(file) if file.exists() else f"the defaults; there is no {file}"


def _store() -> Findings:
    folder = state_folder()
    mend = "set TOOLGIST_STATE_DIR to another folder. Until then agents get no summaries"
    try:
        with contextlib.closing(Store(folder)) as store:
            store.index.execute("DELETE FROM results WHERE 0")  # Fails if it cannot write.
            if damaged := store.index.take_set_aside():
                yield "warning", f"its index was damaged and has been replaced; delete {damaged}"
    except StoreError as error:
        yield "error", f"{folder}: {error}. Mend that, or {mend}"
        return
    if not os.access(folder / "outputs", os.W_OK):
        yield "error", f"{folder / 'outputs'} is read-only. Make it writable, or {mend}"
    elif (free := shutil.disk_usage(folder).free) < _LOW_BYTES:
        yield "warning", f"only {free >> 20} MiB are free for {folder}; lower maxStoreBytes"
    else:
        yield "ok", str(folder)


def _shell(settings: Settings) -> Findings:
    if not shell_path():
        yield "warning", NO_SHELL
    if settings.sandbox == "off":
        return
    means, problem = sandbox_means()
    if not means:
        yield "error", f"there is no sandbox, so commands are refused: {problem}"
    elif problem:
        yield "warning", f"the sandbox is {means}, since {problem}"
    else:
        yield "ok", f"the sandbox is {means}"


def _ripgrep(settings: Settings) -> Findings:
    program = shutil.which(os.path.expanduser(settings.rg_path or "rg"))
    if program and (version := _version(program)):
        yield "ok", f"{version}, {program}"
    elif settings.rg_path:
        yield "error", f"{settings.rg_path} does not run. Correct or remove the setting rgPath"
    else:
        yield "warning", "not found, so the grep tool is slower. Install ripgrep, or set rgPath"


def _adapter(agent: Agent) -> Findings:
    command = f"toolgist install {agent.name}"
    if not is_installed(agent):
        if is_found(agent):
            yield "ok", f"not installed. To have its commands summarized: {command}"
        return
    try:
        if stale := install(agent, dry_run=True):
            yield "error", f"{stale[0].file} is missing or out of date. Run: {command}"
            return
    except InstallError as error:
        yield "error", f"{error}. Then run: {command}"
        return
    if failure := _start_failure(agent):
        yield "error", f"its adapter does not start ({failure}). Reinstall toolgist; run: {command}"
        return
    program, tested = shutil.which(agent.name), agent.tested_version
    version = program and _version(program)
    yield "ok", f"installed for {agent.title} {version or ''}".rstrip()
    if can_serve_mcp() and not has_recall(agent):
        file = agent.recall_settings()[0].file
        yield "warning", f"its model has no read_output. Enable the server toolgist in {file}"
    if not version:
        yield "warning", f"`{agent.name} --version` gave no version; {tested} was tested"
    elif version not in (tested, *agent.also_tested) and agent.internal_shape:
        yield (
            "warning",
            f"{tested} was tested, and the adapter relies on {agent.internal_shape}. If long"
            f" output is no longer summarized, upgrade toolgist or use {tested}",
        )


def _start_failure(agent: Agent) -> str | None:
    """Starts it as the agent would, with the check in the place of the agent's name."""
    try:
        done = _run(*agent.adapter_command()[:-1], "--check")
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    last_line = done.stderr.strip().rpartition("\n")[2]
    return (last_line or f"exit code {done.returncode}") if done.returncode else None


def _version(program: str) -> str | None:
    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        if found := re.search(r"\d+\.\d+\.\d+", _run(program, "--version").stdout):
            return found[0]
    return None


def _run(*command: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        timeout=TIMEOUT_SECONDS,
    )
