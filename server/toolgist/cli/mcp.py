"""`toolgist mcp`."""

from argparse import Namespace
from pathlib import Path

from toolgist.agents.collect import collect
from toolgist.agents.install import can_serve_mcp
from toolgist.cli.setup import fail, load_settings
from toolgist.cli.terminal import warn, warn_if_typed
from toolgist.settings import Settings
from toolgist.settings.layers import setting_warnings
from toolgist.tools.registry import find_tool, tool_names

__all__ = ["main"]


def main(options: Namespace) -> int:
    if not can_serve_mcp():
        fail("`toolgist mcp` needs the `mcp` extra. In toolgist's folder: pip install '.[mcp]'")
    roots = [Path(root).expanduser() for root in options.root or ["."]]
    for root in roots:
        if not root.is_dir():
            fail(f"--root {root} is not a folder")
    if unknown := [name for name in options.tools or () if find_tool(name) is None]:
        fail(f"--tools: unknown tool {unknown[0]!r}; the tools are {', '.join(tool_names())}")
    settings, problems = load_settings(options, Settings(profile="roomy"))
    for problem in [*problems, *setting_warnings(settings)]:
        warn(problem)
    warn_if_typed("this server speaks MCP on stdin, for an agent panel to start; Ctrl-C ends it")

    from toolgist.mcp.stdio import serve

    serve(settings, roots, options.tools, collect)
    return 0
