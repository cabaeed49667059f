"""Lines that the last passing run of a command printed too, which are rarely why it now fails."""

import re

from toolgist.core.subject import Subject
from toolgist.summarize.lines.prefixes import peel
from toolgist.summarize.lines.transcript import Transcript

__all__ = ["familiar_lines"]

_NUMBER = re.compile(r"\d[\da-fx]*")


def familiar_lines(subject: Subject, transcript: Transcript) -> frozenset[int]:
    """Their numbers in this output. Times and counts may differ."""
    passing = subject.earlier.last_passing() if subject.earlier and subject.failed else None
    if passing is None:
        return frozenset()
    seen = set(_without_figures(peel(passing.lines)[0]))
    lines = zip(transcript.output.numbers, _without_figures(transcript.lines), strict=False)
    return frozenset(number for number, line in lines if line in seen)


def _without_figures(lines: list[str]) -> list[str]:
    return _NUMBER.sub("0", "\n".join(lines)).split("\n")
