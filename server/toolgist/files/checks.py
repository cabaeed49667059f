"""What is checked before a change is made: whether it loses text, or breaks the syntax."""

import ast
import json
import re
import tomllib
from collections import Counter
from collections.abc import Callable

from toolgist.code.syntax import error_lines
from toolgist.files.diff import Diff
from toolgist.files.errors import FileError
from toolgist.files.splices import with_lf
from toolgist.text.clip import clip
from toolgist.text.notices import MARK, MASK
from toolgist.text.terminal import PICTURES

__all__ = ["refuse_losses", "syntax_warning"]

_MAX_STRICT_CHARS = 1 << 20
# There is no grammar for two of these, and Python's lets wrong indentation pass.
_STRICT_PARSERS: dict[str, Callable[[str], object]] = {
    "py": ast.parse,
    "json": json.loads,
    "toml": tomllib.loads,
}
_QUOTED_CHARS = 120
_MIN_ELIDED_LINES = 3
_DOTS = r"(?:\.\.\.|…)"
_ADDED_COMMENT = re.compile(rf"(?m)^\+[ \t]*((?:[#;%(\[]|//|\{{?/\*|<!--|--|{_DOTS}).{{0,160}})$")
_OLD_TEXT = r"(?:rest|remainder|remaining|existing|previous|original|other)"
_THINGS = r"(?:code|file|class|method|function|content|import|implementation|line|test|logic)"
_AS_BEFORE = (
    r"(?:unchanged|omitted|as before|as is|(?:remains?|stays?|are|is) the same|go(?:es)? here)"
)
_PLACEHOLDER = re.compile(
    rf"(?i)^\W*(?:keep |the )*{_OLD_TEXT}\b(?:.*{_DOTS}|.*\b{_AS_BEFORE}\W*$)"
    rf"|^\W*(?:keep |the )*{_OLD_TEXT}(?: of)?(?: the)? {_THINGS}(?:e?s)?(?: here)?\W*$"
    rf"|{_DOTS}.*\b(?:{_OLD_TEXT}|{_AS_BEFORE}|same|more|truncated|snip)\b"
    rf"|^\W*(?:\w+ ){{0,3}}(?:unchanged|same as before|omitted for brevity|no changes)(?: \w+)?\W*$"
    rf"|^\s*(?:#|//|/\*|<!--|--)\s*{_DOTS}\W*$"
)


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


def refuse_losses(name: str, old: str, new: str, diff: Diff) -> None:
    """Raises `FileError` for a change that seems to drop text by mistake."""
    _refuse_marks(old, new)
    if diff.removed >= _MIN_ELIDED_LINES and (placeholder := _new_placeholder(old, diff.hunks)):
        raise FileError(
            f"was not changed: {placeholder!r} seems to stand for text that was left out, and"
            f" {diff.removed} lines would be lost. Send them all, change only a part with"
            " file_edit, or use `force`"
        )
    is_notebook = name.lower().endswith(".ipynb") and not _error_line(json.loads, old)
    if is_notebook and _error_line(json.loads, new):
        raise FileError(
            "was not changed: a notebook is JSON, and this would not be. file_read with `offset`"
            " shows the JSON; `force` writes it all the same"
        )


def _refuse_marks(old: str, new: str) -> None:
    """A model that writes back what it was shown would put a mark in place of what it stood for."""
    for hidden, picture in PICTURES.items():
        if new.count(picture) > old.count(picture) and hidden in with_lf(old):
            raise FileError(
                f"was not changed: {picture} is only how its {hidden!r} is shown. Send that"
                " character, or use `force` to write the symbol"
            )
    marks = Counter(MARK.findall(new))
    if marks and (brought_in := marks - Counter(MARK.findall(old))):
        mark = next(iter(brought_in))
        kind, meaning = ("mask", "a secret") if mark == MASK else ("notice", "text left out")
        raise FileError(
            f"was not changed: the new text holds the toolgist {kind} {clip(mark, _QUOTED_CHARS)},"
            f" which stands for {meaning}. Change only the text round it, with file_edit, or use"
            " `force` to write it as it is"
        )


def _new_placeholder(old: str, diff: str) -> str | None:
    """The first new line such as `# ... rest unchanged ...`, which stands for code."""
    for match in _ADDED_COMMENT.finditer(diff):
        line = match[1].strip()
        if _PLACEHOLDER.search(line) and line not in old:
            return line
    return None
