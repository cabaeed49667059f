"""The MCP server for one workspace."""

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from mcp.server.lowlevel import Server

from toolgist import __version__
from toolgist.catalog import main_name
from toolgist.engine import Engine
from toolgist.engine.dispatch import Dispatcher
from toolgist.mcp.resources import Resources
from toolgist.mcp.tools import Tools
from toolgist.settings import Settings

__all__ = ["open_server"]

_INSTRUCTIONS = (
    "Long output comes back as a summary, and all of it is kept. Run commands without head, tail"
    " or grep, and use read_output rather than running one again."
)
_COLLECT_SECONDS = 0.25
"""An editor learns of a sandboxed agent's result only once it has been collected."""


@contextlib.contextmanager
def open_server(
    settings: Settings,
    roots: Sequence[Path],
    state: Path,
    names: Sequence[str] | None = None,
    collect: Callable[[], None] = lambda: None,
) -> Iterator[Server[Any]]:
    """Every command that it started is stopped when the block ends.

    With `names` it serves only those tools. `collect` brings in the results of sandboxed agents.
    """
    dispatcher = Dispatcher()
    engine = Engine(settings, roots, state)
    engine.source = "mcp"
    tools = Tools(engine, dispatcher, names and [*map(main_name, names)], collect)
    resources = Resources(engine, dispatcher)
    try:
        with engine.sweeping(), _repeating(collect):
            yield Server(
                "toolgist",
                version=__version__,
                instructions=_INSTRUCTIONS if names is None else None,
                on_list_tools=tools.list,
                on_call_tool=tools.call,
                on_list_resources=None if names else resources.list,
                on_list_resource_templates=None if names else resources.templates,
                on_read_resource=None if names else resources.read,
            )
    finally:
        dispatcher.close()
        engine.close()


@contextlib.contextmanager
def _repeating(work: Callable[[], None]) -> Iterator[None]:
    ended = threading.Event()

    def repeat() -> None:
        while not ended.wait(_COLLECT_SECONDS):
            work()

    threading.Thread(target=repeat, name="collector", daemon=True).start()
    try:
        yield
    finally:
        ended.set()
