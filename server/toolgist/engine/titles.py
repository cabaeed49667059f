"""The words that stand for a run in a list: its title, and its last lines so far."""

from collections.abc import Callable

from toolgist.core.request import Request
from toolgist.engine.workspace import Workspace
from toolgist.present.inline import INLINE_CHARS
from toolgist.store.record import Record
from toolgist.text.clip import clip, tail
from toolgist.text.lines import one_line

__all__ = ["live_tail", "title", "title_of"]

_TITLE_CHARS = 200
_MASKED_CHARS = 8192
"""A text is masked before it is clipped, and this much covers any secret in view."""
_SUBJECTS = ("pattern", "query", "name", "url", "path", "id")
"""The arguments that say best what a call is about, the best first."""


def title_of(request: Request, safe: Callable[[str], str]) -> str:
    """The command as it was typed; for another tool, its name and its main argument."""
    values = [*map(request.arguments.get, _SUBJECTS), *request.arguments.values()]
    lines = (value for value in values if isinstance(value, str) and "\n" not in value.strip())
    subject = next(filter(None, lines), "")
    return title(request.command or f"{request.called_as} {subject[:_MASKED_CHARS]}", safe)


def live_tail(workspace: Workspace, record: Record, last_lines: bytes) -> str:
    text = workspace.model_renderer(record.details).render(last_lines)
    return tail("\n".join(text.rstrip("\n").split("\n")[-3:]), INLINE_CHARS)


def title(text: str, safe: Callable[[str], str]) -> str:
    return clip(one_line(safe(text[:_MASKED_CHARS])), _TITLE_CHARS)
