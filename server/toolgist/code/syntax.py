"""Where a text breaks its language's syntax."""

from toolgist.code.parse import parse

__all__ = ["error_lines"]


def error_lines(path: str, text: str) -> list[int] | None:
    """The lines on which errors start, ascending; `None` where the text cannot be parsed.

    A grammar also rejects some valid code (macros, the newest syntax), so only the errors that a
    change adds mean much.
    """
    parsed = parse(path, text)
    if parsed is None:
        return None
    last_line = text.count("\n") + (not text.endswith("\n"))
    lines = set()
    pending = [parsed.root] if parsed.root.has_error else []
    while pending:
        node = pending.pop()
        faulty = [child for child in node.children if child.has_error]
        # An error can wrap all that came before it; one within it is nearer to the cause.
        if not faulty:
            lines.add(min(node.start_point.row + 1, last_line))
        pending += faulty
    return sorted(lines)
