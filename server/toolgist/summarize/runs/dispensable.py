"""The lines of a test run, build or install whose loss is known to lose nothing.

An output that an agent would show whole is replaced only if no other line is left out. So a line
must have the exact form in which a recognised tool reports progress, unlike those of `noise.py`,
which only have to be worth less than the rest.
"""

import re
from collections.abc import Sequence
from functools import cached_property

from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.runs.causes import Cause
from toolgist.summarize.runs.reading import RunReading

__all__ = ["Dispensable"]

_TICK = r" *[✓✔√] \S.*"
_CARGO = r" +(?:Compiling|Checking|Downloaded|Fresh) [\w-]+ v\d\S*(?: \(\S+\))?"
_C_BUILD = (
    r"\[ *\d+(?:%|/\d+)\] (?:Building \w+ object|Linking \w+ [a-z ]+|Built target) \S+"
    r"|(?:\S*[/-])?(?:cc|gcc|g\+\+|c\+\+|clang(?:\+\+)?) (?:\S+ +)*?-c \S.*"
)
_PIP = (
    r"Collecting \S+(?: \(from .+\))?|Requirement already satisfied: \S+ in .+"
    r"| +(?:Downloading|Using cached) \S+ \([\d.]+ \w+\)|(?:Downloading|Using cached) \S+\.whl .+"
    r"| +[━╸╺ ]+ [\d./]+ \w+ .+"
)
_PROGRESS = {
    "pytest": r"\S+\.py::[^\s\[]+(?:\[.*\])? PASSED(?: +\[ *\d+%\])?"
    r"|\[gw\d+\] \[ *\d+%\] PASSED \S+\.py::.+|(?:\S+\.py )?\.+ +\[ *\d+%\]",
    "unittest": r"\w+ \([\w.]+\) \.\.\. ok",
    "jest": rf"{_TICK}| ?PASS +\S+(?: \([\d.]+ m?s\))?",
    "vitest": _TICK,
    "mocha": _TICK,
    "node-test": rf"{_TICK}| *(?:# Subtest: .+|ok \d+ - [^#]+|---|\.\.\.|duration_ms: [\d.]+)",
    "cargo-test": rf"{_CARGO}|test \S+(?: - .+)? \.\.\. ok",
    "nextest": rf"{_CARGO}| +PASS \[ *[\d.]+s\] .+",
    "rustc": _CARGO,
    "go-test": r"=== (?:RUN|PAUSE|CONT) +\S+| *--- PASS: \S+ \([\d.]+s\)"
    r"|ok  \t\S+\t(?:[\d.]+s|\(cached\))|\?   \t\S+\t\[no test files\]|go: downloading \S+ \S+",
    "maven": r"(?:\[INFO\] )?(?:Download(?:ing|ed) from \S+: .+|Running [\w.$]+"
    r"|Tests run: \d+, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: .+)",
    "gradle": r"> Task \S+ (?:UP-TO-DATE|NO-SOURCE|FROM-CACHE)|\S.* > .+ PASSED",
    "ctest": rf"{_C_BUILD}| +Start +\d+: \S+| *\d+/\d+ Test +#\d+: \S+ \.+ +Passed +[\d.]+ sec",
    "cc": _C_BUILD,
    "cmake": _C_BUILD,
    "make": _C_BUILD,
    "pip": _PIP,
}


class Dispensable:
    """Holds output line numbers, for `Summary.dispensable`. The output must be complete."""

    def __init__(
        self, transcript: Transcript, reading: RunReading, causes: Sequence[Cause]
    ) -> None:
        self._transcript, self._reading, self._causes = transcript, reading, causes

    def __contains__(self, number: object) -> bool:
        return number in self._numbers

    @cached_property
    def _numbers(self) -> set[int]:
        reading, lines = self._reading, self._transcript.lines
        forms = [_PROGRESS[report.name] for report in reading.reports if report.name in _PROGRESS]
        progress = re.compile("|".join([*forms, ""]))
        found = {index for index, line in enumerate(lines) if progress.fullmatch(line)}
        found -= {index for problem in reading.known for index in problem.span if lines[index]}
        found -= {i for report in reading.reports for asked in report.requested for i in asked}
        known = set(reading.known)
        for cause in self._causes:
            # A further report of one cause keeps its own title, and each line that is new in it.
            said = {lines[index] for index in cause.problem.span}
            for problem in filter(known.__contains__, cause.problems[1:]):
                own = {problem.span.start, *problem.core, *problem.printed}
                found.update(i for i in problem.span if lines[i] in said and i not in own)
        return {index + 1 for index in found}
