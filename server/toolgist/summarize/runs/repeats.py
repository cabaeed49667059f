"""What an output says twice is counted once, and quoted once."""

from collections.abc import Iterable, Iterator, Sequence, Set

from toolgist.core.summary import Evidence
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import Problem

__all__ = ["distinct", "reported_texts", "restates", "unsaid_by"]

_MIN_REPEAT_CHARS = 30


def distinct(transcript: Transcript, problems: Iterable[Problem]) -> list[Problem]:
    """Less the diagnostics that a build lists again at its end, or prints for each target."""
    first: dict[object, Problem] = {}
    for problem in problems:
        # A program's own message is a new event each time.
        is_diagnostic = problem.verbatim and problem.place and problem.place.line
        said = (problem.place, transcript.lines[problem.span.start].strip(), problem.message)
        first.setdefault(said if is_diagnostic else problem, problem)
    return [*first.values()]


def reported_texts(transcript: Transcript, known: Iterable[Problem]) -> frozenset[str]:
    lines = transcript.lines
    return frozenset(lines[index].strip() for problem in known for index in problem.span)


def restates(transcript: Transcript, suspect: Problem, reported: Set[str], *, alone: bool) -> bool:
    """Whether a wrapper or a CI annotation replays a report that a family has read.

    `alone`: the families know of every failure, so a new title does not make a new one.
    """
    texts = [transcript.lines[index].strip() for index in suspect.core]
    return all(text in reported for text in (texts[1:] if alone and texts[1:] else texts))


def unsaid_by(said: Sequence[Evidence], pieces: Iterable[Evidence]) -> Iterator[Evidence]:
    """Those of `pieces` whose text no better evidence quotes from another line."""
    best: dict[str, float] = {}
    for piece in said:
        for row in piece.rows:
            text = row.text.strip()
            best[text] = max(best.get(text, 0), piece.score)
    for piece in pieces:
        text = piece.rows[0].text.strip()
        if len(text) < _MIN_REPEAT_CHARS or best.get(text, 0) < piece.score:
            yield piece
