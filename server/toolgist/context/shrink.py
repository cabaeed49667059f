"""The two ways to make a result in a history smaller. Both leave its output one call away."""

import re

from attrs import evolve

from toolgist.context.entries import Call, Result
from toolgist.context.originals import fetchable, original_of, store_original
from toolgist.engine import Engine
from toolgist.present.frame import join
from toolgist.store.record import Record
from toolgist.text.clip import clip, natural_head
from toolgist.text.decode import encode
from toolgist.text.notices import call_text, notice
from toolgist_protocol import ToolResult

__all__ = ["cap", "retire"]

_MAX_HEADLINE_CHARS = 600
_MAX_VERDICT_CHARS = 200
_MAX_TOOL_NAME_CHARS = 32
_MIN_RETIRED_BYTES = 100
"""The notice and the shortest headline take about as much."""
_RETIRED = re.compile(r'\[toolgist: retired\b[^\n]*read_output\(id="[a-z0-9]+"\)\]')


def cap(engine: Engine, result: Result, call: Call | None) -> Result:
    """`result` within the hard cap."""
    limit = engine.settings.cap
    if len(result.output) <= limit:
        return result
    if record := original_of(engine, result):  # Made under a larger cap.
        closing = notice(f"cut from {_whereabouts(engine, record)}")
        return evolve(
            result, output=join(natural_head(result.output, limit - len(closing) - 1), closing)
        )
    stored = store_original(engine, result, call)
    return evolve(_adopted(result, stored), output=stored.llm_content)


def retire(engine: Engine, result: Result, call: Call | None, *, stale: bool) -> Result:
    """`result` as its headline and id; as it is, where that would save nothing or lose it."""
    size = len(encode(result.output))
    if size <= _MIN_RETIRED_BYTES or _RETIRED.fullmatch(result.output.rpartition("\n")[2]):
        return result
    retired, shown = result, result.output
    if (record := original_of(engine, result)) is None:
        stored = store_original(engine, result, call)
        retired, shown = _adopted(result, stored), stored.llm_content
        if (record := fetchable(engine, stored.id)) is None:
            return result
    safe = engine.model_renderer(record.details).safe
    headline = clip(safe(retired.headline), _MAX_HEADLINE_CHARS)
    verdict = clip(shown.partition("\n")[0], _MAX_VERDICT_CHARS) if result.failed else ""
    why = "retired, as the file has changed since" if stale else "retired"
    closing = notice(f"{why}: {_whereabouts(engine, record)}")
    output = join(verdict, "" if headline in verdict else headline, closing)
    is_smaller = len(encode(output)) < size and len(output) <= engine.settings.cap
    return evolve(retired, output=output) if is_smaller else result


def _whereabouts(engine: Engine, record: Record) -> str:
    chars, tool = engine.store.output(record).chars, clip(record.tool, _MAX_TOOL_NAME_CHARS)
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
