"""The lines that are understood to say nothing new. All others are shown while there is room."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, filterfalse, islice, takewhile

from toolgist.summarize.lines.kinds import Kind
from toolgist.summarize.lines.places import in_library
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import quotes_source
from toolgist.summarize.runs.causes import Cause, is_aside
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
_UNDERSTOOD = (Kind.NOISE, Kind.PROGRESS, Kind.LIBRARY, Kind.FRAME, Kind.SOURCE)
_VERDICTS = (Kind.TITLE, Kind.TOTAL, Kind.ECHO)
_END_LINES = 2000
"""No budget has room for more lines from one end."""
_MANY_USES = 8
_NESTED_SUITES = 5
_CLOSED_LINES, _CLOSED_CHARS = 2, 100
_END_CHARS, _END_CHARS_OF_A_FAILURE = 700, 250
"""So much of each end is shown even if it is routine."""
_ROUTINE_END_LINES, _SHORT_LIST_LINES = 4, 25
_STANDS_OUT = 0.5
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
        # A script may be run for what it prints, and then its crash does not make that worthless.
        is_script = not (reading.reports or reading.scope.title or reading.is_lint)
        is_script = is_script and (reading.has_strong_problem or not reading.failed)
        self._is_short_script = is_script and transcript.output.total_chars <= _SHORT_SCRIPT_CHARS
        has_cause = reading.has_strong_problem and not self._is_short_script
        self._has_answer = has_cause if reading.failed else reading.is_a_suite
        self._reasons: dict[int, str] = {}
        self._runs = [report.run for report in reading.reports if report.accounted]
        self._quoted = {index for cause in main for index in cause.problem.span}
        for cause in main:
            if is_aside(reading, cause.problem):
                self._quoted -= {*cause.problem.span} - {*cause.problem.core}
        repeats = [p for cause in main for p in (*cause.problems[1:], *cause.unshown)]
        repeats += [p for p in (*reading.known, *reading.guesses, *reading.dismissed) if p.verbatim]
        self._repeats = {index for problem in repeats for index in (*problem.span, *problem.core)}
        self._ends_of_the_text = _ends_of(
            transcript.lines, _END_CHARS_OF_A_FAILURE if reading.failed else _END_CHARS
        )
        self._names = {problem.name for problem in reading.known[:_NAMES] if problem.name}
        indexes = range(len(transcript.lines))
        self._ends = [*indexes[:_END_LINES], *indexes[_END_LINES:][-_END_LINES:]]
        # The packer would fill the room with stamps, so `last_lines` offers such lines without.
        last = transcript.output.lines[-1] if reading.reports else ""
        is_stamped = reading.scope.title or unstamped(last) != last
        self._near_an_end: dict[object, int] = {
            transcript.output.numbers[index]: index for index in self._ends if not is_stamped
        }

    def __contains__(self, number: object) -> bool:
        index = self._near_an_end.get(number)
        if index is None:
            return True
        if not self.reason(index):
            return self._is_stray(index)
        if self._has_answer or self._reading.reports:
            return True
        # A passage reads better whole than with a mark in place of a short line or two.
        run = [*takewhile(self.reason, self._beside(index, -1)), index]
        run += takewhile(self.reason, self._beside(index, 1))
        lines = self._transcript.lines
        return len(run) > _CLOSED_LINES or sum(len(lines[i]) for i in run) > _CLOSED_CHARS

    def is_understood(self, index: int, *, as_a_count: bool) -> bool:
        """Whether the line needs no room even if it is unlike the others, or stands for many."""
        if index in self._quoted:
            return as_a_count or self._has_answer
        if index in self._repeats:
            return True
        has_own_words = self._reading.reports or self._has_answer
        return bool(has_own_words) and self._transcript.kind(index) in _UNDERSTOOD

    def _is_stray(self, index: int) -> bool:
        """Where the answer is elsewhere, a plain line between two gaps is not worth its marks."""
        has_cause = self._has_answer and self._reading.failed
        if not (has_cause or self._is_upstaged(index)) or index in self._quoted:
            return False
        said = (filter(self._transcript.lines.__getitem__, self._beside(index, s)) for s in (-1, 1))
        nearest = [next(each, None) for each in said]
        is_alone = all(each is not None and self.reason(each) for each in nearest)
        return is_alone and self._transcript.kind(index) is Kind.TEXT

    def _beside(self, index: int, step: int) -> range:
        return range(len(self._transcript.lines))[index::step][1 : _CLOSED_LINES + 1]

    def reason(self, index: int) -> str:
        """Why the line is noise; empty if it is not."""
        if (reason := self._reasons.get(index)) is None:
            reason = self._reasons[index] = self._reason(index)
        is_chatter = any(index in run for run in self._chatty_runs) and index not in self._quoted
        return reason or ("among the many lines that a suite printed" if is_chatter else "")

    @cached_property
    def _chatty_runs(self) -> list[range]:
        def is_chatty(run: range) -> bool:
            unquoted = filterfalse(self._quoted.__contains__, run[-_END_LINES:])
            printed = filterfalse(self._reason, unquoted)
            return next(islice(printed, _FEW_PRINTS, None), None) is not None

        is_for_its_verdict = self._has_answer and self._reading.is_a_suite and not self._is_thorough
        return list(filter(is_chatty, self._runs)) if is_for_its_verdict else []

    def _reason(self, index: int) -> str:
        transcript, reading, text = self._transcript, self._reading, self._transcript.lines[index]
        is_quoted, is_common = index in self._quoted, transcript.uses(index) >= _MANY_USES
        if index in self._repeats and not is_quoted:
            return "part of a problem that is only counted"
        is_routine = is_common and (not self._is_thorough or transcript.is_routine(index))
        if self._has_answer and is_routine and not is_quoted:
            return "one of many like lines, where the answer is elsewhere"
        if self._is_surplus(index) and not is_quoted:
            return "one of many like lines, which are counted"
        kind = transcript.kind(index - 1 if quotes_source(transcript, index) else index)
        # A lone debugging line was put there to be read.
        if kind in _REASONS and (is_common or kind is not Kind.DEBUG):
            return _REASONS[kind]
        if self._has_answer and in_library(text) and not self._is_thorough:
            return "about a library's code"
        if is_quoted and (kind is Kind.SOURCE or quotes_source(transcript, index)):
            return "source, which is shown only below its place"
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

    def _is_surplus(self, index: int) -> bool:
        habits = self._reading.habits
        if self._is_thorough or self._is_short_script or not (habits and habits.is_routine(index)):
            return False
        is_spared = index in self._ends_of_the_text or index in self._short_lists
        return self._has_answer or (self._is_upstaged(index) and not is_spared)

    def _is_upstaged(self, index: int) -> bool:
        """Whether it is routine and another line stands out. If none does, it was asked for."""
        habits = self._reading.habits
        if not (habits and habits.is_routine(index)):
            return False
        return next(iter(habits.odd.values()), 0) >= _STANDS_OUT

    @cached_property
    def _short_lists(self) -> set[int]:
        """A few like lines amid a long success are likely its results."""
        usual = None if self._reading.failed else self._reading.usual
        short = (each.lines for each in (usual.templates if usual else ()))
        return {index for lines in short if len(lines) <= _SHORT_LIST_LINES for index in lines}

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


def _ends_of(lines: Sequence[str], chars: int) -> set[int]:
    ends: set[int] = set()
    for indexes in (range(len(lines)), range(len(lines))[::-1]):
        sizes = accumulate(len(lines[index]) + 1 for index in indexes[:_ROUTINE_END_LINES])
        ends.update(indexes[: len([*takewhile(chars.__ge__, sizes)])])
    return ends
