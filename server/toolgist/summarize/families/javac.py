"""javac, alone or under Maven or Gradle."""

import re

from attrs import evolve

from toolgist.summarize.families.diagnostics import diagnostics_report, read_diagnostics
from toolgist.summarize.families.report import Report
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import Problem

__all__ = ["read"]

_HEAD = re.compile(
    r"\s*+(?P<path>(?:[A-Za-z]:)?[^:]{1,300}\.java):(?P<line>\d{1,7}): "
    r"(?P<severity>error|warning): "
    r"(?:\[(?P<rule>[\w-]+)\] )?(?P<message>.+)"
)
_MAVEN_HEAD = re.compile(
    r"\[(?P<severity>ERROR|WARNING)\] (?P<path>\S+\.java):\[(?P<line>\d{1,7}),"
    r"(?P<column>\d{1,5})\] "
    r"(?P<message>.+)"
)
_SYMBOL = re.compile(r"(?:\[ERROR\])?\s+symbol: +(.+)")


def read(transcript: Transcript, part: range) -> Report | None:
    problems = read_diagnostics(transcript, part, _HEAD)
    problems = problems or read_diagnostics(transcript, part, _MAVEN_HEAD)
    # Maven and Gradle repeat each error in their last words.
    distinct: dict[object, Problem] = {}
    for problem in problems:
        if symbols := transcript.matches(_SYMBOL, problem.span):
            problem = evolve(problem, message=f"{problem.message}: {symbols[0][1][1]}")
        said = problem.message if problem.place and not problem.place.column else ""
        distinct.setdefault((problem.place, said), problem)
    return diagnostics_report("javac", transcript, [*distinct.values()])
