"""Whether a change broke a file's syntax."""

import ast
import json
import re
from collections.abc import Callable

from toolgist.code.syntax import error_lines

__all__ = ["syntax_warning"]

_MAX_STRICT_CHARS = 1 << 20


def syntax_warning(name: str, old: str, new: str, changed_line: int) -> str | None:
    """Says nothing of errors that the file already had."""
    parse = _STRICT_PARSERS.get(name.rpartition(".")[2].lower())
    is_small = max(len(old), len(new)) <= _MAX_STRICT_CHARS
    if parse and is_small and (not old or _error_line(parse, old) is None):
        line = _error_line(parse, new)
    else:
        errors = error_lines(name, new) or []
        is_worse = errors and len(errors) > len(error_lines(name, old) or [])
        line = min(errors, key=lambda error: abs(error - changed_line)) if is_worse else None
    if line is None:
        return None
    return f"warning: this change seems to bring in a syntax error near line {line}"


def _error_line(parse: Callable[[str], object], text: str) -> int | None:
    try:
        parse(text)
    except (RecursionError, MemoryError):
        return None
    except (SyntaxError, ValueError) as error:
        named = re.search(r"at line (\d+)", str(error))  # tomllib has it only in its message.
        line: int | None = getattr(error, "lineno", None)
        return line or (int(named[1]) if named else text.rstrip().count("\n") + 1)
    return None


def _parse_toml(text: str) -> object:
    import tomllib

    return tomllib.loads(text)


# There is no grammar for two of these, and Python's lets wrong indentation pass.
_STRICT_PARSERS: dict[str, Callable[[str], object]] = {
    "py": ast.parse,
    "json": json.loads,
    "toml": _parse_toml,
}
