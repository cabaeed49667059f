"""The summary of a command's run, from what was read in its output."""

from toolgist.core.subject import Subject
from toolgist.core.summary import Summary
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import Problem
from toolgist.summarize.runs.allowance import problem_evidence, worth_showing
from toolgist.summarize.runs.context import context
from toolgist.summarize.runs.headline import headline_for, telling_lines
from toolgist.summarize.runs.intent import intended_lines
from toolgist.summarize.runs.raw import after_a_failure, after_a_success
from toolgist.summarize.runs.reading import read_output
from toolgist.summarize.runs.repeats import unsaid_by
from toolgist.summarize.runs.rerun import compare
from toolgist.summarize.runs.score import rank
from toolgist.text.clip import clip
from toolgist_protocol import Finding

__all__ = ["summarize_run"]

_MESSAGE_CHARS = 300
_MAX_FINDINGS = 2000
_MAX_FILES = 50


def summarize_run(subject: Subject, *, shows_file: bool = False) -> Summary:
    """`shows_file` is for `cat` and the like, whose text is not their own run."""
    transcript = Transcript(subject.output)
    reading = read_output(subject, transcript, shows_file=shows_file)
    reported = sorted(reading.reported, key=lambda problem: problem.severity != "error")
    findings = [_finding(transcript, problem) for problem in reported[:_MAX_FINDINGS]]
    change = compare(subject.earlier, findings, reading)
    new = {reported[index] for index in change.new} if change and change.still else set()

    ranked = worth_showing(reading, rank(transcript, [*reading.known, *reading.suspected], new))
    headline = headline_for(subject, transcript, reading, ranked)
    evidence = [
        *problem_evidence(transcript, reading, ranked, new),
        *context(transcript, reading, headline),
        *intended_lines(transcript, subject.intent),
    ]
    if reading.troubled:
        evidence += unsaid_by([*evidence], after_a_failure(transcript, reading))
    else:
        is_plain = shows_file or not (ranked or reading.totals or reading.reports)
        evidence += after_a_success(transcript, reading, is_plain=is_plain)
    leading = reading.leading_report
    return Summary(
        f"{headline}; since the last run: {change}" if change else headline,
        evidence,
        telling=telling_lines(transcript, reading, ranked),
        findings=findings,
        files=[*dict.fromkeys(finding.path for finding in findings if finding.path)][:_MAX_FILES],
        data=leading.data if leading else {},
        recognised=reading.recognised,
        name=leading.name if leading else "general",
    )


def _finding(transcript: Transcript, problem: Problem) -> Finding:
    place = problem.place
    return Finding(
        message=clip(problem.message, _MESSAGE_CHARS),
        severity=problem.severity,
        name=problem.name,
        path=place.path if place else None,
        line=place.line if place else None,
        column=place.column if place else None,
        output_line=transcript.output.numbers[problem.span.start],
    )
