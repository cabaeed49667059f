"""The `bash_stop` tool."""

from attrs import frozen

from toolgist.core.outcome import Outcome, Summarized
from toolgist.core.tool import Context, Tool
from toolgist.tools.arguments import argument

__all__ = ["TOOL"]


@frozen(kw_only=True)
class Arguments:
    id: str = argument(
        "The background command's result id",
        aliases=["result_id", "shell_id", "bash_id", "task_id"],
    )


def run(arguments: Arguments, context: Context) -> Outcome:
    report = context.jobs.stop(arguments.id.strip().lower())
    context.output.write(report)
    return Outcome(display=Summarized(report))


TOOL = Tool(
    name="bash_stop",
    description="Stop a background command and everything that it started.",
    arguments=Arguments,
    run=run,
    permission="execute",
)
