"""Summarizes a chain of commands part by part, given only the command line and the text.

Titles that `echo` printed are found first, then outputs that have a shape of their own, then views
of a known length. Commands whose outputs cannot be told apart stay together.
"""

import bisect
import functools
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from attrs import evolve

from toolgist.core.subject import Excerpt, Subject
from toolgist.core.summary import Part, Summary
from toolgist.summarize.command import Printed
from toolgist.summarize.data.patch import read_patch
from toolgist.summarize.data.view import odd_in_data
from toolgist.text.lines import count_of
from toolgist.text.purpose import Step, echoed, steps_of

__all__ = ["Span", "split_output", "summarize_chain"]

_MAX_STEPS = 200
_MAX_LINES = 20_000
_FEW_TURNS = 5
_PATH = r"[\w.@~/][\w.@~/+=,\[\]-]*"
_LISTED = (
    rf"{_PATH}[*:]?$|total [\d.,]+\w?$|[-dl][-rwxsStT]{{9}}|[│ |\xa0]*[├└|`][─-]{{2}} |\d+ director"
)
_MATCH = rf"(?:{_PATH}[:-])?\d+[:-](?!\d\d[:-])|(?=[^:]*[./]){_PATH}:"
_STATUS = r"On branch |HEAD detached |## |[ MADRCUT?!][ MADRCUT?!] \S|[MAD]\t"
_COMMIT = r"[*|\\/ ]*+(?:commit [0-9a-f]{7}|[0-9a-f]{7,40} )"
_STAT = r" \S.* \| +(?:\d|Bin)| \d+ files? changed"
# How each kind of output starts, and what else its lines may be.
_SHAPES = {
    "search": (_MATCH, rf"--$|Binary file |(?:grep|rg): |{_PATH}\.\w+-"),
    "listing": (_LISTED, "(?:ls|find): "),
    "status": (
        _STATUS,
        r"\t|  \(|Your branch|Changes |Un\w+ \w+:|no(?:thing| changes)|You |and have",
    ),
    "commits": (_COMMIT, rf"[*|\\/ ]*+(?:Author|Date|Merge|Commit)\w*:|    |[*|\\/ ]+$|{_STAT}"),
    "diff": (rf"{_COMMIT}|{_STAT}", r"(?:Author|Date|Merge):|    "),
}
_SURELY_LISTED = re.compile(r"[ /:]|\.[A-Za-z]")
_PATCH_START = re.compile(r"diff -|--- \S|Index: ")


class Span(NamedTuple):
    steps: Sequence[Step]
    start: int
    stop: int
    is_exact: bool
    """The first line is known to be the first that its command printed."""


def summarize_chain(whole: Printed, summarize: Callable[[Printed], Summary]) -> Summary | None:
    """`summarize` is called for each part. Returns `None` unless the command is a chain."""
    subject, steps = whole.subject, whole.steps
    is_chain = steps[1:] or any(step.kind == "view" and not step.path for step in steps)
    fits = subject.output.complete and 0 < subject.output.total_lines <= _MAX_LINES
    if whole.is_part or not (is_chain and fits):
        return None
    spans = split_output(steps, subject.output.lines)
    is_a_loop = sum(map(_is_a_turn, spans)) > _FEW_TURNS
    if is_a_loop and (whole.kinds <= {"run", "status"} or odd_in_data(subject)):
        return whole.as_run  # The selector finds the turns that are unlike the others.
    if whole.kinds <= {"run"}:
        # The selector reads several tools' reports together, and compares them with the last run's.
        together = summarize(evolve(whole, is_part=True))
        if together.recognised or whole.is_short:
            return together
    if len(spans) == 1 and not subject.failed:
        only = summarize(Printed(subject, spans[0].steps, True, spans[0].is_exact))
        return evolve(only, dispensable=None)
    runs = [
        span for span in spans if {step.kind for step in span.steps} & {"run"} or not span.steps
    ]
    # The last run's findings may be those of a log that it showed, or of a merge.
    is_comparable = len(runs) == 1 and not whole.kinds & {"view", "status"}
    parts = []
    for span in spans:
        output = _slice(subject.output, span.start, span.stop)
        earlier = subject.earlier if is_comparable and runs == [span] else None
        own = evolve(subject, output=output, earlier=earlier)
        # Only a run is blamed for a failure, since the other kinds print what they were asked for.
        if runs[-1:] != [span]:
            own = evolve(own, status="ok", exit_code=0)
        if [step.kind for step in span.steps] == ["echo"]:
            summary = Summary("", noise=(), name="echo")
        else:
            summary = summarize(Printed(own, span.steps, True, span.is_exact))
        parts.append(Part(span.start, output, summary))
    blamed = next((part for part in parts if runs and part.offset == runs[-1].start), None)
    return _joined(subject, parts, blamed if subject.failed else None)


def _is_a_turn(span: Span) -> bool:
    return any(step.command.in_loop and step.kind != "echo" for step in span.steps)


def _slice(output: Excerpt, start: int, stop: int) -> Excerpt:
    text = "".join(f"{output.whole_line(number)}\n" for number in range(start + 1, stop + 1))
    return Excerpt(
        lines=output.lines[start:stop],
        numbers=range(1, stop - start + 1),
        total_lines=stop - start,
        total_chars=len(text),
        text=text,
        shortened=frozenset(n - start for n in output.shortened if start < n <= stop),
    )


def _joined(subject: Subject, parts: Sequence[Part], blamed: Part | None) -> Summary:
    """The part that failed, or else the first that was recognised, speaks for the chain."""
    recognised = [part for part in parts if part.summary.recognised]
    leader = blamed or (None if subject.failed else next(iter(recognised), None))
    headline = count_of(subject.output.total_lines, "line")
    if told := [part.summary for part in parts if part.summary.data and not subject.failed]:
        headline += ": " + "; ".join(each.opening or each.headline for each in told[:3])
    whole = leader.summary if leader else Summary(headline, name="chain")
    findings = [
        evolve(finding, output_line=finding.output_line and finding.output_line + part.offset)
        for part in parts
        for finding in part.summary.findings
    ]
    return evolve(
        whole,
        parts=[
            evolve(part, summary=evolve(part.summary, opening=""))
            if part is leader or part.summary.headline == count_of(part.output.total_lines, "line")
            else part
            for part in parts
        ],
        opening=None if leader else "",
        then_start=False,
        dispensable=None,
        findings=findings,
        files=[*dict.fromkeys(path for part in parts for path in part.summary.files)],
        notes=[*dict.fromkeys(note for part in parts for note in part.summary.notes)],
    )


def split_output(steps: Sequence[Step], lines: Sequence[str]) -> list[Span]:
    """The spans cover every line, in order."""
    splitter = _Splitter(lines)
    unrolled = list(itertools.islice(splitter.unrolled(steps), _MAX_STEPS + 1))
    whole = Span(steps, 0, len(lines), len(steps) == 1)
    if len(unrolled) > _MAX_STEPS:
        return [whole]
    splitter.titles = [echoed(step) for step in unrolled]
    spans = splitter.split(whole._replace(steps=unrolled, is_exact=True))
    return spans[:1] + [_named(span, title, lines) for title, span in itertools.pairwise(spans)]


def _named(span: Span, title: Span, lines: Sequence[str]) -> Span:
    """In a loop, only the title above a view says which file it is."""
    is_titled = [step.kind for step in (*title.steps, *span.steps)] == ["echo", "view"]
    if is_titled and span.steps[0].command.in_loop and not span.steps[0].path:
        paths = re.findall(rf"{_PATH}\.\w+", " ".join(lines[title.start : title.stop]))
        return span._replace(steps=[span.steps[0]._replace(path="".join(paths[-1:]))])
    return span


class _Splitter:
    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines
        self._places = functools.cache(self._find_title)
        self.titles: list[tuple[str, ...]] = []

    def unrolled(self, steps: Sequence[Step]) -> Iterator[Step]:
        """The body of a loop, once for each time that its title was printed."""
        for in_loop, group in itertools.groupby(_with_headings(steps), lambda s: s.command.in_loop):
            body = list(group)
            title = next(filter(None, map(echoed, body)), ())
            for _ in range(len(self._places(title)) or 1 if in_loop and title else 1):
                yield from body

    def split(self, span: Span) -> list[Span]:
        steps, start, stop, is_exact = span
        if start >= stop:
            return []
        if len(steps) < 2 and not any(map(echoed, steps)):
            return [span]
        anchors = [at for at, step in enumerate(steps) if step.kind == "echo"]
        anchors = anchors or [at for at, step in enumerate(steps) if _has_shape(step)]
        if not anchors:
            return self._by_length(span)
        at, step = anchors[0], steps[anchors[0]]
        before, after = steps[:at], steps[at + 1 :]
        found = self._title_in(span, step) if step.kind == "echo" else self._shape_in(span, at)
        if found is None:  # It printed nothing, or nothing that can be known for its own.
            return self.split(Span([*before, *after], start, stop, is_exact and at > 0))
        return [
            *self.split(Span(before, start, found.start, is_exact)),
            found._replace(is_exact=False),
            *self.split(Span(after, found.stop, stop, found.is_exact)),
        ]

    def _find_title(self, title: tuple[str, ...]) -> list[int]:
        lines, first = self._lines, re.compile(title[0])
        starts = (at for at in range(len(lines) - len(title) + 1) if first.fullmatch(lines[at]))
        return [at for at in starts if all(map(re.fullmatch, title, lines[at : at + len(title)]))]

    def _title_in(self, span: Span, step: Step) -> Span | None:
        title = echoed(step)
        places = self._places(title) if title else []
        at = bisect.bisect_left(places, span.start)
        if at == len(places) or places[at] + len(title) > span.stop:
            return None
        # A file may hold the same line, as YAML holds `---`.
        is_exact = len(places) == self.titles.count(title)
        return Span([step], places[at], places[at] + len(title), is_exact)

    def _shape_in(self, span: Span, at: int) -> Span | None:
        step, after = span.steps[at], span.steps[at + 1 :]
        runs, index = [], span.start
        first = next((n for n in range(span.start, span.stop) if self._lines[n]), span.start)
        while index < span.stop and not (at == 0 and index > first):
            end = self._end_of_shape(step, index, span.stop, after)
            if end > index:
                runs.append(range(index, end))
            index = max(end, index + 1)
        if at and not after:
            runs = [run for run in runs if not any(self._lines[run.stop : span.stop])]
        if not runs:
            return None
        longest = max(runs, key=len)
        if step.kind == "listing":
            longest = self._without_words(longest, span, at)
        if at == 0:  # With the blank line that a bare `echo` left above it.
            longest = range(span.start, longest.stop)
        return Span([step], longest.start, longest.stop, step.kind == "search")

    def _without_words(self, run: range, span: Span, at: int) -> range:
        """A word that a neighbouring command printed, such as a branch, has the shape of a path.

        Each of those commands is taken to have printed a line, if the listing's ends allow it.
        """
        lines = self._lines
        after = [*itertools.takewhile(lambda step: not _has_shape(step), span.steps[at + 1 :])]
        firsts = run[: max(0, span.start + at - run.start)]
        is_sorted = all(lines[n] <= lines[n + 1] for n in run[len(firsts) : -1])
        words = [
            n
            for n in firsts[: len(run) - 1]
            if not _SURELY_LISTED.search(lines[n])
            or (is_sorted and lines[n] > lines[n + 1])
            or (lines[n][:1] == "/" and lines[run[-1]][:1] != "/")
        ]
        run = range(words[-1] + 1, run.stop) if words else run
        lasts = range(max(run.start + 1, span.stop - len(after)), run.stop)
        return range(
            run.start, next((n for n in lasts if not _SURELY_LISTED.search(lines[n])), run.stop)
        )

    def _end_of_shape(self, step: Step, start: int, stop: int, after: Sequence[Step]) -> int:
        first, further = map(re.compile, _SHAPES[step.kind])
        stop = min(stop, start + (step.max_lines or stop)) if after else stop
        end = index = start
        may_go_on = False
        while index < stop:
            line = self._lines[index]
            if step.kind in ("diff", "commits") and _PATCH_START.match(line):
                if after and not _prints_patches(step):
                    break
                end = index = max(index + 1, read_patch(self._lines, index, stop, alone=True).end)
                may_go_on = False
                continue
            if (
                end > start
                and after
                and _starts_another(step, after[0], self._lines[end - 1], line)
            ):
                break
            if first.match(line) or (may_go_on and further.match(line)):
                end, may_go_on = index + 1, True
            elif line or end == start:
                break
            index += 1
        return min(end, stop)

    def _by_length(self, span: Span) -> list[Span]:
        steps, start, stop, is_exact = span
        if 0 < (count := self._numbered(steps[0], start, stop)) < stop - start:
            return self._cut(span, 1, start + count, is_exact)
        lengths = [(step.max_lines or 0) if step.path else 0 for step in steps]
        if all(lengths) and sum(lengths) == stop - start:
            return self._cut(span, 1, start + lengths[0], is_exact)
        # A range from within a file seldom runs past its end, though a first page often does.
        # That is a guess, which shares out the room but tells no line's file or number.
        for at, cut in ((0, start + lengths[0]), (-1, stop - lengths[-1])):
            lines = steps[at].lines
            if start < cut < stop and lines and lines[0].start > 1:
                spans = self._cut(span, at or 1, cut, is_exact=False)
                return [s._replace(steps=[t._replace(path="") for t in s.steps]) for s in spans]
        return [span]

    def _cut(self, span: Span, step: int, line: int, is_exact: bool) -> list[Span]:
        return [
            *self.split(Span(span.steps[:step], span.start, line, is_exact)),
            *self.split(Span(span.steps[step:], line, span.stop, is_exact)),
        ]

    def _numbered(self, step: Step, start: int, stop: int) -> int:
        """How many lines carry the very numbers that the step asked for, as after `nl`."""
        asked = zip(range(start, stop), itertools.chain(*step.lines or ()), strict=False)
        agree = (self._lines[at].lstrip().partition("\t")[0] == str(n) for at, n in asked)
        return sum(itertools.takewhile(bool, agree)) if step.kind == "view" else 0


def _with_headings(steps: Sequence[Step]) -> Iterator[Step]:
    """`head` and `tail` of several files print a title for each, as a loop would."""
    for step in steps:
        if step.command.program in ("head", "tail") and not step.path:
            yield from steps_of("while :; do echo '==> $name <=='; done")
            yield step._replace(command=step.command._replace(in_loop=True))
        else:
            yield step


def _has_shape(step: Step) -> bool:
    words = step.command.words
    if step.kind == "search":  # Without line numbers, one file's matches are just lines.
        return step.command.program == "rg" or any(re.match(r"-[a-zA-Z]*[nrRH]", w) for w in words)
    return step.kind in _SHAPES


def _prints_patches(step: Step) -> bool:
    options = " ".join(step.command.words)
    is_asked = re.search(r" (?:-[puUL]|--patch)", options)
    is_replaced = re.search(r" (?:--(?:num|short)?stat|--name-|-s\b)", options)
    return bool(is_asked or (step.kind == "diff" and not is_replaced))


def _starts_another(step: Step, following: Step, previous: str, line: str) -> bool:
    """Whether one search ends and the next begins, as their line numbers show."""
    if not step.kind == following.kind == "search" or "--" in (previous, line):
        return False
    old, new = (re.match(r"\d{1,12}(?=[:-])", text) for text in (previous, line))
    return int(new[0]) <= int(old[0]) if old and new else bool(old or new)
