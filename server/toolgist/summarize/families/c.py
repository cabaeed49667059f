"""GCC, Clang and the linkers that they run; CMake, CTest and Make."""

import re
from collections.abc import Iterator, Sequence

from attrs import evolve

from toolgist.summarize.families.report import (
    Report,
    diagnostics_report,
    read_diagnostics,
    sections,
    test_report,
)
from toolgist.summarize.lines.places import Place, find_place, in_library, leading_place
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import digest
from toolgist.summarize.problems.find import surest_problems
from toolgist.summarize.problems.problem import RunProblem
from toolgist.summarize.problems.weights import W

__all__ = ["read_cmake", "read_ctest", "read_gcc", "read_make"]

_HEAD = re.compile(
    r"\s*+(?!\[ )"
    r"(?P<path>(?:[A-Za-z]:)?[^\s:][^:]{0,300}"
    r"(?:\.(?:c|cc|cpp|cxx|h|hh|hpp|hxx|tcc|inl|inc|def|m|mm|cu)|/c\+\+/[\w./]{1,40}))"
    r":(?P<line>\d{1,7})(?::(?P<column>\d{1,5}))?"
    r": (?:fatal )?(?P<severity>error|warning): (?P<message>.+)"
)
_LINKER = re.compile(
    r"(?:undefined reference to|multiple definition of|undefined symbol:|duplicate symbol:?"
    r"|cannot find -l)[^;]*"
)
_LINK_FAILED = r"\S+: error: (?:ld returned|linker command failed)"
_REQUIRED = re.compile(r"required from |: error: ")
_REQUESTED = re.compile(r"requested here|in expansion of macro")
_REACH_LINES = 200


def read_gcc(transcript: Transcript, part: range) -> Report | None:
    problems = [
        _in_own_code(transcript, problem, part) if problem.severity == "error" else problem
        for problem in read_diagnostics(transcript, part, _HEAD)
    ]
    # An error in the user's own code may be the first of those that its line leads to.
    leading = {problem.place for problem in problems if problem.origin}
    problems = [
        evolve(p, origin=p.origin or p.place) if p.place in leading else p for p in problems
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
    index = _instantiation(lines, head, part)
    if index is None:
        return problem
    place = find_place(lines[index])
    return evolve(problem, core=sorted([index, head]), place=place, origin=problem.place)


def _instantiation(lines: Sequence[str], head: int, part: range) -> int | None:
    """Clang names the user's line in a note below. GCC does so above, and only when it changes."""
    for index in range(head + 1, part.stop)[:_REACH_LINES]:
        if _HEAD.match(lines[index]):
            break
        if _REQUESTED.search(lines[index]) and not in_library(lines[index]):
            return index
    for index in range(part.start, head)[: -_REACH_LINES - 1 : -1]:
        placed = leading_place(lines[index])
        if placed and not in_library(placed[0].path) and not placed[1].startswith(": note: "):
            return index if _REQUIRED.search(placed[1]) else None
    return None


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


_TOTALS = r"\d+% tests passed, (\d{1,9}) tests? failed out of (\d{1,9})"
_RESULT = (
    r" *\d+/\d+ Test +#\d+: (?P<name>.+?) \.++"
    r"(?! *Passed|\*+(?:Skipped|Not Run \(Dis))(?P<outcome>.+)"
)
_ANY_RESULT = re.compile(r" *\d+/\d+ Test +#(\d+): ")
_CTEST_END = r" *(?:Start +\d+: |\d+/\d+ Test +#|\d+% tests passed)"
_SETTING = re.compile(r"Test command: |Working Directory: |Test timeout computed")
_STARTED = r"Test project "
_EPILOGUE = r"\s+\d+ - .+ \(.+\)|The following tests|Errors while running CTest"


def read_ctest(transcript: Transcript, part: range) -> Report | None:
    """CTest. What a failing test printed can be in any format, so the general selector reads it."""
    totals = transcript.matches(_TOTALS, part)
    if not totals:
        return None
    failed = sum(int(match[1]) for _, match in totals)
    counts = {"failed": failed, "passed": sum(int(match[2]) for _, match in totals) - failed}
    verbose = _printed_above(transcript, part)
    problems = [
        problem
        for index, result, body in sections(transcript, part, _RESULT, _CTEST_END)
        for problem in _failures(transcript, index, result, verbose.get(index, body))
    ]
    start = next((index for index, _ in transcript.matches(_STARTED, part)), part.start)
    last = totals[-1][0]
    listed = transcript.matches(_EPILOGUE, range(last, part.stop))
    run = range(start, (listed[-1][0] if listed else last) + 1)
    return test_report("ctest", counts, problems, run, [last] if failed else [])


def _printed_above(transcript: Transcript, part: range) -> dict[int, range]:
    """For each result, what its test printed: with -V, that comes above it, behind its number."""
    printing: dict[str, range] = {}
    printed = {}
    for index in part:
        if label := transcript.label(index).rstrip(": "):
            printing[label] = range(
                printing[label].start if label in printing else index, index + 1
            )
        result = _ANY_RESULT.match(transcript.lines[index])
        if result and result[1] in printing:
            printed[index] = printing.pop(result[1])  # A later run uses the number again.
    return printed


def _failures(
    transcript: Transcript, index: int, result: re.Match[str], body: range
) -> list[RunProblem]:
    if found := surest_problems(transcript, body, index):
        return [evolve(problem, name=result["name"]) for problem in found]
    if (compared := digest(transcript, body, title=[index], name=result["name"])).values:
        return [evolve(compared, support=[*body[:1], *compared.support])]
    last = [i for i in transcript.meaningful(body[-4:]) if not _SETTING.match(transcript.lines[i])]
    outcome = result["outcome"].strip("* ").rpartition("  ")[0].strip() or "Failed"
    span = range(index, max(index + 1, body.stop))
    return [
        RunProblem(message=outcome, span=span, core=[index], support=last[-2:], name=result["name"])
    ]


_HEADING = r"CMake (Error|(?:Deprecation )?Warning)(?: \(dev\))?(?: at| in|:) ?(.*)"
_CMAKE_END = r"(?!Call Stack)\S"
_WRITTEN = r"-- Build files have been written to: "
_MESSAGE_LINES = 4


def read_cmake(transcript: Transcript, part: range) -> Report | None:
    problems = [
        _problem(transcript, index, heading, body)
        for index, heading, body in sections(transcript, part, _HEADING, _CMAKE_END)
    ]
    if not problems and (written := transcript.matches(_WRITTEN, part[-1:])):
        return Report(name="cmake", headline=written[0][1].string[3:], failing=False)
    return diagnostics_report("cmake", transcript, problems)


def _problem(transcript: Transcript, index: int, heading: re.Match[str], body: range) -> RunProblem:
    lines = transcript.lines
    stack = next((at for at in body if lines[at].startswith("Call Stack")), body.stop)
    said = list(transcript.meaningful(range(body.start, stack)))
    own = [at for at in (index, *range(stack + 1, body.stop)) if _own_place(lines[at])][:1]
    warns = heading[1] != "Error"
    return RunProblem(
        message=" ".join(lines[at].strip() for at in said[:2]) or heading[2],
        span=range(index, body.stop),
        core=sorted({index, *said[:1], *own}),
        support=said[1:_MESSAGE_LINES],
        detail=said[_MESSAGE_LINES:],
        place=_own_place(lines[own[0]]) if own else None,
        severity="warning" if warns else "error",
        factors=(W.WARNING if warns else W.DIAGNOSTIC,),
        verbatim=True,
    )


def _own_place(text: str) -> Place | None:
    return None if in_library(text) or "/Modules/" in text else find_place(text)


_FAILED = r"g?make(?:\[\d+\])?: \*\*\* \[(?:[^\]]*: )?([^\]]+)\] (?!.*\(ignored\))"
_NAMED_TARGETS = 3


def read_make(transcript: Transcript, part: range) -> Report | None:
    """Make, which says which targets failed and leaves the reasons to the programs it ran."""
    failures = transcript.matches(_FAILED, part)
    targets = list(dict.fromkeys(match[1] for _, match in failures))
    if not targets:
        return None
    named = ", ".join(targets[:_NAMED_TARGETS])
    if len(targets) > _NAMED_TARGETS:
        named += f" and {len(targets) - _NAMED_TARGETS} more"
    data = {"failedTargets": targets[:100]}
    return Report(
        name="make",
        headline=f"make: {named} failed",
        failing=True,
        data=data,
        quotes=[failures[0][0]],
    )
