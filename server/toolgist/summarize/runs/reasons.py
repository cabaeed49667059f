"""What the selector made of each line, for `toolgist format --explain`."""

from collections.abc import Iterator, Sequence

from toolgist.core.summary import Reason
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import Problem
from toolgist.summarize.runs.group import Cause
from toolgist.summarize.runs.noise import Noise
from toolgist.summarize.runs.reading import Reading
from toolgist.text.clip import clip

__all__ = ["reasons_for"]

_MESSAGE_CHARS = 80


def reasons_for(
    transcript: Transcript, reading: Reading, causes: Sequence[Cause], noise: Noise
) -> dict[int, Reason]:
    blocks = {
        index: (f"Block of {cause}: {_scored(problem)}", problem.dropped or dropped)
        for problem, cause, dropped in _problems(reading, causes)
        for index in problem.span
    }
    reasons = {}
    for index, number in enumerate(transcript.output.numbers):
        block, dropped = blocks.get(index, ("", ""))
        if not block and not any(index in part for part in reading.parts):
            dropped = "scope: outside the step that failed"
        elif why := noise.reason(index):
            dropped = dropped or f"noise: {why}"
        else:
            dropped = "packer: no room left after the evidence"
        reasons[number] = Reason(transcript.kind(index).name.lower(), block, dropped)
    return reasons


def _problems(reading: Reading, causes: Sequence[Cause]) -> Iterator[tuple[Problem, str, str]]:
    for problem in reading.dismissed:
        yield problem, "no cause", ""
    for nth, cause in enumerate(sorted(causes, key=lambda cause: -cause.score), 1):
        for problem in cause.problems[1:]:
            yield problem, f"cause {nth}", "group: counted with the first block of its cause"
        yield cause.problem, f"cause {nth}", ""


def _scored(problem: Problem) -> str:
    base, *others = problem.factors
    factors = (f"{f.name} {f:.2f}" for f in (base, *(f for f in others if float(f) != 1)))
    score = f"score {problem.weight:.2f} = {' × '.join(factors)}"
    return f"{clip(problem.message, _MESSAGE_CHARS)}\n  {score}"
