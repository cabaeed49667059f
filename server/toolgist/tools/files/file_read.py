"""The `file_read` tool."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import ClassVar

from attrs import evolve, frozen

from toolgist.core.errors import ToolError
from toolgist.core.outcome import Outcome, Paged
from toolgist.core.tool import Context, HostOutput, Tool
from toolgist.files.disk import open_regular, snapshot
from toolgist.files.ledger import WHOLE_BYTES, Ledger, fingerprint
from toolgist.files.pages import CopiedLines, copy_lines
from toolgist.files.stream import Block, blocks
from toolgist.text.decode import SNIFF_BYTES, decode_file, is_binary_file
from toolgist.text.lines import count_of, line_count
from toolgist.text.notices import call_text, notice
from toolgist.text.secrets import edge_secrets, file_secrets
from toolgist.tools.arguments import argument
from toolgist.tools.borrowed import END_LINE, LINE_RANGE, only
from toolgist.tools.files.access import missing, named_errors, path_argument
from toolgist.tools.names import Namer, resolve_name

__all__ = ["TOOL"]

MAX_RANGE_CHARS = 1 << 18
"""A range stops at the end of the line that passes this, or each page would store all the rest."""


@frozen(kw_only=True)
class Arguments:
    path: str = path_argument()
    offset: int | None = argument(
        "First line, from 1",
        default=None,
        aliases=["start_line", "line_start", "from_line", "line"],
        minimum=0,
    )
    limit: int | None = argument(
        "Most lines to return", default=None, aliases=["max_lines", "num_lines"], minimum=1
    )
    BORROWED: ClassVar = {
        **dict.fromkeys(("end_line", "line_end", "to_line"), END_LINE),
        **dict.fromkeys(("view_range", "line_range"), LINE_RANGE),
        "encoding": only("utf-8", "utf8", otherwise="the file's own is detected"),
    }


def run(arguments: Arguments, context: Context) -> Outcome:
    path = resolve_name(context.roots, arguments.path)
    name = Namer(context.roots)(path.as_posix())
    with named_errors(name, "read"):
        text, notes = _whole_text(name, path, arguments.offset or 1, context)
        if text is not None:
            outcome = _read(name, [Block(1, text)], text, arguments, context)
        else:
            outcome = _read_from_disk(name, path, arguments, context)
    return evolve(outcome, notes=[*notes, *outcome.notes], files=[name])


def _whole_text(
    name: str, path: Path, first: int, context: Context
) -> tuple[str | None, list[str]]:
    """`None` for a file that is large or binary."""
    ledger = context.shared.get(Ledger)
    with ledger.turn(path, context.cancellation.check):
        buffer = context.editor.open_file(path)
        if buffer and buffer.is_unsaved:
            _check_offset(name, first, line_count(buffer.text))
            ledger.seen[path] = fingerprint(buffer.text)
            conflict = "this is the editor's unsaved text; the file on disk has changed too"
            return buffer.text, [conflict] if buffer.is_in_conflict else []
        found = snapshot(path, WHOLE_BYTES)
        if found is None:
            raise missing(path, context)
        fallback = context.settings.fallback_encoding
        text = None if found.data is None else decode_file(found.data, fallback)
        if text is not None:  # A read that shows nothing must not make a stale write fresh.
            _check_offset(name, first, line_count(text))
        ledger.seen[path] = fingerprint(text, found.state)
        return text, []


def _check_offset(name: str, first: int, lines: int) -> None:
    if first > max(1, lines):
        size = count_of(lines, "line")
        raise ToolError(f"`offset` {first} is past the end of {name}: it has {size}")


def _read_from_disk(name: str, path: Path, arguments: Arguments, context: Context) -> Outcome:
    def checked(source: Iterator[Block]) -> Iterator[Block]:
        for block in source:
            context.cancellation.check()
            yield block

    with open_regular(path) as file:
        if is_binary_file(file.read(SNIFF_BYTES)):
            size = os.fstat(file.fileno()).st_size
            context.output.write(notice(f"{name} is a binary file of {count_of(size, 'byte')}"))
            return Outcome(display=Paged(f"{name}: binary, {count_of(size, 'byte')}"))
        source = blocks(file, arguments.offset or 1, context.settings.fallback_encoding)
        return _read(name, checked(source), None, arguments, context)


def _read(
    name: str, source: Iterable[Block], whole: str | None, arguments: Arguments, context: Context
) -> Outcome:
    is_ranged = arguments.offset is not None or arguments.limit is not None
    first = arguments.offset or 1
    last = first + arguments.limit - 1 if arguments.limit else None
    max_chars = max(MAX_RANGE_CHARS, context.settings.cap) if is_ranged else None
    page = copy_lines(source, context.output.write, first=first, last=last, max_chars=max_chars)
    _check_offset(name, first, page.last_line)
    secrets = file_secrets(name, page.nearby if whole is None else whole)
    if not is_ranged:
        return Outcome(facts=name, secrets=secrets)
    secrets += edge_secrets(page.nearby, page.start)

    def next_call(line: int) -> str:
        offset = first + line - 1
        return call_text("file_read", path=name, offset=offset, limit=last and last - offset + 1)

    place = _place(first, page, whole)
    display = Paged(f"{name}: {place}", first_line=first, next_call=next_call)
    outcome = Outcome(display=display, secrets=secrets)
    if not page.has_more:
        return outcome
    if page.last_line == last:
        following = call_text("file_read", path=name, offset=last + 1, limit=arguments.limit)
        return evolve(outcome, display=evolve(display, closing=f"{place}; next: {following}"))
    # In the output itself, for a reader who gets this far by `read_output`.
    context.output.write(notice(f"the file goes on: {next_call(page.last_line - first + 2)}"))
    return evolve(outcome, notes=[f"this output holds {place}"])


def _place(first: int, page: CopiedLines, whole: str | None) -> str:
    if not page.last_line:
        return "empty"
    if whole is None and page.has_more:
        return f"lines {first}-{page.last_line} of a large file"
    total = line_count(whole) if whole else page.last_line
    return f"lines {first}-{page.last_line} of {total}"


def _from_host(outcome: Outcome, output: HostOutput) -> Outcome:
    offset, limit = map(output.arguments.get, ("offset", "limit"))
    if offset is None and limit is None:
        return outcome
    number = None if outcome.error else re.fullmatch(r"[0-9]{1,18}", str(offset or 1))
    return evolve(outcome, display=Paged(first_line=max(1, int(number[0])) if number else None))


TOOL = Tool(
    name="file_read",
    description=(
        "Read a text file. A long one gives its outline, with line numbers, and its start;"
        " `offset` and `limit` give exact lines."
    ),
    arguments=Arguments,
    run=run,
    from_host=_from_host,
    shows_progress=False,
)
