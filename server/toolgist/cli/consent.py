"""The permission "ask", on the command line."""

import os
import sys
import threading

from toolgist.cli.terminal import warn
from toolgist.core.cancellation import Cancellation
from toolgist.engine.consent import Question

__all__ = ["ask_on_terminal"]

_POLL_SECONDS = 0.05


def ask_on_terminal(question: Question, cancellation: Cancellation) -> bool:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        warn('the permission is "ask", and there is no terminal to ask on')
        return False
    print(f"{question.text} [y/N] ", end="", file=sys.stderr, flush=True)
    # On a thread, because an interrupt only cancels the call and would not end the read.
    answers: list[bytes] = []
    reading = threading.Thread(target=lambda: answers.append(os.read(0, 1024)), daemon=True)
    reading.start()
    while reading.is_alive() and not cancellation.cancelled:
        reading.join(_POLL_SECONDS)
    return any(answer.strip().lower() in (b"y", b"yes") for answer in answers)
