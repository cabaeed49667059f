"""The rows that belong to no problem: totals, what the caller looks for, and unusual lines."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from heapq import merge
from itertools import islice, takewhile

from attrs import evolve

from toolgist.core.summary import Evidence
from toolgist.summarize.lines.intent import intent_words, interest
from toolgist.summarize.lines.kinds import Kind
from toolgist.summarize.lines.transcript import Transcript, tidy
from toolgist.summarize.problems.weights import W
from toolgist.summarize.runs.causes import Cause
from toolgist.summarize.runs.noise import Noise
from toolgist.summarize.runs.reading import RunReading

__all__ = ["intended_lines", "last_lines", "odd_lines", "tool_reports"]

_COVERAGE = re.compile(r"All files +\| +\d|TOTAL .*\d%$|Statements +: \d|Line Coverage: \d")
_COVERAGE_REACH_LINES = 400
_NO_NEWS = (Kind.LIBRARY, Kind.SOURCE, Kind.PROGRESS)
_PRINTS = (Kind.TEXT, Kind.DEBUG)
_INTENDED_LINES, _LEADING_INTENDED_LINES = 12, 4
_LAST_LINES, _SHORT_END_LINES, _END_LINES = 3, 30, 150
_FEW_ALIKE, _FEW_ODD = 2, 8
_REQUESTED_LINES = 400


def tool_reports(transcript: Transcript, reading: RunReading, headline: str) -> Iterator[Evidence]:
    """The totals, the last line, and the reports that flags asked for."""

    def unsaid(index: int) -> bool:
        return tidy(transcript.lines[index]).strip("=-✓ ") not in headline

    quoting = [report for report in reading.reports if report.failing] or reading.reports
    quotes = [index for report in quoting for index in report.quotes if reading.failed]
    by_text = {transcript.lines[index]: index for index in (*quotes, *reading.totals)}
    for nth, index in enumerate(filter(unsaid, by_text.values())):
        yield Evidence([transcript.row(index)], W.TOTALS * W.NEXT_TOTAL**nth)
    for part in reading.scope.parts[-3:]:
        last = next(transcript.meaningful(part[::-1]), None)
        if last is None or not unsaid(last):
            continue
        # A family has already said what there is in its own lines.
        read = (
            [p.span for p in reading.known] if reading.failed else [r.run for r in reading.reports]
        )
        has_cause = reading.failed and reading.has_strong_problem
        says_nothing = has_cause and transcript.kind(last) in _NO_NEWS
        if not (says_nothing or any(last in span for span in read)):
            yield Evidence([transcript.row(last)], reading.scope.policy.last_line)
    tables = [lines for report in reading.reports for lines in report.requested]
    if any(report.run for report in reading.reports) and not reading.explained:
        totals = transcript.matches(_COVERAGE, reading.scope.parts[-1][-_COVERAGE_REACH_LINES:])
        for total, _ in totals[-1:]:
            below = range(total, len(transcript.lines))
            tables.append([total, *takewhile(lambda i: " | " in transcript.lines[i], below[1:])])
    for requested in tables:
        for nth, index in enumerate(requested[:_REQUESTED_LINES]):
            yield Evidence([transcript.row(index)], reading.scope.policy.requested / (1 + nth / 20))


def intended_lines(transcript: Transcript, intent: str) -> Iterator[Evidence]:
    """The best few outrank everything else."""
    scores = interest(intent, transcript.lines)
    for nth, index in enumerate(sorted(scores, key=lambda i: -scores[i])[:_INTENDED_LINES]):
        row = transcript.row(index)
        focus = max(0, *(row.text.lower().find(word) for word in intent_words(intent)))
        score = W.INTENDED if nth < _LEADING_INTENDED_LINES else W.ALSO_INTENDED
        yield Evidence([evolve(row, focus=focus)], score - nth / 100)


def odd_lines(transcript: Transcript, reading: RunReading, noise: Noise) -> Iterator[Evidence]:
    """Each usual line once with its count, and those that stand out, in any language."""
    usual, output = reading.usual, transcript.output
    if not usual:
        return

    def is_news(piece: Evidence) -> bool:
        index = bisect_left(output.numbers, max(row.line or 0 for row in piece.rows))
        is_count = piece.rows[-1].line is None
        is_clear = piece.score >= (W.USUAL_LINE if is_count and reading.habits else W.ODD_LINE)
        if not is_clear or noise.is_understood(index, as_a_count=is_count):
            return False
        # In prose or in a tree, every line is unlike the others, and passages read better.
        return reading.failed or bool(reading.habits) or usual.is_amid_routine(index)

    is_whole = output.complete and not reading.scope.title
    pieces = filter(is_news, usual.evidence(transcript.row, is_whole=is_whole))
    if reading.failed and reading.has_strong_problem:
        yield from (evolve(p, score=p.score * W.BESIDE_A_CAUSE) for p in islice(pieces, _FEW_ODD))
        return
    for nth, piece in enumerate(pieces):
        yield piece
        # The routine line above an odd one says what the program was doing.
        above = bisect_left(output.numbers, piece.rows[-1].line or 0) - 1
        if reading.failed and nth < _FEW_ODD and above >= 0 and usual.is_routine(above):
            yield Evidence([transcript.row(above)], piece.score * W.BESIDE_A_CAUSE, needs=piece)
    # The ends say what it is that the others are usual or odd in.
    indexes = range(len(output.lines)) if reading.habits and not reading.scope.title else range(0)
    for end in (indexes, indexes[::-1]):
        for nth, index in enumerate(islice(transcript.meaningful(end), _LAST_LINES)):
            if not noise.reason(index):
                yield Evidence([transcript.row(index)], W.END * W.NEXT_TOTAL**nth)


def last_lines(
    transcript: Transcript, reading: RunReading, noise: Noise, causes: Sequence[Cause]
) -> Iterator[Evidence]:
    """The end of a run, last first. The less the problems explain, the higher it scores."""
    if not (reading.failed or reading.reports):
        return
    is_thorough, lines = reading.scope.policy.is_thorough, transcript.lines
    is_vague = reading.failed and not (reading.has_strong_problem or reading.is_lint)
    needed = is_vague or reading.unfinished
    start = (
        W.UNEXPLAINED_END if needed else W.END if is_thorough or not reading.explained else W.SPARE
    )
    read = {index for p in (*reading.known, *reading.guesses)[-200:] for index in p.span}
    for part in reading.scope.parts[-3:]:
        # Routine lines at the very end still say where the command had got to.
        last = [*islice(transcript.meaningful(part[::-1]), _LAST_LINES if needed else 0)]
        ending = part[::-1][: _END_LINES if is_thorough or needed else _SHORT_END_LINES]
        wanted = (i for i in ending if (is_thorough and needed) or not transcript.is_routine(i))
        unusual = (index for index in wanted if not noise.reason(index))
        uses: Counter[object] = Counter()
        nth = 0
        for index in _once_each(lines, merge(last, unusual, reverse=True)):
            shape = transcript.shape(index)
            alike, uses[shape] = max(0, uses[shape] - _FEW_ALIKE), uses[shape] + 1
            is_new = lines[index].strip() not in reading.known_texts
            score = W.SPARE * W.SPARE_LINE**nth
            if is_new and (needed or is_thorough or index not in read):
                score = max(score, start * W.EARLIER_LINE**nth)
            yield Evidence([transcript.row(index)], score * W.LIKE_LINE**alike)
            nth += 0 if alike else 1
    if causes and reading.failed and not (reading.explained or causes[0].problem.titled):
        # Even routine lines say how far it had got when it failed.
        above = range(causes[0].problem.span.start)[: -_LAST_LINES - 1 : -1]
        for index in takewhile(lambda i: transcript.kind(i) in _PRINTS, above):
            if reading.scope.holds(index):
                yield Evidence([transcript.row(index)], W.SPARE)


def _once_each(lines: Sequence[str], indexes: Iterable[int]) -> Iterable[int]:
    firsts: dict[str, int] = {}
    for index in indexes:
        firsts.setdefault(lines[index], index)
    return firsts.values()
