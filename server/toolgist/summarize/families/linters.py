"""Linters and type checkers."""

import re

from attrs import evolve

from toolgist.summarize.families.report import (
    Report,
    diagnostics_report,
    place_pattern,
    read_diagnostics,
    sections,
)
from toolgist.summarize.lines.places import Place
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import RunProblem, diagnostic_weight, is_cosmetic
from toolgist.summarize.problems.weights import W
from toolgist.text.lines import count_of

__all__ = ["read_eslint", "read_mypy", "read_ruff", "read_shellcheck", "read_tsc"]

_MYPY_HEAD = re.compile(place_pattern("pyi?") + r"(?::\d+:\d+)?: error: (?P<message>.+)")
_MYPY_TOTALS = r"Found (\d{1,9}) errors? in \d+ files? \(|Success: no issues found in "
_CODE = re.compile(r" \[([a-z-]+)\]$")
_WRAPPED_LINES = 5


def read_mypy(transcript: Transcript, part: range) -> Report | None:
    totals = transcript.matches(_MYPY_TOTALS, part)
    if not totals:
        return None
    last, match = totals[-1]
    if not any(total[1] for _, total in totals):
        return Report(name="mypy", headline=match.string, failing=False, data={"errors": 0})
    problems = read_diagnostics(transcript, range(part.start, last), _MYPY_HEAD)
    problems = [_unwrapped(transcript.lines, problem, last) for problem in problems]
    errors = sum(int(total[1] or 0) for _, total in totals)
    return diagnostics_report("mypy", transcript, problems, [last], errors=errors)


def _unwrapped(lines: list[str], problem: RunProblem, limit: int) -> RunProblem:
    """`--pretty` wraps a message, which ends with its error code."""
    head, message = problem.span.start, problem.message
    for index in range(head + 1, min(limit, head + _WRAPPED_LINES)):
        if problem.rule or _MYPY_HEAD.match(lines[index]) or lines[index].startswith("    "):
            break
        message += " " + lines[index].strip()
        if code := _CODE.search(message):
            core = range(head, index + 1)
            span = range(head, max(core.stop, problem.span.stop))
            return evolve(problem, message=message, rule=code[1], core=core, span=span)
    return problem


_RUFF_HEAD = (
    rf"(?:{place_pattern('pyi?|ipynb')}: )?(?P<rule>[A-Z]+\d+|[a-z]+"
    rf"(?:-[a-z]+)+(?=:)|SyntaxError):? "
    r"(?:\[\*\] )?(?P<message>.+)"
)
_RUFF_TOTALS = r"Found (\d{1,9}) errors?(?:\.| \(\d+ fixed, (\d{1,9}) remaining\)\.)$"
_FIXABLE = r"\[\*\] \d+ fixable"
_CLEAN = "All checks passed!"


def read_ruff(transcript: Transcript, part: range) -> Report | None:
    """`ruff check`, in its full and concise formats."""
    totals = transcript.matches(_RUFF_TOTALS, part)
    if not totals:
        clean = transcript.lines[part[-1]] == _CLEAN
        return Report(name="ruff", headline=_CLEAN, failing=False) if clean else None
    problems = [
        problem for problem in read_diagnostics(transcript, part, _RUFF_HEAD) if problem.place
    ]
    if not problems:
        return None
    # All fail the run, but one that is a matter of style needs no more than its line.
    problems = [
        evolve(p, factors=(W.STYLE_ERROR,), support=(), detail=())
        if is_cosmetic(p.rule or "", "")
        else p
        for p in problems
    ]
    errors = sum(int(match[2] or match[1]) for _, match in totals)
    quotes = [index for index, _ in (totals[-1], *transcript.matches(_FIXABLE, part)[-1:])]
    return diagnostics_report("ruff", transcript, problems, quotes, errors=errors)


_TSC_HEAD = (
    r"(?:(?P<path>\S.{0,300}?)[:(](?P<line>\d{1,7})[:,](?P<column>\d{1,5})(?:\):| -) )?"
    r"error (?P<rule>TS\d+): (?P<message>.+)"
)
_TSC_TOTALS = r"Found (\d{1,9}) errors?(?: in .+|\.)$"


def read_tsc(transcript: Transcript, part: range) -> Report | None:
    """The TypeScript compiler, with or without `--pretty`."""
    candidates = [index for index in part if "error TS" in transcript.lines[index]]
    problems = read_diagnostics(transcript, range(candidates[0], part.stop), _TSC_HEAD)
    totals = transcript.matches(_TSC_TOTALS, part)
    counted = {"errors": sum(int(match[1]) for _, match in totals)} if totals and problems else {}
    quotes = [index for index, _ in totals[-1:]]
    return diagnostics_report("tsc", transcript, problems, quotes, **counted)


_ROW = re.compile(r" +(\d{1,7}):(\d{1,5}) +(error|warning) +(.+)")
_ESLINT_TOTALS = r"✖ \d+ problems? \((\d{1,9}) errors?, (\d{1,9}) warnings?\)"


def read_eslint(transcript: Transcript, part: range) -> Report | None:
    lines, totals = transcript.lines, transcript.matches(_ESLINT_TOTALS, part)
    problems, file = list[RunProblem](), part.start
    for index in part:
        if not (row := _ROW.match(lines[index])):
            # A message may run over several lines, but only a file's name follows a blank one.
            is_apart = index == part.start or not lines[index - 1] or not problems
            file = index if lines[index][:1].strip() and is_apart else file
            continue
        message, gap, rule = row[4].rpartition("  ")
        warns = row[3] == "warning"
        problems.append(
            RunProblem(
                message=message.strip() if gap else rule,
                span=range(index, index + 1),
                core=[file, index],
                place=Place(lines[file], int(row[1]), int(row[2])),
                rule=rule if gap else None,
                severity="warning" if warns else "error",
                factors=diagnostic_weight(None, row[4], warns=warns),
                verbatim=True,
            )
        )
    if not problems or not totals:
        return None
    errors, warnings = (sum(int(match[group]) for _, match in totals) for group in (1, 2))
    quotes = [totals[-1][0]]
    return diagnostics_report(
        "eslint", transcript, problems, quotes, errors=errors, warnings=warnings
    )


_HEADING = r"In (.+) line (\d{1,7}):$"
_END = r"For more information:"
_COMMENT = r"(\s*)\^[-^]* (SC\d+)(?: \((\w+)\))?: (.+)"
_WEIGHTS = {"error": W.DIAGNOSTIC, "warning": W.NOTABLE_WARNING}


def read_shellcheck(transcript: Transcript, part: range) -> Report | None:
    problems = [
        RunProblem(
            message=comment[4],
            span=range(index, body.stop),
            core=[index, at],
            support=[index + 1],
            place=Place(heading[1], int(heading[2]), len(comment[1]) + 1),
            rule=comment[2],
            severity="error" if comment[3] == "error" else "warning",
            factors=(_WEIGHTS.get(comment[3], W.WARNING),),
            verbatim=True,
        )
        for index, heading, body in sections(transcript, part, _HEADING, _END)
        for at, comment in transcript.matches(_COMMENT, body)
    ]
    report = diagnostics_report("shellcheck", transcript, problems)
    if not report or not transcript.output.complete:
        return report
    headline = f"shellcheck: {count_of(len(problems), 'finding')}"
    if errors := report.data["errors"]:
        headline += f", of which {count_of(errors, 'error')}"
    return evolve(report, headline=headline, failing=True)
