"""`toolgist show`."""

import itertools
import re
import sys
from argparse import Namespace

from toolgist.agents.collect import collect
from toolgist.cli.setup import fail, open_engine
from toolgist.cli.terminal import is_terminal, paint, print_text, warn
from toolgist.engine.results import Results
from toolgist.store.output import BLOCK_BYTES, Output
from toolgist.store.reader import Reader
from toolgist.store.record import Record
from toolgist.store.search import matches, with_context
from toolgist.text.lines import count_of

__all__ = ["main"]


def main(options: Namespace) -> int:
    first, last = _line_range(options.lines or "-")
    if options.context is not None and options.grep is None:
        fail("-C needs --grep")
    if options.explain and (options.lines or options.grep is not None):
        fail("--explain covers the whole output, and takes neither --lines nor --grep")
    collect()
    with open_engine(options) as engine:
        results = engine.results
        record = results.find(options.id)
        if options.explain:
            print_text(_explanation(results, record))
            return 0
        reader = results.model_text(record) if options.model else results.reader(record)
        if options.model and record.is_cut_by_agent:
            shown = f"{record.details.agent_chars} characters"
            warn(f"{record.details.source} cut this output itself, and showed its model {shown}")
        if first > max(1, total := reader.output.total_lines):
            fail(f"--lines starts past the end: it has {count_of(total, 'line')}", 1)
        if options.grep is not None:
            return _print_matches(reader, options.grep, range(first, last + 1), options.context)
        output = reader.output if options.lines else reader.stored
        _copy(output, first, last)
        is_unended = options.model and last >= total and not output.ends_with_newline
        if is_unended and is_terminal(sys.stdout.fileno()):
            print_text("")
    return 0


def _line_range(text: str) -> tuple[int, int]:
    """A summary's mark, such as `[…88-304]`, may be pasted whole."""
    first = last = 0
    if match := re.fullmatch(r"(\d{,18})[-:](\d{,18})|(\d{1,18})", text.strip("[…] ")):
        first, last = int(match[1] or match[3] or 1), int(match[2] or match[3] or sys.maxsize)
    if not 1 <= first <= last:
        fail(f"--lines takes A-B, counted from 1 and with A at most B, not {text!r}")
    return first, last


def _explanation(results: Results, record: Record) -> str:
    if record.details.passed:
        return f"Not summarized: the model got {record.details.source}'s own result"
    return results.explain(record.id)


def _copy(output: Output, first: int, last: int) -> None:
    end = output.offset_of(last + 1)
    for offset in range(output.offset_of(first), end, BLOCK_BYTES):
        sys.stdout.buffer.write(output.read(offset, min(BLOCK_BYTES, end - offset)))


def _print_matches(reader: Reader, pattern: str, lines: range, context: int | None) -> int:
    """Prints and exits as grep does: with 1 where nothing matches."""
    found = itertools.takewhile(lambda one: one.line in lines, matches(reader, pattern, lines[0]))
    previous = 0
    for row in with_context(reader, found, context or 0):
        if row.line not in lines:
            continue
        if context and previous and row.line > previous + 1:
            print_text(paint("--", "dim"))
        print_text(paint(f"{row.line}{':' if row.column else '-'}", "dim") + row.text)
        previous = row.line
    return 0 if previous else 1
