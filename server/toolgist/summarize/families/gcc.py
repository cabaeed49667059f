"""GCC, Clang and the linkers that they run."""

import re
from collections.abc import Iterator

from attrs import evolve

from toolgist.summarize.families.report import (
    Report,
    diagnostics_report,
    place_pattern,
    read_diagnostics,
)
from toolgist.summarize.lines.places import find_place, in_library
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import RunProblem
from toolgist.summarize.problems.weights import W

__all__ = ["read_gcc"]

_HEAD = re.compile(
    r"\s*+(?!\[ )"
    + place_pattern("c|cc|cpp|cxx|h|hh|hpp|hxx|tcc|inl|inc|def|m|mm|cu")
    + r": (?:fatal )?(?P<severity>error|warning): (?P<message>.+)"
)
_LINKER = re.compile(
    r"(?:undefined reference to|multiple definition of|undefined symbol:|duplicate symbol:?"
    r"|cannot find -l)[^;]*"
)
_LINK_FAILED = re.compile(r"\S+: error: (?:ld returned|linker command failed)")
_INSTANTIATED = re.compile(r"required from here|requested here|in expansion of macro")
_REACH_LINES = 60


def read_gcc(transcript: Transcript, part: range) -> Report | None:
    problems = [
        _in_own_code(transcript, problem, part) if problem.severity == "error" else problem
        for problem in read_diagnostics(transcript, part, _HEAD)
    ]
    if sum(bool(p.rule and not p.rule.startswith("-")) for p in problems) > len(problems) / 2:
        return None  # An analyser that writes as a compiler does, with rules that are not flags.
    unlinked = list(_link_errors(transcript, part))
    quotes = [index for index, _ in transcript.matches(_LINK_FAILED, part if unlinked else ())[:1]]
    report = diagnostics_report("cc", transcript, [*problems, *unlinked], quotes)
    # So many tools write this way that the headline names none.
    return report and evolve(report, headline=report.headline.removeprefix("cc: "))


def _in_own_code(transcript: Transcript, problem: RunProblem, part: range) -> RunProblem:
    """An error inside a library's template is mended at the line that instantiated it."""
    lines, head = transcript.lines, problem.span.start
    end = next((index for index in problem.span[1:] if in_library(lines[index])), part.stop)
    problem.support = [index for index in problem.support if index < end]
    problem.detail = [index for index in problem.detail if index < end]
    if not in_library(lines[head]):
        return problem
    above = range(head - 1, max(part.start, head - _REACH_LINES) - 1, -1)
    below = range(head + 1, min(part.stop, head + _REACH_LINES))
    for index in sorted([*above, *below], key=lambda index: abs(index - head)):
        if _INSTANTIATED.search(lines[index]) and not in_library(lines[index]):
            return evolve(problem, core=sorted([index, head]), place=find_place(lines[index]))
    return problem


def _link_errors(transcript: Transcript, part: range) -> Iterator[RunProblem]:
    lines = transcript.lines
    for index in transcript.hinted(part):
        if match := _LINKER.search(lines[index]):
            below = [i for i in part[index + 1 - part.start :][:2] if lines[i].startswith(">>>")]
            yield RunProblem(
                message=match[0],
                span=range(index, index + 1 + len(below)),
                core=[index],
                support=below,
                place=find_place(" ".join(lines[i] for i in (index, *below))),
                factors=(W.DIAGNOSTIC,),
                verbatim=True,
            )
