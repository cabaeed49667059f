"""A scratch home and workspace, in which the installer, the adapters and the agents are run.

Each run has an empty environment and a network namespace of its own, and cannot see the machine's
own agent settings or programs. Linux only.
"""

import functools
import json
import os
import re
import shlex
import shutil
import subprocess

from tests.agents.fetch import adapter_of
from tests.support import TOOLGIST, make_engine
from toolgist.agents import NAMES
from toolgist.agents.agent import START

CAUSE = "undeclared identifier db_handle"
NOISE = "".join(
    f"src/db.c:42:7: error: use of {CAUSE}\n"
    if number == 1050
    else f"compiling module {number:06d} of the project ........ ok\n"
    for number in range(1, 2101)
)
SETTLE = '[ -z "$SETTLE" ] || sleep "$SETTLE"'
"""Stands round a program's output, since opencode can lose its first and last writes."""
NOISY = f'#!/bin/sh\n{SETTLE}\ncat "${{0%/*}}/noise.txt"\n{SETTLE}\nexit $1\n'
SOURCE = "".join(f"value_{number} = compute({number})\n" for number in range(500))
"""A file that is over the budget, and that every agent shows whole."""
ADAPTER_FILES = {
    "claude": ".claude/toolgist/shell-prefix",
    "codex": ".codex/toolgist/bash-env",
    "gemini": ".gemini/settings.json",
    "opencode": ".config/opencode/plugins/toolgist.js",
    "kilo": ".config/kilo/plugins/toolgist.js",
    "copilot": ".copilot/hooks/toolgist.json",
    "pi": ".pi/agent/extensions/toolgist.js",
}

_TIMEOUT = r'(:\+-t|SECONDS >= |}, |"timeout(?:Sec)?": )\d+?(?=(?:000)?\b)'
_MACHINE_SETTINGS = ["claude-code", "codex", "gemini-cli", "opencode", "kilo", "github-copilot"]
_PATIENCE_SECONDS = 120


def _isolation(passwd=None):
    hidden = [folder for name in _MACHINE_SETTINGS if os.path.isdir(folder := f"/etc/{name}")]
    setup = ["PATH=$PATH:/usr/sbin:/sbin", "ip link set lo up"]
    setup += [f"mount -t tmpfs none {shlex.quote(folder)}" for folder in hidden]
    setup += [
        f"mount --bind /dev/null {program}"
        for name in NAMES
        if os.path.exists(program := f"/usr/bin/{name}")
    ]
    if passwd:
        setup.append(f"mount --bind {shlex.quote(str(passwd))} /etc/passwd")
    flags = "-nm" if os.geteuid() == 0 else "-rnm"
    return ["unshare", flags, "sh", "-ec", "; ".join([*setup, 'exec "$@"']), "sh", "env", "-i"]


@functools.cache
def can_isolate():
    if not shutil.which("unshare"):
        return False
    return subprocess.run([*_isolation(), "true"], capture_output=True).returncode == 0


class Scratch:
    def __init__(self, folder):
        # The space checks the quoting of every path that is written into a setting.
        self.home, self.workspace = folder.resolve() / "my home", folder.resolve() / "project"
        self.temporary = folder.resolve() / "tmp"
        self.state = self.home / ".local/state/toolgist"
        for made in (self.home, self.workspace / "sub", self.temporary):
            made.mkdir(parents=True)
        self._passwd = None
        self.environment = {
            "HOME": str(self.home),
            "TMPDIR": str(self.temporary),
            "PWD": str(self.workspace),
            "PATH": "/usr/bin:/bin",
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "DO_NOT_TRACK": "1",
        }
        self.write(self.workspace / "noisy.sh", NOISY).chmod(0o755)
        self.write(self.workspace / "noise.txt", NOISE)
        self.write(self.workspace / "source.py", SOURCE)
        self.run("git", "init", "-q")

    def log_in_with(self, shell):
        """Gives later runs a made-up list of users, in which this one has that shell."""
        self._passwd = self.write(self.temporary / "passwd", f"root:x:0:0::{self.home}:{shell}\n")
        self.environment["SHELL"] = shell

    def command(self, *words, env=None):
        assignments = [
            f"{name}={value}" for name, value in (self.environment | (env or {})).items()
        ]
        return [*_isolation(self._passwd), *assignments, *map(str, words)]

    def run(self, *words, env=None, input="", **options):
        options = {"cwd": self.workspace, "timeout": _PATIENCE_SECONDS, **options}
        command = self.command(*words, env=env)
        return subprocess.run(command, input=input, capture_output=True, text=True, **options)

    def toolgist(self, *words, code=0, env=None):
        done = self.run(*TOOLGIST, *words, env=env)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr

    def write(self, path, content):
        """Text as it is, or anything else as JSON. A relative path is in the home."""
        path = self.home / path
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content, indent=2) + "\n"
        path.write_bytes(text.encode())
        return path

    def files(self):
        """All that the home holds, with `None` for a folder."""
        return {
            str(path.relative_to(self.home)): path.read_bytes() if path.is_file() else None
            for path in self.home.rglob("*")
        }

    def records(self):
        """What is stored under the workspace, oldest first."""
        engine = make_engine(self.workspace, self.state)
        try:
            rows = engine.store.index.execute(
                "SELECT id FROM results WHERE workspace = ? ORDER BY seq", (engine.key,)
            )
            return [engine.store.record(result_id) for (result_id,) in rows]
        finally:
            engine.close()

    def set_timeout(self, name, seconds):
        """How long the agent waits for its installed adapter."""
        file = self.home / ADAPTER_FILES[adapter_of(name)]
        text, count = re.subn(_TIMEOUT, rf"\g<1>{seconds}", file.read_bytes().decode())
        assert count
        file.write_bytes(text.encode())

    def replace_adapter(self, name, script):
        """Makes the agent start another script in the adapter's place."""
        stand_in = self.write("stand-in/toolgist/agents/start.py", script)
        link = self.temporary / "stand-in"
        link.symlink_to(stand_in.parents[2])
        text = (file := self.home / ADAPTER_FILES[adapter_of(name)]).read_bytes().decode()
        assert START in text
        self.write(file, text.replace(START, str(link / "toolgist/agents/start.py")))
        return stand_in
