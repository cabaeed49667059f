"""The adapter's side of `templates/watch.sh`, for agents whose shell runs inside a script of ours.

The adapter runs beside the command, never between it and the agent. It reads the exit code from
its standard input, and the script waits until it closes its standard output. It starts a session
of its own, because an agent stops a command by its group, and that run is to be recorded too.
"""

import os
import select
import time

from toolgist.agents.call import HostCall
from toolgist.agents.gate import silence

__all__ = ["AGENT_OUTPUT", "has_ended", "release_agent", "write_all"]

AGENT_OUTPUT = 3
"""The descriptor from which the agent takes the result."""
_STARTED = time.monotonic()
"""The script starts the adapter and the command together."""


def has_ended(call: HostCall, seconds: float | None) -> bool:
    """Waits that long for the command's end, and notes in `call` when and how it ended."""
    is_ready = select.select([0], [], [], seconds)[0]
    call.seconds = time.monotonic() - _STARTED
    if not is_ready:
        return False
    code = os.read(0, 16)
    call.exit_code, call.is_stopped = int(code) if code else None, not code
    return True


def release_agent() -> None:
    silence(AGENT_OUTPUT, 1)


def write_all(data: bytes) -> None:
    with open(AGENT_OUTPUT, "wb", closefd=False) as output:
        output.write(data)
