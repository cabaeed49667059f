"""CMake's configure step."""

import re

from toolgist.summarize.families.diagnostics import diagnostics_report
from toolgist.summarize.families.report import Report, sections
from toolgist.summarize.lines.places import Place, find_place, in_library
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import Problem

__all__ = ["read"]

_HEADING = re.compile(r"CMake (Error|(?:Deprecation )?Warning)(?: \(dev\))?(?: at| in|:) ?(.*)")
_END = re.compile(r"(?!Call Stack)\S")
_WRITTEN = re.compile(r"-- Build files have been written to: ")
_MESSAGE_LINES = 4


def read(transcript: Transcript, part: range) -> Report | None:
    problems = [
        _problem(transcript, index, heading, body)
        for index, heading, body in sections(transcript, part, _HEADING, _END)
    ]
    if not problems and (written := transcript.matches(_WRITTEN, part[-1:])):
        return Report(name="cmake", headline=written[0][1].string[3:], failing=False)
    return diagnostics_report("cmake", transcript, problems)


def _problem(transcript: Transcript, index: int, heading: re.Match[str], body: range) -> Problem:
    lines = transcript.lines
    stack = next((at for at in body if lines[at].startswith("Call Stack")), body.stop)
    said = list(transcript.spoken(range(body.start, stack)))
    own = [at for at in (index, *range(stack + 1, body.stop)) if _own_place(lines[at])][:1]
    warns = heading[1] != "Error"
    return Problem(
        message=" ".join(lines[at].strip() for at in said[:2]) or heading[2],
        span=range(index, body.stop),
        core=sorted({index, *said[:1], *own}),
        support=said[1:_MESSAGE_LINES],
        detail=said[_MESSAGE_LINES:],
        place=_own_place(lines[own[0]]) if own else None,
        severity="warning" if warns else "error",
        weight=0.4 if warns else 1.1,
        verbatim=True,
    )


def _own_place(text: str) -> Place | None:
    return None if in_library(text) or "/Modules/" in text else find_place(text)
