"""The rows that belong to no problem: totals, what the caller looks for, and unusual lines."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from heapq import merge
from itertools import chain, islice, takewhile

from attrs import evolve

from toolgist.core.summary import Evidence
from toolgist.summarize.lines.intent import intent_words, interest
from toolgist.summarize.lines.kinds import Kind
from toolgist.summarize.lines.transcript import Transcript, tidy
from toolgist.summarize.problems.weights import W
from toolgist.summarize.runs.causes import Cause
from toolgist.summarize.runs.noise import Noise
from toolgist.summarize.runs.reading import RunReading

__all__ = ["intended_lines", "other_lines", "tool_reports"]

_COVERAGE = re.compile(r"All files +\| +\d|TOTAL .*\d%$|Statements +: \d|Line Coverage: \d")
_COVERAGE_REACH_LINES = 400
_NO_NEWS = (Kind.LIBRARY, Kind.SOURCE, Kind.PROGRESS)
_PRINTS = (Kind.TEXT, Kind.DEBUG)
_INTENDED_LINES, _LEADING_INTENDED_LINES = 12, 4
_LAST_LINES, _END_LINES = 3, 150
_OTHER_LINES, _JUDGED_LINES = 250, 1500
_RARE_USES = 5
_FEW_ALIKE, _MAX_ALIKE = 2, 30
_WORD = re.compile(r"[A-Za-z]{2,}")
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


def other_lines(
    transcript: Transcript, reading: RunReading, noise: Noise, causes: Sequence[Cause]
) -> Iterator[Evidence]:
    """Lines that stand out, last first. The less the problems explain, the higher they score."""
    is_thorough, lines = reading.scope.policy.is_thorough, transcript.lines
    is_vague = reading.failed and not (reading.has_strong_problem or reading.is_lint)
    needed = is_vague or reading.unfinished
    if not (reading.failed or reading.reports or _is_mostly_routine(transcript)):
        return  # The output is itself the answer, and reads best in whole passages.
    start = (
        W.UNEXPLAINED_END if needed else W.END if is_thorough or not reading.explained else W.SPARE
    )
    read = {index for p in (*reading.known, *reading.guesses)[-200:] for index in p.span}
    for part in reading.scope.parts[-3:]:
        # Routine lines at the very end still say where the command had got to.
        last = [*islice(transcript.meaningful(part[::-1]), _LAST_LINES if needed else 0)]
        ending = part[: -_END_LINES - 1 : -1]
        wanted = (i for i in ending if (is_thorough and needed) or not transcript.is_routine(i))
        unusual: Iterable[int] = chain(
            wanted, transcript.rare(part[:-_END_LINES][::-1], _RARE_USES)
        )
        unusual = (index for index in islice(unusual, _JUDGED_LINES) if not noise.reason(index))
        nth = spent = 0
        for index, alike in _with_alike(transcript, merge(last, unusual, reverse=True)):
            score = W.SPARE * W.SPARE_LINE**nth
            is_known = lines[index].strip() in reading.known_texts
            if not is_known and (needed or is_thorough or index not in read):
                score = max(score, start * W.EARLIER_LINE**nth)
            if alike < _MAX_ALIKE:
                yield Evidence([transcript.row(index)], score * W.LIKE_LINE**alike)
            nth, spent = nth if alike else nth + 1, spent + 1
            if spent == _OTHER_LINES:
                break
    if causes and reading.failed and not (reading.explained or causes[0].problem.titled):
        # Even routine lines say how far it had got when it failed.
        above = range(causes[0].problem.span.start)[: -_LAST_LINES - 1 : -1]
        for index in takewhile(lambda i: transcript.kind(i) in _PRINTS, above):
            if reading.scope.holds(index):
                yield Evidence([transcript.row(index)], W.SPARE)


def _with_alike(transcript: Transcript, indexes: Iterable[int]) -> Iterator[tuple[int, int]]:
    """Each text once, with how many before it start or end as it does, less the first few."""
    seen: Counter[object] = Counter()
    texts = set()
    for index in indexes:
        if (text := transcript.lines[index]) not in texts:
            texts.add(text)
            traits = [transcript.shape(index), *_WORD.findall(text[-40:])[-1:]]
            yield index, max(0, *(seen[trait] - _FEW_ALIKE for trait in traits))
            seen.update(traits)


def _is_mostly_routine(transcript: Transcript) -> bool:
    sample = range(0, len(transcript.lines), max(1, len(transcript.lines) // 200))
    return sum(map(transcript.is_routine, sample)) > 0.9 * len(sample)
