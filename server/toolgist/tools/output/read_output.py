"""The `read_output` tool."""

import time
from typing import ClassVar

from attrs import frozen

from toolgist.core.errors import ToolError
from toolgist.core.outcome import Outcome, Recalled
from toolgist.core.tool import Context, Tool
from toolgist.tools.arguments import argument
from toolgist.tools.borrowed import (
    END_LINE,
    ONE_SIDED_CONTEXT,
    RESULT_IDS,
    TIMEOUTS,
    context_argument,
    seconds,
)
from toolgist.tools.shell.waiting import WAIT_SECONDS

__all__ = ["TOOL"]


@frozen(kw_only=True)
class Arguments:
    id: str = argument("The id in a toolgist notice", aliases=RESULT_IDS)
    offset: int | None = argument(
        "First line, from 1; negative counts from the end", default=None, aliases=["start_line"]
    )
    limit: int | None = argument(
        "Most lines to return", default=None, aliases=["max_lines", "num_lines"], minimum=1
    )
    pattern: str | None = argument(
        "Regex: only matching lines, numbered",
        default=None,
        aliases=["grep", "regex", "filter"],
    )
    context: int = context_argument()
    column: int = argument("Start within a long line, from 1", default=1, minimum=1)
    wait_for: str | None = argument("Regex: wait until new output matches", default=None)
    timeout_seconds: float = argument(
        f"Default {WAIT_SECONDS}", default=WAIT_SECONDS, minimum=0.001, convert=seconds
    )
    BORROWED: ClassVar = {"end_line": END_LINE, **TIMEOUTS, **ONE_SIDED_CONTEXT}


def run(arguments: Arguments, context: Context) -> Outcome:
    if arguments.context and not arguments.pattern:
        raise ToolError("`context` needs `pattern`; `offset` and `limit` read round a line")
    result_id, offset, notes = arguments.id.strip().lower(), arguments.offset, list[str]()
    if arguments.wait_for:
        until = min(time.monotonic() + arguments.timeout_seconds, context.reply_by)
        offset, note = context.jobs.wait_for(
            result_id, arguments.wait_for, offset, until, context.cancellation
        )
        notes.append(note)
    wanted = Recalled(
        id=result_id,
        offset=offset or 1,
        column=arguments.column,
        limit=arguments.limit,
        pattern=arguments.pattern or None,
        context=arguments.context,
    )
    return Outcome(display=wanted, notes=notes)


TOOL = Tool(
    name="read_output",
    description=(
        "Read or search an earlier call's full output, without running it again. In a summary,"
        " […40-90] stands for lines 40 to 90."
    ),
    arguments=Arguments,
    run=run,
    has_output=False,
)
