"""Make, which says which targets failed and leaves the reasons to the programs it ran."""

import re

from toolgist.summarize.families.report import Report
from toolgist.summarize.lines.transcript import Transcript

__all__ = ["read"]

_FAILED = re.compile(r"g?make(?:\[\d+\])?: \*\*\* \[(?:[^\]]*: )?([^\]]+)\] (?!.*\(ignored\))")
_NAMED_TARGETS = 3


def read(transcript: Transcript, part: range) -> Report | None:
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
