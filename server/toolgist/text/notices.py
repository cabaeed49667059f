"""The marks that toolgist puts into text, and how to know them again.

None looks like a code comment, since models write such notices back into files.
"""

import json
import re

__all__ = [
    "CHARS_GAP",
    "MARK",
    "MASK",
    "NO_OUTPUT",
    "call_text",
    "chars_gap",
    "is_notice",
    "lines_gap",
    "notice",
    "quote_notices",
]

NO_OUTPUT = "(no output)"
MASK = "[toolgist: masked]"
MARK = re.compile(
    r"\[toolgist: [^\]\n]{0,400}\]?|\[…(?:\+\d+|\d+(?:-\d+)?(?:: [^\]\n]{1,400})?)\]"
    r"|(?m:^\[(?:…|among them: [^\n]{1,800})\]$)"
)
"""Any notice, mask or gap mark. A bare `[…]` within a line is ordinary prose."""
CHARS_GAP = re.compile(r"\[…\+(\d{1,15})\]")


def notice(text: str) -> str:
    return f"[toolgist: {text}]"


def is_notice(line: str) -> bool:
    return line.startswith("[toolgist: ") and line.endswith("]") and not line.startswith(MASK)


def quote_notices(text: str) -> str:
    """For what a command printed or a site sent, so that none of it can pass for toolgist's own."""
    if "oolgist" not in text and "OOLGIST" not in text:
        return text
    return re.sub(r"(?i)\[(?= *+toolgist *+:)", "[quoted ", text)


def lines_gap(first: int, last: int, about: str = "") -> str:
    """Stands for lines of the stored output, by the numbers that `read_output` takes."""
    numbers = str(first) if first == last else f"{first}-{last}"
    return f"[…{numbers}: {about}]" if about else f"[…{numbers}]"


def chars_gap(count: int) -> str:
    """Stands for characters within one line."""
    return f"[…+{count}]" if count else ""


def call_text(tool: str, **arguments: object) -> str:
    """A call for the model to copy: `read_output(id="k3x9qa7m", offset=12)`."""
    given = (
        f"{name}={json.dumps(value, ensure_ascii=False)}"
        for name, value in arguments.items()
        if value is not None
    )
    return f"{tool}({', '.join(given)})"
