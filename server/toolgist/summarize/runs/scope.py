"""Picks the lines to read, and by which policy. Only this stage knows of CI jobs."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from attrs import evolve

from toolgist.core.subject import Excerpt, Subject
from toolgist.core.summary import Evidence
from toolgist.store.scan import by_oddness
from toolgist.summarize.lines.kinds import ALARMS, kind_of
from toolgist.summarize.lines.places import leading_place
from toolgist.summarize.lines.prefixes import may_be_a_job, step_marks
from toolgist.summarize.lines.transcript import Transcript, punctuation
from toolgist.summarize.lines.words import may_matter
from toolgist.summarize.problems.weights import W, Weight
from toolgist.text.clip import clip
from toolgist.text.patterns import line_indexes
from toolgist.text.stamps import unstamped

__all__ = ["JobStep", "Policy", "Scope", "scope_of", "thinned"]

_STOPPED_CODES = (124, *range(129, 160))
"""That of `timeout`, and those by which a shell reports a signal."""
_TITLE_CHARS, _SCRIPT_LINES = 100, 5
_RUN, _GROUP_END = "##[group]Run ", "##[endgroup]"
_STEP_STARTS = (_RUN, "##[section]Starting: ")
_CLEAN_UP = ("Post job cleanup.", "Cleaning up orphan processes", "Cleaning up project directory")
_EXIT = re.compile(r"Process completed with|\w+ exited with|The operation was cancel")
_STOPPED = re.compile(
    r"(?i)was cancel|timed out|exceeded the maximum|shutdown signal|"
    r"(?:code|status) 1(?:24|37|43)|took longer"
)
_SCRIPT_END = ("shell: ", "with:", "env:")
_PREAMBLE = re.compile(
    r"set [-+]|#|$|\w+=\w*$"
    r"|(?:(?:ulimit|export|source|cd|echo|ls|which) |\S+ --?version|pwd|env$)[^&;|]*$"
)
_GITLAB_MARKS = (
    "$ ",
    "section_",
    "Running after",
    "Uploading artifacts",
    "Cleaning up",
    "ERROR: Job",
)
_AFTER_SCRIPT = re.compile(
    r"^(?:section_end:\d+:step_script|Running after|Uploading art"
    r"|Cleaning up pro|ERROR: Job)|after_script"
)
_JENKINS_SKIP = "skipped due to earlier failure(s)"
_NAMED = re.compile(r"[^\t]+\t(?!UNKNOWN STEP)([^\t]+)\t")
_MAX_HEADER_LINES = 400
_FLOOD_LINES = 3000
_SAMPLED_LINES = 101
_START_LINES, _END_LINES = 100, 300
_RARE_ONE_IN, _RARE_LINES, _CLOSED_GAP_LINES = 20, 1000, 8
_START_BYTES, _MAX_STEP_MARKS = 32 << 10, 200
_ODD_LINES, _ODD_CANDIDATES = 40, 2000
_LINES_ABOVE, _LINES_BELOW = 3, 8


class Policy(NamedTuple):
    far: Weight
    """The factor for a problem that is very far from the end."""
    shown: float
    """The share of the best score that a cause needs in order to be shown."""
    last_line: float
    requested: float
    """The score of the reports that flags asked for."""
    is_thorough: bool
    """Weak guesses, warnings and lesser failures are shown even beside a known cause."""


_OF_A_COMMAND = Policy(W.FAR_FROM_END, W.SHOWN, W.LAST_LINE, W.REQUESTED, is_thorough=False)
# A job takes long to run again, and each of its steps may run many commands.
_OF_A_JOB = Policy(
    W.FAR_FROM_STEP_END, W.SHOWN_IN_CI, W.LAST_LINE_OF_STEP, W.SPARE, is_thorough=True
)


class JobStep(NamedTuple):
    title: str
    start: int
    script: range
    """The commands, where the log repeats them."""
    body: range
    name: str = ""
    """What the workflow calls it, where the log says."""


class Scope(NamedTuple):
    parts: Sequence[range]
    """The lines to read."""
    policy: Policy
    failed: bool
    """The exit code or the CI service says so."""
    stopped: bool
    is_file: bool = False
    """The lines are a file's, and not the command's own run."""
    title: str = ""
    """Names the parts, where they are not the whole output."""
    others: Sequence[JobStep] = ()
    """Steps to read if the parts give no reason."""
    evidence: Sequence[Evidence] = ()

    def holds(self, index: int) -> bool:
        return any(index in part for part in self.parts)


class _FailedJob(NamedTuple):
    failed: list[JobStep]
    others: list[JobStep]
    verdict: int
    """The line in which the service gives it."""
    stopped: bool
    """It was cancelled, killed or timed out."""


def thinned(output: Excerpt) -> Excerpt:
    """Of thousands of alarms close together: the ends, the odd ones and a CI service's marks."""
    lines, count = output.lines, len(output.lines)
    if count <= _FLOOD_LINES:
        return output
    # Steps of the golden ratio fall in with no period that the lines may have.
    sample = (lines[int(nth * 0.618034 % 1 * count)] for nth in range(_SAMPLED_LINES))
    share = sum(kind_of(unstamped(line)) in ALARMS for line in sample) / _SAMPLED_LINES
    if share * count < _FLOOD_LINES * (1 if share > 0.2 else 3):
        return output

    data = "\n".join(lines).encode(errors="replace")
    kept = {*range(_START_LINES), *range(count - _END_LINES, count)}
    examples = dict(
        zip(data.translate(None, b"0123456789").split(b"\n"), range(count), strict=True)
    )
    indexes = list(examples.values())
    odd = (indexes[nth] for nth in by_oddness(list(examples))[:_ODD_CANDIDATES])
    for index in islice((index for index in odd if may_matter(lines[index])), _ODD_LINES):
        kept.update(range(count)[max(0, index - _LINES_ABOVE) : index + _LINES_BELOW])

    # Whatever another program printed amid the flood is punctuated otherwise.
    marks = punctuation(data)
    uses = Counter(marks)
    if rare := {mark for mark, used in uses.items() if used * _RARE_ONE_IN < count}:
        kept.update([i for i, mark in enumerate(marks) if mark in rare][-_RARE_LINES:])

    if may_be_a_job(data[:_START_BYTES]):
        for index in [*line_indexes(data, step_marks(data))][-_MAX_STEP_MARKS:]:
            above = _END_LINES if "##[error]" in lines[index] else _LINES_ABOVE
            kept.update(range(count)[max(0, index - above) : index + _LINES_BELOW])
    for above, below in pairwise(sorted(kept)):  # A report is not read on past a gap.
        if below - above <= _CLOSED_GAP_LINES:
            kept.update(range(above, below))
    order = sorted(kept)
    numbers = [output.numbers[index] for index in order]
    return evolve(output, lines=[lines[index] for index in order], numbers=numbers, text=None)


def scope_of(subject: Subject, transcript: Transcript, *, shows_file: bool) -> Scope:
    """The failed steps of a job's log, and otherwise all of the lines."""
    lines, whole = transcript.lines, [range(len(transcript.lines))]
    if job := _actions_job(transcript) or _gitlab_job(lines) or _jenkins_job(lines):
        return Scope(
            [step.body for step in job.failed if step.body] or whole,
            _OF_A_JOB,
            failed=True,
            stopped=job.stopped,
            title=_title(job),
            others=job.others,
            evidence=list(_verdict_and_script(transcript, job)),
        )
    killed = (subject.exit_code or 0) < 0 or subject.exit_code in _STOPPED_CODES
    stopped = subject.failed and (killed or subject.status != "failed")
    return Scope(whole, _OF_A_COMMAND, subject.failed, stopped, is_file=shows_file)


def _title(job: _FailedJob) -> str:
    titles = [": ".join(filter(None, (step.name, step.title))) for step in job.failed]
    titles = [title for title in titles if title]
    named = "; ".join(
        clip(title, _TITLE_CHARS) for title in dict.fromkeys(titles[:1] + titles[-1:])
    )
    if len(titles) < 2:
        return named and f"Failed step: {named}"
    return f"Failed steps: {named}" + (f" (and {len(titles) - 2} more)" if titles[2:] else "")


def _verdict_and_script(transcript: Transcript, job: _FailedJob) -> Iterator[Evidence]:
    lines, step = transcript.lines, job.failed[0]
    if not lines[job.verdict].endswith("exit code 1."):
        yield Evidence([transcript.row(job.verdict)], W.STOPPED if job.stopped else W.PRINTED)
    unsaid = (i for i in step.script if lines[i].strip() not in step.title[:_TITLE_CHARS])
    for index in islice(transcript.meaningful(unsaid), _SCRIPT_LINES):
        yield Evidence([transcript.row(index)], W.SCRIPT)


def _actions_job(transcript: Transcript) -> _FailedJob | None:
    """GitHub Actions and Azure Pipelines."""
    lines, errors = transcript.lines, sorted(transcript.annotated)
    if not errors:
        return None
    starts = [i for i, line in enumerate(lines) if line.startswith((*_STEP_STARTS, *_CLEAN_UP))]
    starts = [index for index in starts if not _is_a_scripts_group(lines, index)]
    if not starts:
        return None
    failed, others = [], []
    exits = [index for index in errors if _EXIT.match(lines[index])]
    for start, stop in pairwise([*dict.fromkeys([0, *starts]), len(lines)]):
        own = errors[bisect_left(errors, start) : bisect_left(errors, stop)]
        step = _step(lines, start, own[-1] + 1 if own and own[-1] in exits else stop)
        # A script that fails gets a line with its exit code. Other marks are a problem matcher's.
        is_matched = exits and step.script and all(leading_place(lines[i]) for i in own)
        if own and not is_matched:
            failed.append(step)
        elif lines[start].startswith(_STEP_STARTS):
            others.append(step)
    # `gh run view --log` puts the job's name and the step's before each line.
    for nth, step in enumerate(failed):
        named = _NAMED.match(transcript.output.lines[max(step.start, step.body.stop - 1)])
        if named and not step.title.startswith(named[1]):
            failed[nth] = step._replace(name=named[1])
    return _FailedJob(
        failed, others, errors[-1], any(_STOPPED.search(lines[i]) for i in errors[-2:])
    )


def _is_a_scripts_group(lines: list[str], start: int) -> bool:
    """A script may open a group named `Run tests`. The runner's holds a script or its inputs."""
    if not lines[start].startswith(_RUN):
        return False
    group = [*takewhile(_GROUP_END.__ne__, lines[start + 1 : start + _MAX_HEADER_LINES])]
    repeats_title = lines[start].removeprefix(_RUN) in map(str.strip, group[:3])
    return bool(group) and not (repeats_title or any(t.startswith(_SCRIPT_END) for t in group))


def _step(lines: list[str], start: int, stop: int) -> JobStep:
    if not lines[start].startswith(_RUN):
        title = lines[start].partition("Starting: ")[2]
        return JobStep(title, start, range(0), range(start, stop))
    # The runner repeats the step's script and environment, in a group of their own.
    header = range(start + 1, min(stop, start + _MAX_HEADER_LINES))
    end = next((index for index in header if lines[index] == _GROUP_END), start)
    script_end = next((i for i in range(start, end) if lines[i].startswith(_SCRIPT_END)), start)
    title = lines[start].removeprefix("##[group]")
    if title.endswith("\\") or _PREAMBLE.match(title.removeprefix("Run ")):
        script = "\n".join(line.strip() for line in lines[start + 1 : script_end])
        commands = script.replace("\\\n", "").split("\n")
        title = next((f"Run {line}" for line in commands if not _PREAMBLE.match(line)), title)
    return JobStep(title, start, range(start + 1, script_end), range(end + 1, stop))


def _gitlab_job(lines: list[str]) -> _FailedJob | None:
    """A script stops at its first failing command, which the runner has echoed."""
    verdicts = [i for i in range(len(lines))[-5:] if lines[i].startswith("ERROR: Job failed")]
    marks = [
        i for i, line in enumerate(lines if verdicts else ()) if line.startswith(_GITLAB_MARKS)
    ]
    stop = next((index for index in marks if _AFTER_SCRIPT.search(lines[index])), len(lines))
    commands = [index for index in marks if index < stop and lines[index].startswith("$ ")]
    if not commands:
        return None
    steps = [
        JobStep(lines[start][2:], start, range(0), range(start + 1, end))
        for start, end in zip(commands, [*commands[1:], stop], strict=True)
    ]
    return _FailedJob(
        steps[-1:], steps[:-1], verdicts[-1], bool(_STOPPED.search(lines[verdicts[-1]]))
    )


def _jenkins_job(lines: list[str]) -> _FailedJob | None:
    """Only the first skipped stage shows which one failed, and only if they ran in turn."""
    if lines[-1:] != ["Finished: FAILURE"] or "[Pipeline] parallel" in lines:
        return None
    skip = next((i for i, line in enumerate(lines) if line.endswith(_JENKINS_SKIP)), 0)
    starts = [i for i in range(skip) if lines[i].startswith("[Pipeline] { (")]
    steps = [
        JobStep(
            lines[start].removeprefix("[Pipeline] { (")[:-1], start, range(0), range(start + 1, end)
        )
        for start, end in zip(starts, [*starts[1:], skip], strict=False)
    ]
    # A declarative pipeline opens a stage before it says that it is skipped.
    steps = [step for step in steps if step.body]
    return _FailedJob(steps[-1:], steps[:-1], len(lines) - 2, stopped=False) if steps else None
