"""pytest, at any verbosity and traceback style."""

import re
from collections import Counter, defaultdict, deque

from attrs import evolve

from toolgist.summarize.families.report import (
    Report,
    add_counts,
    describe_tests,
    sections,
    test_report,
)
from toolgist.summarize.lines.kinds import Kind, counts_failures
from toolgist.summarize.lines.places import Place, find_place, in_library
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import digest
from toolgist.summarize.problems.problem import RunProblem
from toolgist.summarize.problems.weights import W

__all__ = ["read_pytest"]

_NAMES = {
    word: word for word in ("passed", "failed", "skipped", "xfailed", "xpassed", "deselected")
}
_NAMES |= {"error": "errors", "errors": "errors", "warning": "warnings", "warnings": "warnings"}
_TOTALS = (
    r"(?:=+ )?((?:\d+ (?:subtests )?[a-z]+(?:, )?)++|no tests ran"
    r"|(?:[\d/]+|no) tests? collected(?: \(\d+ deselected\))?(?:, \d+ errors?)?)( in [\d.]+s)"
    r"(?: \([\d:]+\))?(?: =+)?$"
)
_BANNER = r"=+ (test session starts|FAILURES|ERRORS|[a-zA-Z ]+) =+$"
_ANY_BANNER = r"={3,} (.+) ={3,}$"
_USUAL_SECTION = re.compile(r"test session starts|FAILURES|ERRORS|warnings summary|.* in [\d.]+s")
_HEADING = r"_++ (?!_ )(?:(ERROR) (?:at \w+ of|collecting) )?(.+) _+$"
_SECTION_END = r"=+ .+ =+$|-+ (?:generated \w+|coverage:) "
_LISTED = re.compile(r"(FAILED|ERROR) ([^\s:]+(?:::.+?)?)(?: - (.*))?$")
_RESULT = r"(?:([^\s:]++::.+) |\[gw\d+\] \[ *\d+%\] )(PASSED|FAILED|ERROR|SKIPPED)\b(?: (\S+::.+))?"
_DOTS = r"(?:\S+\.py )?([.FEsxX]+)(?: +\[ *(\d+)%\])?$"
_DOT_NAMES = {".": "passed", "F": "failed", "E": "errors", "s": "skipped", "x": "xfailed"}
_STARTED = r"\S+\.py::"
_COLLECTED = r"(?:collecting \.\.\. )?collected (\d{1,9}) item"
_WARNING = r"  \S+:\d+: (\w*Warning: .*)"
_CRASH_LINE = r"(\S+\.py:\d+: )?(.+)"
_CRASH_REACH_LINES = 2000
_MAX_CRASH_LINES = 100
_MAX_COLLECTED_LINES = 5000
_STOP = r"!+ .+ !+$"


def read_pytest(transcript: Transcript, part: range) -> Report | None:
    banners = transcript.matches(_BANNER, part)
    totals = transcript.matches(_TOTALS, part)
    opens = [i for i, match in banners if match[1] in ("test session starts", "FAILURES", "ERRORS")]
    totals = [total for total in totals if opens or _counts_tests(total[1][1])]
    if not (opens or totals or _is_quiet_run(transcript, part)):
        return None
    run = range(opens[0] if opens else part.start, totals[-1][0] + 1 if totals else part.stop)
    problems = _failures(transcript, run, banners)
    stops = [index for index, _ in transcript.matches(_STOP, run)]
    if not totals:
        return _without_totals(transcript, run, problems, stops)
    # Tests of pytest plugins print whole runs of their own, which are not this one's.
    totals = [total for total in totals if not any(total[0] in p.span for p in problems[:200])]
    counts = add_counts((match[1] for _, match in totals), _NAMES) or {"passed": 0}
    failing = [total for total in totals if counts_failures(total[1][1])] or totals
    quotes = [*(index for index, _ in failing[-2:]), *stops[-1:]]
    requested = _requested(transcript, run)
    if totals and " collected" in totals[-1][1][1]:
        requested.append(_collected(transcript, run))
    if problems or counts.get("failed") or counts.get("errors"):
        report = test_report("pytest", counts, problems, run, quotes, runs=len(totals))
        # What killed a worker is among the progress lines, not in the report of its test.
        crashed = any("crashed while running" in problem.message for problem in problems)
        accounted = report.accounted and not crashed
        return evolve(report, stopped_early=bool(stops), accounted=accounted, requested=requested)
    headline = totals[0][1][1] + totals[0][1][2] if len(totals) == 1 else ""
    report = test_report(
        "pytest", counts, _warnings(transcript, run), run, quotes, headline, len(totals)
    )
    return evolve(report, requested=requested)


def _requested(transcript: Transcript, run: range) -> list[list[int]]:
    """The sections that only flags add, and what `-r` lists besides the failures."""
    found = []
    for index, heading, body in sections(transcript, run, _ANY_BANNER, _TOTALS):
        said = [
            i for i in body[:200] if transcript.lines[i] and not _LISTED.match(transcript.lines[i])
        ]
        if said and not _USUAL_SECTION.match(heading[1]):
            found.append([index, *said])
    return found


def _counts_tests(text: str) -> bool:
    return any(word in text for word in ("passed", "failed", "skipped", "deselected", " test"))


def _is_quiet_run(transcript: Transcript, part: range) -> bool:
    return any(match[2] for _, match in transcript.matches(_DOTS, part[:50]))


def _failures(
    transcript: Transcript, run: range, banners: list[tuple[int, re.Match[str]]]
) -> list[RunProblem]:
    # After `| tail`, the list may be all that is left.
    unheaded = run.stop if banners else run.start
    listing = next((i for i, m in banners if m[1] == "short test summary info"), unheaded)
    listed = transcript.matches(_LISTED, range(listing, run.stop))
    unclaimed: dict[tuple[str, str], deque[tuple[int, re.Match[str]]]] = defaultdict(deque)
    for index, match in listed:
        path, _, test = match[2].partition("::")
        unclaimed[match[1], test.replace("::", ".") or path].append((index, match))

    problems = []
    start = next((i for i, m in banners if m[1] in ("FAILURES", "ERRORS")), run.stop)
    passes = next((i for i, m in banners if m[1] in ("PASSES", "XFAILURES")), run.stop)
    for index, heading, body in sections(transcript, range(start, passes), _HEADING, _SECTION_END):
        if heading[2].startswith("coverage: "):
            continue
        problem = _read_failure(transcript, index, body, heading[2])
        word = heading[1] or "FAILED"
        if entries := unclaimed.get(
            (word, heading[2].removeprefix("[doctest] ").replace("::", "."))
        ):
            node = entries.popleft()[1][2]
            title = heading[0].strip("_ ").replace(heading[2], node) if heading[1] else None
            problem = evolve(problem, name=node, title=title or f"FAILED {node}")
        problems.append(problem)
    left = sorted(
        (entry for entries in unclaimed.values() for entry in entries), key=lambda e: e[0]
    )
    if len(problems) < len(listed):
        named = [_named(index, match[2], match[3] or match[1]) for index, match in left]
        problems += _with_crash_lines(transcript, named, range(start, listing))
    return problems


def _with_crash_lines(
    transcript: Transcript, named: list[RunProblem], part: range
) -> list[RunProblem]:
    """`--tb=line` gives each failure's whole message, and its place if any, but not its test."""
    crashes = transcript.matches(_CRASH_LINE, part[:_CRASH_REACH_LINES])
    joined = []
    for problem in named[:_MAX_CRASH_LINES]:
        start = problem.message.removesuffix("...")
        if found := next((crash for crash in crashes if crash[1][2].startswith(start)), None):
            crashes.remove(found)
            index, crash = found
            place = find_place(crash[1] or "") or problem.place
            problem = evolve(problem, message=crash[2], place=place, core=[index, *problem.core])
        joined.append(problem)
    return [*joined, *named[_MAX_CRASH_LINES:]]


def _named(index: int, node: str, message: str) -> RunProblem:
    place = Place(node.partition("::")[0])
    span = range(index, index + 1)
    return RunProblem(message=message, span=span, core=[index], name=node, place=place)


def _without_totals(
    transcript: Transcript, run: range, problems: list[RunProblem], stops: list[int]
) -> Report:
    """A run with `-qq`, or one that was killed or cut by `head`: its marks are all we have."""
    results = transcript.matches(_RESULT, run)
    dots = transcript.matches(_DOTS, run)
    counts = Counter(match[2].lower().replace("error", "errors") for _, match in results)
    if not results:
        counts.update(_DOT_NAMES.get(mark, "xpassed") for _, match in dots for mark in match[1])
    problems = problems or [
        _named(index, match[1] or match[3] or "", match[2])
        for index, match in results
        if match[2] in ("FAILED", "ERROR")
    ]
    if not transcript.output.complete:
        return test_report("pytest", {}, problems, run, stops)
    if dots and dots[-1][1][2] == "100":
        stop = max([dots[-1][0] + 1, *(problem.span.stop for problem in problems)])
        return test_report("pytest", counts, problems, range(run.start, stop), stops)
    collected = transcript.matches(_COLLECTED, run)
    headline = "pytest gave no totals" + (f": {describe_tests(counts)} so far" if counts else "")
    if collected:
        headline += f", of {collected[-1][1][1]} collected"
    running = [index for index, _ in (transcript.matches(_STARTED, run) or dots)[-1:]]
    report = test_report("pytest", {}, problems, run, [*stops, *running], headline)
    return evolve(report, data=dict(counts), failing=True)


def _collected(transcript: Transcript, run: range) -> list[int]:
    """With `--collect-only` the names are the answer: each test's, and then further parameters."""
    listed = list(transcript.meaningful(run[:-1][:_MAX_COLLECTED_LINES]))
    firsts = {transcript.lines[index].partition("[")[0]: index for index in reversed(listed)}
    return list(dict.fromkeys([*sorted(firsts.values()), *listed]))


def _warnings(transcript: Transcript, run: range) -> list[RunProblem]:
    return [
        RunProblem(
            message=match[1],
            span=range(index, index + 1),
            core=[index],
            place=find_place(match[0]),
            severity="warning",
            factors=(W.WARNING,),
            verbatim=True,
        )
        for index, match in transcript.matches(_WARNING, run)
    ]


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


def _read_failure(transcript: Transcript, heading: int, body: range, name: str) -> RunProblem:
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
        printed=printed,
        span=range(heading, body.stop),
        support=[*problem.support, *errors[-1:]],
        detail=[*errors[:1], *problem.detail],
        factors=(W.FAMILY_CAUSE,),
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
) -> RunProblem:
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
    return RunProblem(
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
