"""The `read_output` tool."""

from typing import ClassVar

from attrs import frozen

from toolgist.core.outcome import Outcome, Recalled
from toolgist.core.tool import Context, Tool
from toolgist.tools.arguments import argument
from toolgist.tools.borrowed import END_LINE

__all__ = ["TOOL"]


@frozen(kw_only=True)
class Arguments:
    id: str = argument(
        "The id in a toolgist notice",
        aliases=["result_id", "output_id", "shell_id", "bash_id", "task_id"],
    )
    offset: int = argument("First line, from 1", default=1, aliases=["start_line"], minimum=0)
    limit: int | None = argument(
        "Most lines to return", default=None, aliases=["max_lines", "num_lines"], minimum=1
    )
    pattern: str | None = argument(
        "Regex: return only matching lines, numbered",
        default=None,
        aliases=["grep", "regex", "filter"],
    )
    column: int = argument("Start within a long line, from 1", default=1, minimum=1)
    BORROWED: ClassVar = {"end_line": END_LINE}


def run(arguments: Arguments, _: Context) -> Outcome:
    wanted = Recalled(
        id=arguments.id.strip().lower(),
        offset=arguments.offset or 1,
        column=arguments.column,
        limit=arguments.limit,
        pattern=arguments.pattern or None,
    )
    return Outcome(display=wanted)


TOOL = Tool(
    name="read_output",
    description=(
        "Read or search the full output of an earlier call, without running it again. In a summary,"
        " a mark such as […40-90] stands for lines 40 to 90."
    ),
    arguments=Arguments,
    run=run,
    has_output=False,
)
