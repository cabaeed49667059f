"""The `bash` tool."""

import math
from pathlib import Path
from typing import ClassVar

from attrs import frozen

from toolgist.core.errors import ToolError
from toolgist.core.tool import Context, Job, Tool
from toolgist.system.processes import HAS_TERMINALS
from toolgist.tools.arguments import argument
from toolgist.tools.borrowed import TIMEOUTS, command_line, only, seconds
from toolgist.tools.shell.command import Command
from toolgist.tools.shell.process import OwnShell, Process
from toolgist.tools.shell.session import SessionCall, Sessions
from toolgist.tools.shell.terminal import Terminal
from toolgist.tools.shell.waiting import WAIT_SECONDS, Wait

__all__ = ["TOOL"]

DEFAULT_TIMEOUT_SECONDS = 120


@frozen(kw_only=True)
class Arguments:
    command: str = argument("The shell command", aliases=["cmd", "script"], convert=command_line)
    cwd: str = argument(
        "Working folder; default the workspace root",
        default="",
        aliases=["workdir", "working_dir", "working_directory", "directory", "dir_path"],
    )
    timeout_seconds: float | None = argument(
        f"Default {DEFAULT_TIMEOUT_SECONDS}; none in the background",
        default=None,
        aliases=["timeout_secs", "timeout_sec", "timeout_s"],
        minimum=0.001,
        convert=seconds,
    )
    background: bool = argument(
        "Reply at once and keep running, for servers and watchers",
        default=False,
        aliases=["run_in_background", "is_background"],
    )
    session: str = argument("A name: such calls share folder and variables", default="")
    terminal: bool = argument(
        "For interactive programs; see bash_input", default=False, aliases=["tty", "pty"]
    )
    wait_for: str | None = argument("Regex: reply on a match, and keep running", default=None)
    BORROWED: ClassVar = {
        **TIMEOUTS,
        "is_input": only(False, otherwise="bash_input types into a terminal command"),
        "requires_approval": only(False, otherwise="the user's settings decide what is asked"),
    }

    @property
    def is_detached(self) -> bool:
        return self.background or self.terminal or bool(self.wait_for)


def run(arguments: Arguments, context: Context) -> Job:
    text, timeout = arguments.command, arguments.timeout_seconds
    if "\0" in text:
        raise ToolError("`command` cannot hold a NUL character")
    if not HAS_TERMINALS and (arguments.session or arguments.terminal):
        raise ToolError("`session` and `terminal` do not work on Windows")
    if arguments.terminal or arguments.wait_for:
        # Here the timeout ends the wait for the reply, and the command goes on.
        wait, timeout = Wait(context, timeout or WAIT_SECONDS, arguments.wait_for), None
    else:
        wait = Wait(context, 0 if arguments.background else math.inf)
    process, notes = _start(arguments, context)
    if arguments.terminal and isinstance(process, OwnShell):
        return Terminal(text, process, context, wait, notes)
    first_timeout = timeout if arguments.is_detached else timeout or DEFAULT_TIMEOUT_SECONDS
    return Command(
        text,
        process,
        context,
        timeout=first_timeout,
        wait=wait,
        background_timeout=timeout,
        notes=notes,
    )


def _start(arguments: Arguments, context: Context) -> tuple[Process, list[str]]:
    state, notes, cwd = None, list[str](), _folder(arguments, context)
    if not cwd.is_dir() and (arguments.cwd or not arguments.session):
        raise ToolError(f"`cwd` is not a folder: {arguments.cwd or cwd}")
    if arguments.session:
        patience = arguments.timeout_seconds or DEFAULT_TIMEOUT_SECONDS
        session = context.shared.get(Sessions).take(arguments.session, context, patience)
        given = cwd if arguments.cwd else None
        if not arguments.is_detached:
            call = SessionCall(session, arguments.command, given, context)
            return call, call.notes
        state, notes = session.state(context, given)  # A copy, so that the session stays free.
        cwd = given or (session.folder if session.folder.is_dir() else context.roots.main)
    shell = OwnShell(arguments.command, cwd, context, terminal=arguments.terminal, state=state)
    return shell, notes


def _folder(arguments: Arguments, context: Context) -> Path:
    if arguments.session and not arguments.cwd:
        return context.shared.get(Sessions).folder_of(arguments.session) or context.roots.main
    return context.roots.locate(arguments.cwd) if arguments.cwd else context.roots.main


TOOL = Tool(
    name="bash",
    description=(
        "Run a shell command; without `session`, each starts afresh. Long output is summarized"
        " and kept whole for read_output, so do not pipe it through head or tail."
    ),
    arguments=Arguments,
    run=run,
    permission="execute",
    command=lambda arguments, context: (arguments.command, _folder(arguments, context)),
)
