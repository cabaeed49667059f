"""What has changed since the same command last ran in the same folder."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from toolgist.core.subject import EarlierRuns, Subject
from toolgist.summarize.lines.prefixes import peel
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.weights import W
from toolgist.summarize.runs.reading import RunReading
from toolgist_protocol import Finding

__all__ = ["Comparison", "compare", "sink_usual_guesses"]

_NUMBER = re.compile(r"\d[\da-fx]*")


class Comparison(NamedTuple):
    gone: int
    new: frozenset[int]
    """Indexes into this run's findings."""
    still: int
    finished: bool
    """A run that stopped early may never have reached what failed before."""
    is_counted: bool
    """Each error names a test or a file. Several that do not may be one failure."""

    def __str__(self) -> str:
        gone = "fixed" if self.finished else "not seen"
        counts = ((self.gone, gone), (len(self.new), "new"), (self.still, "still failing"))
        said = [(count, word) for count, word in counts if count]
        share = "all" if len(said) == 1 else "some"
        return ", ".join(f"{count if self.is_counted else share} {word}" for count, word in said)


def compare(
    earlier: EarlierRuns | None, now: Sequence[Finding], reading: RunReading
) -> Comparison | None:
    """`None` where there is nothing to compare, or too little is known for counts to be true."""
    if not earlier or earlier.last_findings is None:
        return None
    before = [finding for finding in earlier.last_findings if finding.severity == "error"]
    unmatched = Counter(_identity(finding) for _, finding in _once_a_test(before))
    new, still = set(), 0
    for index, finding in _once_a_test(now):
        if finding.severity == "error" and unmatched[identity := _identity(finding)]:
            unmatched[identity] -= 1
            still += 1
        elif finding.severity == "error":
            new.add(index)
    if earlier.last_failed and not before:
        return None
    # Guesses that have nothing in common with the last run's say nothing about progress.
    if reading.failed and not still and (reading.scope.title or not reading.explained):
        return None
    tests_ran = any(report.run for report in reading.reports) or not any(f.name for f in before)
    complete = reading.explained and not any(report.stopped_early for report in reading.reports)
    comparison = Comparison(
        unmatched.total(),
        frozenset(new),
        still,
        finished=not reading.failed or (complete and tests_ran),
        is_counted=all(f.name or f.path for f in (*before, *now) if f.severity == "error"),
    )
    return comparison if str(comparison) else None


def sink_usual_guesses(subject: Subject, transcript: Transcript, reading: RunReading) -> None:
    """What the last passing run printed too, give or take figures, is rarely why this one fails."""
    wanted = subject.failed and reading.guesses
    if passing := subject.earlier and wanted and subject.earlier.last_passing():
        seen = set(_NUMBER.sub("0", "\n".join(peel(passing.lines)[0])).split("\n"))
        for guess in reading.guesses:
            if all(_NUMBER.sub("0", transcript.lines[index]) in seen for index in guess.core):
                guess.scale(W.ALSO_WHEN_PASSING)


def _once_a_test(findings: Sequence[Finding]) -> Iterable[tuple[int, Finding]]:
    """A test that fails in several turns of a loop is one test."""
    firsts: dict[object, tuple[int, Finding]] = {}
    for index, finding in enumerate(findings):
        firsts.setdefault(finding.name or index, (index, finding))
    return firsts.values()


def _identity(finding: Finding) -> object:
    """Line numbers are left out, since a fix moves the lines below it."""
    return finding.name or (finding.path, _NUMBER.sub("0", finding.message))
