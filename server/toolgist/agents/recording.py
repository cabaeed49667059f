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
from toolgist.core.request import Request
from toolgist.engine import Engine
from toolgist.engine.hosted import Host
from toolgist.settings import Settings
from toolgist.store.errors import StoreError, UnknownResultError
from toolgist.store.record import Record
from toolgist.system.folders import state_folder
from toolgist.text.notices import call_text
from toolgist_protocol import FormatResultParams, Status

__all__ = ["has_recall", "store", "store_collected"]

_POLL_SECONDS = 0.1
_START_BYTES = 256
_ANY_SIZE = sys.maxsize >> 8


def store(agent: Agent, result: Result, ended: threading.Event | None = None) -> str | None:
    """The summary, for a result that needs one and was stored whole.

    With `ended` the command is still running, and `result` is complete only once that is set.
    """
    chunks = _growing(result, ended) if ended else result.chunks()
    if not agent.is_sandboxed:
        record = _store_in(state_folder(), agent, result, chunks)
    else:
        with tempfile.TemporaryDirectory(prefix="toolgist-") as scratch:
            record = _store_in(Path(scratch), agent, result, chunks)
    if not (result.is_summarized and record and record.result) or record.is_cut_short:
        return None
    if agent.is_sandboxed and not outbox.put(agent, result, record.id):
        return None
    return str(record.result["llmContent"])


def store_collected(agent: Agent, result: Result, offset: int, result_id: str | None) -> bool:
    """Whether the store has a record of it, after which a second try could do no better."""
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
) -> Record | None:
    remember_budget(agent)
    params = functools.partial(_params, agent, result, settings := user_settings())
    host = Host(recall=_way_of_recall(agent, state), result_id=result_id, final_params=params)
    settings = evolve(settings, hard_cap=_ANY_SIZE)  # The parameters hold the user's cap.
    with contextlib.closing(Engine(settings, [Path(result.workspace)], state)) as engine:
        engine.source = agent.name
        formatted = engine.format(params(), chunks, host)
        try:
            return engine.store.record(formatted.id)
        except (StoreError, UnknownResultError):
            return None


def _params(agent: Agent, result: Result, settings: Settings) -> FormatResultParams:
    unfinished: Status = "cancelled" if result.is_stopped else "running"
    elsewhere = {"cwd": result.cwd} if result.cwd != result.workspace else {}
    params = FormatResultParams(
        tool="bash",
        arguments={"command": result.command, **elsewhere},
        intent=result.intent,
        exit_code=result.exit_code,
        status=unfinished if result.exit_code is None else None,
    )
    if not result.is_summarized:  # It is recorded whole, so that the statistics claim no saving.
        return evolve(params, mode="summary", max_chars=_ANY_SIZE)
    budget = Request.of(params, settings).budget
    return evolve(params, max_chars=min(budget, agent.max_summary_chars))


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
