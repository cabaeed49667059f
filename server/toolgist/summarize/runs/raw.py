"""Lines that are shown for where they stand, since no problem accounts for them."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from attrs import evolve

from toolgist.core.summary import Evidence, Row
from toolgist.summarize.lines.kinds import Kind, counts_failures
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import quotes_source
from toolgist.summarize.runs.reading import Reading
from toolgist.summarize.runs.scope import Job
from toolgist.summarize.runs.verdicts import dissenting_rows

__all__ = ["after_a_failure", "after_a_success"]

_FAMILIAR_SHARE = 0.3
_START_LINES = 400
_REGULAR_START_LINES = 12
"""Where all lines are alike, a few show what they are."""
_SUMMARY = re.compile(r"(?i)\W*+(?:\w+ ){0,3}(?:summary|recap)(?: report)?\W*$")
_SUMMARY_REACH_LINES = 60
_REACH_PER_LINE = 5
_DISSENTERS = 10
_MAX_ODD_USES = 2
_MAX_ODD_CHARS = 200


def after_a_failure(transcript: Transcript, reading: Reading) -> Iterator[Evidence]:
    if reading.job:
        pieces = _of_a_job(transcript, reading, reading.job)
    else:
        pieces = _of_a_command(transcript, reading)
    if not reading.explained:
        for nth, index in enumerate(dissenting_rows(transcript, reading.parts[-1])[:_DISSENTERS]):
            yield Evidence([transcript.row(index)], 0.85 * 0.95**nth)
    for piece in pieces:
        sinks = piece.rows[0].line in reading.familiar
        yield evolve(piece, score=piece.score * _FAMILIAR_SHARE) if sinks else piece


def after_a_success(
    transcript: Transcript, reading: Reading, *, is_plain: bool
) -> Iterator[Evidence]:
    """Output that is plain, and no log of work done, is itself the answer."""
    output, everything = transcript.output, range(len(transcript.lines))
    if reading.reports:  # Whatever ran after the build or the tests.
        rest = everything[reading.read_until :] if reading.read_until else everything[:0]
        yield from _closing_lines(transcript, rest, 5, 0.5, dull_lines=0)
        return
    sample = everything[:: max(1, len(everything) // 200)]
    is_log = sum(transcript.kind(index) is Kind.PROGRESS for index in sample) > len(sample) / 3
    if is_log or not is_plain:
        yield from _closing_lines(transcript, everything, 3, 0.5, dull_lines=2)
        yield from _odd_lines(transcript, reading, 4, 0.3)
        return
    count = _START_LINES
    if sum(map(transcript.is_routine, sample)) > 0.9 * len(sample):
        count = _REGULAR_START_LINES
        yield from _odd_lines(transcript, reading, 8, 0.46)
    # The start gets four lines for each one of the end.
    for indexes, step in ((everything[:count], 1), (everything[: -count // 4 - 1 : -1], 4)):
        neighbour = None
        for nth, index in enumerate(indexes):
            row = Row(output.lines[index], output.numbers[index])
            yield (neighbour := Evidence([row], 0.45 / (1 + nth * step / 100), needs=neighbour))


def _of_a_command(transcript: Transcript, reading: Reading) -> Iterator[Evidence]:
    """The less the problems explain, the more of the output's end is shown."""
    if reading.explained:
        return
    everything = reading.parts[0]
    yield from _under_a_summary_heading(transcript, everything)
    if not (reading.has_strong_problem or reading.is_lint):
        yield from _closing_lines(transcript, everything, 15, 0.8, dull_lines=3)
        if not (reading.totals and reading.suspected):
            yield from _odd_lines(transcript, reading, 12, 0.4)
    elif reading.unfinished:
        yield from _closing_lines(transcript, everything, 4, 0.8, dull_lines=3)
    else:
        start = max((problem.span.stop for problem in reading.suspected), default=0)
        yield from _closing_lines(transcript, range(start, everything.stop), 4, 0.5, dull_lines=0)


def _of_a_job(transcript: Transcript, reading: Reading, job: Job) -> Iterator[Evidence]:
    """A job is slow to run again, so whatever may help is offered, at a low score."""
    needed = reading.unfinished or not reading.has_strong_problem

    def is_digested(index: int) -> bool:
        is_fragment = reading.known and transcript.kind(index) in (Kind.SOURCE, Kind.FRAME)
        return bool(is_fragment) or transcript.lines[index].strip() in reading.known_texts

    closing = partial(_closing_lines, transcript, skip=is_digested)
    for part in reading.parts[-3:]:
        if reading.explained:
            ends = (report.run.stop for report in reading.reports if report.run.start in part)
            rest = range(max([part.start, *ends]), part.stop)
            yield from closing(rest, 10, 0.5, dull_lines=0)
            yield from closing(part, 12, 0.2, dull_lines=0)
        elif needed:
            yield from closing(part, 30, 0.8, dull_lines=3)
        else:
            yield from closing(part, 30, 0.5, dull_lines=6)
    if not reading.explained:
        yield from _under_a_summary_heading(transcript, reading.parts[-1])
        yield from _odd_lines(transcript, reading, 12, 0.4 if needed else 0.2)
    if not transcript.lines[job.verdict].endswith("exit code 1."):
        yield Evidence([transcript.row(job.verdict)], 0.9 if job.stopped else 0.3)
    for index in islice(transcript.spoken(job.failed[0].script[1:]), 5):
        yield Evidence([transcript.row(index)], 0.15)


def _under_a_summary_heading(transcript: Transcript, part: range) -> Iterator[Evidence]:
    for heading, _ in transcript.matches(_SUMMARY, part[-_SUMMARY_REACH_LINES:])[-1:]:
        below = transcript.spoken(range(heading + 1, part.stop))
        telling = (index for index in below if transcript.kind(index) is not Kind.PROGRESS)
        for nth, index in enumerate(islice(telling, 3)):
            yield Evidence([transcript.row(index)], 0.6 * 0.9**nth)


def _closing_lines(
    transcript: Transcript,
    part: range,
    count: int,
    score: float,
    *,
    dull_lines: int,
    skip: Callable[[int], bool] = lambda _: False,
) -> Iterator[Evidence]:
    """The last lines that say something. Of routine ones, only the very last say where it was."""
    texts: set[str] = set()
    for nth, index in enumerate(transcript.spoken(part[-_REACH_PER_LINE * count :][::-1])):
        kind, text = transcript.kind(index), transcript.lines[index]
        dull = kind in (Kind.PROGRESS, Kind.LIBRARY) or transcript.is_routine(index)
        dull |= kind is Kind.TOTAL and transcript.uses(index) > 2 and not counts_failures(text)
        if (
            index
            and transcript.kind(index - 1) is Kind.LIBRARY
            and quotes_source(transcript, index)
        ):
            continue
        if text not in texts and not (dull and (nth >= dull_lines or kind is Kind.LIBRARY)):
            if not skip(index):  # It still counts, or lines far from the end would take its place.
                yield Evidence([transcript.row(index)], score * 0.93 ** len(texts))
            texts.add(text)
        if len(texts) == count:
            return


def _odd_lines(
    transcript: Transcript, reading: Reading, count: int, score: float
) -> Iterator[Evidence]:
    """Lines unlike the rest, last first: what is left to go by where no word gives it away."""
    spans = [problem.span for problem in (*reading.known, *reading.suspected)]
    spans += [report.run for report in reading.reports if report.failing]
    digested = {index for span in spans for index in span}
    odd = (
        index
        for part in reading.parts[::-1]
        for index in part[::-1]
        if transcript.uses(index) <= _MAX_ODD_USES
        and index not in digested
        and len(transcript.lines[index]) <= _MAX_ODD_CHARS
        and transcript.kind(index) in (Kind.TEXT, Kind.VALUE)
    )
    for nth, index in enumerate(islice(odd, count)):
        yield Evidence([transcript.row(index)], score * 0.97**nth)
