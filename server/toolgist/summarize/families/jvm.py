"""JUnit's launchers, Maven, Gradle and javac."""

from collections import Counter

from attrs import evolve

from toolgist.summarize.families.report import (
    Report,
    add_counts,
    diagnostics_report,
    read_diagnostics,
    sections,
    test_report,
)
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import digest
from toolgist.summarize.problems.problem import distinct
from toolgist.summarize.problems.weights import W

__all__ = ["read_gradle", "read_javac", "read_junit", "read_maven"]

_MAVEN_TOTALS = (
    r"(?:\[\w+\] )?Tests run: (\d{1,9}), Failures: (\d{1,9}), Errors: (\d{1,9}), "
    r"Skipped: (\d{1,9})(?:, Flakes: \d+)?$"
)
_MAVEN_HEADING = r"(?:\[ERROR\] )?(?!\[|Tests run)(\S.*?)(?<! ) ++(?:-- )?Time elapsed: .*<<< [FE]"
_MAVEN_END = r"\[(?:INFO|ERROR|WARNING)\]|Results ?:|Running "


def read_maven(transcript: Transcript, part: range) -> Report | None:
    totals = transcript.matches(_MAVEN_TOTALS, part)
    if not totals:
        return None
    counts: Counter[str] = Counter()
    for _, match in totals:
        run, failed, errors, skipped = map(int, match.groups())
        passed = run - failed - errors - skipped
        counts.update(failed=failed, errors=errors, passed=passed, skipped=skipped)
    problems = [
        digest(transcript, body, title=[index], name=heading[1])
        for index, heading, body in sections(transcript, part, _MAVEN_HEADING, _MAVEN_END)
    ]
    failing = [index for index, match in totals if int(match[2]) or int(match[3])]
    return test_report(
        "maven", counts, problems, range(part.start, totals[-1][0] + 1), failing[-2:]
    )


_TOTAL = r"\[ +(\d{1,9}) tests (successful|failed|skipped|aborted) +\]$"
_TOTALS_4 = r"Tests run: (\d{1,9}),  Failures: (\d{1,9})$|OK \((\d{1,9}) tests?\)$"
_JUNIT_HEADING = r"  JUnit \w+:(.+)|\d+\) (\S+\(.+\))$"
_JUNIT_END = r"Test run finished|FAILURES!!!"


def read_junit(transcript: Transcript, part: range) -> Report | None:
    """JUnit's own launchers: the console launcher of version 5, and JUnitCore of version 4."""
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
        for index, heading, body in sections(transcript, part, _JUNIT_HEADING, _JUNIT_END)
    ]
    return test_report("junit", counts, problems, range(part.start, totals[-1][0] + 1), [])


_OUTCOME = r"BUILD (SUCCESSFUL|FAILED) in "
_GRADLE_TOTALS = r"(\d{1,9}) tests? completed, \d+ failed"
_GRADLE_HEADING = r"(?=.* FAILED$)([^\s>].*? > .+) FAILED$"
_GRADLE_END = r"\S"
_FAILED_TASK = r"(?:> Task )?(:\S+) FAILED$"


def read_gradle(transcript: Transcript, part: range) -> Report | None:
    outcomes = transcript.matches(_OUTCOME, part)
    if not outcomes:
        return None
    totals = transcript.matches(_GRADLE_TOTALS, part)
    tasks = transcript.matches(_FAILED_TASK, part)[:3]
    quotes = [index for index, _ in (*totals[-2:], *tasks)]
    if not totals:
        failing = outcomes[-1][1][1] == "FAILED"
        names = ", ".join(match[1] for _, match in tasks)
        headline = f"gradle: {names} failed" if names else outcomes[-1][1].string
        return Report(name="gradle", headline=headline, failing=failing, quotes=quotes)
    counts = add_counts((m.string for _, m in totals), {"failed": "failed", "skipped": "skipped"})
    counts["passed"] = sum(int(match[1]) for _, match in totals) - sum(counts.values())
    problems = [
        evolve(digest(transcript, body, title=[index], name=heading[1]), factors=(W.FAMILY_CAUSE,))
        for index, heading, body in sections(transcript, part, _GRADLE_HEADING, _GRADLE_END)
    ]
    return test_report("gradle", counts, problems, range(part.start, totals[-1][0] + 1), quotes)


_HEAD = (
    r"\s*+(?P<path>(?:[A-Za-z]:)?[^:]{1,300}\.java):(?P<line>\d{1,7}): "
    r"(?P<severity>error|warning): "
    r"(?:\[(?P<rule>[\w-]+)\] )?(?P<message>.+)"
)
_MAVEN_HEAD = (
    r"\[(?P<severity>ERROR|WARNING)\] (?P<path>\S+\.java):\[(?P<line>\d{1,7}),"
    r"(?P<column>\d{1,5})\] "
    r"(?P<message>.+)"
)
_SYMBOL = r"(?:\[ERROR\])?\s+symbol: +(.+)"


def read_javac(transcript: Transcript, part: range) -> Report | None:
    problems = read_diagnostics(transcript, part, _HEAD)
    problems = problems or read_diagnostics(transcript, part, _MAVEN_HEAD)
    # Maven lists each error twice, and not always with its symbol.
    problems = distinct(problems)
    for problem in problems:
        if symbols := transcript.matches(_SYMBOL, problem.span):
            problem.message += f": {symbols[0][1][1]}"
    return diagnostics_report("javac", transcript, problems)
