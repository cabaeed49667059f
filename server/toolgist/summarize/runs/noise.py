"""The lines that are understood to say nothing new. All others are shown while there is room."""

from collections.abc import Sequence
from functools import cached_property
from itertools import filterfalse, islice

from toolgist.summarize.lines.kinds import Kind
from toolgist.summarize.lines.places import in_library
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import quotes_source
from toolgist.summarize.runs.causes import Cause
from toolgist.summarize.runs.reading import RunReading
from toolgist.text.stamps import unstamped

__all__ = ["Noise"]

_REASONS = {
    Kind.BLANK: "blank",
    Kind.NOISE: "decoration, or stock advice",
    Kind.PROGRESS: "progress, or a passing test",
    Kind.DEBUG: "one of many debugging lines",
    Kind.LIBRARY: "a library's frame",
}
_VERDICTS = (Kind.TITLE, Kind.TOTAL, Kind.ECHO)
_END_LINES = 2000
"""No budget has room for more lines from one end."""
_MANY_USES = 8
_NESTED_SUITES = 5
_SUITE_TESTS = 20
_FEW_PRINTS = 15
_SHORT_SCRIPT_CHARS = 5000
_NAMES = 100
_SHORT_CHARS = 20
_FEW_COPIES, _MANY_COPIES = 4, 20


class Noise:
    """Holds output line numbers, for `Summary.noise`. A line is judged when it is asked about."""

    def __init__(self, transcript: Transcript, reading: RunReading, main: Sequence[Cause]) -> None:
        self._transcript, self._reading = transcript, reading
        self._is_thorough = reading.scope.policy.is_thorough
        # A few tests may be run for what they print, but a whole suite is run for its verdict.
        passed = sum(report.data.get("passed", 0) for report in reading.reports)
        # So may a script, and then its crash does not make the rest worthless.
        is_script = not (reading.reports or reading.scope.title or reading.is_lint)
        is_short_script = is_script and transcript.output.total_chars <= _SHORT_SCRIPT_CHARS
        has_cause = reading.has_strong_problem and not is_short_script
        self._has_answer = has_cause if reading.failed else passed >= _SUITE_TESTS
        self._runs = [report.run for report in reading.reports if report.accounted]
        self._quoted = {index for cause in main for index in cause.problem.span}
        repeats = [p for cause in main for p in (*cause.problems[1:], *cause.unshown)]
        repeats += [problem for problem in reading.dismissed if problem.verbatim]
        self._repeats = {index for problem in repeats for index in (*problem.span, *problem.core)}
        self._names = {problem.name for problem in reading.known[:_NAMES] if problem.name}
        indexes = range(len(transcript.lines))
        self._ends = [*indexes[:_END_LINES], *indexes[_END_LINES:][-_END_LINES:]]
        # The packer would fill the room with stamps, so `other_lines` offers such lines without.
        last = transcript.output.lines[-1] if reading.reports else ""
        is_stamped = reading.scope.title or unstamped(last) != last
        self._near_an_end: dict[object, int] = {
            transcript.output.numbers[index]: index for index in self._ends if not is_stamped
        }

    def __contains__(self, number: object) -> bool:
        return number not in self._near_an_end or bool(self.reason(self._near_an_end[number]))

    def reason(self, index: int) -> str:
        """Why the line is noise; empty if it is not."""
        if any(index in run for run in self._chatty_runs) and index not in self._quoted:
            return self._reason(index) or "among the many lines that a passing suite printed"
        return self._reason(index)

    @cached_property
    def _chatty_runs(self) -> list[range]:
        def is_chatty(run: range) -> bool:
            printed = filterfalse(self._reason, run[-_END_LINES:])
            return next(islice(printed, _FEW_PRINTS, None), None) is not None

        suites = self._runs if self._has_answer and not self._reading.failed else ()
        return list(filter(is_chatty, suites))

    def _reason(self, index: int) -> str:
        transcript, reading, text = self._transcript, self._reading, self._transcript.lines[index]
        is_quoted, is_common = index in self._quoted, transcript.uses(index) >= _MANY_USES
        if index in self._repeats and not is_quoted:
            return "a repeat of a problem that is counted"
        is_routine = is_common and (not self._is_thorough or transcript.is_routine(index))
        if self._has_answer and is_routine and not is_quoted:
            return "one of many like lines, where the answer is elsewhere"
        kind = transcript.kind(index - 1 if quotes_source(transcript, index) else index)
        points = is_quoted and "^" in text and transcript.kind(index - 1) is Kind.SOURCE
        # A lone debugging line was put there to be read.
        if kind in _REASONS and not points and (is_common or kind is not Kind.DEBUG):
            return _REASONS[kind]
        if self._has_answer and in_library(text) and not self._is_thorough:
            return "about a library's code"
        if is_quoted or (self._is_thorough and reading.explained):
            return ""
        if self._has_answer and kind in (Kind.SOURCE, Kind.FRAME):
            return "the code or the trace of a lesser problem"
        if text.strip() in reading.known_texts or any(name in text for name in self._names):
            return "a second mention of a failure"
        if any(index in run for run in self._runs):
            if kind in _VERDICTS:
                return "a verdict that the headline counts"
            if self._heads_passing_tests(index):
                return "the title of passing tests"
        copies = self._copies.get(self._key(index), [index])
        if self._has_answer:
            is_repeat = index != copies[-1] or (
                len(copies) >= _FEW_COPIES and not self._is_thorough
            )
        else:  # In a tree or a document, a line may well stand in several places.
            is_many = reading.failed or len(copies) >= _MANY_COPIES
            is_repeat = is_many and index != copies[-1] and len(text) > _SHORT_CHARS
        return "a repeated line" if is_repeat else ""

    def _key(self, index: int) -> bytes:
        """Figures tell lines apart only where they may be the answer."""
        figures = b"0123456789" if self._has_answer else b""
        return self._transcript.lines[index].encode(errors="replace").translate(None, figures)

    @cached_property
    def _copies(self) -> dict[bytes, list[int]]:
        copies: dict[bytes, list[int]] = {}
        for index in self._ends:
            copies.setdefault(self._key(index), []).append(index)
        return copies

    def _heads_passing_tests(self, index: int) -> bool:
        transcript = self._transcript
        for below in range(index + 1, len(transcript.lines))[:_NESTED_SUITES]:
            if transcript.indent(below) <= transcript.indent(below - 1):
                break
            if transcript.kind(below) in (Kind.PROGRESS, Kind.TITLE):
                return True
        return False
