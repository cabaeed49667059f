"""One section of pytest's FAILURES or ERRORS."""

import re

from attrs import evolve

from toolgist.summarize.lines.kinds import Kind
from toolgist.summarize.lines.places import find_place, in_library
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import digest
from toolgist.summarize.problems.problem import Problem

__all__ = ["read_failure"]

_CAPTURED = re.compile(r"-+ Captured .+ -+$")
_FRAME = re.compile(
    r"[^\s:]+(?::[\\/][^\s:]+)?:\d+:(?: in \S+| \w+)?$|file \S+, line \d+$"
    r"|E +File \".+\", line \d"
)
_FILLER = re.compile(
    r"E\W*$|E +(?:\? |Use -v|\.\.\.Full output|Full diff:|Omitting \d|\(pytest_assertion)"
)
_DIFFERENCE = re.compile(
    r"E ++(?:[-+] (?! *(?:where|and) )|At index|.* != |Obtained|Expected|Actual)"
)
_EXAMPLE = ("Falsifying example", "Failing test case")
"""The input by which Hypothesis made it fail."""
_EXAMPLE_LINES = 5
_SUPPORT_LINES = 4
_CAPTURED_LINES = 200


def read_failure(transcript: Transcript, heading: int, body: range, name: str) -> Problem:
    lines = transcript.lines
    captured = next((index for index in body if _CAPTURED.match(lines[index])), body.stop)
    trace = range(body.start, captured)
    raised = _raised(lines, trace)
    if raised:
        problem = _from_marked_lines(lines, heading, trace, raised)
    else:
        problem = digest(transcript, trace, title=[heading])
    printed = range(captured, body.stop)[-_CAPTURED_LINES:]
    alarming = transcript.hinted(printed)
    errors = [i for i in alarming if transcript.kind(i) in (Kind.ERROR, Kind.LOGGED)]
    return evolve(
        problem,
        name=name,
        span=range(heading, body.stop),
        support=[*problem.support, *errors[-1:]],
        detail=[*errors[:1], *problem.detail],
        weight=1.2,
    )


def _raised(lines: list[str], trace: range) -> list[range]:
    """The runs of lines marked `E`: one for each exception of a chain."""
    runs: list[range] = []
    for index in trace:
        if lines[index] == "E" or lines[index].startswith("E  "):
            start = runs.pop().start if runs and runs[-1].stop == index else index
            runs.append(range(start, index + 1))
    return runs


def _from_marked_lines(
    lines: list[str], heading: int, trace: range, raised: list[range]
) -> Problem:
    cause, root = _cause(lines, raised[-1]), _cause(lines, raised[0])
    frames = [index for index in trace if _FRAME.match(lines[index])]
    own = [index for index in frames if not in_library(lines[index])] or frames[-1:]
    rest = [i for i in raised[-1] if i > cause and not _FILLER.match(lines[i])]
    differences = [index for index in rest if _DIFFERENCE.match(lines[index])]
    support = [*dict.fromkeys([*differences[:_SUPPORT_LINES], *rest[: 1 if differences else 3]])]
    example = [index for index in rest if lines[index][1:].lstrip().startswith(_EXAMPLE)]
    support += [index for index in rest if example and index >= example[0]][:_EXAMPLE_LINES]
    statements = [index for index in trace if lines[index].startswith(">") and index < cause]
    if own and " in " in lines[own[-1]] and own[-1] + 1 in trace:
        statements = [own[-1] + 1]  # The short style has no mark, and its frame comes first.
    elif own:
        statements = [index for index in statements if index < own[-1]]
    if own and own[-1] in raised[-1]:
        statements = [*range(own[-1] + 1, cause)][:1]  # The source that would not parse.
    if len(raised) > 1:
        support += [index for index in own if raised[0].stop <= index < raised[1].start][:1]
    return Problem(
        message=lines[cause][1:].strip(),
        span=trace,
        core=sorted({heading, root, cause, *own[-1:]}),
        support=[*support, *statements[-1:], *own[:1]],
        detail=[index for index in rest if index not in support][:12],
        place=find_place(lines[own[-1]]) if own else None,
        values=" ".join(lines[index] for index in differences[:_SUPPORT_LINES]),
    )


def _cause(lines: list[str], marked: range) -> int:
    """The least indented line, since a syntax error quotes its source above its message."""
    said = [index for index in marked if lines[index] != "E"] or [marked.start]
    return min(said, key=lambda index: len(lines[index]) - len(lines[index][1:].lstrip()))
