"""What a call and a start cost, beside the least that they could."""

import compileall
import os
import subprocess
import sys
from pathlib import Path

import toolgist
import toolgist_protocol
from tests.benchmarks.harness import RTK, fresh_daemon, ratio, run, run_rtk, scratch
from tests.support import Daemon

TOOLGIST = str(Path(sys.executable).with_name("toolgist"))
BARE_SERVER = "from pygls.lsp.server import LanguageServer; LanguageServer('bare', '1').start_io()"


def measure():
    # As an install does; a checkout has no bytecode where PYTHONDONTWRITEBYTECODE is set.
    for package in (toolgist, toolgist_protocol):
        compileall.compile_dir(Path(package.__file__).parent, quiet=1)

    def spawn():
        subprocess.run(["bash", "-c", "true"])

    with scratch() as root, fresh_daemon(root) as daemon:
        ratio(lambda: daemon.tool("bash", command="true"), spawn, 50)
        warm = ratio(lambda: daemon.tool("bash", command="true"), spawn, 1000)
        yield "warm executeTool of true / bash -c true", warm, "2.5"

        def in_session():
            daemon.tool("bash", command="true", session="warm")

        yield "the same in a warm session / bash -c true", ratio(in_session, spawn, 1000), "1.5"
        with fresh_daemon(root, sandbox="workspace") as confined:
            assert confined.tool("bash", command="true")["success"]
            sandboxed = ratio(
                lambda: confined.tool("bash", command="true"),
                lambda: daemon.tool("bash", command="true"),
                300,
            )
        yield "the same in the sandbox / outside it", sandboxed, "4"
        if RTK:
            yield "rtk err true / bash -c true", ratio(lambda: run_rtk("true"), spawn, 200), ""

        daemons = []

        def start(*command):
            return lambda: daemons.append(Daemon(root, root / "state", command=command))

        started = ratio(start(TOOLGIST, "serve"), start(sys.executable, "-c", BARE_SERVER), 15)
        for idle in daemons:
            idle.process.kill()
            idle.process.wait()
        yield "spawn to initialize / a bare pygls server", started, "1.3"

        environment = {**os.environ, "TOOLGIST_STATE_DIR": str(root / "state")}
        command_line = ratio(
            lambda: run(TOOLGIST, "run", "--", "true", env=environment, check=True),
            lambda: run(sys.executable, "-c", "import asyncio"),
            30,
        )
        yield "toolgist run -- true / python -c 'import asyncio'", command_line, "2.5"
