"""The `file_read` tool."""

import base64
import functools
import itertools
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, ClassVar

from attrs import evolve, frozen

from toolgist.core.errors import ToolError
from toolgist.core.outcome import Outcome, Paged
from toolgist.core.tool import Context, HostOutput, Tool
from toolgist.files.disk import open_regular, snapshot
from toolgist.files.encoding import encoding_note
from toolgist.files.errors import FileError
from toolgist.files.images import is_image, load_image
from toolgist.files.ledger import WHOLE_BYTES, Ledger, fingerprint
from toolgist.files.notebooks import is_notebook, notebook_text
from toolgist.files.pages import Block, CopiedLines, blocks, copy_lines, numbered
from toolgist.files.pdfs import pdf_pages
from toolgist.files.splices import cr_as_lf
from toolgist.text.decode import SNIFF_BYTES, FileText, is_binary_file, read_text
from toolgist.text.lines import count_of, line_count
from toolgist.text.notices import call_text, notice
from toolgist.text.secrets import file_secrets
from toolgist.tools.arguments import argument
from toolgist.tools.borrowed import END_LINE, LINE_RANGE
from toolgist.tools.encodings import codec_of, encoding_argument
from toolgist.tools.files.access import find_file, missing, named_errors, path_argument
from toolgist.tools.names import Namer
from toolgist_protocol import Attachment

__all__ = ["TOOL"]

MAX_RANGE_CHARS = 1 << 18
"""A range stops at the end of the line that passes this, or each page would store all the rest."""
MAX_DOCUMENT_BYTES = 64 << 20
"""An image or a notebook is read whole."""
MAX_PDF_PAGES = 50
"""In one call."""
_DOCUMENT_SUFFIXES = (".pdf", ".png", ".jpg", ".jpeg", ".gif", ".webp")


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
    line_numbers: bool = argument("Number the lines", default=False)
    pages: str | None = argument("Of a PDF: 3, or 3-7", default=None, aliases=["page"])
    encoding: str = encoding_argument()
    BORROWED: ClassVar = {
        **dict.fromkeys(("end_line", "line_end", "to_line"), END_LINE),
        **dict.fromkeys(("view_range", "line_range"), LINE_RANGE),
    }

    @property
    def is_ranged(self) -> bool:
        """Numbered lines are paged too, since an outline cannot be made of them."""
        return self.offset is not None or self.limit is not None or self.line_numbers


def run(arguments: Arguments, context: Context) -> Outcome:
    path = find_file(arguments.path, context)
    name = Namer(context.roots)(path.as_posix())
    with named_errors(name, "read"):
        outcome = _read_document(name, path, arguments, context) or _read_text(
            name, path, arguments, context
        )
    return evolve(outcome, files=[name])


def _read_document(name: str, path: Path, arguments: Arguments, context: Context) -> Outcome | None:
    """`None` unless it is an image or a PDF. They are known by their content."""
    if not path.exists():
        return None
    with open_regular(path) as file:
        start = file.read(SNIFF_BYTES)
        file.seek(0)
        is_pdf = start.startswith(b"%PDF-")
        if arguments.pages and not (is_pdf or is_image(start)):
            raise ToolError(f"{name} is not a PDF, so it has no `pages`; use `offset` and `limit`")
        try:
            if is_pdf:
                return _read_pdf(name, file, arguments, context)
            return _read_image(name, file, arguments, context) if is_image(start) else None
        except FileError:
            if arguments.pages or path.suffix.lower() in _DOCUMENT_SUFFIXES:
                raise
            return None  # It only starts like one.


def _read_image(name: str, file: BinaryIO, arguments: Arguments, context: Context) -> Outcome:
    data = file.read(MAX_DOCUMENT_BYTES + 1)
    if len(data) > MAX_DOCUMENT_BYTES:
        raise FileError(f"is an image over the {MAX_DOCUMENT_BYTES >> 20} MiB that can be read")
    first, last = _page_range(arguments.pages or "1-")
    picture = load_image(data, first, last)
    headline, notes = f"{name}: {picture.description}", []
    context.output.write(headline)
    if (rest := first + len(picture.parts)) <= min(picture.total_parts, last or rest):
        following = call_text("file_read", path=name, pages=f"{rest}-{last or ''}")
        notes.append(f"the next ones: {following}")
    attachments = [
        Attachment(mime_type=picture.mime_type, data=base64.b64encode(part).decode())
        for part in picture.parts
    ]
    return Outcome(display=Paged(headline), attachments=attachments, notes=notes)


def _read_pdf(name: str, file: BinaryIO, arguments: Arguments, context: Context) -> Outcome:
    first, last = _page_range(arguments.pages or "1-")
    pages = pdf_pages(file, first, last)
    texts = []
    for text in itertools.islice(pages, MAX_PDF_PAGES + 1):
        context.cancellation.check()
        texts.append(text)
    text = "".join(texts[:MAX_PDF_PAGES])
    outcome = _read(name, [Block(1, text)], text, arguments, context)
    if len(texts) <= MAX_PDF_PAGES:
        return outcome
    following = call_text("file_read", path=name, pages=f"{first + MAX_PDF_PAGES}-{last or ''}")
    note = f"this output holds {MAX_PDF_PAGES} pages; the next ones: {following}"
    return evolve(outcome, notes=[*outcome.notes, note])


def _page_range(pages: str) -> tuple[int, int | None]:
    match = re.fullmatch(r"([1-9]\d{0,8})(-([1-9]\d{0,8})?)?", pages.replace(" ", ""))
    if not match or int(match[3] or match[1]) < int(match[1]):
        raise ToolError("`pages` must be one page or a range, from 1: 3, 3-7 or 3-")
    return int(match[1]), int(match[3]) if match[3] else None if match[2] else int(match[1])


def _read_text(name: str, path: Path, arguments: Arguments, context: Context) -> Outcome:
    # A range of a notebook is of its JSON, which is what grep searches.
    as_cells = is_notebook(name) and not arguments.is_ranged
    most = MAX_DOCUMENT_BYTES if as_cells else WHOLE_BYTES
    text, notes = _whole_text(name, path, arguments, most, context)
    if text is None:
        return _read_from_disk(name, path, arguments, context)
    text = (as_cells and notebook_text(text)) or cr_as_lf(text)
    outcome = _read(name, [Block(1, text)], text, arguments, context)
    return evolve(outcome, notes=[*notes, *outcome.notes])


def _whole_text(
    name: str, path: Path, arguments: Arguments, max_bytes: int, context: Context
) -> tuple[str | None, list[str]]:
    """`None` for a file that is large or binary."""
    ledger, first = context.shared.get(Ledger), arguments.offset or 1
    with ledger.turn(path, context.cancellation.check):
        buffer = context.editor.open_file(path)
        if buffer and buffer.is_unsaved:
            _check_offset(name, first, line_count(cr_as_lf(buffer.text)))
            ledger.seen[path] = hash(buffer.text)
            conflict = "this is the editor's unsaved text; the file on disk has changed too"
            return buffer.text, [conflict] if buffer.is_in_conflict else []
        found = snapshot(path, max_bytes)
        if found is None:
            raise missing(path, context)
        fallback, codec = context.settings.fallback_encoding, codec_of(arguments.encoding)
        decoded = None if found.data is None else read_text(found.data, fallback, codec)
        if decoded:  # A read that shows nothing must not make a stale write fresh.
            _check_offset(name, first, line_count(cr_as_lf(decoded.text)))
        ledger.seen[path] = fingerprint(found.data, found.state, fallback)
        if not decoded:
            return None, []
        note = encoding_note(decoded, codec)
        return decoded.text, [note] if note else _wide_note(
            decoded.text[:SNIFF_BYTES].encode(), codec
        )


def _check_offset(name: str, first: int, lines: int) -> None:
    if first > max(1, lines):
        size = count_of(lines, "line")
        raise ToolError(f"`offset` {first} is past the end of {name}: it has {size}")


def _read_from_disk(name: str, path: Path, arguments: Arguments, context: Context) -> Outcome:
    codec = codec_of(arguments.encoding)
    notes = set()

    def checked(source: Iterator[Block]) -> Iterator[Block]:
        for block in source:
            context.cancellation.check()
            notes.add(encoding_note(FileText(block.text, block.codec), codec))
            yield block

    with open_regular(path) as file:
        start = file.read(SNIFF_BYTES)
        if is_binary_file(start, codec):
            size = count_of(os.fstat(file.fileno()).st_size, "byte")
            context.output.write(notice(f"{name} is a binary file of {size}"))
            return Outcome(display=Paged(f"{name}: binary, {size}"), notes=_wide_note(start, codec))
        source = blocks(file, arguments.offset or 1, context.settings.fallback_encoding, codec)
        outcome = _read(name, checked(source), None, arguments, context)
    return evolve(outcome, notes=[*filter(None, notes), *outcome.notes])


def _wide_note(start: bytes, codec: str | None) -> list[str]:
    advice = "if its NULs are those of UTF-16 or UTF-32, give `encoding`, such as utf-16-le"
    return [advice] if 0 in start and not codec else []


def _read(
    name: str, source: Iterable[Block], whole: str | None, arguments: Arguments, context: Context
) -> Outcome:
    is_ranged, first = arguments.is_ranged, arguments.offset or 1
    last = first + arguments.limit - 1 if arguments.limit else None
    max_chars = max(MAX_RANGE_CHARS, context.settings.cap) if is_ranged else None
    write = (
        numbered(context.output.write, first) if arguments.line_numbers else context.output.write
    )
    page = copy_lines(source, write, first=first, last=last, max_chars=max_chars)
    _check_offset(name, first, page.last_line)
    secrets = file_secrets(name, page.nearby if whole is None else whole)
    if not is_ranged:
        return Outcome(facts=name, secrets=secrets)
    secrets += file_secrets(name, page.nearby)  # A very large file is not searched whole.

    same = {"pages": arguments.pages, "line_numbers": arguments.line_numbers or None}
    call = functools.partial(call_text, "file_read", path=name)

    def next_call(line: int) -> str:
        offset = first + line - 1
        return call(offset=offset, limit=last and last - offset + 1, **same)

    place = _place(first, page, whole)
    display = Paged(f"{name}: {place}", first_line=first, next_call=next_call)
    outcome = Outcome(display=display, secrets=secrets)
    if not page.has_more:
        return outcome
    if page.last_line == last:
        following = call(offset=last + 1, limit=arguments.limit, **same)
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
        "Read a text file, image, PDF or notebook. A long text gives its outline and its start;"
        " `offset` and `limit` give exact lines."
    ),
    arguments=Arguments,
    run=run,
    from_host=_from_host,
    shows_progress=False,
)
