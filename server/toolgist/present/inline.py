"""The `→` call line and the `←` inline view, for a person."""

from collections.abc import Callable, Sequence
from typing import Any

from toolgist.text.clip import clip, head, shorten
from toolgist.text.compact import compact_json
from toolgist.text.lines import count_of, first_lines, one_line
from toolgist.text.notices import NO_OUTPUT
from toolgist_protocol import ToolProgress

__all__ = ["INLINE_CHARS", "call_line", "inline_text", "inline_view", "progress_line"]

INLINE_LINES = 3
INLINE_CHARS = 400
_CALL_CHARS = 400
_PROGRESS_CHARS = 100
_MASKED_CHARS = 8192
"""How much of an argument is masked before it is clipped: enough for any secret in view."""


def call_line(
    tool: str, arguments: Any, safe: Callable[[str], str], chars: int = _CALL_CHARS
) -> str:
    def show(value: Any) -> str:
        if isinstance(value, str):
            # Masked before quoting, which would disguise a secret with a quote or newline in it.
            return _json(clip(safe(value[:_MASKED_CHARS]), chars // 2))
        return clip(safe(_json(value)[:_MASKED_CHARS]), chars // 2)

    if not arguments:
        return f"→ {tool}"
    if not isinstance(arguments, dict):
        return f"→ {tool}: {show(arguments)}"
    shown = list(arguments.items())[:20]
    listed = ", ".join(f"{one_line(safe(name[:100]))}={show(value)}" for name, value in shown)
    return f"→ {tool}: {clip(listed, chars)}"


def progress_line(progress: ToolProgress) -> str:
    last_line = progress.tail.rpartition("\n")[2]
    return clip(f"{count_of(progress.lines, 'line')}: {last_line}", _PROGRESS_CHARS)


def inline_view(tool: str, error: str | None, text: str, failure_lines: Sequence[str]) -> str:
    """`text` for a success; for a failure, the error and `failure_lines`."""
    return _inline_failure(tool, error, failure_lines) if error else inline_text(tool, text)


def inline_text(tool: str, text: str) -> str:
    if not text:
        return f"← {tool}: {NO_OUTPUT}"
    text = text.removesuffix("\n")
    shown = first_lines(head(text, INLINE_CHARS), INLINE_LINES)
    if shown.count("\n") == INLINE_LINES:
        shown = shown[:-1]
    return f"← {tool}: {shown}{'' if shown == text else '...'}"


def _inline_failure(tool: str, error: str, failure_lines: Sequence[str]) -> str:
    """The longest lines give way to the others."""
    others = [
        line for line in dict.fromkeys(map(one_line, failure_lines)) if line not in ("", error)
    ]
    lines = [f"[error] {error}", *others][:INLINE_LINES]
    room = INLINE_CHARS - (len(lines) - 1)
    by_length = sorted(range(len(lines)), key=lambda index: len(lines[index]))
    for done, index in enumerate(by_length):
        lines[index] = shorten(lines[index], room // (len(lines) - done))
        room -= len(lines[index])
    return f"← {tool}: " + "\n".join(lines)


def _json(value: Any) -> str:
    try:
        return compact_json(value)
    except (RecursionError, ValueError):
        return "…"
