"""The ways to make a result in a history smaller. Each leaves its output one call away."""

import re

from attrs import evolve

from toolgist.context.entries import Result, ToolUse
from toolgist.context.originals import fetchable, original_of, store_original
from toolgist.core.outcome import Ending, Outcome, Paged, Summarized
from toolgist.core.request import Request
from toolgist.engine import Engine
from toolgist.engine.presenting import present_run
from toolgist.present.frame import join
from toolgist.present.result import Origin
from toolgist.store.record import Record
from toolgist.text.clip import clip, natural_head
from toolgist.text.decode import encode
from toolgist.text.notices import call_text, is_notice, notice
from toolgist_protocol import ExecuteToolParams, Json, ToolResult

__all__ = ["cap", "retire", "shorten"]

_MAX_HEADLINE_CHARS = 600
_MAX_VERDICT_CHARS = 200
_MAX_TOOL_NAME_CHARS = 32
_MIN_RETIRED_BYTES = 100
"""The notice and the shortest headline take about as much."""
_RETIRED = re.compile(r'\[toolgist: retired\b[^\n]*read_output\(id="[a-z0-9]+"\)\]')


def cap(engine: Engine, result: Result, call: ToolUse | None) -> Result:
    """`result` within the hard cap."""
    limit = engine.settings.cap
    if len(result.output) <= limit:
        return result
    if record := original_of(engine, result):  # Made under a larger cap.
        return _cut(engine, result, record, limit)
    stored = store_original(engine, result, call)
    return evolve(_adopted(result, stored), output=stored.llm_content)


def shorten(engine: Engine, result: Result, call: ToolUse | None, *, budget: int) -> Result:
    """`result` within `budget` characters; as it is, where that would lose its output."""
    if (
        len(result.output) <= budget
        or _is_retired(result)
        or not (found := _stored(engine, result, call))
    ):
        return result
    adopted, record, shown = found
    # A page of a stored output, or the start of a background command, is only a part of its record.
    stored = record.result
    if stored and stored["llmContent"] == shown:
        summary = _summary(engine, record, stored, call, budget)
        if record.id in summary:
            return evolve(adopted, output=summary)
    return _cut(engine, evolve(adopted, output=shown), record, budget)


def retire(engine: Engine, result: Result, call: ToolUse | None, *, stale: bool) -> Result:
    """`result` as its headline and id; as it is, where that would save nothing or lose it."""
    size = len(encode(result.output))
    is_worth_it = result.images or (size > _MIN_RETIRED_BYTES and not _is_retired(result))
    if not is_worth_it or not (found := _stored(engine, result, call)):
        return result
    retired, record, shown = found
    safe = engine.results.model_reader(record).renderer.safe
    headline = clip(safe(retired.headline), _MAX_HEADLINE_CHARS)
    verdict = clip(shown.partition("\n")[0], _MAX_VERDICT_CHARS) if result.failed else ""
    why = "retired, as the file has changed since" if stale else "retired"
    if result.images:
        why += ", with its image, which only a new call can show"
    closing = notice(f"{why}: {_whereabouts(engine, record)}")
    output = join(verdict, "" if headline in verdict else headline, closing)
    if len(output) > engine.settings.cap or (len(encode(output)) >= size and not result.images):
        return result
    data = {key: item for key, item in retired.data.items() if key != "attachments"}
    return evolve(retired, output=output, data=data, images=[])


def _is_retired(result: Result) -> bool:
    return bool(_RETIRED.fullmatch(result.output.rpartition("\n")[2]))


def _stored(
    engine: Engine, result: Result, call: ToolUse | None
) -> tuple[Result, Record, str] | None:
    """`result` with the id of its stored output, that record, and a text that is safe to send."""
    if record := original_of(engine, result):
        return result, record, result.output
    stored = store_original(engine, result, call)
    record = fetchable(engine, stored.id)
    return (_adopted(result, stored), record, stored.llm_content) if record else None


def _summary(
    engine: Engine, record: Record, stored: Json, call: ToolUse | None, budget: int
) -> str:
    """What the model would have been told of that run under a smaller budget."""
    lines, details = stored["llmContent"].split("\n"), record.details
    code = stored["response"].get("exit_code")
    outcome = Outcome(
        status=stored["status"],
        error=stored["error"],
        ending=Ending(lines[0] if stored["error"] else None, code),
        notes=[
            line.partition(" ")[2][:-1]
            for line in lines
            if is_notice(line) and record.id not in line
        ],
        display=Paged(first_line=details.first_line) if details.first_line else Summarized(),
    )
    asked = ExecuteToolParams(
        tool=details.called_as, arguments=call and call.arguments, max_chars=budget, mode="summary"
    )
    request = evolve(Request.of(asked, engine.settings), budget=budget)
    reader = engine.results.model_reader(record)
    # Without its command, the run is not compared with the latest one, which is itself.
    origin = Origin(evolve(record, command=None), engine.folders)
    return present_run(engine, request, outcome, reader, origin).result.llm_content


def _cut(engine: Engine, result: Result, record: Record, limit: int) -> Result:
    closing = notice(f"cut from {_whereabouts(engine, record)}")
    start = natural_head(result.output, limit - len(closing) - 1)
    return evolve(result, output=join(start, closing))


def _whereabouts(engine: Engine, record: Record) -> str:
    chars = engine.results.reader(record).output.chars
    tool = clip(record.tool, _MAX_TOOL_NAME_CHARS)
    return f"{chars} characters of {tool} output; {call_text('read_output', id=record.id)}"


def _adopted(result: Result, stored: ToolResult) -> Result:
    """The host's own headline stays, if it is one: some put the whole output there."""
    given = result.headline
    is_headline = given.strip() and "\n" not in given and len(given) <= _MAX_HEADLINE_CHARS
    return evolve(
        result,
        headline=given if is_headline and given != result.output else stored.message.content,
        data={**result.data, "result_id": stored.id},
    )
