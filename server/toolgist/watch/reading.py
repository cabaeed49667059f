"""What the keys look for in the chosen result: failures, matches and source files."""

import os
import shlex
from pathlib import Path

from attrs import evolve

from toolgist.engine import Engine
from toolgist.panel.document import Selection, lay_out
from toolgist.panel.links import Link
from toolgist.panel.page import load_page
from toolgist.store.reader import Reader
from toolgist.store.record import Record
from toolgist.store.search import matches, search_backward
from toolgist_protocol import OutputMatch

__all__ = ["editor_command", "failure_lines", "link_on", "next_match"]

_TITLE_REACH = 500
"""A search lists a file's matches below its name, which is looked for this many lines up."""
_GOTO_EDITORS = ("code", "code-insiders", "codium", "cursor", "windsurf")
_COLON_EDITORS = ("hx", "helix", "subl", "zed")


def failure_lines(record: Record) -> list[int]:
    """Where no failure was located in a run that failed, the starts of what the model got."""
    found = record.result["metadata"]["findings"] if record.result else []
    errors = [finding for finding in found if finding["severity"] == "error"] or found
    lines = {finding["outputLine"] for finding in errors if finding["outputLine"]}
    if not lines and record.status == "failed" and record.result:
        total = record.result["metadata"]["lines"]
        lines = {last + 1 for _, last in record.details.unseen if last < total}
    return sorted(lines)


def next_match(reader: Reader, pattern: str, line: int, step: int) -> OutputMatch | None:
    """The nearest after `line`, or with a `step` of -1 before it. It goes on from the other end."""
    if step > 0:
        found = (match for first in (line + 1, 1) for match in matches(reader, pattern, first))
    else:
        found = (
            match
            for end in (line, reader.output.total_lines + 1)
            for match in search_backward(reader, pattern, end, limit=1, line_chars=80).matches
        )
    return next(found, None)


def link_on(engine: Engine, record: Record, line: int, model_text: Reader | None) -> Link | None:
    """The place that a line of the output names, or a line of `model_text` if that is given."""
    above = Selection("lines", max(1, line - _TITLE_REACH), line)
    page = load_page(engine, record.id, above)
    if model_text:
        page = evolve(page, document=lay_out(model_text, above, ()), findings=())
    row = page.document.row_of(line)
    if row is None:
        return None
    named = (link for linked_row, link in page.links() if linked_row == row)
    return page.link_at(row, 0) or next(named, None)


def editor_command(link: Link) -> list[str]:
    """Raises `ValueError` where no editor is named."""
    words = shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "")
    if not words:
        raise ValueError("set $EDITOR to open files")
    program, place = Path(words[0]).stem, f"{link.source}:{link.line or 1}:{link.column or 1}"
    if program in _GOTO_EDITORS:
        return [*words, "--goto", place]
    if program in _COLON_EDITORS:
        return [*words, place]
    return [*words, f"+{link.line or 1}", str(link.source)]
