"""rustc and Clippy, as Cargo runs them."""

import re

from toolgist.summarize.families.diagnostics import (
    diagnostics_report,
    place_pattern,
    read_diagnostics,
)
from toolgist.summarize.families.report import Report
from toolgist.summarize.lines.transcript import Transcript

__all__ = ["read"]

_HEAD = re.compile(
    rf"(?:{place_pattern('rs')}: )?"  # The short format.
    r"(?P<severity>error|warning)(?:\[(?P<rule>\w+)\])?: (?P<message>.+)"
)
_NOT_COMPILED = re.compile(r"error: could not compile ")
_FINISHED = re.compile(r" +Finished .* target\(s\) in ")


def read(transcript: Transcript, part: range) -> Report | None:
    # Cargo's own messages have the same form, but no place.
    problems = [
        problem
        for problem in read_diagnostics(transcript, part, _HEAD)
        if problem.place and problem.place.path.endswith(".rs")
    ]
    if problems:
        crates = [index for index, _ in transcript.matches(_NOT_COMPILED, part)]
        return diagnostics_report("rustc", transcript, problems, crates[:3])
    if finished := transcript.matches(_FINISHED, part[-1:]):
        return Report(name="rustc", headline=finished[0][1].string.strip(), failing=False)
    return None
