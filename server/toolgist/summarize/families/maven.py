"""Maven's Surefire and Failsafe."""

import re
from collections import Counter

from toolgist.summarize.families.report import Report, sections, test_report
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import digest

__all__ = ["read"]

_TOTALS = re.compile(
    r"(?:\[\w+\] )?Tests run: (\d{1,9}), Failures: (\d{1,9}), Errors: (\d{1,9}), "
    r"Skipped: (\d{1,9})(?:, Flakes: \d+)?$"
)
_HEADING = re.compile(
    r"(?:\[ERROR\] )?(?!\[|Tests run)(\S.*?)(?<! ) ++(?:-- )?Time elapsed: .*<<< [FE]"
)
_END = re.compile(r"\[(?:INFO|ERROR|WARNING)\]|Results ?:|Running ")


def read(transcript: Transcript, part: range) -> Report | None:
    totals = transcript.matches(_TOTALS, part)
    if not totals:
        return None
    counts: Counter[str] = Counter()
    for _, match in totals:
        run, failed, errors, skipped = map(int, match.groups())
        passed = run - failed - errors - skipped
        counts.update(failed=failed, errors=errors, passed=passed, skipped=skipped)
    problems = [
        digest(transcript, body, title=[index], name=heading[1])
        for index, heading, body in sections(transcript, part, _HEADING, _END)
    ]
    failing = [index for index, match in totals if int(match[2]) or int(match[3])]
    return test_report(
        "maven", counts, problems, range(part.start, totals[-1][0] + 1), failing[-2:]
    )
