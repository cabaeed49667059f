"""Lines such as `# ... rest of the file unchanged ...`, which models write in place of code."""

import re

__all__ = ["new_placeholder"]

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


def new_placeholder(old: str, diff: str) -> str | None:
    """The first such line that `diff` adds, and that `old` does not have."""
    for match in _ADDED_COMMENT.finditer(diff):
        line = match[1].strip()
        if _PLACEHOLDER.search(line) and line not in old:
            return line
    return None
