"""The bodies of PEM, OpenSSH, PGP and PuTTY private keys.

A key's lines may stand behind a prefix (a diff's sign, a line number, indentation) or in quotes,
and a text may hold only its start or its end. Code that merely names the armour has no body.
"""

import re
from collections.abc import Iterator

from toolgist.text.secrets.rule import Rule, Span

__all__ = ["PRIVATE_KEYS", "key_lines", "open_key"]

_ARMOUR = r"---- ?(?:BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-----?|Private-Lines: \d+"
_BASE64 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="
_ON_ONE_LINE = rb"(?:[A-Za-z0-9+/=:, ]|\\+[nr/]|-(?!-))*+"
_HEADER = rb"(?:Proc-Type|DEK-Info|Version|Comment): "
_FULL_LINE_BYTES = 20
_MAX_LINE_BYTES = 8192
_MAX_OTHER_LINES = 4
"""Blank lines and headers, before the body starts."""


def key_lines(text: str) -> list[str]:
    """The lines of the keys in `text` that are long enough to be known again elsewhere."""
    if "PRIVATE KEY" not in text and "Private-Lines" not in text:
        return []
    data = text.encode(errors="replace")
    spans = _bodies(data, (match.span() for match in re.finditer(_ARMOUR.encode(), data)))
    return [data[start:end].decode() for start, end in spans if end - start >= _FULL_LINE_BYTES]


def open_key(before: bytes) -> int | None:
    """Where the line starts on which a key began that `before` does not see the end of."""
    start = max(before.rfind(b"PRIVATE KEY"), before.rfind(b"Private-Lines"))
    if start < 0 or b"END " in before[max(0, start - 20) : start]:
        return None
    return before.rfind(b"\n", 0, start) + 1


def _bodies(data: bytes, armours: Iterator[Span]) -> Iterator[Span]:
    done = 0
    for start, end in armours:
        if b"END " in data[start:end]:
            spans = list(_body_before(data, start, done))[::-1]
        else:
            spans = list(_body_after(data, end))
        in_diff = data[max(0, start - 3) : start].rstrip(b"-") in (b"\n+", b"+")
        for first, last in spans:
            has_sign = in_diff and data[first - 1 : first + 1] == b"\n+"
            yield first + 1 if has_sign else first, last
        done = max([end, *(last for _, last in spans)])


def _body_after(data: bytes, position: int) -> Iterator[Span]:
    rest = re.compile(_ON_ONE_LINE).match(data, position)
    if rest and re.search(rb"[A-Za-z0-9+/]{%d}" % _FULL_LINE_BYTES, rest[0]):
        yield rest.span()
    position = data.find(b"\n", position, (rest.end() if rest else position) + 16) + 1
    others, has_started = 0, False
    while 0 < position < len(data):
        line = data[position : position + _MAX_LINE_BYTES].partition(b"\n")[0]
        start, end = _base64_ending(line)
        if b"PRIVATE KEY" in line:
            return
        if end - start >= _FULL_LINE_BYTES and not re.search(_HEADER, line):
            has_started = True
        elif has_started:
            # The last line is shorter. Its length is even, but for a diff's sign.
            if end - start >= 2 and ((end - start) % 2 == 0 or line.startswith(b"+")):
                yield position + start, position + end
            return
        elif (others := others + 1) > _MAX_OTHER_LINES or not _is_filler(line):
            return
        if has_started:
            yield position + start, position + end
        position += len(line) + 1


def _body_before(data: bytes, position: int, floor: int) -> Iterator[Span]:
    """Goes upwards from the last line of a key whose first line is not in the text."""
    position = data.rfind(b"\n", floor, position)
    last: list[Span] | None = None
    while position > floor:
        line_start = max(floor, data.rfind(b"\n", floor, position) + 1)
        start, end = _base64_ending(data[line_start:position])
        span = (line_start + start, line_start + end)
        if end - start >= _FULL_LINE_BYTES:
            yield from [*(last or []), span]
            last = []
        elif last is None and end > start:
            last = [span]  # Secret only below a full line.
        else:
            return
        position = line_start - 1


def _base64_ending(line: bytes) -> Span:
    """The base64 at the end of a line, or of the string literal that ends it."""
    content = line.rstrip(b" \t\r")
    if content.rstrip(b" ,;+\\)").endswith((b'"', b"'", b"`")):
        content = content.rstrip(b" ,;+\\)")[:-1]
    content = content.removesuffix(b"\\").removesuffix(b"\\n").removesuffix(b"\\r")
    return len(content.rstrip(_BASE64)), len(content)


def _is_filler(line: bytes) -> bool:
    return bool(re.search(_HEADER, line)) or not line.rstrip()[-1:].isalpha()


PRIVATE_KEYS = Rule(_ARMOUR, _bodies)
