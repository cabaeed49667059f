"""Runs the demo project's failing tests through the daemon, and prints the three views."""

import asyncio
import os
import sys
from pathlib import Path

from toolgist_protocol.client import connect

PROJECT = Path(__file__).parent / "demo"


async def main() -> None:
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    # Without plugins, the output is the same whatever else is installed.
    environment = {"PATH": path, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    async with connect(PROJECT, env=environment) as client:
        result = await client.execute_tool("bash", {"command": "pytest -v"})
        page = await client.read_output(result.id, ansi=True)

    tokens = result.metadata.tokens
    print(f"# For the person\n\n{result.call}\n{result.inline}\n")
    print(f"# For the model: {tokens.llm} tokens\n\n{result.llm_content}\n")
    print(f"# For the side panel: {tokens.ui} tokens, {tokens.saved_percent}% saved\n")
    print(f"{result.uri}: {page.total_lines} lines, {len(page.text.encode())} bytes read back")


if __name__ == "__main__":
    asyncio.run(main())
