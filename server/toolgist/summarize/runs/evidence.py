"""The rows that show each cause: what failed, its values, the rest, and how often it recurs."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Set
from itertools import groupby, pairwise

from attrs import evolve

from toolgist.core.summary import Evidence, Row
from toolgist.summarize.lines.kinds import Kind
from toolgist.summarize.lines.places import in_library
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.lines.words import ASSERTION
from toolgist.summarize.problems.extract import quotes_source
from toolgist.summarize.problems.find import with_its_file
from toolgist.summarize.problems.problem import RunProblem
from toolgist.summarize.problems.segment import is_bare
from toolgist.summarize.problems.weights import W
from toolgist.summarize.runs.causes import Cause, is_aside
from toolgist.summarize.runs.labels import Labels
from toolgist.summarize.runs.reading import RunReading
from toolgist.summarize.usual.lines import count_row
from toolgist.text.clip import clip
from toolgist.text.prefix import shared_prefix

__all__ = ["problem_evidence"]

_TALLY_SECTION, _NEW_SECTION = -2, -1
_FEW_CAUSES = 4
_NAMED_CAUSES = 10
_FULL_LIST_CHARS, _LONG_LIST_CHARS, _SHORT_LIST_CHARS = 185, 110, 50
_PRINTED_LINES = 30
_NOT_PRINTS = (Kind.PROGRESS, Kind.SOURCE, Kind.FRAME, Kind.LIBRARY)
_MIN_TALLIED = 12
_LONG_VALUE_CHARS = 200
_LABEL = re.compile(r"^(?:E )?\s*+(?:[-+]|[A-Za-z ]{1,20}: )?\s*+")
_LABEL_CHARS = 150
_QUOTED = re.compile(r"[`'‘][^'’]{1,80}['’]")
_OWNER = re.compile(r"[^\[]*::(?=[^\[])|(?:\w+\.)+[A-Z]\w*\.(?=test)")
_FOLDER = re.compile(r"\S*/(?=[^/\s]+:\d+$)")
_MAX_LISTED, _MAX_TO_DO, _FURTHER_LISTS = 200, 100, 4
_FEW_TITLES = 4
_OTHER_ERRORS, _MAX_LABELLED, _SOURCE_LINES = 8, 12, 16
_REPORT_LINES = 40
_CARETS = re.compile(r"[\s|]*+~*+\^[~^]*")
_GUTTER = re.compile(r"\s*+[|│^~]")


def problem_evidence(
    transcript: Transcript,
    reading: RunReading,
    ranked: Sequence[Cause],
    new: Set[RunProblem],
    labels: Labels,
) -> Iterator[Evidence]:
    shown: set[str] = set()
    for nth, cause in enumerate(ranked):
        problem, list_chars = with_its_file(transcript, cause.problem), _LONG_LIST_CHARS
        if is_brief := is_aside(reading, problem):
            problem, list_chars = evolve(problem, support=(), detail=()), 0
        elif len(ranked) > _FEW_CAUSES and not problem.name:
            list_chars = _SHORT_LIST_CHARS
        section = _NEW_SECTION if cause.problem in new else 0
        core, *more = _quoted(transcript, problem, section, shown)
        yield from (core, *more)
        if problem.name and 0 < nth < _NAMED_CAUSES:
            # Which tests failed is worth more than the details of any one.
            score = max(cause.score, ranked[0].score * W.NAME) * W.SPARE_LINE**nth
            yield Evidence([_naming_row(transcript, problem)], score, section)
        yield from _counts(transcript, cause, problem, core, list_chars)
        yield from _other_members(transcript, cause, core, in_full=reading.scope.policy.is_thorough)
        yield from _other_values(transcript, cause, core)
        if not is_brief:
            yield from _labelled(transcript, cause, core, labels)
            yield from _source(transcript, problem, core)
        if problem.name and nth < _FEW_CAUSES:
            yield from _printed(transcript, cause.problem, core, shown)
    if reading.failed and transcript.output.complete:
        yield from _tally(reading)


def _under(core: Evidence, rows: Sequence[Row], share: float) -> Evidence:
    return Evidence(rows, core.score * share, core.section, core)


def _quoted(
    transcript: Transcript, problem: RunProblem, section: int, shown: set[str]
) -> Iterator[Evidence]:
    """Its core first. `shown` collects the long lines offered so far, so that none comes twice."""
    quote = _quoter(transcript, [*problem.core, *problem.support, *problem.detail])
    rows = [_title_row(transcript, problem), *map(quote, problem.core[1:])]
    yield (core := Evidence(rows, problem.weight, section))
    shown.update(row.text.strip() for row in rows)
    support = problem.support
    if [transcript.kind(index) for index in support[:2]] == [Kind.VALUE] * 2:
        yield _under(core, [*map(quote, support[:2])], W.SUPPORT)  # One side alone tells nothing.
        support = support[2:]
    for indexes, share in ((support, W.SUPPORT), (problem.detail, W.DETAIL)):
        for nth, row in enumerate(map(quote, indexes)):
            if len(row.text) < 60 or row.text.strip() not in shown:
                shown.add(row.text.strip())
                yield _under(core, [row], share * W.NEXT_LINE**nth)


def _quoter(transcript: Transcript, indexes: Sequence[int]) -> Callable[[int], Row]:
    """Two long values that begin alike are shortened round the place where they part."""
    rows = {index: transcript.row(index, labelled=False) for index in sorted(indexes)}
    long = [index for index, row in rows.items() if len(row.text) > _LONG_VALUE_CHARS]
    for pair in pairwise(long):
        # Past a label such as `Expected:`, which differs from the other's.
        values = [_LABEL.sub("", rows[index].text, count=1) for index in pair]
        alike = shared_prefix(*values)
        if _LONG_VALUE_CHARS // 4 <= alike < max(map(len, values)):
            for index, value in zip(pair, values, strict=True):
                rows[index] = evolve(rows[index], focus=len(rows[index].text) - len(value) + alike)
    return rows.__getitem__


def _other_values(transcript: Transcript, cause: Cause, core: Evidence) -> Iterator[Evidence]:
    """One statement that fails on other values may show another fault."""
    seen, is_varied = {(cause.problem.message, cause.problem.values)}, not cause.is_uniform
    for problem in (*cause.problems[1:], *cause.unshown)[:_MAX_LISTED]:
        compares = problem.values or ASSERTION.search(problem.message) or is_varied
        if compares and not problem.verbatim and (problem.message, problem.values) not in seen:
            texts = {i: transcript.lines[i].strip() for i in (*problem.core, *problem.support)}
            said = [i for i in problem.core if problem.message[:40] in texts[i]][:1]
            said += [i for i in problem.support if texts[i] and texts[i] in problem.values][:4]
            rows = [_naming_row(transcript, problem), *map(_quoter(transcript, said), said)]
            yield _under(core, rows, W.OTHER_VALUES * W.NEXT_TOTAL ** (len(seen) - 1))
            seen.add((problem.message, problem.values))


def _labelled(
    transcript: Transcript, cause: Cause, core: Evidence, labels: Labels
) -> Iterator[Evidence]:
    """The label that a loop printed above the problem, and above each of its repeats."""
    seen: set[int] = set()
    for problem in cause.problems[:_MAX_LABELLED]:
        if above := [index for index in labels.above(problem) if index not in seen]:
            rows = [*map(transcript.row, above), _naming_row(transcript, problem)]
            yield _under(core, rows, W.LABEL * W.NEXT_TOTAL ** len(seen))
            seen.update(above)


def _source(transcript: Transcript, problem: RunProblem, core: Evidence) -> Iterator[Evidence]:
    """Each passage of code in the report, whole, with the line above that says where it is."""

    def is_code(index: int) -> bool:
        kind = transcript.kind(index)
        return kind is Kind.SOURCE or (kind is Kind.NOISE and bool(_GUTTER.match(lines[index])))

    lines = transcript.lines
    statements = (i for i in problem.span[::-1][:_MAX_LISTED] if quotes_source(transcript, i))
    for nth, index in enumerate(i for i in statements if transcript.kind(i - 1) is Kind.FRAME):
        rows = [transcript.row(each, labelled=False) for each in (index - 1, index)]
        yield _under(core, rows, W.SOURCE * W.NEXT_LINE**nth)
    runs = (list(run) for is_one, run in groupby(problem.span[1:_MAX_LISTED], is_code) if is_one)
    for nth, run in enumerate(run for run in runs if len(run) <= _SOURCE_LINES):
        above = next(transcript.meaningful(range(run[0] - 1, problem.span.start - 1, -1)), None)
        has_code = any(transcript.kind(index) is Kind.SOURCE for index in run)
        if has_code and above is not None and not in_library(lines[above]):
            rows = [transcript.row(index, labelled=False) for index in (above, *run)]
            yield _under(core, rows, W.SOURCE * W.NEXT_LINE**nth)


def _printed(
    transcript: Transcript, problem: RunProblem, core: Evidence, shown: set[str]
) -> Iterator[Evidence]:
    """What a failed test printed, last first, and what else in its report is alarming."""
    hinted, kind = transcript.hinted(problem.span), transcript.kind
    ends = [*hinted[:_PRINTED_LINES], *hinted[-_PRINTED_LINES:]]
    last = transcript.meaningful(problem.printed[: -_PRINTED_LINES - 1 : -1])
    for indexes, share in (
        ([index for index in ends if kind(index) in (Kind.ERROR, Kind.LOGGED)], W.DETAIL),
        ([index for index in last if kind(index) not in _NOT_PRINTS], W.PRINTED),
        ([index for index in ends if kind(index) is Kind.FRAME], W.SPARE),
    ):
        uses: Counter[object] = Counter()
        for index in indexes:
            row, shape = transcript.row(index, labelled=False), transcript.shape(index)
            if row.text.strip() not in shown and uses[shape] < 3:
                shown.add(row.text.strip())
                yield _under(core, [row], share * W.NEXT_LINE ** uses.total())
                uses[shape] += 1


def _title_row(transcript: Transcript, problem: RunProblem) -> Row:
    row = transcript.row(problem.core[0])
    return Row(problem.title, row.line) if problem.title else row


def _naming_row(transcript: Transcript, problem: RunProblem) -> Row:
    """Some runners name a test below what it printed."""
    naming = (i for i in problem.core if problem.name and problem.name in transcript.lines[i])
    index = None if problem.title else next(naming, None)
    return _title_row(transcript, problem) if index is None else transcript.row(index)


def _counts(
    transcript: Transcript, cause: Cause, shown: RunProblem, core: Evidence, list_chars: int
) -> Iterator[Evidence]:
    """Below `shown`, how many it stands for, and their names or places: first `list_chars`."""
    # They stand below the message, and some runners name a test only much further down.
    said = next(
        (i for i in shown.core if shown.message[:40] in transcript.lines[i]), max(shown.core)
    )
    near = (index for index in (*shown.core, *shown.support) if index < said + _REPORT_LINES)
    end = max(near)
    has_carets = end + 1 in shown.span and _CARETS.fullmatch(transcript.lines[end + 1])
    last = transcript.row(end + 1 if has_carets else end, labelled=False)

    def notes(lead: str, word: str, others: list[RunProblem]) -> Iterator[Evidence]:
        listed, others = _listed(_label(shown), others, list_chars)
        note = "; ".join(filter(None, [lead, listed and f"{word} {listed}"]))
        if not note:
            return
        yield (piece := _under(core, [last, Row(f"[{note}]")], W.COUNT))
        share = W.FURTHER_NAMES
        # Each place of an error has to be mended, where the names of failed tests only confirm it.
        is_an_error = shown.severity == "error" and not shown.name
        is_to_do = is_an_error and list_chars == _LONG_LIST_CHARS and len(others) < _MAX_TO_DO
        for _ in range(_MAX_TO_DO if is_to_do else _FURTHER_LISTS if shown.name else 1):
            if not others:
                break
            listed, others = _listed("", others, _FULL_LIST_CHARS)
            row = Row(f"[{'and' if word == 'also' else word} {listed}]")
            yield (piece := _under(piece, [last, row], share))
            share = W.NEXT_TOTAL

    others = _varied(shown, cause.problems[1:])
    if (others and list_chars) or (len(cause.problems) > 2 and (list_chars or not cause.unshown)):
        yield from notes(_how_often(transcript, cause), "also", others)
    if cause.unshown and (list_chars or shown.rule):
        count = _count_of_similar(transcript, cause)
        yield from notes(count, "similar:", _varied(shown, cause.unshown))


def _how_often(transcript: Transcript, cause: Cause) -> str:
    count = f"{'' if transcript.output.complete else 'at least '}{len(cause.problems)}"
    if cause.is_uniform:
        return f"{count} times"
    is_one_place = len({problem.place for problem in cause.problems}) == 1
    return (
        f"{count} at this place" if is_one_place else f"{count} at this place or with this message"
    )


def _count_of_similar(transcript: Transcript, cause: Cause) -> str:
    """Counts the lines that have their rule or a phrase of their messages, as `grep -c` would."""
    lines, problems = transcript.lines, (cause.problem, *cause.unshown)
    if not transcript.output.complete:
        return ""
    if cause.problem.name:
        return f"{len(cause.unshown)} more tests"
    if rule := cause.problem.rule:
        count = sum(rule in line for line in lines)
        return f"{count} lines have `{rule}`" if count > len(cause.unshown) else ""
    messages = [problem.message for problem in problems]
    rows = count_row(messages, lines) if len(set(messages)) > 1 else []
    return "".join(row.text[1:-1] for row in rows)


def _other_members(
    transcript: Transcript, cause: Cause, core: Evidence, *, in_full: bool
) -> Iterator[Evidence]:
    """A line for each other failure that this one stands for. `in_full`: even for listed tests."""
    others = [*cause.problems[1:], *cause.unshown][:_MAX_LISTED]
    # Without a family there are no names, but there are titles.
    heads = [problem.span.start for problem in others if not problem.name]
    titled = {transcript.lines[i]: i for i in heads if transcript.kind(i) is Kind.TITLE}
    titles = [transcript.row(index) for text, index in titled.items() if not is_bare(text)]
    tests = _varied(cause.problem, [problem for problem in others if problem.name and in_full])
    errors = [
        _title_row(transcript, problem)
        for problem in cause.unshown[:_OTHER_ERRORS]
        if problem.verbatim and problem.severity == "error" and len(problem.core) == 1
    ]
    for rows, share in (
        (titles, W.COUNT if len(titles) < _FEW_TITLES else W.SPARE),
        ([_naming_row(transcript, problem) for problem in tests], W.OTHER_TEST),
        (errors, W.OTHER_ERROR),
    ):
        turns: Counter[str] = Counter()  # Tests that errored and tests that failed take turns.
        for row in rows:
            turns[row.text[:3]] += 1
            yield _under(core, [row], share * W.NEXT_LINE ** turns[row.text[:3]])


def _varied(first: RunProblem, others: Sequence[RunProblem]) -> list[RunProblem]:
    """Each name or place once: those of other files or classes, other tests, other parameters."""
    by_label: dict[str, RunProblem] = {}
    for problem in (first, *others[:_MAX_LISTED]):
        by_label.setdefault(_label(problem), problem)
    seen: set[str] = set()
    ranks = {}
    for label, problem in by_label.items():
        owner = _OWNER.match(label)
        groups = [label.partition("[")[0], owner[0] if owner else ""]
        ranks[problem] = [group in seen for group in groups]
        seen.update(groups)
    return sorted((p for p in ranks if p is not first and _label(p)), key=ranks.__getitem__)


def _listed(above: str, others: list[RunProblem], limit: int) -> tuple[str, list[RunProblem]]:
    """About `limit` characters of their names or places, and those that are left."""
    listed: list[str] = []
    for before, label in pairwise([above, *map(_label, others)] if limit else ()):
        short = clip(_shortened(label, before), _LABEL_CHARS)
        if listed and len(", ".join([*listed, short])) > limit:
            return ", ".join([*listed, "…"]), others[len(listed) :]
        listed.append(short)
    return ", ".join(listed), []


def _shortened(label: str, before: str) -> str:
    """Less the folder, file or class that the label before it named."""
    owner = _OWNER.match(label) or _FOLDER.match(label)
    for shared in (owner[0], "".join(owner[0].partition("::")[:2])) if owner else ():
        if before.startswith(shared):
            return label.removeprefix(shared)
    return label


def _label(problem: RunProblem) -> str:
    if problem.name or problem.place:
        return problem.name or str(problem.place)
    quoted = _QUOTED.search(problem.message) if problem.verbatim else None
    return quoted[0] if quoted else ""


def _tally(reading: RunReading) -> Iterator[Evidence]:
    """The shape of a long list of diagnostics: which rules, and which files."""
    listed = [p for p in reading.known or reading.guesses if p.place and not p.name]
    errors = [problem for problem in listed if problem.severity == "error"]
    if reading.known and errors:
        # Beside errors no warning is quoted, but a flood of them is named.
        warned = Counter(p.rule for p in listed if p.rule and p.severity == "warning")
        if warned.total() >= 4 * _MIN_TALLIED:
            yield Evidence([Row(f"Warnings: {_most(warned, 3)}")], W.PRINTED, _TALLY_SECTION)
        listed = errors
    # Counts of a part would pass for counts of the whole.
    is_cut = any(report.problems and not report.accounted for report in reading.reports)
    if is_cut or len(listed) < _MIN_TALLIED or sum(p.verbatim for p in listed) < 0.9 * len(listed):
        return
    rules = Counter(problem.rule for problem in listed if problem.rule)
    files = Counter(problem.printed_path for problem in listed)
    score = W.TALLY if errors else W.COUNT
    if len(rules) > 1:
        yield Evidence([Row(f"By rule: {_most(rules, 6)}")], score, _TALLY_SECTION)
    in_libraries = any(problem.origin for problem in listed)
    if not in_libraries and len(files) > 1 and max(files.values()) * len(files) >= 2 * len(listed):
        yield Evidence([Row(f"Most in: {_most(files, 3)}")], score, _TALLY_SECTION)


def _most(counts: Counter[str], limit: int) -> str:
    named = [f"{name} ({count})" for name, count in counts.most_common(limit)]
    return ", ".join(named) + (f", {len(counts) - limit} more" if len(counts) > limit else "")
