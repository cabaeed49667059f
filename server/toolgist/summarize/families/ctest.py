"""CTest. What a failing test printed can be in any format, so the general selector reads it."""

import re

from attrs import evolve

from toolgist.summarize.families.report import Report, sections, test_report
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import digest
from toolgist.summarize.problems.find import surest_problems
from toolgist.summarize.problems.problem import Problem

__all__ = ["read"]

_TOTALS = re.compile(r"\d+% tests passed, (\d{1,9}) tests? failed out of (\d{1,9})")
_RESULT = re.compile(
    r" *\d+/\d+ Test +#(?P<number>\d+): (?P<name>.+?) \.++"
    r"(?! *Passed|\*+(?:Skipped|Not Run \(Dis))(?P<outcome>.+)"
)
_END = re.compile(r" *(?:Start +\d+: |\d+/\d+ Test +#|\d+% tests passed)")
_SETTING = re.compile(r"Test command: |Working Directory: |Test timeout computed")
_STARTED = re.compile(r"Test project ")
_EPILOGUE = re.compile(r"\s+\d+ - .+ \(.+\)|The following tests|Errors while running CTest")


def read(transcript: Transcript, part: range) -> Report | None:
    totals = transcript.matches(_TOTALS, part)
    if not totals:
        return None
    failed = sum(int(match[1]) for _, match in totals)
    counts = {"failed": failed, "passed": sum(int(match[2]) for _, match in totals) - failed}
    # With -V, what a test prints comes above its result, behind its number.
    verbose: dict[str, range] = {}
    for index in part:
        if label := transcript.label(index).rstrip(": "):
            verbose[label] = range(verbose[label].start if label in verbose else index, index + 1)
    problems = [
        problem
        for index, result, body in sections(transcript, part, _RESULT, _END)
        for problem in _failures(transcript, index, result, verbose.get(result["number"], body))
    ]
    start = next((index for index, _ in transcript.matches(_STARTED, part)), part.start)
    last = totals[-1][0]
    listed = transcript.matches(_EPILOGUE, range(last, part.stop))
    run = range(start, (listed[-1][0] if listed else last) + 1)
    return test_report("ctest", counts, problems, run, [last] if failed else [])


def _failures(
    transcript: Transcript, index: int, result: re.Match[str], body: range
) -> list[Problem]:
    if found := surest_problems(transcript, body, index):
        return [evolve(problem, name=result["name"]) for problem in found]
    if (compared := digest(transcript, body, title=[index], name=result["name"])).values:
        return [evolve(compared, support=[*body[:1], *compared.support])]
    last = [i for i in transcript.spoken(body[-4:]) if not _SETTING.match(transcript.lines[i])]
    outcome = result["outcome"].strip("* ").rpartition("  ")[0].strip() or "Failed"
    span = range(index, max(index + 1, body.stop))
    return [
        Problem(message=outcome, span=span, core=[index], support=last[-2:], name=result["name"])
    ]
