"""Summarizes what a command printed, or any tool that has no summarizer of its own."""

import re
from collections.abc import Sequence
from itertools import takewhile

from attrs import evolve

from toolgist.core.subject import Excerpt, Subject
from toolgist.core.summary import Evidence, Part, Row, Summary
from toolgist.summarize import data
from toolgist.summarize.families.registry import may_have_a_family
from toolgist.summarize.lines.prefixes import may_be_a_job
from toolgist.summarize.lines.words import ALARM_WORDS
from toolgist.text.decode import encode
from toolgist.text.lines import count_of
from toolgist.text.purpose import Step, steps_of

__all__ = ["summarize"]

_SHORT_CHARS = 2000
_MAX_CHAIN_LINES = 20_000
_RECORDS = ("log", "json", "table")
"""Kinds of data that a test run or a CI job may print too."""
_NOT_SOURCE = r"(?i)(?:^|/)[^./]*$|\.(?:log|out|output|err|txt|tap|xml|trx|\w*jsonl?|[ct]sv|\d+)$"
_HANDWRITTEN_JSON_CHARS = 8000
_QUOTES = r"(?:man|jq|git (?:\S+ ){0,2}(?:blame|cat-file))(?: |$)|.* (?:--help|help)(?: |$)"


def summarize(subject: Subject) -> Summary:
    steps, output = steps_of(subject.command), subject.output
    is_chain = steps[1:] or any(step.kind == "view" and not step.path for step in steps)
    if not (is_chain and output.complete and 0 < output.total_lines <= _MAX_CHAIN_LINES):
        return _one(subject, steps)
    if all(step.kind in ("run", "echo") for step in steps):
        # The selector reads several tools' reports together, and compares them with the last run's.
        whole = _one(subject, steps)
        if whole.recognised or output.total_chars <= _SHORT_CHARS:
            return whole
    return _chain(subject, steps)


def _one(subject: Subject, steps: Sequence[Step], *, is_exact: bool = True) -> Summary:
    """For one command, or several whose outputs cannot be told apart."""
    printing = [step for step in steps if step.kind != "echo"]
    kinds = {step.kind for step in printing}
    if kinds == {"view"}:
        return _view(subject, printing, is_exact=is_exact and len(steps) == 1)
    step = printing[-1] if printing else None
    as_data = data.summarize(subject, step)
    if as_data and not subject.failed and as_data.name not in _RECORDS:
        return as_data
    is_quoted = kinds and "run" not in kinds and not subject.failed
    if is_quoted:
        return as_data or data.summarize_quoted(subject, step)
    if as_data and not subject.failed and not _may_be_a_run(subject):
        return as_data
    if not as_data and _is_uneventful(subject):
        return Summary(count_of(subject.output.total_lines, "line"), name="general")
    shows_file = bool(step and not subject.failed and re.match(_QUOTES, step.command.text))
    as_run = _run(subject, shows_file=shows_file, is_verbatim=bool(kinds - {"run"}))
    # A program that logs and then fails is a run, whose end matters more than its log.
    if not as_data or as_run.recognised or (subject.failed and as_data.name == "log"):
        return as_run
    return as_data


def _view(subject: Subject, steps: Sequence[Step], *, is_exact: bool) -> Summary:
    from toolgist.summarize.data.view import failed_cases, file_lines, summarize_view

    output, step = subject.output, steps[0]
    count = len(output.lines) - len([*takewhile(lambda line: not line.strip(), output.lines[::-1])])
    if not (is_exact and step.path and count <= (step.max_lines or count)):
        step = step._replace(lines=None, is_tail=False, path=step.path * (len(steps) == 1))
    names = [each.path or each.command.words[-1] for each in steps]
    is_handwritten = output.total_chars < _HANDWRITTEN_JSON_CHARS and not output.shortened
    if not any(
        re.search(_NOT_SOURCE, name) and not (name.endswith(".json") and is_handwritten)
        for name in names
    ):
        return summarize_view(subject, step)
    # A log, a report or a file of data gives up what is unusual in it.
    if failures := list(failed_cases(output)):
        view = summarize_view(subject, step)
        return evolve(view, evidence=[*failures, *view.evidence])
    as_data = data.summarize(subject, step)
    if as_data and as_data.name in _RECORDS:
        return as_data if as_data.marks_gaps else evolve(as_data, in_file=file_lines(output, step))
    if _is_uneventful(subject):
        return summarize_view(subject, step)
    as_run = _run(subject, shows_file=True, is_verbatim=True)
    return as_run if as_run.recognised else evolve(as_run, in_file=file_lines(output, step))


def _run(subject: Subject, *, shows_file: bool, is_verbatim: bool) -> Summary:
    from toolgist.summarize.runs.run import summarize_run  # Its patterns are slow to compile.

    summary = summarize_run(subject, shows_file=shows_file)
    if not is_verbatim:
        return summary

    def as_printed(row: Row) -> Row:
        line = subject.output.line(row.line or 0)
        is_respaced = line is not None and "".join(line.split()) == "".join(row.text.split())
        return evolve(row, text=line) if line is not None and is_respaced else row

    copies: dict[Evidence | None, Evidence] = {}
    for piece in sorted(summary.evidence, key=lambda piece: -piece.score):
        rows = [as_printed(row) for row in piece.rows]
        copies[piece] = evolve(piece, rows=rows, needs=copies.get(piece.needs))
    return evolve(summary, evidence=[*copies.values()], noise=summary.noise or ())


def _may_be_a_run(subject: Subject) -> bool:
    """Whether the selector could recognise it. Asking the selector would read every line again."""
    text = "\n".join(subject.output.lines)
    return may_have_a_family(text) or may_be_a_job(encode(text))


def _is_uneventful(subject: Subject) -> bool:
    """A short success with nothing in it to find, as most commands are."""
    text = subject.output.text
    if text is None or len(text) > _SHORT_CHARS or subject.failed or subject.intent:
        return False
    alarming = re.search(f"{ALARM_WORDS}|warn", text.lower())
    mended = subject.earlier and subject.earlier.last_failed
    return not (alarming or mended or may_have_a_family(text))


def _chain(subject: Subject, steps: Sequence[Step]) -> Summary:
    from toolgist.summarize.chain import split_output

    spans = split_output(steps, subject.output.lines)
    if len(spans) == 1 and not subject.failed:
        return _one(subject, spans[0].steps, is_exact=spans[0].is_exact)
    runs = [
        span for span in spans if {step.kind for step in span.steps} & {"run"} or not span.steps
    ]
    parts = []
    for span in spans:
        output = _slice(subject.output, span.start, span.stop)
        # Only a run is blamed for a failure, since the other kinds print what they were asked for.
        own = evolve(subject, output=output, earlier=subject.earlier if runs == [span] else None)
        if runs[-1:] != [span]:
            own = evolve(own, status="ok", exit_code=0)
        if [step.kind for step in span.steps] == ["echo"]:
            summary = Summary("", noise=(), name="echo")
        else:
            summary = _one(own, span.steps, is_exact=span.is_exact)
        parts.append(Part(span.start, output, summary))
    blamed = next((part for part in parts if runs and part.offset == runs[-1].start), None)
    return _joined(subject, parts, blamed if subject.failed else None)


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
        findings=findings,
        files=[*dict.fromkeys(path for part in parts for path in part.summary.files)],
        notes=[*dict.fromkeys(note for part in parts for note in part.summary.notes)],
    )
