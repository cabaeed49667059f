"""The label that a loop or a script printed above a problem, which says whose problem it is."""

from bisect import bisect
from functools import cached_property

from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import RunProblem
from toolgist.summarize.runs.reading import RunReading
from toolgist.summarize.usual import Usual
from toolgist.text.purpose import echoed, steps_of

__all__ = ["Labels"]


class Labels:
    def __init__(self, command: str, transcript: Transcript, reading: RunReading) -> None:
        self._command, self._transcript, self._reading = command, transcript, reading

    def above(self, problem: RunProblem) -> list[int]:
        head = problem.span.start
        if at := bisect(self._echoed, head):
            return [self._echoed[at - 1]]
        if problem.name:
            return self._turns.titles(head)[:1] if self._turns else []
        habits = self._reading.habits
        return habits.titles(head) if habits and not (problem.verbatim or problem.titled) else []

    @cached_property
    def _echoed(self) -> list[int]:
        """The lines that an `echo` of the command printed, in front of something else."""
        titles = (next(filter(None, echoed(step)), "") for step in steps_of(self._command)[:-1])
        if not (pattern := "|".join(filter(None, titles))):
            return []
        lines = range(len(self._transcript.lines))
        return [i for i, _ in self._transcript.matches(f"(?:{pattern})$", lines)]

    @cached_property
    def _turns(self) -> Usual | None:
        """Within one run of tests, a test's name is label enough."""
        is_looped = any(report.runs > 1 for report in self._reading.reports)
        return Usual(self._transcript.lines, self._transcript.check) if is_looped else None
