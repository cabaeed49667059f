"""From an outcome and its output to the three views."""

import functools
import logging
import re
from collections.abc import Callable
from typing import NamedTuple

from attrs import evolve

from toolgist.core.outcome import Condensed, Listed, Outcome, Paged, Recalled, Screen
from toolgist.core.request import Request
from toolgist.core.subject import Excerpt
from toolgist.core.summary import Summary
from toolgist.present.frame import Frame, LineRanges, Packed, join
from toolgist.present.inline import INLINE_CHARS, inline_text, inline_view
from toolgist.present.packer import (
    head_and_tail,
    pack_condensed,
    pack_plain,
    pack_summary,
    pack_whole,
)
from toolgist.present.paging import pack_page, pack_recalled
from toolgist.present.result import Origin, Views, assemble
from toolgist.store.errors import StoreError
from toolgist.store.reader import Reader
from toolgist.store.record import Record
from toolgist.text.clip import clip
from toolgist.text.lines import one_line, split_lines
from toolgist.text.notices import MASK, NO_OUTPUT, is_notice
from toolgist.text.purpose import is_view
from toolgist_protocol import Mode, ToolResult

__all__ = ["Presented", "binary_description", "present"]

logger = logging.getLogger(__name__)

_MAX_ERROR_CHARS = 2000
_MAX_HEADLINE_CHARS = 600
_SNIFFED_BYTES = 4096

Summarize = Callable[[Excerpt], Summary | None]


class Presented(NamedTuple):
    result: ToolResult
    unseen: LineRanges
    is_complete: bool = False
    """The model's text is a summary, and yet names all that the output does."""


def present(
    request: Request,
    outcome: Outcome,
    reader: Reader,
    origin: Origin,
    load: Callable[[], Excerpt],
    summarize: Summarize,
) -> Presented:
    """`load` and `summarize` are called only for an output that needs them."""
    safe, record = reader.renderer.safe, origin.record
    error = outcome.error and clip(one_line(safe(outcome.error)), _MAX_ERROR_CHARS)
    if outcome.status not in ("ok", "running"):
        error = error or f"Tool ended with status {outcome.status}"
    outcome = evolve(outcome, error=error)
    notes = [*outcome.notes, *_place_in_file(record, outcome, reader, request.budget)]
    notes += _line_ends(record, reader)
    frame = Frame(
        tool=record.details.called_as or record.tool,
        result_id=record.id,
        budget=request.budget,
        verdict=one_line(safe(outcome.ending.verdict or (f"Error: {error}" if error else ""))),
        notes=[one_line(safe(note)) for note in notes],
        stored=origin.is_stored,
        way_of_recall=request.recall,
    )
    if isinstance(outcome.display, Recalled):
        views = _recalled(request.called_as, frame, outcome, reader, outcome.display)
    elif not reader.output.size:
        views = _empty(frame, outcome)
    elif reader.is_binary():
        views = _binary(frame, outcome, reader)
    else:
        views = _text(request.mode, frame, outcome, reader, load(), summarize)
    result = assemble(request, outcome, reader, origin, views)
    if result.omitted:
        tokens = result.metadata.tokens
        logger.debug(
            "cut %s %s from %d to %d tokens", result.tool, result.id, tokens.ui, tokens.llm
        )
    return Presented(result, views.packed.unseen, views.packed.names_all)


def binary_description(reader: Reader) -> tuple[str, list[str]]:
    """A headline, and the text that follows the data: often a complaint about it."""
    size = reader.output.size
    end = reader.output.read(max(0, size - INLINE_CHARS), INLINE_CHARS)
    trailer = re.split(rb"[^\n\t -~]", end)[-1].strip()
    is_prose = trailer.count(b" ") > 1 or re.search(rb"[a-z]{4}: [a-z]{3}", trailer)
    lines = split_lines(reader.renderer.render(trailer)) if is_prose else []
    return f"binary data, {size} bytes", lines


def _place_in_file(record: Record, outcome: Outcome, reader: Reader, budget: int) -> list[str]:
    """For a range of a file, whose numbers are not those in notices and on matching lines."""
    first, display, output = record.details.first_line, outcome.display, reader.output
    if not first:
        return []
    line, holds, fits = 1, "", output.chars <= budget
    if isinstance(display, Recalled):
        if fits and display == Recalled(id=display.id):
            return []
        line = display.offset if display.offset <= output.total_lines else 1
        if headline := record.result and record.result["message"]["content"]:
            holds = f"; it holds {headline}"
    elif fits or first == 1 or (isinstance(display, Paged) and display.next_call):
        return []
    return [f"line {line} of this output is line {first + line - 1} of the file{holds}"]


def _line_ends(record: Record, reader: Reader) -> list[str]:
    """A file whose lines end in carriage returns cannot always be told from a redrawn line."""
    start = reader.output.read(0, _SNIFFED_BYTES).rstrip() if record.command else b""
    if b"\n" in start or b"\r" not in start or not is_view(record.command or ""):
        return []
    return ["its lines end in CR, so some may be hidden; pipe it through tr '\\r' '\\n'"]


def _empty(frame: Frame, outcome: Outcome) -> Views:
    error_says_all = outcome.error and (not outcome.ending.verdict or outcome.status == "denied")
    text = "" if error_says_all else NO_OUTPUT
    packed = Packed(frame.whole(text) or frame.wrap("", text, text), [], [])
    if outcome.status == "running":
        return Views(packed, inline_text(frame.tool, "running"), Summary("running", name="none"))
    summary = Summary(outcome.error or NO_OUTPUT, name="none")
    return Views(packed, inline_view(frame.tool, outcome.error, "", []), summary)


def _binary(frame: Frame, outcome: Outcome, reader: Reader) -> Views:
    headline, trailer = binary_description(reader)
    output = reader.output
    packed = frame.headline_only(join(headline, *trailer), output.total_lines, output.size)
    inline = inline_view(frame.tool, outcome.error, headline, [headline, *trailer[-1:]])
    return Views(packed, inline, Summary(headline, name="binary"), is_binary=True)


def _recalled(tool: str, frame: Frame, outcome: Outcome, reader: Reader, wanted: Recalled) -> Views:
    is_binary = reader.is_binary()
    description = binary_description(reader)[0] if is_binary else ""
    packed, headline = pack_recalled(frame, reader, wanted, description)
    lines = split_lines(packed.text)
    while len(lines) > 1 and is_notice(lines[-1]):  # They tell the model how to go on.
        lines.pop()
    inline = inline_view(tool, outcome.error, "\n".join(lines) + "\n", lines[1:][-2:])
    summary = Summary(headline, name="page")
    return Views(packed, inline, summary, masked=packed.text.count(MASK), is_binary=is_binary)


def _text(
    mode: Mode,
    frame: Frame,
    outcome: Outcome,
    reader: Reader,
    excerpt: Excerpt,
    summarize: Summarize,
) -> Views:
    views = functools.partial(_text_views, mode, frame, outcome, reader, excerpt)
    if mode == "plain" or isinstance(outcome.display, Paged):
        return views(None)
    try:
        # A screen is laid out for reading already, with its title and its status at the ends.
        summary = None if isinstance(outcome.display, Screen) else summarize(excerpt)
        return views(summary or head_and_tail(excerpt))
    except StoreError:
        raise
    except Exception:  # `Summary.ranked` runs while the summary is being packed.
        logger.warning("a summary could not be packed", exc_info=True)
        return views(head_and_tail(excerpt))


def _text_views(
    mode: Mode,
    frame: Frame,
    outcome: Outcome,
    reader: Reader,
    excerpt: Excerpt,
    proposed: Summary | None,
) -> Views:
    safe, display = reader.renderer.safe, outcome.display
    summary = proposed or evolve(head_and_tail(excerpt), name="plain")
    summary = evolve(summary, headline=clip(one_line(safe(summary.headline)), _MAX_HEADLINE_CHARS))
    frame = frame._replace(notes=[*frame.notes, *summary.notes])
    start = functools.partial(_start, reader, excerpt, max(frame.budget, INLINE_CHARS) + 2)
    whole = pack_whole(frame, excerpt.text or (NO_OUTPUT if excerpt.complete else None))
    shown = evolve(summary, headline="") if summary.headline == frame.verdict else summary

    if isinstance(display, Paged):
        packed = pack_page(
            frame,
            reader.window(1, 1, frame.budget + 1, whole_lines=False),
            excerpt.total_lines,
            excerpt.total_chars,
            next_call=display.next_call,
            closing=safe(display.closing),
        )
    elif mode == "brief":
        brief = frame.headline_only(shown.headline, excerpt.total_lines, excerpt.total_chars)
        packed = whole if whole and len(whole.text) <= len(brief.text) else brief
    elif mode == "plain":
        packed = whole or pack_plain(frame, excerpt, start())
    else:
        pack = pack_condensed if isinstance(display, Condensed) else pack_summary
        packed = whole or pack(frame, excerpt, shown, start, safe)

    if isinstance(display, Listed) and whole:
        text = ", ".join(split_lines(excerpt.text or ""))
    else:
        text = summary.headline if proposed and (summary.recognised or not whole) else start()
    lines = [safe(line) for line in _failure_lines(summary, excerpt)] if outcome.error else []
    masked = (excerpt.text or "".join(excerpt.lines)).count(MASK)
    return Views(
        packed, inline_view(frame.tool, outcome.error, text, lines), summary, masked=masked
    )


def _start(reader: Reader, excerpt: Excerpt, chars: int) -> str:
    if excerpt.text is not None:
        return excerpt.text[:chars]
    return reader.window(1, 1, chars, whole_lines=False).text


def _failure_lines(summary: Summary, excerpt: Excerpt) -> list[str]:
    """What the inline view shows below the error."""
    lines = list(summary.telling)
    if not lines:
        best = sorted(summary.evidence, key=lambda piece: -piece.score)[:2]
        lines = [row.text for piece in best for row in piece.rows if row.text.strip()]
    lines = lines[:2] or [line for line in excerpt.lines[-20:] if line.strip()][-2:]
    return [summary.headline, *lines] if summary.recognised else lines
