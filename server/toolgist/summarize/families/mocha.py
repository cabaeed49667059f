"""Mocha's spec, dot and list reporters."""

import re

from toolgist.summarize.families.report import Report, add_counts, sections, test_report
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import digest

__all__ = ["read"]

_TOTALS = re.compile(r"  \d+ (?:passing \(\d+\w+\)|failing|pending)$")
_NAMES = {"passing": "passed", "failing": "failed", "pending": "skipped"}
_HEADING = re.compile(r"  \d+\) (.+)")
_END = re.compile(r"\S|  \w")
_MAX_DEPTH = 8


def read(transcript: Transcript, part: range) -> Report | None:
    lines, totals = transcript.lines, transcript.matches(_TOTALS, part)
    if not totals:
        return None
    failing = [index for index, match in totals if "failing" in match[0]]
    problems = []
    listing = range(failing[0] if failing else part.stop, part.stop)
    for index, _, body in sections(transcript, listing, _HEADING, _END):
        # A title has a line for each enclosing suite, and ends in a colon.
        candidates = range(index, min(body.stop, index + _MAX_DEPTH))
        last = next((at for at in candidates if lines[at].endswith(":")), None)
        if last is not None:
            title = range(index, last + 1)
            name = " ".join(lines[at].strip() for at in title).partition(") ")[2][:-1]
            problems.append(digest(transcript, range(last + 1, body.stop), title=title, name=name))
    counts = add_counts((match[0] for _, match in totals), _NAMES)
    stop = max([totals[-1][0] + 1, *(problem.span.stop for problem in problems)])
    quotes = [index for index, _ in totals[-3:] if failing]
    return test_report("mocha", counts, problems, range(part.start, stop), quotes)
