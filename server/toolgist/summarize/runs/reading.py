"""Puts together the problems that the families know of, and those that are guessed besides."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from toolgist.core.subject import Subject
from toolgist.summarize.families.registry import read_reports
from toolgist.summarize.families.report import Report
from toolgist.summarize.lines.kinds import Kind, counts_failures
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.find import find_problems
from toolgist.summarize.problems.problem import RunProblem, distinct
from toolgist.summarize.problems.weights import W, Weight
from toolgist.summarize.runs.scope import JobStep, Scope
from toolgist.summarize.usual import Usual

__all__ = ["RunReading", "read_output"]

_NAMES_A_LOG = re.compile(r"log|\.(?:out|err|txt)\b")
_PRINTS_LOGS = re.compile(r"(?:Run )?(?:sudo )?(?:cat|tail|journalctl|dmesg|.{0,60}\blogs)\b")
_SIGN_OFF_LINES = 3
_RUN_END_LINES = 40
_NEAR_END_LINES = 100
_THIN_STEP_LINES = 12
_LINT_PROBLEMS = 12
_TOTALS_REACH_LINES = 40
_TOTALS_HINTS = 1000
_MAX_TOTALS = 4
_SUITE_TESTS = 20
_MANY_LINES = 10_000


class RunReading(NamedTuple):
    failed: bool
    """The command failed, or its output tells of a run that did, as after `| tail`."""
    scope: Scope
    reports: Sequence[Report]
    explained: bool
    """A family knows why it failed."""
    unfinished: bool
    """It was stopped, so its last lines say what it was doing."""
    known: Sequence[RunProblem]
    """What the families found."""
    known_texts: frozenset[str]
    """The lines of those problems, stripped."""
    guesses: Sequence[RunProblem]
    """What their wording alone marks as problems, in the other lines."""
    dismissed: Sequence[RunProblem]
    """Guesses that were dropped at once, each with its reason."""
    totals: Sequence[int]
    """Lines with counts, where no family gave any; the most useful first."""
    usual: Usual | None
    """`None` where what matters is known without it."""

    @property
    def has_strong_problem(self) -> bool:
        return any(problem.weight >= W.STRONG for problem in (*self.known, *self.guesses))

    @property
    def is_a_suite(self) -> bool:
        return _is_a_suite(self.reports)

    @property
    def habits(self) -> Usual | None:
        """`usual`, if most lines are of a few kinds, so that being unlike them means something."""
        return self.usual if self.usual and self.usual.is_repetitive else None

    @property
    def is_lint(self) -> bool:
        return _is_lint(self.guesses)

    @property
    def reported(self) -> list[RunProblem]:
        """The problems that are sure enough for an editor to list, errors first."""
        guesses = self.guesses if self.failed and not self.explained else ()
        sure = (problem for problem in guesses if problem.weight >= W.SURE or problem.rule)
        return sorted([*self.known, *sure], key=lambda problem: problem.severity != "error")

    @property
    def read_until(self) -> int:
        """The index after the last line that a family has read as a problem or a test run."""
        spans = [*(problem.span for problem in self.known), *(r.run for r in self.reports)]
        return max((span.stop for span in spans), default=0)

    @property
    def recognised(self) -> bool:
        """Whether the headline tells more of the run than its first lines would."""
        if self.scope.title or any(report.failing or report.run for report in self.reports):
            return True
        # A build's warnings are not the news if a program has run since.
        ran_on = self.known and self.scope.parts[-1].stop - self.read_until > _SIGN_OFF_LINES
        return bool(self.reports) and not (self.failed or ran_on)

    @property
    def leading_report(self) -> Report | None:
        def precedence(report: Report) -> tuple[bool, bool, bool]:
            return report.failing, bool(report.run), bool(report.problems)

        return max(self.reports, key=precedence, default=None)


def read_output(subject: Subject, transcript: Transcript, scope: Scope) -> RunReading:
    lines, parts, shows_file = transcript.lines, scope.parts, scope.is_file
    reports = [r for part in parts if not shows_file for r in _reports(transcript, part)]
    failed = scope.failed or any(report.failing for report in reports)
    if not (failed or reports or shows_file):  # Some runners exit with 0 whatever they count.
        failed = any(counts_failures(lines[i]) for i in _totals(transcript, parts, False))
    causes = [report for report in reports if report.failing and (report.problems or report.run)]
    unfinished = scope.stopped
    explained = any(r.problems for r in causes) and all(r.accounted for r in causes)
    if explained and subject.status == "failed" and any(report.run for report in causes):
        unfinished = False  # Some runners exit with the number of failures.
    explained = explained and not unfinished

    known = distinct(problem for report in reports for problem in report.problems)
    known_texts = frozenset(lines[index].strip() for problem in known for index in problem.span)
    known_cores = {index for problem in known for index in problem.core}
    # Source code is full of the words of failure.
    is_source = shows_file and not _NAMES_A_LOG.search(subject.command)
    found = [] if is_source else _guesses(transcript, scope, reports, failed and not explained)
    for guess in distinct(found):
        # Once every failure is known, a new title above known lines does not make a new one.
        core = guess.core[1:] if explained and guess.core[1:] else guess.core
        is_copy = all(lines[index].strip() in known_texts for index in core)
        if is_copy or known_cores.issuperset(guess.core):
            guess.dropped = "reading: it repeats a report that a family has read"
    guesses = [guess for guess in found if not guess.dropped]

    usual = None
    # Sorting every line takes long, and beside a clear error adds only a few.
    has_error = failed and any(guess.weight >= W.STRONG for guess in guesses)
    is_costly = has_error and sum(map(len, parts)) > _MANY_LINES
    if not (is_source or is_costly or (explained if failed else _is_a_suite(reports))):
        usual = _usual(transcript, scope)
        for guess in guesses:
            is_weak = guess.weight < W.STRONG or guess.factors[0] is W.REMARK
            if is_weak and not guess.rule and usual.is_routine(guess.span.start):
                guess.scale(W.ONE_OF_MANY_LINES)
            elif guess.factors[0] is W.REMARK and usual.odd.get(guess.span.start, 0) > W.SURE:
                guess.scale(W.STANDS_OUT)

    totals = []
    if scope.policy.is_thorough or not (shows_file or (explained if failed else reports)):
        totals = _totals(transcript, parts, failed, of_a_linter=_is_lint(guesses))
        totals = [index for index in totals if lines[index].strip() not in known_texts]
    return RunReading(
        failed=failed,
        scope=scope,
        reports=reports,
        explained=explained,
        unfinished=unfinished,
        known=known,
        known_texts=known_texts,
        guesses=guesses,
        dismissed=[guess for guess in found if guess.dropped],
        totals=totals,
        usual=usual,
    )


def _is_a_suite(reports: Sequence[Report]) -> bool:
    """A few tests may be run for what they print, but a whole suite is run for its verdict."""
    return bool(sum(report.data.get("passed", 0) for report in reports) >= _SUITE_TESTS)


def _usual(transcript: Transcript, scope: Scope) -> Usual:
    lines = [""] * len(transcript.lines)
    for part in scope.parts:
        lines[part.start : part.stop] = transcript.lines[part.start : part.stop]
    return Usual(lines, transcript.check)


def _guesses(
    transcript: Transcript, scope: Scope, reports: Sequence[Report], unexplained: bool
) -> list[RunProblem]:
    parts, is_thorough = scope.parts, scope.policy.is_thorough
    taken = [problem.span for report in reports for problem in report.problems]
    for report in reports:
        if report.accounted and report.run and not unexplained:
            # Other commands may have run before the tests, which often print no opening line.
            first = report.problems[0].span.start if is_thorough and report.problems else None
            taken.append(range(first or report.run.start, report.run.stop))
    end = parts[-1].stop
    found = _found(transcript, _without(parts, taken), end, scope.policy.far)

    # When every test passed, a threshold or a hook may still fail the run, and says so at its end.
    runs = [r.run if r.failing else r.run[:-_RUN_END_LINES] for r in reports if r.accounted]
    is_lint = _is_lint(found) and not is_thorough
    is_known = not unexplained and any(report.failing for report in reports)
    for problem in found:
        if any(problem.span.start in run for run in runs):
            problem.scale(W.PRINTED_BY_TESTS)
        # Between a linter's findings, alarming words are mostly in the code that it quotes.
        if is_lint and not problem.place and problem.span.stop < end - 5:
            problem.scale(W.AMONG_FINDINGS)
        if is_known and not is_thorough and problem.weight < W.STRONG:
            problem.dropped = "reading: a weak guess, where a family knows the cause"
        elif is_known:
            problem.scale(W.BESIDE_KNOWN_CAUSE)

    is_thin = sum(map(len, parts)) <= _THIN_STEP_LINES and not any(p.place for p in found)
    if not taken and (is_thin or not any(problem.weight >= W.STRONG for problem in found)):
        # The failed step only checks on earlier ones, or says too little.
        found += _in_other_steps(transcript, scope.others, end)
    elif unexplained or any(report.run for report in reports):
        # A service's log may explain a test, but not a compiler.
        later = (step for step in scope.others if step.start >= parts[0].stop)
        found += _in_other_steps(transcript, [s for s in later if _PRINTS_LOGS.match(s.title)], end)
    return found


def _in_other_steps(
    transcript: Transcript, steps: Sequence[JobStep], end: int
) -> Iterator[RunProblem]:
    """Each problem stands under its step's title, so that none passes for the failed step's."""
    starts = [step.start for step in steps]
    for problem in _found(transcript, [step.body for step in steps], end, W.FAR_FROM_END):
        step = steps[bisect(starts, problem.span.start) - 1]
        is_log = step.start >= end and _PRINTS_LOGS.match(step.title)
        if problem.weight < (W.SHOWN if is_log else W.STRONG):
            problem.dropped = "reading: a weak guess, in a step that did not fail"
        problem.title, problem.core = f"In another step: {step.title}", [step.start, *problem.core]
        problem.scale(W.IN_PRINTED_LOG if is_log else W.IN_OTHER_STEP)
        yield problem


def _found(
    transcript: Transcript, parts: Iterable[range], end: int, far: Weight
) -> list[RunProblem]:
    """A command that went on long after an error has probably survived it."""
    found = list(find_problems(transcript, parts))
    for problem in found:
        distance = abs(end - problem.span.stop)
        problem.scale(far.times(distance / (distance + _NEAR_END_LINES)))
    return found


def _is_lint(problems: Sequence[RunProblem]) -> bool:
    return sum(bool(problem.rule) for problem in problems) >= _LINT_PROBLEMS


def _without(parts: Sequence[range], taken: Iterable[range]) -> Iterator[range]:
    holes = sorted(taken, key=lambda hole: -hole.start)
    for part in parts:
        start = part.start
        while holes and holes[-1].start < part.stop:
            hole = holes.pop()
            if hole.start > start:
                yield range(start, hole.start)
            start = max(start, hole.stop)
        if start < part.stop:
            yield range(start, part.stop)


def _reports(transcript: Transcript, part: range) -> Iterator[Report]:
    """A family's report is left out if it only found what an earlier one's failing test printed."""
    quoted: set[int] = set()
    for report in read_reports(transcript, part):
        if not report.problems or any(p.span.start not in quoted for p in report.problems):
            yield report
            quoted.update(index for problem in report.problems for index in problem.span)


def _totals(
    transcript: Transcript, parts: Sequence[range], failed: bool, *, of_a_linter: bool = False
) -> list[int]:
    lines = transcript.lines
    closing = parts[-1][-_TOTALS_REACH_LINES:][::-1]
    found = [i for i in closing if transcript.kind(i) is Kind.TOTAL and not lines[i].endswith(":")]
    if not failed:
        return sorted(found[:4], key=lambda index: not counts_failures(lines[index]))[:2]
    everywhere = (i for part in parts[::-1] for i in transcript.hinted(part)[:-_TOTALS_HINTS:-1])
    counted = (index for index in everywhere if transcript.kind(index) is Kind.TOTAL)
    bad = list(islice((index for index in counted if counts_failures(lines[index])), _MAX_TOTALS))
    if of_a_linter:
        bad = [index for index in bad if transcript.uses(index) <= 2]  # Not each file's.
    # One suite's clean count would mislead beside another's failures.
    alone = [index for index in found if transcript.uses(index) <= 2 or not bad]
    others = [i for i in alone if i not in bad and any(digit in lines[i] for digit in "123456789")]
    return [*bad, *others[:3]]
