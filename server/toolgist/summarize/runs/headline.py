"""A command's summary in one line, which must agree with the verdict, and in two for a person."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from toolgist.core.subject import Subject
from toolgist.summarize.families.report import Report
from toolgist.summarize.lines.kinds import Kind, counts_failures
from toolgist.summarize.lines.transcript import Transcript, tidy
from toolgist.summarize.problems.find import MAX_ALIKE
from toolgist.summarize.problems.problem import RunProblem
from toolgist.summarize.problems.weights import W
from toolgist.summarize.runs.causes import Cause, is_declared
from toolgist.summarize.runs.reading import RunReading
from toolgist.text.clip import clip
from toolgist.text.lines import count_of

__all__ = ["headline_for", "inline_lines"]

_PART_CHARS = 120
_MESSAGE_CHARS = 100
_MAX_REPORTS = 3
_CLOSING_LINES = 12
_SIGN_OFF_LINES = 1
_UNCAUGHT = re.compile(r'Traceback \(most|Exception in thread "main"|Unhandled exception|panic: ')
_TIMED = re.compile(r" in [\d.]+s$")
_RUN_TIME = re.compile(
    r"\s*+(?:Time: |Duration |Ran \d+ tests? in|\d+ passing \(|test result: .* finished in"
    r"|Finished in|Total Test time \(real\) =) *([\d.]+ ?(?:ms|s))"
)


def headline_for(
    subject: Subject, transcript: Transcript, reading: RunReading, ranked: Sequence[Cause]
) -> str:
    failing = [report for report in reading.reports if report.failing]
    # A wrapper's word adds nothing to that of the tool which it ran.
    causes = [report for report in failing if report.problems or report.run]
    tests = [report for report in reading.reports if report.run]
    if step := reading.scope.title:
        return f"{step}; {_joined(causes)}" if causes else step
    if failing:
        return _joined(causes or failing)
    if tests and subject.failed:
        return f"The command failed, which its test counts do not explain ({_joined(tests)})"
    if reading.reports and not subject.failed:
        if not tests:
            return _joined(reading.reports)
        built = [report for report in reading.reports if report.problems and not report.run]
        return "; ".join(
            filter(None, [_joined(tests) + _run_time(transcript, tests), _joined(built)])
        )
    if total := _overall_total(transcript, reading):
        return total
    if reading.is_lint:
        total = _lint_total(transcript, reading.guesses)
        has_repeats = any(problem.rule for problem in reading.dismissed)
        return f"{total}, not counting repeats" if has_repeats else total
    lines = count_of(subject.output.total_lines, "line")
    if not ranked and subject.output.total_lines == 1 and not subject.failed:
        return f"{lines}: {clip(tidy(subject.output.lines[0]).strip(), _MESSAGE_CHARS)}"
    ranked = _alarms(transcript, reading, ranked)
    if not ranked:
        return lines
    message = clip(_described(_foremost(transcript, ranked)[0]), _MESSAGE_CHARS)
    return message if subject.failed else f"{lines}, among them: {message}"


def inline_lines(transcript: Transcript, reading: RunReading, ranked: Sequence[Cause]) -> list[str]:
    own = [cause for cause in ranked if reading.scope.holds(cause.problem.span.start)]
    told = [
        _described(problem)
        for problem in _foremost(
            transcript, _alarms(transcript, reading, own) if reading.failed else own
        )[:2]
    ]
    if reading.habits and not reading.has_strong_problem:
        odd = [index for index, score in islice(reading.habits.odd.items(), 1) if score >= W.SURE]
        told = told or [
            tidy(transcript.lines[index]).strip() for index in transcript.meaningful(odd)
        ]
    last = next(transcript.meaningful(reading.scope.parts[-1][::-1]), None)
    if last is not None and not (told and transcript.kind(last) in (Kind.FRAME, Kind.LIBRARY)):
        text = tidy(transcript.lines[last]).strip()
        if not any(text in line for line in told):
            told.insert(2 if reading.has_strong_problem else 1, text)
    return told[:2]


def _alarms(transcript: Transcript, reading: RunReading, ranked: Sequence[Cause]) -> list[Cause]:
    """The causes that may speak for the run. A word in prose or on a routine line is no news."""
    if not reading.failed:
        return [cause for cause in ranked if is_declared(transcript, cause.problem)]
    routine = W.ONE_OF_MANY_LINES
    return [c for c in ranked if not any(factor is routine for factor in c.problem.factors)]


def _foremost(transcript: Transcript, ranked: Sequence[Cause]) -> list[RunProblem]:
    """Of problems that are about as likely, the first in the output often caused the others."""
    best = ranked[0].score if ranked else 0
    alike = [cause.problem for cause in ranked if cause.score >= W.AS_LIKELY * best]
    lesser = [
        cause.problem for cause in ranked[len(alike) :] if cause.score >= W.WORTH_TELLING * best
    ]

    def order(problem: RunProblem) -> tuple[bool, int]:
        """An uncaught exception at the very end is the one that the program did not survive."""
        is_last = len(transcript.lines) - problem.span.stop <= _SIGN_OFF_LINES
        is_uncaught = _UNCAUGHT.match(transcript.lines[problem.span.start])
        return not (is_last and is_uncaught), problem.span.start

    return [*sorted(alike, key=order), *lesser]


def _described(problem: RunProblem) -> str:
    message, place = tidy(problem.message).lstrip("│# "), problem.place
    # A place at the end of a long path would leave no room for the message.
    name = place.path.replace("\\", "/").rpartition("/")[2] if place else ""
    about = problem.name or (f"{name}:{place.line}" if place and name not in message else "")
    return f"{about}: {message}" if about and about not in message else message


def _joined(reports: Sequence[Report]) -> str:
    headlines = dict.fromkeys(clip(report.headline, _PART_CHARS) for report in reports)
    return "; ".join([*headlines][:_MAX_REPORTS])


def _run_time(transcript: Transcript, tests: Sequence[Report]) -> str:
    """Where one run gave one time, which its family has not already told."""
    run = tests[0].run
    if len(tests) > 1 or _TIMED.search(tests[0].headline):
        return ""
    times = transcript.matches(
        _RUN_TIME, range(run.start, min(run.stop + 4, len(transcript.lines)))
    )
    return f" ({times[0][1][1].replace(' ', '')})" if len(times) == 1 else ""


def _lint_total(transcript: Transcript, problems: Sequence[RunProblem]) -> str:
    paths = [problem.place.path for problem in problems if problem.place and problem.rule]
    uncited = any(problem.place and not problem.rule for problem in problems)
    exact = transcript.output.complete and not uncited and len(problems) < MAX_ALIKE
    total = f"{count_of(len(paths), 'finding')} in {count_of(len(set(paths)), 'file')}"
    kinds = Counter(transcript.kind(problem.span.start) for problem in problems if problem.rule)
    if set(kinds) == {Kind.ERROR, Kind.WARNING}:  # The tool grades each of them itself.
        total += f" ({count_of(kinds[Kind.ERROR], 'error')})"
    return total if exact else f"at least {total}"


def _overall_total(transcript: Transcript, reading: RunReading) -> str:
    """The tool's own count, unless it may be one suite's of many or belies the verdict."""
    for index in reading.totals[:1]:
        text = transcript.lines[index]
        closes = (
            reading.scope.parts[-1].stop - index <= _CLOSING_LINES and transcript.uses(index) <= 2
        )
        if closes and len(text.split()) > 3 and (counts_failures(text) or not reading.failed):
            return tidy(text).strip("=- ")
    return ""
