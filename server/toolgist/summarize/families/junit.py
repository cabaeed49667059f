"""JUnit's own launchers: the console launcher of version 5, and JUnitCore of version 4."""

import re

from toolgist.summarize.families.report import Report, sections, test_report
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import digest

__all__ = ["read"]

_TOTAL = re.compile(r"\[ +(\d{1,9}) tests (successful|failed|skipped|aborted) +\]$")
_TOTALS_4 = re.compile(r"Tests run: (\d{1,9}),  Failures: (\d{1,9})$|OK \((\d{1,9}) tests?\)$")
_HEADING = re.compile(r"  JUnit \w+:(.+)|\d+\) (\S+\(.+\))$")
_END = re.compile(r"Test run finished|FAILURES!!!")


def read(transcript: Transcript, part: range) -> Report | None:
    if totals := transcript.matches(_TOTAL, part):
        counts = {m[2].replace("successful", "passed"): int(m[1]) for _, m in totals}
    elif totals := transcript.matches(_TOTALS_4, part):
        run, failed, passed = (int(number or 0) for number in totals[-1][1].groups())
        counts = {"failed": failed, "passed": passed or run - failed}
    else:
        return None
    problems = [
        digest(
            transcript,
            body[1:] if heading[1] else body,  # The first line repeats the method's name.
            title=[index],
            name=heading[1] or heading[2],
        )
        for index, heading, body in sections(transcript, part, _HEADING, _END)
    ]
    return test_report("junit", counts, problems, range(part.start, totals[-1][0] + 1), [])
