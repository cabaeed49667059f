"""The engine: one for each workspace that a front end serves."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from toolgist.catalog import CATALOG, entry_for
from toolgist.core.cancellation import Cancellation
from toolgist.engine.call import Call
from toolgist.engine.jobs import JobTable
from toolgist.engine.workspace import Workspace
from toolgist.settings import Settings
from toolgist.tools.arguments import input_schema
from toolgist.tools.registry import all_tools
from toolgist_protocol import (
    ExecuteToolParams,
    FormatResultParams,
    Json,
    ToolResult,
)

if TYPE_CHECKING:
    from toolgist.engine.hosted import Host
    from toolgist_protocol import ToolDescription

__all__ = ["Engine"]


class Engine(Workspace):
    """Blocking and thread-safe."""

    def __init__(self, settings: Settings, folders: Sequence[Path], state: Path) -> None:
        super().__init__(settings, folders, state)
        self.jobs = JobTable(self)

    def call(self, params: ExecuteToolParams, cancellation: Cancellation | None = None) -> Call:
        """A call that has not begun, for a front end that asks for consent or shows progress."""
        return Call(self, self.jobs, params, cancellation or Cancellation())

    def execute(
        self, params: ExecuteToolParams, cancellation: Cancellation | None = None
    ) -> ToolResult:
        return self.call(params, cancellation).run()

    def format(
        self, params: FormatResultParams, stream: Iterable[bytes] = (), host: "Host | None" = None
    ) -> ToolResult:
        """`stream` is further output, for a caller that cannot hold it all."""
        from toolgist.engine.hosted import format_hosted  # `toolgist run` never needs it.

        return format_hosted(self, params, stream, host)

    def tools(self) -> list["ToolDescription"]:
        from toolgist_protocol import ToolDescription  # Slow to define, and seldom needed.

        return [
            ToolDescription(
                name=tool.name,
                description=tool.description,
                input_schema=_steerable(tool.name, input_schema(tool.arguments)),
                read_only=tool.permission is None,
            )
            for tool in all_tools()
            if self.settings.permission(tool.permission) != "deny"
            and tool.is_configured(self.settings)
        ]

    def stop(self) -> None:
        """Cancels every call, and ends every process that they started."""
        with self.jobs.cancelling():
            self.shared.close()

    def close(self) -> None:
        self.stop()
        self.store.close()


def _steerable(tool: str, schema: Json) -> Json:
    """With the arguments that every summarized tool takes, described once to save room."""
    entry = entry_for(tool)
    if entry.kind == "write" or not (entry.summarizer or entry.kind == "command"):
        return schema
    added: Json = {"intent": {"type": "string"}, "max_chars": {"type": "integer"}}
    if tool == next(iter(CATALOG)):
        added["intent"]["description"] = "What you look for; a summary favours it"
        added["max_chars"]["description"] = "Room for the reply"
    return {**schema, "properties": {**schema["properties"], **added}}
