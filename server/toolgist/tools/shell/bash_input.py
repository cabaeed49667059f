"""The `bash_input` tool."""

import re
from typing import ClassVar

from attrs import frozen

from toolgist.core.errors import ToolError
from toolgist.core.outcome import Outcome
from toolgist.core.tool import Context, Tool
from toolgist.tools.arguments import argument
from toolgist.tools.borrowed import RESULT_IDS, TIMEOUTS, seconds
from toolgist.tools.shell.terminal import Terminal
from toolgist.tools.shell.waiting import WAIT_SECONDS, Wait

__all__ = ["TOOL"]

_CONTROL_KEY = re.compile(r"(?:\^|C-|[Cc]trl[-+])([A-Za-z\[\\])")


@frozen(kw_only=True)
class Arguments:
    id: str = argument("Its result id", aliases=RESULT_IDS)
    text: str = argument("\\n is Enter, \\u0003 Ctrl-C", default="", aliases=["input", "chars"])
    wait_for: str | None = argument("As in bash", default=None)
    timeout_seconds: float = argument(
        f"Default {WAIT_SECONDS}", default=WAIT_SECONDS, minimum=0.001, convert=seconds
    )
    BORROWED: ClassVar = TIMEOUTS


def run(arguments: Arguments, context: Context) -> Outcome:
    result_id, text = arguments.id.strip().lower(), arguments.text
    if key := _CONTROL_KEY.fullmatch(text):
        text = chr(ord(key[1].upper()) & 0x1F)
    wait = Wait(context, arguments.timeout_seconds, arguments.wait_for, text.split("\n")[:-1])
    job = context.jobs.find(result_id)
    if isinstance(job, Terminal):
        return job.send(text, wait, context)
    raise ToolError(f"{result_id} takes no input: it was not started with terminal=true")


TOOL = Tool(
    name="bash_input",
    description="Type into a terminal command; get its new output or screen.",
    arguments=Arguments,
    run=run,
    permission="execute",
)
