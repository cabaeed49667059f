"""The engine: one for each workspace that a front end serves."""

import contextlib
import threading
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from toolgist.catalog import entry_for
from toolgist.core.cancellation import Cancellation
from toolgist.engine.call import Call
from toolgist.engine.hosted import Host, format_hosted
from toolgist.engine.jobs import JobTable
from toolgist.engine.results import Results
from toolgist.engine.workspace import Workspace
from toolgist.settings import Settings
from toolgist.store.errors import StoreError
from toolgist.tools.arguments import input_schema
from toolgist.tools.registry import all_tools
from toolgist_protocol import (
    ExecuteToolParams,
    FormatResultParams,
    Json,
    ToolDescription,
    ToolResult,
)

__all__ = ["Engine"]

FIRST_SWEEP_SECONDS = 30.0
"""Some clients send their settings, a longer retention among them, only after they have started."""
_SWEEP_SECONDS = 3600.0
_MIN_SWEPT_DAYS = 1 / 24
"""Whatever the retention, a model has time to read the result that it was just told of."""


class Engine(Workspace):
    """Blocking and thread-safe."""

    def __init__(self, settings: Settings, folders: Sequence[Path], state: Path) -> None:
        super().__init__(settings, folders, state)
        self.jobs = JobTable(self)
        self.results = Results(self)

    def call(self, params: ExecuteToolParams, cancellation: Cancellation | None = None) -> Call:
        """A call that has not begun, for a front end that asks for consent or shows progress."""
        return Call(self, self.jobs, params, cancellation or Cancellation())

    def execute(
        self, params: ExecuteToolParams, cancellation: Cancellation | None = None
    ) -> ToolResult:
        return self.call(params, cancellation).run()

    def format(
        self, params: FormatResultParams, stream: Iterable[bytes] = (), host: Host | None = None
    ) -> ToolResult:
        """`stream` is further output, for a caller that cannot hold it all."""
        return format_hosted(self, params, stream, host)

    def tools(self) -> list[ToolDescription]:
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

    @contextlib.contextmanager
    def sweeping(self) -> Iterator[None]:
        """Expires old results while a server is idle. Otherwise only a new result does."""
        ended = threading.Event()

        def sweep() -> None:
            seconds = FIRST_SWEEP_SECONDS
            while not ended.wait(seconds):
                with contextlib.suppress(StoreError):
                    self.store.sweep(max(self.settings.retention_days, _MIN_SWEPT_DAYS))
                seconds = _SWEEP_SECONDS

        threading.Thread(target=sweep, name="sweeper", daemon=True).start()
        try:
            yield
        finally:
            ended.set()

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
    if entry.kind == "write" or not entry.is_steerable:
        return schema
    added: Json = {"intent": {"type": "string"}, "max_chars": {"type": "integer"}}
    if tool == "bash":
        added["intent"]["description"] = "What you look for; a summary favours it"
        added["max_chars"]["description"] = "Room for the reply"
    return {**schema, "properties": {**schema["properties"], **added}}
