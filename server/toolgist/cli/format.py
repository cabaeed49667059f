"""`toolgist format`."""

import gc
import itertools
import re
import shutil
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from toolgist.agents.promise import DEFAULTS
from toolgist.cli.setup import fail, open_engine
from toolgist.cli.terminal import print_result, print_text, warn_if_typed
from toolgist.cli.trial import call_of, print_trial
from toolgist.engine import Engine
from toolgist.store.errors import StoreError, UnknownResultError
from toolgist_protocol import FormatResultParams

__all__ = ["main"]

_READ_BYTES = 1 << 20
_NOT_LINES = re.compile(rb"\A\r|[\n\0\x1b]")
"""A redraw starts with its carriage return, or comes with escapes or among ordinary lines."""


def main(options: Namespace) -> int:
    if options.agent and options.explain:
        fail("--explain cannot be used with --agent")
    arguments = {"command": options.command} if options.command else {}
    if options.file == "-":
        warn_if_typed("reading the text from the terminal; end it with Ctrl-D, or name a FILE")
    try:
        source = sys.stdin.buffer if options.file == "-" else Path(options.file).open("rb")  # noqa: SIM115
    except OSError as error:
        fail(f"cannot read {options.file}: {error.strerror}")
    if options.agent:
        with source, tempfile.TemporaryFile() as copy, open_engine(options, DEFAULTS) as engine:
            shutil.copyfileobj(source, copy)
            copy.flush()
            command, code = options.command or "", options.exit_code or 0
            print_trial(
                options, engine, call_of(options, options.tool, command, copy.fileno(), code)
            )
        return 0
    params = FormatResultParams(
        tool=options.tool,
        arguments=arguments if options.file == "-" else {**arguments, "path": options.file},
        exit_code=options.exit_code,
        max_chars=options.max_chars,
        intent=options.intent,
    )
    with source, open_engine(options) as engine:
        # A short read has met the end, and a terminal would wait for a second one.
        first = source.read(_READ_BYTES)
        rest = iter(lambda: source.read(_READ_BYTES), b"") if len(first) == _READ_BYTES else ()
        if len(first) < _READ_BYTES:
            gc.disable()  # The process ends before its garbage could matter.
        chunks: Iterator[bytes] = itertools.chain([first], rest)
        if _has_cr_line_ends(first):
            chunks = (chunk.replace(b"\r", b"\n") for chunk in chunks)
        if options.explain:
            _explain(engine, params, chunks)
        else:
            print_result(engine.format(params, chunks), as_json=options.json)
    return 0


def _explain(engine: Engine, params: FormatResultParams, chunks: Iterator[bytes]) -> None:
    result = engine.format(params, chunks)
    print_text(result.llm_content + "\n\n")
    try:
        print_text(engine.results.explain(result.id, params.intent or ""))
    except (StoreError, UnknownResultError) as error:
        fail(f"cannot explain an output that is not stored: {error}")


def _has_cr_line_ends(start: bytes) -> bool:
    """As some spreadsheets save text. Taken for redraws, only the last line would show."""
    if b"\r" not in start or _NOT_LINES.search(start):
        return False
    return not all(b"%" in state for state in start.split(b"\r")[:-1])
