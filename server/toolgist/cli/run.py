"""`toolgist run`."""

import contextlib
import os
import re
import shlex
import signal
import sys
import tempfile
from argparse import Namespace
from pathlib import Path

from toolgist.agents.call import SHELL
from toolgist.agents.promise import DEFAULTS
from toolgist.cli.setup import fail, open_engine
from toolgist.cli.terminal import ask_on_terminal, live_progress, print_result, warn
from toolgist.cli.trial import call_of, print_trial
from toolgist.engine import Engine
from toolgist.text.decode import valid
from toolgist.tools.shell.launcher import Launcher
from toolgist_protocol import ExecuteToolParams, ToolResult

__all__ = ["main"]

_NO_TIMEOUT_SECONDS = 365 * 86400
_RAW_BYTE = "[\udc80-\udcff]"
"""How Python holds a byte of an argument that is not UTF-8, as in an old file name."""
_EXIT_CODES = {"timed_out": 124, "denied": 126, "cancelled": 130}


def main(options: Namespace) -> int:
    words = options.command[1:] if options.command[:1] == ["--"] else options.command
    if not words:
        fail("run needs a command: toolgist run -- CMD...")
    timeout = options.timeout or _NO_TIMEOUT_SECONDS
    params = ExecuteToolParams(
        tool="bash",
        arguments={"command": _shell_line(words), "timeout_seconds": timeout},
        max_chars=options.max_chars,
        intent=options.intent,
    )
    with open_engine(options, DEFAULTS if options.agent else None) as engine:
        if options.agent:
            result = _run_for_agent(options, engine, params)
        else:
            print_result(result := _run(engine, params), as_json=options.json)
    code = result.response.get("exit_code")
    return _EXIT_CODES.get(result.status, 1) if code is None else int(code)


def _run(engine: Engine, params: ExecuteToolParams) -> ToolResult:
    # A command that read the terminal from its own session would take what the person types.
    engine.shared.get(Launcher).passes_stdin = sys.stdin is not None and not sys.stdin.isatty()
    call = engine.call(params)
    # The command has a session of its own, so the terminal's signals reach only us.
    for number in _stopping_signals():
        signal.signal(number, lambda *_: call.cancellation.cancel())
    with live_progress(call.progress):
        result = call.run(lambda question: ask_on_terminal(question.text, call.cancellation))
    if (job := engine.jobs.started.get(result.id)) and job.stop():
        warn("stopped the processes that the command left running")
    return result


def _run_for_agent(options: Namespace, engine: Engine, params: ExecuteToolParams) -> ToolResult:
    """A scratch store stands for the agent, which holds an output before its adapter sees it."""
    with tempfile.TemporaryDirectory(prefix="toolgist-") as scratch:
        with contextlib.closing(Engine(engine.settings, engine.folders, Path(scratch))) as runner:
            record = runner.results.record((result := _run(runner, params)).id)
            output = runner.results.reader(record).output
        if (code := result.response.get("exit_code")) is None:
            warn(result.error or result.status)
        with open(output.path if output.path and output.size else os.devnull, "rb") as file:
            call = call_of(options, SHELL, params.arguments["command"], file.fileno(), code)
            call.seconds = result.metadata.duration_ms / 1000
            call.is_stopped = call.is_fixed = code is None
            print_trial(options, engine, call)
    return result


def _stopping_signals() -> list[int]:
    numbers: list[int] = [signal.SIGINT, signal.SIGTERM]
    terminals = (getattr(signal, name, None) for name in ("SIGHUP", "SIGQUIT"))
    # One that is ignored stays so, as `nohup` asks.
    return numbers + [one for one in terminals if one and signal.getsignal(one) != signal.SIG_IGN]


def _shell_line(words: list[str]) -> str:
    is_program = "/" in words[0] and os.path.isfile(words[0])  # Its path may have a space.
    line = words[0] if len(words) == 1 and not is_program else shlex.join(words)
    if valid(line) == line:
        return line
    # A command is text, so the shell has to make such bytes itself.
    quoted = shlex.join(["eval", line])
    return re.sub(_RAW_BYTE, lambda byte: f"'$(printf '\\{ord(byte[0]) & 0xFF:o}')'", quoted)
