"""The `toolgist` command."""

import gc
import importlib
import logging
import os
import sys
from collections.abc import Sequence
from types import ModuleType
from typing import NoReturn

from toolgist.cli.parser import build_parser

__all__ = ["main"]

_BROKEN_PIPE, _INTERRUPTED = 141, 130
_OBJECTS_PER_COLLECTION = 20_000
"""The summarizers are imported later, and with Python's 700 a fifth of that time is collecting."""


def main(argv: Sequence[str] | None = None) -> NoReturn:
    parser = build_parser()
    if not (sys.argv[1:] if argv is None else argv):
        parser.exit(2, parser.format_help())
    options = parser.parse_args(argv)
    if options.subcommand == "help":
        parser.parse_args([options.topic, "--help"] if options.topic else ["--help"])
    logging.basicConfig(format="toolgist: %(levelname)s: %(message)s", level=logging.ERROR)
    logging.getLogger("toolgist").setLevel(options.log_level.upper())
    # Python has no stream for a descriptor that was closed.
    sys.stdin = sys.stdin or open(os.devnull)  # noqa: SIM115
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: SIM115
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    try:
        _check_working_folder()
        code = _load(options.subcommand).main(options)
        sys.stdout.flush()
    except BrokenPipeError:
        code = _BROKEN_PIPE
    except OSError as error:  # A full disk under a redirection, for one.
        print(f"toolgist: {error}", file=sys.stderr)
        code = 1
    except KeyboardInterrupt:
        code = _INTERRUPTED
    sys.stderr.flush()
    os._exit(code)  # All is saved by now, and a worker that is still busy must not hold us up.


def _check_working_folder() -> None:
    try:
        os.getcwd()
    except FileNotFoundError:
        raise OSError("the working folder has been deleted") from None


def _load(subcommand: str) -> ModuleType:
    # Imports make many objects and no garbage, so collecting during or among them is wasted.
    gc.disable()
    try:
        return importlib.import_module(f"{__package__}.{subcommand}")
    finally:
        gc.freeze()
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        gc.enable()
