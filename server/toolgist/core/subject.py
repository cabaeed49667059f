"""What a summarizer is given."""

import bisect
import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from attrs import field, frozen

from toolgist.text.lines import split_lines
from toolgist_protocol import Finding, Status

__all__ = ["MAX_LINE_CHARS", "EarlierRuns", "Excerpt", "Subject"]

MAX_LINE_CHARS = 1000
"""Longer lines reach a summarizer shortened, so that no pattern can hang on one."""


@frozen(kw_only=True)
class Excerpt:
    """An output's lines, cleaned and masked.

    Of a large output it holds the start, the end and the surroundings of alarming lines, so a
    summarizer that counts lines must check `complete` before it calls the count a total.
    """

    lines: Sequence[str]
    numbers: Sequence[int]
    """The line number in the output of each of `lines`, ascending."""
    total_lines: int
    total_chars: int
    text: str | None = None
    """The whole output with no line shortened, unless it is large."""
    shortened: frozenset[int] = frozenset()
    """The numbers of the lines that were longer than `MAX_LINE_CHARS`."""

    @property
    def complete(self) -> bool:
        return self.text is not None

    def line(self, number: int) -> str | None:
        index = bisect.bisect_left(self.numbers, number)
        held = index < len(self.numbers) and self.numbers[index] == number
        return self.lines[index] if held else None

    def whole_line(self, number: int) -> str | None:
        """The line before it was shortened, if that is at hand."""
        if number not in self.shortened:
            return self.line(number)
        return self._whole_lines[number - 1] if self.complete else None

    @functools.cached_property
    def _whole_lines(self) -> list[str]:
        return split_lines(self.text or "")


@frozen(kw_only=True)
class EarlierRuns:
    """What the same command did before, in the same folder."""

    last_failed: bool
    last_findings: Sequence[Finding] | None
    """Those of the last run; `None` where it had too many to keep."""
    last_passing: Callable[[], Excerpt | None]
    """Loads the output of the last run that passed."""


@frozen(kw_only=True)
class Subject:
    tool: str
    """Its main name, whichever one was called."""
    output: Excerpt
    arguments: Mapping[str, Any] = field(factory=dict)
    command: str = ""
    status: Status = "ok"
    exit_code: int | None = None
    intent: str = ""
    facts: object = None
    """What the tool knows beyond its output, as a type that one summarizer declares."""
    earlier: EarlierRuns | None = None
    check: Callable[[], None] = lambda: None
    """Raises once the call is cancelled. Call it now and then during long work."""

    @property
    def failed(self) -> bool:
        return self.status not in ("ok", "running")
