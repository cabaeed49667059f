"""`toolgist run`."""

import os
import re
import shlex
import signal
import sys
from argparse import Namespace

from toolgist.cli.setup import fail, open_engine
from toolgist.cli.terminal import ask_on_terminal, live_progress, print_result, warn
from toolgist.text.decode import valid
from toolgist.tools.shell.launcher import Launcher
from toolgist_protocol import ExecuteToolParams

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
    with open_engine(options) as engine:
        # A command that read the terminal from its own session would take what the person types.
        engine.shared.get(Launcher).passes_stdin = sys.stdin is not None and not sys.stdin.isatty()
        call = engine.call(params)
        # The command has a session of its own, so the terminal's signals reach only us.
        for number in _stopping_signals():
            signal.signal(number, lambda *_: call.cancellation.cancel())
        with live_progress(call.progress):
            result = call.run(lambda question: ask_on_terminal(question.text, call.cancellation))
        print_result(result, as_json=options.json)
        if (job := engine.jobs.started.get(result.id)) and job.stop():
            warn("stopped the processes that the command left running")
    code = result.response.get("exit_code")
    return _EXIT_CODES.get(result.status, 1) if code is None else int(code)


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
