"""The `bash_stop` tool."""

from attrs import frozen

from toolgist.core.outcome import Outcome, Summarized
from toolgist.core.tool import Context, Tool
from toolgist.tools.arguments import argument
from toolgist.tools.borrowed import RESULT_IDS

__all__ = ["TOOL"]


@frozen(kw_only=True)
class Arguments:
    id: str = argument("Its result id", aliases=RESULT_IDS)


def run(arguments: Arguments, context: Context) -> Outcome:
    report = context.jobs.stop(arguments.id.strip().lower())
    context.output.write(report)
    return Outcome(display=Summarized(report.partition("\n")[0]))


TOOL = Tool(
    name="bash_stop",
    description="Stop a background command and everything that it started.",
    arguments=Arguments,
    run=run,
    permission="execute",
)
