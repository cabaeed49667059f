"""The selector: the summary of a test run, a build, a CI job or any other command."""

from toolgist.core.subject import Subject
from toolgist.core.summary import Summary
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import Problem
from toolgist.summarize.runs import rest
from toolgist.summarize.runs.evidence import asides, problem_evidence
from toolgist.summarize.runs.group import group_by_cause
from toolgist.summarize.runs.headline import headline_for, inline_lines
from toolgist.summarize.runs.noise import Noise
from toolgist.summarize.runs.reading import read_output
from toolgist.summarize.runs.reasons import reasons_for
from toolgist.summarize.runs.rerun import compare, sink_usual_guesses
from toolgist.summarize.runs.scope import thinned
from toolgist.summarize.runs.score import rank, worth_showing
from toolgist.text.clip import clip
from toolgist_protocol import Finding

__all__ = ["summarize_run"]

_MESSAGE_CHARS = 300
_MAX_FINDINGS = 2000
_MAX_FILES = 50


def summarize_run(subject: Subject, *, shows_file: bool = False) -> Summary:
    """`shows_file` is for `cat` and the like, whose text is not their own run."""
    transcript = Transcript(thinned(subject.output), subject.check)
    reading = read_output(subject, transcript, shows_file=shows_file)
    sink_usual_guesses(subject, transcript, reading)
    reported = reading.reported
    findings = [_finding(transcript, problem) for problem in reported[:_MAX_FINDINGS]]
    progress = compare(subject.earlier, findings, reading)
    new = {reported[index] for index in progress.new} if progress and progress.still else set()

    causes = group_by_cause(sorted([*reading.known, *reading.guesses], key=lambda p: p not in new))
    ranked = rank(transcript, causes, new)
    shown = worth_showing(reading, ranked)
    headline = headline_for(subject, transcript, reading, shown)
    noise = Noise(transcript, reading, causes, shown)
    evidence = [
        *problem_evidence(transcript, reading, shown, new),
        *asides(transcript, reading, [cause for cause in ranked if cause not in shown]),
        *rest.intended_lines(transcript, subject.intent),
    ]
    lone_rows = [
        *rest.tool_reports(transcript, reading, headline),
        *rest.other_lines(transcript, reading, noise, shown),
    ]
    evidence += rest.without_repeats([*evidence], lone_rows)

    is_flood = reading.failed and transcript.output is not subject.output
    leading = reading.leading_report
    return Summary(
        f"{headline}; since the last run: {progress}" if progress else headline,
        evidence,
        telling=inline_lines(transcript, reading, shown),
        noise=() if shows_file and not shown else None if is_flood else noise,
        findings=findings,
        files=[*dict.fromkeys(finding.path for finding in findings if finding.path)][:_MAX_FILES],
        data=leading.data if leading else {},
        recognised=reading.recognised,
        reasons=lambda: reasons_for(transcript, reading, causes, noise),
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
