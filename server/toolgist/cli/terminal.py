"""Prints and asks, with colour and live progress on a terminal and neither in a pipe."""

import contextlib
import json
import os
import sys
import threading
from collections.abc import Callable, Iterator

from toolgist.core.cancellation import Cancellation
from toolgist.text.lines import count_of
from toolgist.text.notices import MARK
from toolgist_protocol import ToolProgress, ToolResult, to_wire

__all__ = [
    "ask_on_terminal",
    "is_terminal",
    "live_progress",
    "paint",
    "print_result",
    "print_text",
    "warn",
    "warn_if_typed",
]

_CODES = {"bold": "1", "dim": "2", "red": "1;31", "green": "32", "yellow": "33", "cyan": "36"}
_ERASE_LINE = "\r\x1b[K"
_REDRAW_SECONDS = 0.1


def paint(text: str, style: str) -> str:
    has_colour = is_terminal(sys.stdout.fileno()) and not os.environ.get("NO_COLOR")
    return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if has_colour and style else text


def print_text(text: str) -> None:
    """In UTF-8, whatever the locale says."""
    sys.stdout.buffer.write(text.removesuffix("\n").encode(errors="replace") + b"\n")


def warn(message: str) -> None:
    print(f"toolgist: {message}", file=sys.stderr)


def warn_if_typed(message: str) -> None:
    """For a person at a terminal, to whom waiting for input would look like a hang."""
    if sys.stdin.isatty():
        warn(message)


def ask_on_terminal(question: str, cancellation: Cancellation) -> bool:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        warn('the permission is "ask", and there is no terminal to ask on')
        return False
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    # On a thread, because an interrupt only cancels the call and would not end the read.
    answers: list[bytes] = []
    reading = threading.Thread(target=lambda: answers.append(os.read(0, 1024)), daemon=True)
    reading.start()
    while reading.is_alive() and not cancellation.cancelled:
        reading.join(_REDRAW_SECONDS)
    return any(answer.strip().lower() in (b"y", b"yes") for answer in answers)


def print_result(result: ToolResult, *, as_json: bool) -> None:
    if as_json:
        return print_text(json.dumps(to_wire(result), ensure_ascii=False))
    text = MARK.sub(lambda mark: paint(mark[0], "dim"), result.llm_content)
    verdict, newline, rest = text.partition("\n")
    print_text(text if result.success else paint(verdict, "red") + newline + rest)
    if result.omitted and result.id in result.llm_content and is_terminal(sys.stdout.fileno()):
        print_text(paint(f"All of it: toolgist show {result.id}", "dim"))
    return None


@contextlib.contextmanager
def live_progress(progress: Callable[[], ToolProgress | None]) -> Iterator[None]:
    if not (is_terminal(sys.stdout.fileno()) and is_terminal(sys.stderr.fileno())):
        yield
        return
    done = threading.Event()

    def redraw() -> None:
        while not done.wait(_REDRAW_SECONDS):
            if now := progress():
                last_line = " ".join(now.tail.rpartition("\n")[2].split())
                status = f"{count_of(now.lines, 'line')}  {last_line}"
                # With wrapping off, the terminal cuts the line: it knows how wide characters are.
                print(f"{_ERASE_LINE}\x1b[?7l{status}\x1b[?7h", end="", file=sys.stderr, flush=True)
        print(_ERASE_LINE, end="", file=sys.stderr, flush=True)

    thread = threading.Thread(target=redraw, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def is_terminal(descriptor: int) -> bool:
    return os.isatty(descriptor) and os.environ.get("TERM") != "dumb"
