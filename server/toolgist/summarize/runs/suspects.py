"""The general selector's problems, weighed by where they stand and by what families know."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve

from toolgist.summarize.families.report import Report
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.find import find_problems
from toolgist.summarize.problems.problem import Problem
from toolgist.summarize.runs.scope import Job, Step, referred_to

__all__ = ["STRONG", "find_suspects", "is_lint", "scaled"]

STRONG = 0.7
"""The weight from which a problem is enough to explain a failure."""
# What a suspect keeps of its weight: beside a family that knows the cause, among what tests
# printed, and in a step of a job that did not fail.
_BESIDE_A_FAMILY = 0.8
_CHATTER = 0.4
_OTHER_STEP = 0.3
_DUMPED_LOG = 0.6
_PRINTS_LOGS = re.compile(r"(?:Run )?(?:sudo )?(?:cat|tail|journalctl|dmesg|.{0,60}\blogs)\b")
_RUN_END_LINES = 40
_LINT_PROBLEMS = 12
_THIN_STEP_LINES = 12
_NEAR_END_LINES = 100
_END_BIAS = 0.15
_JOB_END_BIAS = 0.35


def find_suspects(
    transcript: Transcript,
    job: Job | None,
    parts: Sequence[range],
    reports: Sequence[Report],
    unexplained: bool,
) -> list[Problem]:
    taken = [problem.span for report in reports for problem in report.problems]
    # When every test passed, a threshold or a hook may still fail the run, and says so at its end.
    runs = [r.run if r.failing else r.run[:-_RUN_END_LINES] for r in reports if r.accounted]
    if not unexplained:
        # A step may run other commands before its tests, which often print no opening line.
        for report in reports:
            if report.accounted and report.run:
                first = report.problems[0].span.start if job and report.problems else None
                taken.append(range(first or report.run.start, report.run.stop))
    found = _weighed(
        transcript,
        list(_without(parts, taken)),
        parts[-1].stop,
        _JOB_END_BIAS if job else _END_BIAS,
    )
    found = [scaled(p, _CHATTER) if any(p.span.start in r for r in runs) else p for p in found]
    if is_lint(found) and not job:
        # Between a linter's findings, alarming words are mostly in the code that it quotes.
        found = [
            p if p.place or p.span.stop >= parts[-1].stop - 5 else scaled(p, _CHATTER)
            for p in found
        ]
    if not unexplained and any(report.failing for report in reports):
        found = [scaled(p, _BESIDE_A_FAMILY) for p in found if job or p.weight >= STRONG]
    if job and unexplained and (named := referred_to(transcript.lines, job)):
        return [*found, *_in_other_steps(transcript, named, parts[-1].stop, _DUMPED_LOG, floor=0.4)]
    is_thin = sum(map(len, parts)) <= _THIN_STEP_LINES and not taken
    is_vague = not taken and not any(problem.weight >= STRONG for problem in found)
    if job and (is_vague or (is_thin and not any(problem.place for problem in found))):
        # A step that only checks on earlier ones, or says too little.
        found += _in_other_steps(transcript, job.others, parts[-1].stop, _OTHER_STEP)
    elif job and (unexplained or any(report.run for report in reports)):
        # A service's log may explain a test, but not a compiler.
        later = [step for step in job.others if step.start >= parts[0].stop]
        dumps = [step for step in later if _PRINTS_LOGS.match(step.title)]
        found += _in_other_steps(transcript, dumps, parts[-1].stop, _DUMPED_LOG)
    return found


def _in_other_steps(
    transcript: Transcript, steps: Sequence[Step], end: int, share: float, floor: float = STRONG
) -> Iterator[Problem]:
    """Each under its step's title, so that none passes for the failed step's."""
    starts = [step.start for step in steps]
    for problem in _weighed(transcript, [step.body for step in steps], end, _END_BIAS):
        if problem.weight >= floor:
            step = steps[bisect(starts, problem.span.start) - 1]
            title, core = f"In another step: {step.title}", [step.start, *problem.core]
            yield evolve(scaled(problem, share), title=title, core=core)


def is_lint(problems: Sequence[Problem]) -> bool:
    return sum(bool(problem.rule) for problem in problems) >= _LINT_PROBLEMS


def _weighed(transcript: Transcript, parts: list[range], end: int, bias: float) -> list[Problem]:
    """A command that went on long after an error has probably survived it."""

    def nearness(problem: Problem) -> float:
        distance = abs(end - problem.span.stop)
        return 1 - bias * distance / (distance + _NEAR_END_LINES)

    return [scaled(problem, nearness(problem)) for problem in find_problems(transcript, parts)]


def scaled(problem: Problem, share: float) -> Problem:
    return evolve(problem, weight=problem.weight * share)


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
