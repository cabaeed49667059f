"""Tables whose rows end in a verdict, in words that are the tool's own."""

from collections import Counter

from toolgist.summarize.lines.kinds import Kind
from toolgist.summarize.lines.transcript import Transcript

__all__ = ["dissenting_rows"]

_REACH_LINES = 5000
_NOT_ROWS = (Kind.PROGRESS, Kind.NOISE, Kind.FRAME, Kind.LIBRARY)
_MIN_ROWS = 20
_MAX_DISSENT = 0.1


def dissenting_rows(transcript: Transcript, part: range) -> list[int]:
    """Where most lines end in one word, the few among them that end in another."""
    rows = {index: transcript.lines[index].split() for index in part[-_REACH_LINES:]}
    endings = Counter(fields[-1] for fields in rows.values() if len(fields) > 1)
    usual, count = endings.most_common(1)[0] if endings else ("", 0)
    if not usual.isalpha() or count < max(_MIN_ROWS, len(rows) / 2):
        return []

    def dissents(index: int, fields: list[str]) -> bool:
        if fields[-1:] == [usual]:
            return False
        beside = (rows.get(index + step, []) for step in (-1, 1))
        in_table = any(row[-1:] == [usual] and _columns(row) == _columns(fields) for row in beside)
        return in_table and transcript.kind(index) not in _NOT_ROWS

    found = [index for index, fields in rows.items() if dissents(index, fields)]
    return found if len(found) <= _MAX_DISSENT * count else []


def _columns(fields: list[str]) -> list[bool]:
    """Which of a row's fields are figures."""
    return [field[0].isdigit() for field in fields]
