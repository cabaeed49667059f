"""The `bash` tool."""

import errno
from typing import ClassVar

from attrs import frozen

from toolgist.core.errors import ToolError
from toolgist.core.tool import Context, Job, Tool
from toolgist.system.shell import shell_path
from toolgist.tools.arguments import argument
from toolgist.tools.borrowed import TIMEOUTS, command_line, only, seconds
from toolgist.tools.shell.commands import Command, Commands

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
    BORROWED: ClassVar = {
        **TIMEOUTS,
        "is_input": only(False, otherwise="commands get no input"),
        "requires_approval": only(False, otherwise="the user's settings decide what is asked"),
    }


def run(arguments: Arguments, context: Context) -> Job:
    shell, cwd = shell_path(), context.roots.locate(arguments.cwd)
    if shell is None:
        raise ToolError("neither bash nor sh is on PATH")
    if not cwd.is_dir():
        raise ToolError(f"`cwd` is not a folder: {arguments.cwd or cwd}")
    if "\0" in arguments.command:
        raise ToolError("`command` cannot hold a NUL character")
    try:
        group = context.shared.get(Commands).start([shell, "-c", "--", arguments.command], cwd)
    except OSError as error:
        advice = "; write it to a file and run that" if error.errno == errno.E2BIG else ""
        raise ToolError(f"the command could not start: {error.strerror}{advice}") from error
    default = None if arguments.background else DEFAULT_TIMEOUT_SECONDS
    return Command(
        group, context, arguments.timeout_seconds or default, background=arguments.background
    )


TOOL = Tool(
    name="bash",
    description=(
        "Run a shell command, with empty stdin. Long output is summarized to its failures and kept"
        " whole for read_output, so do not pipe it through head or tail."
    ),
    arguments=Arguments,
    run=run,
    permission="execute",
    command=lambda arguments, context: (arguments.command, context.roots.locate(arguments.cwd)),
)
