"""Stores an agent's result through the engine, and summarizes it."""

import contextlib
import functools
import re
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from attrs import evolve

from toolgist.agents import outbox
from toolgist.agents.agent import Agent
from toolgist.agents.budget import remember_budget, user_settings
from toolgist.agents.documents import DocumentError, find, read_document
from toolgist.agents.result import Result
from toolgist.engine import Engine
from toolgist.engine.hosted import Host
from toolgist.store.errors import StoreError, UnknownResultError
from toolgist.system.folders import state_folder
from toolgist.text.notices import call_text
from toolgist_protocol import FormatResultParams, Status

__all__ = ["has_recall", "store", "store_collected"]

_POLL_SECONDS = 0.1
_START_BYTES = 256
_ANY_SIZE = sys.maxsize >> 8


def store(agent: Agent, result: Result, ended: threading.Event | None = None) -> str | None:
    """The summary, for a result that has a budget and was stored whole.

    With `ended` the command is still running, and `result` is complete only once that is set.
    """
    chunks = _growing(result, ended) if ended else result.chunks()
    if not agent.is_sandboxed:
        stored = _store_in(state_folder(), agent, result, chunks)
    else:
        with tempfile.TemporaryDirectory(prefix="toolgist-") as scratch:
            if stored := _store_in(Path(scratch), agent, result, chunks):
                outbox.put(agent, result, stored[0])
    return stored[1] if stored and result.budget else None


def store_collected(agent: Agent, result: Result, offset: int, result_id: str | None) -> bool:
    if result_id is not None and not re.fullmatch("[a-z0-9]{8,32}", result_id):
        raise ValueError("its id is malformed")
    return bool(_store_in(state_folder(), agent, result, result.chunks(offset), result_id))


def has_recall(agent: Agent) -> bool:
    """Whether the agent's settings still start the MCP server."""
    setting = agent.recall_settings()[0]
    try:
        entry = find(read_document(setting.file).data, setting.keys)
    except DocumentError:
        return False
    return isinstance(entry, dict) and entry.get("enabled", True) and not entry.get("disabled")


def _store_in(
    state: Path, agent: Agent, result: Result, chunks: Iterable[bytes], result_id: str | None = None
) -> tuple[str, str] | None:
    """Its id and its text for the model, unless some of it could not be stored."""
    remember_budget(agent)
    # A result that passes unchanged is recorded whole, so that the statistics claim no saving.
    settings = evolve(user_settings(), hard_cap=_ANY_SIZE)
    host = Host(
        recall=_way_of_recall(agent, state),
        result_id=result_id,
        final_params=lambda: _params(result),
    )
    with contextlib.closing(Engine(settings, [Path(result.workspace)], state)) as engine:
        engine.source = agent.name
        formatted = engine.format(_params(result), chunks, host)
        try:
            record = engine.store.record(formatted.id)
        except (StoreError, UnknownResultError):
            return None
    is_whole = record.result_json and not record.is_cut_short
    return (formatted.id, formatted.llm_content) if is_whole else None


def _params(result: Result) -> FormatResultParams:
    unfinished: Status = "cancelled" if result.is_stopped else "running"
    elsewhere = {"cwd": result.cwd} if result.cwd != result.workspace else {}
    return FormatResultParams(
        tool="bash",
        arguments={"command": result.command, **elsewhere},
        exit_code=result.exit_code,
        status=unfinished if result.exit_code is None else None,
        mode=None if result.budget else "summary",
        max_chars=result.budget or _ANY_SIZE,
    )


def _way_of_recall(agent: Agent, state: Path) -> Callable[..., str]:
    is_served = functools.cache(lambda: has_recall(agent))

    def way(**arguments: object) -> str:
        if is_served():
            return call_text(agent.recall_tool, **arguments)
        if agent.is_sandboxed:
            return "they cannot be read back from here"
        return f"all of it is in {state / 'outputs' / str(arguments['id'])}"

    return way


def _growing(result: Result, ended: threading.Event) -> Iterator[bytes]:
    yield b""  # The record begins with the first chunk, and a command may be silent for long.
    offset, start, is_over = 0, b"", False
    while not is_over:
        is_over = ended.wait(_POLL_SECONDS)
        # A command that opens /dev/stdout or /dev/stderr for writing empties the file.
        earlier, start = start, result.read(0, _START_BYTES)
        if not start.startswith(earlier) or result.size < offset:
            offset = 0
        for chunk in result.chunks(offset):
            offset += len(chunk)
            yield chunk
