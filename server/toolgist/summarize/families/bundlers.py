"""webpack, esbuild and Vite."""

import re

from attrs import evolve

from toolgist.summarize.families.report import Report, diagnostics_report, sections
from toolgist.summarize.lines.places import Place, find_place
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import digest
from toolgist.summarize.problems.problem import RunProblem
from toolgist.summarize.problems.weights import W

__all__ = ["read_bundlers"]

_HEADING = re.compile(
    r"(?P<webpack>(?:ERROR|WARNING)(?:\[\w+\])? in (?:(?:\./)?(?P<path>\S+) (?P<line>\d{1,7}):\d)?)"
    r"|(?P<esbuild>✘ \[ERROR\]|▲ \[WARNING\]) |(?P<vite>error during build:)"
)
_WEBPACK = r"(?:[\d :-]{21})?webpack \S+ compiled "
_END = re.compile(rf"{_WEBPACK}|\d+ (?:errors?|warnings?)\b|npm (?:error|ERR!)")
_OUTCOME = re.compile(rf"{_WEBPACK}|✓ built in ")
_BODY_LINES = 60


def read_bundlers(transcript: Transcript, part: range) -> Report | None:
    found = list(sections(transcript, part, _HEADING, _END))
    outcomes = transcript.matches(_OUTCOME, part)
    name = "webpack" if outcomes and "webpack" in outcomes[-1][1][0] else "vite"
    found = [section for section in found if name == "webpack" or not section[1]["webpack"]]
    if not found:
        if not outcomes:
            return None
        return Report(
            name=name,
            headline=outcomes[-1][1].string.lstrip("✓ "),
            failing=False,
        )
    problems = [
        _problem(transcript, index, match, body[:_BODY_LINES]) for index, match, body in found
    ]
    quotes = [index for index, _ in outcomes[-1:]]
    return diagnostics_report(found[0][1].lastgroup or name, transcript, problems, quotes)


def _problem(transcript: Transcript, index: int, heading: re.Match[str], body: range) -> RunProblem:
    cause = index if heading["esbuild"] else next(transcript.meaningful(body), index)
    problem = digest(transcript, body, title=[index], cause=cause)
    place = problem.place or find_place(heading.string)
    if heading["path"]:
        place = Place(heading["path"], int(heading["line"]))
    if "WARNING" in heading[0]:
        return evolve(problem, place=place, severity="warning", factors=(W.WARNING,), verbatim=True)
    return evolve(problem, place=place, factors=(W.DIAGNOSTIC,), verbatim=True)
