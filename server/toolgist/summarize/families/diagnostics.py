"""The `file:line:column: severity: message` reports of compilers and linters."""

import re
from collections.abc import Iterator, Sequence

from toolgist.summarize.families.report import Report
from toolgist.summarize.lines.kinds import Kind
from toolgist.summarize.lines.places import Place, find_place
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import Problem, is_grave
from toolgist.summarize.problems.segment import block_end
from toolgist.text.lines import count_of

__all__ = ["diagnostic", "diagnostics_report", "place_pattern", "read_diagnostics"]

_BODY_LINES = 40
_SUPPORT_LINES = 3
_NUMBERED = re.compile(r"\s*\d+ ")
_POINTER = re.compile(r"[-~_|/\s]*+\^[-^~_|/ ]*+\w")
_ARROW = re.compile(r"\s*--> ")
_RULE_AT_END = re.compile(r"\[([\w=+,:./-]{2,60})\]$")


def place_pattern(extensions: str) -> str:
    """Matches `path:line`, with or without a column, for a file with one of the extensions."""
    return (
        rf"(?P<path>(?:[A-Za-z]:)?[^\s:][^:]{{0,300}}\.(?:{extensions}))"
        r":(?P<line>\d{1,7})(?::(?P<column>\d{1,5}))?"
    )


def read_diagnostics(transcript: Transcript, part: range, head: re.Pattern[str]) -> list[Problem]:
    """`head` has the group `message`, and any of `path`, `line`, `column`, `severity`, `rule`."""
    return [diagnostic(transcript, span, match) for span, match in _spans(transcript, part, head)]


def diagnostic(transcript: Transcript, span: range, head: re.Match[str]) -> Problem:
    lines, said = transcript.lines, head.groupdict()
    core, place = [span.start], None
    if said.get("path") and said.get("line"):
        place = Place(said["path"], int(said["line"]), int(said.get("column") or 0) or None)
    elif (arrow := next((i for i in span[1:4] if _ARROW.match(lines[i])), None)) is not None:
        core.append(arrow)
        place = find_place(lines[arrow])
    rule = said.get("rule") or (match[1] if (match := _RULE_AT_END.search(head.string)) else None)
    warns = (said.get("severity") or "").lower().startswith("warn")
    # Warnings come in thousands, and little of each is ever shown.
    body = span[len(core) : 4 if warns else _BODY_LINES]
    support, detail = _explanation(transcript, body)
    return Problem(
        message=said["message"].strip(),
        span=span,
        core=core,
        support=support,
        detail=detail,
        place=place,
        rule=rule,
        severity="warning" if warns else "error",
        weight=0.4 if warns else 1.25 if is_grave(rule, said["message"]) else 1.1,
        verbatim=True,
    )


def diagnostics_report(
    name: str,
    transcript: Transcript,
    problems: Sequence[Problem],
    quotes: Sequence[int] = (),
    **counted: int,
) -> Report | None:
    """`counted` holds the tool's own totals of `errors` and `warnings`, where it gives them."""
    if not problems and not counted:
        return None
    if not counted:  # Wrappers repeat the end of a failed build, and a header is compiled often.
        first = {(p.place or p, p.message): p for p in reversed(problems)}
        problems = sorted(first.values(), key=lambda problem: problem.span.start)
    errors = [problem for problem in problems if problem.severity == "error"]
    data = {"errors": len(errors), "warnings": len(problems) - len(errors), **counted}
    parts = [count_of(data[key], key[:-1]) for key in ("errors", "warnings") if data[key]]
    headline = ", ".join(parts) or "no problems"
    files = {problem.place.path for problem in errors or problems if problem.place}
    if not transcript.output.complete:
        headline = headline if counted else f"at least {headline}"
    elif len(files) > 1 and len(errors) >= data["errors"]:
        parts[0] += f" in {len(files)} files"
        headline = ", ".join(parts)
    return Report(
        name=name,
        headline=f"{name}: {headline}",
        failing=data["errors"] > 0,
        problems=problems,
        data=data,
        quotes=quotes,
        accounted=len(errors) >= data["errors"],
    )


def _spans(
    transcript: Transcript, part: range, head: re.Pattern[str]
) -> Iterator[tuple[range, re.Match[str]]]:
    heads = transcript.matches(head, part)
    limits = [index for index, _ in heads[1:]] + [part.stop]
    for (index, match), limit in zip(heads, limits, strict=False):
        yield range(index, block_end(transcript, index, limit, explained=True)), match


def _explanation(transcript: Transcript, body: range) -> tuple[list[int], list[int]]:
    """The offending statement and what is said of it; then notes and suggestions."""
    lines = transcript.lines
    said = list(transcript.spoken(body))
    pointer = next((i for i in body if "^" in lines[i] or "~~" in lines[i]), None)
    statement = [i for i in said if pointer is not None and i < pointer][-1:]
    labels = [index for index in said if _POINTER.match(lines[index])][:1]
    prose = [
        index
        for index in said
        if transcript.kind(index) not in (Kind.SOURCE, Kind.LIBRARY)
        and not _NUMBERED.match(lines[index])
        and index not in statement
        and not lines[index].lstrip().startswith(("In file included", "from "))
        and ": In " not in lines[index]
    ]
    indented = [
        index for index in prose if transcript.indent(index) > transcript.indent(body[0] - 1)
    ]
    support = [*labels, *indented[:2], *statement][:_SUPPORT_LINES]
    return support, [index for index in prose if index not in support]
