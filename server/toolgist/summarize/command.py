"""What a command printed, and the ways to summarize it that depend on what the command is for."""

import re
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import takewhile

from attrs import evolve, frozen

from toolgist.core.subject import Subject
from toolgist.core.summary import Evidence, Row, Summary
from toolgist.summarize.data.search import matches_in_context, summarize_command
from toolgist.summarize.data.view import failed_cases, file_lines, odd_lines, summarize_view
from toolgist.summarize.families.registry import may_have_a_family
from toolgist.summarize.lines.prefixes import may_be_a_job
from toolgist.summarize.lines.words import ALARM_WORDS
from toolgist.summarize.runs.run import summarize_run
from toolgist.text.lines import count_of
from toolgist.text.purpose import Kind, Step

__all__ = [
    "Printed",
    "summarize_file",
    "summarize_quoted",
    "summarize_search",
    "summarize_uneventful",
    "unless_a_failed_run",
    "unless_a_run",
]

_SHORT_CHARS = 2000
_SNIFFED_LINES, _SNIFFED_CHARS = 12, 200
_MIN_TABLE_LINES = 10
_HANDWRITTEN_JSON_CHARS = 8000
_NOT_SOURCE = r"(?i)(?:^|/)[^./]*$|\.(?:log|out|output|err|txt|tap|xml|trx|\w*jsonl?|[ct]sv|\d+)$"
_QUOTES = (
    r"(?:man|pydoc3?|perldoc|jq|git (?:\S+ ){0,2}(?:blame|cat-file))(?: |$)"
    r"|.* (?:--help|help|-m pydoc)(?: |$)"
)
_RELAYS = ("curl", "gh", "git", "glab", "jq", "wget")
"""A report in their output is one that they quote, as from a review comment."""
_TIME = r"""\d\d:\d\d:\d\d|"(?:level|severity|lvl|levelname)"|\b(?:INFO|DEBUG|level=)"""


@frozen
class Printed:
    """The output of one command, or of several whose outputs are not told apart."""

    subject: Subject
    steps: Sequence[Step]
    is_part: bool = False
    """It is a part of a chain, and is not split again."""
    is_exact: bool = True
    """Its first line is known to be the first that its command printed."""

    @cached_property
    def printing(self) -> list[Step]:
        return [step for step in self.steps if step.kind != "echo"]

    @property
    def kinds(self) -> set[Kind]:
        return {step.kind for step in self.printing}

    @property
    def kind(self) -> Kind | None:
        return self.printing[-1].kind if self.printing else None

    @property
    def is_view(self) -> bool:
        return self.kinds == {"view"}

    @property
    def is_quoted(self) -> bool:
        """Whether it is a search, a listing or a diff that went well, with no run among them."""
        found_changes = self.kinds == {"diff"} and self.subject.exit_code == 1
        went_well = found_changes or not self.subject.failed
        return bool(self.kinds - {"view"}) and "run" not in self.kinds and went_well

    @property
    def is_ranked(self) -> bool:
        """Whether it is a search or a listing whose order would be lost by grouping its paths."""
        return self.kinds <= {"search", "listing"} and any(step.is_ranked for step in self.printing)

    @property
    def is_short(self) -> bool:
        return self.subject.output.total_chars <= _SHORT_CHARS

    @cached_property
    def start(self) -> str:
        """The first few lines, or nothing where there are too few to have a format."""
        lines = self.subject.output.lines
        has_a_format = len(lines) > 1 or "".join(lines).startswith(("{", "["))
        return _sample(lines) if has_a_format else ""

    def starts(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.start))

    def runs(self, pattern: str) -> bool:
        return bool(self.printing and re.match(pattern, self.printing[-1].command.text))

    @property
    def has_times_or_levels(self) -> bool:
        lines = self.subject.output.lines
        return bool(re.search(_TIME, f"{self.start}\n{_sample(lines[len(lines) // 2 :])}"))

    @property
    def may_be_a_table(self) -> bool:
        return len(self.subject.output.lines) >= _MIN_TABLE_LINES and not self.subject.failed

    @property
    def is_uneventful(self) -> bool:
        """Whether it is a short success with nothing in it to find, as most commands are."""
        subject, text = self.subject, self.subject.output.text
        if text is None or not self.is_short or subject.failed or subject.intent:
            return False
        alarming = re.search(f"{ALARM_WORDS}|warn", text.lower())
        mended = subject.earlier and subject.earlier.last_failed
        return not (alarming or mended or may_have_a_family(text))

    @cached_property
    def as_run(self) -> Summary:
        """The selector's summary."""
        shows_file = self.is_view or (not self.subject.failed and self.runs(_QUOTES))
        summary = summarize_run(
            self.subject, shows_file=shows_file, runs=max(1, len(self.printing))
        )
        if self.kinds - {"run"} or any(step.command.program in _RELAYS for step in self.steps):
            summary = evolve(summary, dispensable=None)
        if self.kinds - {"run"}:
            summary = _with_spacing(self.subject, summary)
        if shows_file and not summary.recognised:
            summary = evolve(summary, ranked=partial(odd_lines, self.subject))
        return _in_its_file(self, summary) if self.is_view and not summary.recognised else summary


def summarize_file(printed: Printed) -> Summary | None:
    """Declines a log, a report or a file of data, which gives up what is unusual in it."""
    output = printed.subject.output
    names = [step.path or step.command.words[-1] for step in printed.printing]
    is_handwritten = output.total_chars < _HANDWRITTEN_JSON_CHARS and not output.shortened
    is_data = any(
        re.search(_NOT_SOURCE, name) and not (name.endswith(".json") and is_handwritten)
        for name in names
    )
    failures = list(failed_cases(output)) if is_data else []
    if is_data and not failures:
        return None
    view = summarize_view(printed.subject, _viewing(printed))
    return evolve(view, evidence=[*failures, *view.evidence])


def summarize_search(printed: Printed) -> Summary | None:
    if printed.subject.output.total_lines < 2:
        return None
    found = summarize_command(printed.subject, printed.printing[-1].command)
    return unless_a_failed_run(printed, found)


def summarize_quoted(printed: Printed) -> Summary:
    """A search, listing or diff in a form that no summarizer reads keeps its ends and odd lines."""
    subject, step = printed.subject, printed.printing[-1]
    summary = summarize_view(subject, None)
    found = matches_in_context(subject, step.command) if step.kind == "search" else []
    return evolve(summary, evidence=[*summary.evidence, *found], name="general")


def summarize_uneventful(printed: Printed) -> Summary:
    if printed.is_view:
        return summarize_view(printed.subject, _viewing(printed))
    return Summary(count_of(printed.subject.output.total_lines, "line"))


def unless_a_failed_run(printed: Printed, summary: Summary | None) -> Summary | None:
    is_a_run = summary and printed.subject.failed and printed.as_run.recognised
    return printed.as_run if is_a_run else summary


def unless_a_run(printed: Printed, summary: Summary | None) -> Summary | None:
    """Gives the selector's summary in place of one of records, where those are part of a run."""
    if summary is None or printed.is_quoted:
        return summary
    if printed.is_view:
        return _in_its_file(printed, summary)
    if printed.subject.failed:
        # A program that logs and then fails is a run, whose end matters more than its log.
        return printed.as_run if summary.name == "log" else unless_a_failed_run(printed, summary)
    text = "\n".join(printed.subject.output.lines)
    may_be_a_run = may_have_a_family(text) or may_be_a_job(text.encode(errors="replace"))
    return printed.as_run if may_be_a_run and printed.as_run.recognised else summary


def _sample(lines: Sequence[str]) -> str:
    return "\n".join(line[:_SNIFFED_CHARS] for line in lines[:_SNIFFED_LINES])


def _viewing(printed: Printed) -> Step:
    """The step of a view, which says of the file and its lines only what is certain."""
    lines, step = printed.subject.output.lines, printed.printing[0]
    count = len(lines) - len([*takewhile(lambda line: not line.strip(), reversed(lines))])
    is_alone = printed.is_exact and len(printed.steps) == 1
    if is_alone and step.path and count <= (step.max_lines or count):
        return step
    return step._replace(lines=None, is_tail=False, path="" if printed.printing[1:] else step.path)


def _in_its_file(printed: Printed, summary: Summary) -> Summary:
    return evolve(summary, in_file=file_lines(printed.subject.output, _viewing(printed)))


def _with_spacing(subject: Subject, summary: Summary) -> Summary:
    """Puts back the spaces that the selector takes out, since the text may be copied."""

    def as_printed(row: Row) -> Row:
        line = subject.output.line(row.line or 0)
        is_respaced = line is not None and "".join(line.split()) == "".join(row.text.split())
        return evolve(row, text=line) if line is not None and is_respaced else row

    copies: dict[Evidence | None, Evidence] = {}
    for piece in sorted(summary.evidence, key=lambda piece: -piece.score):
        rows = [as_printed(row) for row in piece.rows]
        copies[piece] = evolve(piece, rows=rows, needs=copies.get(piece.needs))
    return evolve(summary, evidence=[*copies.values()], noise=summary.noise or ())
