"""A child process together with all that it starts, for this platform."""

import os
import sys

if sys.platform == "win32":
    from toolgist.system import windows as _system
else:
    from toolgist.system import posix as _system

__all__ = [
    "HAS_TERMINALS",
    "MAX_LINE_BYTES",
    "ProcessGroup",
    "is_alive",
    "make_blocking",
    "open_named_pipe",
    "readable",
    "reader_is_gone",
]

HAS_TERMINALS = sys.platform != "win32"
"""And named pipes, which sessions need."""
MAX_LINE_BYTES = 4095 if sys.platform == "linux" else 1023
"""A terminal drops the rest of a longer line, unless its program reads key by key."""
ProcessGroup = _system.ProcessGroup
is_alive, reader_is_gone = _system.is_alive, _system.reader_is_gone
open_named_pipe, readable = _system.open_named_pipe, _system.readable


def make_blocking(*descriptors: int) -> None:
    if sys.platform != "win32":
        for descriptor in descriptors:
            os.set_blocking(descriptor, True)
