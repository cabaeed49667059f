"""`fitContext`: caps oversized results, then retires old ones until the history is small enough."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from toolgist.catalog import entry_for, main_name
from toolgist.context.entries import Call, Entry, Result, Text, compact, read_entries
from toolgist.context.shrink import cap, retire
from toolgist.context.turns import INTERRUPTED, LATER_RESULT, NO_TEXT, batches, pair
from toolgist.core.cancellation import Cancellation
from toolgist.core.errors import ToolError
from toolgist.engine import Engine
from toolgist.text.tokens import TokenCounter, token_counter
from toolgist_protocol import FitContextParams, FitContextResult, Message

__all__ = ["fit_context"]

_FRAMING_TOKENS = 4
"""What a provider puts round each message: its role, and marks for its start and end."""
_PATH_KEYS = ("path", "file_path", "filePath", "file", "filename", "target_file")


def fit_context(
    engine: Engine, params: FitContextParams, cancellation: Cancellation | None = None
) -> FitContextResult:
    check = (cancellation or Cancellation()).check
    count = token_counter(engine.settings.tokenizer)
    entries = read_entries(params.messages)
    calls = pair(entries)
    fitted: dict[Result, Result] = {}
    for result in (entry for entry in entries if isinstance(entry, Result)):
        check()
        fitted[result] = cap(engine, result, calls.get(result))
    tokens = _total(entries, calls, fitted, count)

    if tokens > params.compress_at:
        stale = _stale_reads(engine, entries, calls)
        latest = _latest_turn(entries, calls)
        for result in sorted(fitted, key=lambda result: (result in latest, result not in stale)):
            if tokens < params.compress_at:
                break
            check()
            retired = retire(engine, fitted[result], calls.get(result), stale=result in stale)
            if (saved := count(fitted[result].text) - count(retired.text)) > 0:
                fitted[result] = retired
                tokens -= saved

    messages = [
        _message(fitted[entry]) if isinstance(entry, Result) and fitted[entry] != entry else message
        for message, entry in zip(params.messages, entries, strict=True)
    ]
    return FitContextResult(messages=messages, tokens=tokens, fits=tokens <= params.max_tokens)


def _total(
    entries: Sequence[Entry],
    calls: Mapping[Result, Call],
    fitted: Mapping[Result, Result],
    count: TokenCounter,
) -> int:
    """What `serializeMessages` would send, with the calls and results that it has to add."""
    answered = set(calls.values())
    sent: list[tuple[str, ...]] = []
    for entry in entries:
        if isinstance(entry, Text):
            sent.append((entry.text if entry.text.strip() else NO_TEXT,))
        elif isinstance(entry, Call):
            sent.append((entry.id, entry.name, entry.arguments_json))
            if entry not in answered:
                sent.append((entry.id, INTERRUPTED))
        else:
            sent.append((entry.call_id, fitted[entry].text))
            if entry not in calls:
                sent.append((entry.call_id, entry.name, "{}", LATER_RESULT))
    return sum(_FRAMING_TOKENS + sum(map(count, texts)) for texts in sent)


def _latest_turn(entries: Sequence[Entry], calls: Mapping[Result, Call]) -> set[Result]:
    batch_of = batches(entries)
    last = max((batch_of[call] for call in calls.values()), default=None)
    return {result for result, call in calls.items() if batch_of[call] == last}


def _stale_reads(
    engine: Engine, entries: Sequence[Entry], calls: Mapping[Result, Call]
) -> set[Result]:
    succeeded = {call: result for result, call in calls.items() if not result.failed}
    stale: set[Result] = set()
    changed_later: set[Path] = set()
    for call in reversed(entries):
        if isinstance(call, Call) and call in succeeded:
            tool = main_name(call.name)
            if entry_for(tool).kind == "write" and (path := _path(engine, call)):
                changed_later.add(path)
            elif tool == "file_read" and _path(engine, call) in changed_later:
                stale.add(succeeded[call])
    return stale


def _path(engine: Engine, call: Call) -> Path | None:
    named = next(filter(None, map(call.arguments.get, _PATH_KEYS)), None)
    try:
        return engine.roots.locate(named) if isinstance(named, str) else None
    except ToolError:
        return None


def _message(result: Result) -> Message:
    data_json = compact({**result.data, "output": result.output})
    return Message(kind="tool_result", content=result.headline, data_json=data_json)
