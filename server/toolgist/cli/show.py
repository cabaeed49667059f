"""`toolgist show`."""

import re
import sys
from argparse import Namespace

from toolgist.agents.collect import collect
from toolgist.cli.setup import fail, open_engine
from toolgist.cli.terminal import paint, print_text
from toolgist.present.uris import result_id_of
from toolgist.store.output import BLOCK_BYTES, Output
from toolgist.store.reader import Reader
from toolgist.store.search import matches
from toolgist.text.lines import count_of

__all__ = ["main"]


def main(options: Namespace) -> int:
    first, last = _line_range(options.lines or ":")
    collect()
    with open_engine(options) as engine:
        record = engine.results.record(result_id_of(options.id) or options.id.strip().lower())
        reader = engine.results.reader(record)
        if first > max(1, total := reader.output.total_lines):
            fail(f"--lines starts past the end: it has {count_of(total, 'line')}", 1)
        if options.grep is not None:
            return _print_matches(reader, options.grep, first, last)
        _copy(reader.output if options.lines else reader.stored, first, last)
    return 0


def _line_range(text: str) -> tuple[int, int]:
    first = last = 0
    if match := re.fullmatch(r"(\d*):(\d*)|(\d+)", text):
        first, last = int(match[1] or match[3] or 1), int(match[2] or match[3] or sys.maxsize)
    if not 1 <= first <= last:
        fail(f"--lines takes A:B, counted from 1 and with A at most B, not {text!r}")
    return first, last


def _copy(output: Output, first: int, last: int) -> None:
    end = output.offset_of(last + 1)
    for offset in range(output.offset_of(first), end, BLOCK_BYTES):
        sys.stdout.buffer.write(output.read(offset, min(BLOCK_BYTES, end - offset)))


def _print_matches(reader: Reader, pattern: str, first: int, last: int) -> int:
    """Exits as grep does: with 1 where nothing matches."""
    code = 1
    for match in matches(reader, pattern, first):
        if match.line > last:
            break
        print_text(f"{paint(f'{match.line}:', 'dim')}{match.text}")
        code = 0
    return code
