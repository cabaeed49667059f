"""Puts together what the families and the general selector find in one output."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from attrs import frozen

from toolgist.core.subject import Subject
from toolgist.summarize.families.registry import read_reports
from toolgist.summarize.families.report import Report
from toolgist.summarize.lines.kinds import Kind, counts_failures
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import Problem
from toolgist.summarize.runs.familiar import familiar_lines
from toolgist.summarize.runs.repeats import distinct, reported_texts, restates
from toolgist.summarize.runs.scope import Job, read_job
from toolgist.summarize.runs.suspects import STRONG, find_suspects, is_lint, scaled

__all__ = ["Reading", "read_output"]

_STOPPED_CODES = (124, *range(129, 160))
"""That of `timeout`, and those by which a shell reports a signal."""
_FAMILIAR = 0.3
"""What a suspect keeps of its weight when a passing run printed it too."""
_SURE = 0.6
_SIGN_OFF_LINES = 3
_NAMES_A_LOG = re.compile(r"log|\.(?:out|err|txt)\b")
_TOTALS_REACH_LINES = 40
_TOTALS_HINTS = 1000
_MAX_TOTALS = 4


@frozen(kw_only=True)
class Reading:
    troubled: bool
    """The command failed, or its output tells of a run that did, as after `| tail`."""
    job: Job | None
    parts: Sequence[range]
    """The lines that were read: the failed steps of a job, otherwise all."""
    reports: Sequence[Report]
    explained: bool
    """A family knows why it failed."""
    unfinished: bool
    """It was stopped, so its last lines say what it was doing."""
    known: Sequence[Problem]
    """What the families found."""
    known_texts: frozenset[str]
    """The lines of those reports, stripped."""
    suspected: Sequence[Problem]
    """What the general selector found besides."""
    totals: Sequence[int]
    """Lines with counts, where no family gave any; the most telling first."""
    familiar: frozenset[int]
    """The numbers of the lines that the last passing run printed too."""

    @property
    def has_strong_problem(self) -> bool:
        return any(problem.weight >= STRONG for problem in (*self.known, *self.suspected))

    @property
    def is_lint(self) -> bool:
        return is_lint(self.suspected)

    @property
    def reported(self) -> list[Problem]:
        """The problems that are sure enough for an editor to list."""
        guesses = self.suspected if self.troubled and not self.explained else ()
        return [
            *self.known,
            *(problem for problem in guesses if problem.weight >= _SURE or problem.rule),
        ]

    @property
    def read_until(self) -> int:
        """The index after the last line that a family has read as a problem or a test run."""
        spans = [*(problem.span for problem in self.known), *(r.run for r in self.reports)]
        return max((span.stop for span in spans), default=0)

    @property
    def recognised(self) -> bool:
        """Whether the headline tells more of the run than its first lines would."""
        if self.job or any(report.failing or report.run for report in self.reports):
            return True
        # A build's warnings are not the news if a program has run since.
        ran_on = self.known and self.parts[-1].stop - self.read_until > _SIGN_OFF_LINES
        return bool(self.reports) and not (self.troubled or ran_on)

    @property
    def leading_report(self) -> Report | None:
        def precedence(report: Report) -> tuple[bool, bool, bool]:
            return report.failing, bool(report.run), bool(report.problems)

        return max(self.reports, key=precedence, default=None)


def read_output(subject: Subject, transcript: Transcript, *, shows_file: bool) -> Reading:
    job = read_job(transcript)
    parts = [step.body for step in job.failed if step.body] if job else []
    parts = parts or [range(len(transcript.lines))]
    reports = [r for part in parts if job or not shows_file for r in _reports(transcript, part)]
    troubled = subject.failed or bool(job) or any(report.failing for report in reports)
    if not (troubled or reports or shows_file):  # Some runners exit with 0 whatever they count.
        troubled = any(
            counts_failures(transcript.lines[i]) for i in _totals(transcript, parts, False)
        )
    telling = [report for report in reports if report.failing and (report.problems or report.run)]
    unfinished = job.stopped if job else _was_stopped(subject)
    explained = any(r.problems for r in telling) and all(r.accounted for r in telling)
    if explained and subject.status == "failed" and any(report.run for report in telling):
        unfinished = False  # Some runners exit with the number of failures.
    explained = explained and not unfinished

    # Source code is full of the words of failure.
    is_source = shows_file and not job and not _NAMES_A_LOG.search(subject.command)
    unexplained = troubled and not explained
    suspected = [] if is_source else find_suspects(transcript, job, parts, reports, unexplained)
    known = distinct(transcript, (problem for report in reports for problem in report.problems))
    reported = reported_texts(transcript, known)
    suspected = [
        problem
        for problem in distinct(transcript, suspected)
        if not restates(transcript, problem, reported, alone=explained)
    ]
    familiar = familiar_lines(subject, transcript)
    numbers = transcript.output.numbers
    suspected = [
        scaled(problem, _FAMILIAR) if all(numbers[i] in familiar for i in problem.core) else problem
        for problem in suspected
    ]
    counted = shows_file or (explained if troubled else bool(reports))
    if counted and not job:
        totals = _totals_of_a_wrapper(transcript, reports)
    else:
        totals = _totals(transcript, parts, troubled, of_a_linter=is_lint(suspected))
        totals = [index for index in totals if transcript.lines[index].strip() not in reported]
    return Reading(
        troubled=troubled,
        job=job,
        parts=parts,
        reports=reports,
        explained=explained,
        unfinished=unfinished,
        known=known,
        known_texts=reported,
        suspected=suspected,
        totals=totals,
        familiar=familiar,
    )


def _was_stopped(subject: Subject) -> bool:
    killed = (subject.exit_code or 0) < 0 or subject.exit_code in _STOPPED_CODES
    return subject.failed and (killed or subject.status != "failed")


def _reports(transcript: Transcript, part: range) -> Iterator[Report]:
    """Less those that only found what an earlier family's failing test printed."""
    quoted: set[int] = set()
    for report in read_reports(transcript, part):
        if not report.problems or any(p.span.start not in quoted for p in report.problems):
            yield report
            quoted.update(index for problem in report.problems for index in problem.span)


def _totals_of_a_wrapper(transcript: Transcript, reports: Sequence[Report]) -> list[int]:
    """Counts of failures below the last test run, which may have been one of many."""
    end = max((report.run.stop for report in reports if report.run and report.failing), default=0)
    below = range(end, len(transcript.lines))[-_TOTALS_REACH_LINES:] if end else ()
    counted = (index for index in below if transcript.kind(index) is Kind.TOTAL)
    return [index for index in counted if counts_failures(transcript.lines[index])][-2:]


def _totals(
    transcript: Transcript, parts: Sequence[range], troubled: bool, *, of_a_linter: bool = False
) -> list[int]:
    lines = transcript.lines
    closing = parts[-1][-_TOTALS_REACH_LINES:][::-1]
    found = [i for i in closing if transcript.kind(i) is Kind.TOTAL and not lines[i].endswith(":")]
    if not troubled:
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
