"""The selector: the summary of a test run, a build, a CI job or any other command."""

from collections.abc import Iterator, Sequence

from toolgist.core.subject import Subject
from toolgist.core.summary import Reason, Summary
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import RunProblem
from toolgist.summarize.runs import rest
from toolgist.summarize.runs.causes import Cause, group_by_cause, rank, worth_showing
from toolgist.summarize.runs.dispensable import Dispensable
from toolgist.summarize.runs.evidence import problem_evidence
from toolgist.summarize.runs.headline import headline_for, inline_lines
from toolgist.summarize.runs.labels import Labels
from toolgist.summarize.runs.noise import Noise
from toolgist.summarize.runs.reading import RunReading, read_output
from toolgist.summarize.runs.rerun import compare, sink_usual_guesses
from toolgist.summarize.runs.scope import scope_of, thinned
from toolgist.text.clip import clip
from toolgist_protocol import Finding

__all__ = ["summarize_run"]

_MESSAGE_CHARS, _TITLE_CHARS = 300, 80
_MAX_FINDINGS = 2000
_MAX_FILES = 50


def summarize_run(subject: Subject, *, shows_file: bool = False, runs: int = 1) -> Summary:
    """`shows_file` is for `cat` and the like, whose text is not their own run.

    `runs` is the number of commands that printed it.
    """
    transcript = Transcript(thinned(subject.output), subject.check)
    scope = scope_of(subject, transcript, shows_file=shows_file)
    reading = read_output(subject, transcript, scope)
    sink_usual_guesses(subject, transcript, reading)
    reported = reading.reported
    findings = [_finding(transcript, problem) for problem in reported[:_MAX_FINDINGS]]
    comparison = compare(subject.earlier, findings, reading)
    new = (
        {reported[index] for index in comparison.new} if comparison and comparison.still else set()
    )

    problems = sorted([*reading.known, *reading.guesses], key=lambda problem: problem not in new)
    causes = group_by_cause(problems, reading.usual)
    shown = worth_showing(transcript, reading, rank(causes, new))
    headline = headline_for(subject, transcript, reading, shown)
    noise = Noise(transcript, reading, shown)
    evidence = [
        *problem_evidence(
            transcript, reading, shown, new, Labels(subject.command, transcript, reading)
        ),
        *scope.evidence,
        *rest.intended_lines(transcript, subject.intent),
        *rest.tool_reports(transcript, reading, headline),
        *rest.odd_lines(transcript, reading, noise),
        *rest.last_lines(transcript, reading, noise, shown),
    ]

    is_flood = reading.failed and transcript.output is not subject.output
    leading = reading.leading_report
    # Each command must be one whose report a family has read.
    is_understood = reading.recognised and len(reading.reports) >= runs and not scope.title
    return Summary(
        f"{headline}; since the last run: {comparison}" if comparison else headline,
        evidence,
        telling=inline_lines(transcript, reading, shown),
        noise=() if shows_file and not shown else None if is_flood else noise,
        dispensable=Dispensable(transcript, reading, causes)
        if is_understood and transcript.output.complete
        else None,
        findings=findings,
        files=[*dict.fromkeys(finding.path for finding in findings if finding.path)][:_MAX_FILES],
        data=leading.data if leading else {},
        recognised=reading.recognised,
        reasons=lambda: _reasons(transcript, reading, causes, noise),
        name=leading.name if leading else "general",
    )


def _finding(transcript: Transcript, problem: RunProblem) -> Finding:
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


def _reasons(
    transcript: Transcript, reading: RunReading, causes: Sequence[Cause], noise: Noise
) -> dict[int, Reason]:
    """Says what was made of each line, for `--explain`."""
    blocks = {
        index: (f"Block of {cause}: {_scored(problem)}", problem.dropped or dropped)
        for problem, cause, dropped in _problems(reading, causes)
        for index in problem.span
    }
    reasons = {}
    for index, number in enumerate(transcript.output.numbers):
        block, dropped = blocks.get(index, ("", ""))
        if not block and not reading.scope.holds(index):
            dropped = "scope: outside the step that failed"
        elif why := noise.reason(index):
            dropped = dropped or f"noise: {why}"
        else:
            dropped = "packer: no room left after the evidence"
        reasons[number] = Reason(transcript.kind(index).name.lower(), block, dropped)
    return reasons


def _problems(
    reading: RunReading, causes: Sequence[Cause]
) -> Iterator[tuple[RunProblem, str, str]]:
    for problem in reading.dismissed:
        yield problem, "no cause", ""
    for nth, cause in enumerate(sorted(causes, key=lambda cause: -cause.score), 1):
        for problem in cause.problems[1:]:
            yield problem, f"cause {nth}", "group: counted with the first block of its cause"
        yield cause.problem, f"cause {nth}", ""


def _scored(problem: RunProblem) -> str:
    base, *others = problem.factors
    factors = (f"{f.name} {f:.2f}" for f in (base, *(f for f in others if float(f) != 1)))
    score = f"score {problem.weight:.2f} = {' × '.join(factors)}"
    return f"{clip(problem.message, _TITLE_CHARS)}\n  {score}"
