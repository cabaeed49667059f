"""Finds a tool by any of its names. Each is imported when it is first used."""

import importlib
import logging
from typing import Any

from toolgist import extensions
from toolgist.catalog import CATALOG, main_name
from toolgist.core.tool import Tool

__all__ = ["all_tools", "find_tool", "tool_names"]

logger = logging.getLogger(__name__)


def find_tool(name: str) -> Tool[Any] | None:
    name = main_name(name)
    if name not in CATALOG:
        return _from_other_packages().get(name)
    tool: Tool[Any] = importlib.import_module(f"{__package__}.{CATALOG[name].folder}.{name}").TOOL
    return tool


def tool_names() -> list[str]:
    return [*CATALOG, *_from_other_packages()]


def all_tools() -> list[Tool[Any]]:
    return [tool for tool in map(find_tool, tool_names()) if tool]


def _from_other_packages() -> dict[str, Tool[Any]]:
    tools = {}
    for name, tool in extensions.load("toolgist.tools").items():
        if isinstance(tool, Tool) and main_name(tool.name) not in CATALOG:
            tools[tool.name] = tool
        else:
            logger.warning("the entry point %s is not a Tool with a name of its own", name)
    return tools
