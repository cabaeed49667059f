"""The evidence that every summary has beside its problems: the totals and the last line."""

import re
from collections.abc import Iterator

from toolgist.core.summary import Evidence
from toolgist.summarize.lines.kinds import Kind
from toolgist.summarize.lines.transcript import Transcript, tidy
from toolgist.summarize.runs.reading import Reading

__all__ = ["context"]

_LAST_LINE = 1.3
_LAST_LINE_OF_A_STEP = 0.7
_COVERAGE = re.compile(r"All files +\| +\d|TOTAL .*\d%$|Statements +: \d|Line Coverage: \d")
_COVERAGE_REACH_LINES = 400
_PARTS_OF_A_PROBLEM = (Kind.LIBRARY, Kind.FRAME, Kind.SOURCE, Kind.VALUE)


def context(transcript: Transcript, reading: Reading, headline: str) -> Iterator[Evidence]:
    def unsaid(index: int) -> bool:
        return tidy(transcript.lines[index]).strip("=-✓ ") not in headline

    quoting = [report for report in reading.reports if report.failing] or reading.reports
    quotes = [index for report in quoting for index in report.quotes if reading.troubled]
    by_text = {transcript.lines[index]: index for index in (*quotes, *reading.totals)}
    for nth, index in enumerate(filter(unsaid, by_text.values())):
        yield Evidence([transcript.row(index)], 0.88**nth)
    for part in reading.parts[-3:]:
        last = next(transcript.spoken(part[::-1]), None)
        if last is not None and unsaid(last) and not _was_digested(transcript, reading, last):
            score = _LAST_LINE_OF_A_STEP if reading.job else _LAST_LINE
            yield Evidence([transcript.row(last)], score)
    if any(report.run for report in reading.reports) and not reading.explained:
        for index, _ in transcript.matches(_COVERAGE, reading.parts[-1][-_COVERAGE_REACH_LINES:])[
            -1:
        ]:
            yield Evidence([transcript.row(index)], 0.5)


def _was_digested(transcript: Transcript, reading: Reading, index: int) -> bool:
    """Whether a family has read the line, and so has already said what there was in it."""
    if not reading.troubled:
        return any(index in report.run for report in reading.reports)
    if (reading.has_strong_problem or reading.is_lint) and transcript.kind(index) is Kind.SOURCE:
        return True
    if any(index in problem.span for problem in reading.known):
        return transcript.kind(index) in _PARTS_OF_A_PROBLEM
    return transcript.kind(index) is Kind.LIBRARY and reading.has_strong_problem
