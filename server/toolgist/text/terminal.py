"""Text that is safe to print: no escapes or control characters, and redraws at their last state."""

import re

__all__ = ["ESCAPE", "PICTURES", "clean", "strip_escapes"]

# No branch crosses a newline or a later ESC, so line numbers hold and matching is linear.
# Only sequences in real use are taken whole: a stray ESC must not eat the text after it.
ESCAPE = re.compile(
    r"\x1b(?:\[[0-?]*+(?: q|[!-/]*+[@-~]\x0f?)?"
    r"|[\]PX^_][^\x07\x1b\n]*+(?:\x07|\x1b\\)"
    r"|[#%()*+][0-~]|[78=>cDEHMNOZ\\]"
    r"|)"
)
PICTURES = {
    **{chr(code): chr(0x2400 + code) for code in range(0x20) if chr(code) not in "\t\n\f"},
    "\x7f": "␡",
    **{chr(code): f"<U+{code:04X}>" for code in range(0x80, 0xA0)},
}
"""How each control character is shown."""

_CONTROL = f"[{''.join(PICTURES)}]"
_NOT_IN_A_CONTROL = bytes(set(range(256)) - {character.encode()[0] for character in PICTURES})
_FOR_THE_TERMINAL = (
    r"\x9b[0-?]++[@-~]|[\x90\x9d][^\x07\x80-\x9f\n]*+[\x07\x9c]|[\x07\x0e\x0f\x7f-\x9f]"
)
"""Sequences in their 8-bit form, the bell and the shifts. Other controls may separate fields."""
_TO_LINE_START = re.compile(r"\x1b\[[01]?G|\r\x1b\[[02]?K|\x1b\[[12]K\r")
_BACKSPACES = re.compile("(\x08+)")
_PROGRESS = (
    r"(?<![^\s(\[|])\d[\d.]*+(?: ?%|[A-Za-z]{,3} ?/ ?\d[\d.]*+(?!/))|(?:\.\.\.|…|:)\s*$"
    r"|^\s*[|/\\*-](?:\s|$)|\s[|/\\-]\s*$|[=#]{3}|[\u2580-\u28ff]"
)
"""A percentage, a count out of a total, an unfinished message, a spinner or a bar."""
_DELIMITERS = (r"\t", r";\S", r"[^\d ],\S|\d,(?!\d{3}\b)\S")
"""A message has a space after its comma, unless that parts the thousands of a number."""
_SAMPLED_ROWS = 50
_CONTINUATION = r"""[,:;)\]'"\t]| [a-z]"""


def strip_escapes(text: str) -> str:
    return ESCAPE.sub("", text) if "\x1b" in text else text


def clean(text: str, *, redraws: bool = True) -> str:
    """`text` with no escape or control character, and every line at its own number.

    Without `redraws`, as for a file's content, every control is shown and none erases anything.
    """
    if "\x1b" in text:
        text = strip_escapes(_TO_LINE_START.sub("\r\r", text) if redraws else text)
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    if not text.encode(errors="surrogatepass").translate(None, _NOT_IN_A_CONTROL):
        return text
    if redraws:
        text = re.sub(_FOR_THE_TERMINAL, "", text)
        if "\r" in text or "\x08" in text:
            text = "\n".join(map(_last_state, text.split("\n")))
    return re.sub(_CONTROL, lambda control: PICTURES[control[0]], text)


def _last_state(line: str) -> str:
    if "\r" in line:
        states = line.rstrip("\r\t ").split("\r")
        if len(states) == 1 or _is_redrawn(states):
            line = line.split("\r")[len(states) - 1]
    if "\x08" not in line:
        return line
    shown: list[str] = []
    for part in _BACKSPACES.split(line):
        if part.startswith("\x08"):
            del shown[-len(part) :]
        else:
            shown.extend(part)
    return "".join(shown)


def _is_redrawn(states: list[str]) -> bool:
    """A carriage return may also be a line end that a script took for data: `ann\\r is missing`."""
    first, last = states[0], states[-1]
    if not all(map(str.strip, states)):  # The line was erased, or starts with a return.
        return True
    if _are_rows(states):
        return False
    if re.match(_CONTINUATION, last) and last[0] != first[0]:
        return False
    if len(states) == 2 and last[0].isalnum() and not re.search(r"[,;\t]", first):
        return True  # One message gives way to the next; rows of data have more parts.
    alike = (_opening(one) == _opening(other) for one, other in (states[:2], states[-2:]))
    return any(alike) or bool(re.search(_PROGRESS, first))


def _are_rows(states: list[str]) -> bool:
    """Whether they are delimited data, which some spreadsheets save with a return after a row."""
    return len(states) > 2 and any(
        all(re.search(delimiter, state) for state in states[:_SAMPLED_ROWS])
        for delimiter in _DELIMITERS
    )


def _opening(state: str) -> str:
    return re.sub(r"\d[\d.]*", "0", state.split(maxsplit=1)[0])
