"""`--agent` of `format` and `run`: prints what that agent's model would get of an output."""

import json
import os
import sys
from argparse import Namespace

from attrs import evolve

from toolgist.agents.agent import load_agent
from toolgist.agents.call import SHELL, HostCall
from toolgist.agents.hooks import mcp_call
from toolgist.agents.pause import is_paused
from toolgist.agents.promise import ordinary_result, terms_for
from toolgist.agents.recording import CallRecorder
from toolgist.catalog import main_name
from toolgist.cli.pause import PAUSED
from toolgist.cli.terminal import print_text, warn
from toolgist.engine import Engine
from toolgist_protocol import to_wire

__all__ = ["call_of", "print_trial"]


def call_of(
    options: Namespace, tool: str, command: str, output: int, exit_code: int | None
) -> HostCall:
    """`output` is the descriptor of a file."""
    cwd = os.getcwd()
    if main_name(tool.lower()) in (SHELL, load_agent(options.agent).shell_tool):
        call = HostCall(SHELL, {"command": command}, output, workspace=cwd, exit_code=exit_code)
    else:
        call = mcp_call(tool, {}, "", "", workspace=cwd, failed=bool(exit_code))
    call.output, call.intent = output, options.intent
    return call


def print_trial(options: Namespace, engine: Engine, call: HostCall) -> None:
    """The agent's own lines, such as the exit code, are not printed."""
    agent, settings = load_agent(options.agent), engine.settings
    if options.max_chars:
        settings = evolve(settings, limits={**settings.limits, call.tool: options.max_chars})
    summary = result = None
    if is_paused():
        warn(PAUSED)
    else:
        recorder = CallRecorder(engine, agent, call, is_trial=True)
        summary = recorder.finish(terms_for(agent, call, settings))
        result = recorder.result
    ordinary = ordinary_result(agent, call)
    text = summary.llm_content if summary else ordinary.text
    if options.json:
        fields = to_wire(result) if result else {}
        print_text(json.dumps({**fields, "llmContent": text}, ensure_ascii=False))
    elif summary or not ordinary.is_whole:
        print_text(text)
    else:
        sys.stdout.buffer.writelines(call.chunks())
