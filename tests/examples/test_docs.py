"""The examples in docs/integrating.md and docs/mcp.md, and the example agent's command line."""

import ast
import asyncio
import json
import re
import runpy
import shlex
import sys
from pathlib import Path

import pytest

from tests.context.replies import FORMATS
from tests.examples.replay import DONE, Reasoner, serve
from toolgist.cli.parser import build_parser

REPOSITORY = Path(__file__).parents[2]
INTEGRATING, MCP = (
    (REPOSITORY / "docs" / name).read_text(encoding="utf-8")
    for name in ("integrating.md", "mcp.md")
)
BLOCKS = re.findall(r"```python\n(.*?)```(?:\n\n```text\n(.*?)```)?", INTEGRATING, re.DOTALL)
CALLS = [code for code, _ in BLOCKS if "def call_model" in code]
(LOOP,) = (code for code, _ in BLOCKS if "def main" in code)
BODIES = [(code, printed) for code, printed in BLOCKS if code not in (*CALLS, LOOP)]


@pytest.fixture(autouse=True)
def _in_a_workspace(root, monkeypatch):
    monkeypatch.chdir(root)


@pytest.fixture(params=FORMATS)
def model(request, monkeypatch):
    model = Reasoner(request.param)
    with serve(model) as url:
        for name in ("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"):
            monkeypatch.setenv(name, url)
        for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GOOGLE_API_KEY"):
            monkeypatch.setenv(name, "made-up")
        for name in ("ANTHROPIC_AUTH_TOKEN", "GOOGLE_GENAI_USE_VERTEXAI"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield model


def test_the_short_loop_works_with_each_providers_call(model, capsys):
    (call,) = (code for code in CALLS if f'"{model.provider}"' in code)
    exec(call + LOOP, {})
    assert (capsys.readouterr().out, model.requests) == (f"{DONE}\n", 2)


def test_the_example_agent_runs_from_its_command_line(model, capsys, monkeypatch):
    words = ["agent.py", "--format", model.provider, "--model", "script", "Go"]
    monkeypatch.setattr(sys, "argv", words)
    runpy.run_path(str(REPOSITORY / "examples/agent/agent.py"), run_name="__main__")
    printed = capsys.readouterr()
    assert printed.out == f"{DONE}\n"
    assert "← bash: [error] Command failed with exit code 3" in printed.err


@pytest.mark.parametrize(("code", "printed"), BODIES, ids=range(len(BODIES)))
def test_an_example_prints_what_the_page_shows(code, printed, capsys):
    asyncio.run(eval(compile(code, "integrating.md", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), {}))
    assert capsys.readouterr().out == printed


def test_each_mcp_snippet_holds_a_valid_command_line():
    commands = [shlex.split(re.search(r"claude mcp add .* -- (.*)", MCP)[1])]
    for snippet in re.findall(r"```json\n(.*?)```", MCP, re.DOTALL):
        (servers,) = json.loads(snippet).values()
        commands.append([servers["toolgist"]["command"], *servers["toolgist"]["args"]])
    started = [(name, build_parser().parse_args(words).subcommand) for name, *words in commands]
    assert started == [("toolgist", "mcp")] * 3
