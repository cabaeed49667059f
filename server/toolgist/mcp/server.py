"""The MCP server for one workspace."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from mcp.server.lowlevel import Server

from toolgist import __version__
from toolgist.engine import Engine
from toolgist.engine.dispatch import Dispatcher
from toolgist.engine.sweeper import sweeping
from toolgist.mcp.resources import Resources
from toolgist.mcp.tools import Tools
from toolgist.settings import Settings

__all__ = ["open_server"]

_INSTRUCTIONS = (
    "Long output comes back as a summary, and all of it is kept. Run commands without head, tail"
    " or grep, and use read_output rather than running one again."
)


@contextlib.contextmanager
def open_server(settings: Settings, roots: Sequence[Path], state: Path) -> Iterator[Server[Any]]:
    """Every command that it started is stopped when the block ends."""
    dispatcher = Dispatcher()
    engine = Engine(settings, roots, state)
    engine.source = "mcp"
    tools, resources = Tools(engine, dispatcher), Resources(engine, dispatcher)
    try:
        with sweeping(engine):
            yield Server(
                "toolgist",
                version=__version__,
                instructions=_INSTRUCTIONS,
                on_list_tools=tools.list,
                on_call_tool=tools.call,
                on_list_resources=resources.list,
                on_list_resource_templates=resources.templates,
                on_read_resource=resources.read,
            )
    finally:
        dispatcher.close()
        engine.close()
