"""Which lines are read: the failed steps of a CI job, and a sample of a flood of alarms."""

from bisect import bisect_left
from itertools import islice, pairwise
from typing import NamedTuple

from attrs import evolve, frozen

from toolgist.core.subject import Excerpt
from toolgist.summarize.lines.kinds import ALARMS, kind_of
from toolgist.summarize.lines.lazy import lazy
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.lines.words import may_matter
from toolgist.text.stamps import unstamped

__all__ = ["Job", "Step", "read_job", "thinned"]

_RUN = "##[group]Run "
_STEP_STARTS = (_RUN, "##[section]Starting: ")
_CLEAN_UP = ("Post job cleanup.", "Cleaning up orphan processes", "Cleaning up project directory")
_EXIT = lazy(r"Process completed with|\w+ exited with|The operation was cancel")
_STOPPED = lazy(
    r"(?i)was cancel|timed out|exceeded the maximum|shutdown signal|"
    r"(?:code|status) 1(?:24|37|43)|took longer"
)
_SCRIPT_END = ("shell: ", "with:", "env:")
_PREAMBLE = lazy(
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
_AFTER_SCRIPT = lazy(
    r"^(?:section_end:\d+:step_script|Running after|Uploading art"
    r"|Cleaning up pro|ERROR: Job)|after_script"
)
_JENKINS_SKIP = "skipped due to earlier failure(s)"
_NAMED = lazy(r"[^\t]+\t(?!UNKNOWN STEP)([^\t]+)\t")
_MAX_HEADER_LINES = 400
_FLOOD_LINES = 3000
_SAMPLED_LINES = 101
_START_LINES, _END_LINES = 100, 300
_ODD_LINES, _ODD_CANDIDATES = 40, 2000
_LINES_ABOVE, _LINES_BELOW = 3, 8


@frozen
class Step:
    title: str
    start: int
    script: range
    """The commands, where the log repeats them."""
    body: range
    name: str = ""
    """What the workflow calls it, where the log says."""


class Job(NamedTuple):
    failed: list[Step]
    others: list[Step]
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
    from toolgist.store.scan import by_oddness

    shapes = "\n".join(lines).encode(errors="replace").translate(None, b"0123456789").split(b"\n")
    examples = dict(zip(shapes, range(count), strict=True))
    indexes = list(examples.values())
    odd = (indexes[nth] for nth in by_oddness(list(examples))[:_ODD_CANDIDATES])
    kept = {*range(_START_LINES), *range(count - _END_LINES, count)}
    for index in islice((index for index in odd if may_matter(lines[index])), _ODD_LINES):
        kept.update(range(count)[max(0, index - _LINES_ABOVE) : index + _LINES_BELOW])
    marks = [index for index, line in enumerate(lines) if "##[" in line]
    exits = [index for index in marks if "##[error]Process" in lines[index]][:3]
    kept.update(marks[-_END_LINES:], *(range(index)[-_END_LINES:] for index in exits))
    order = sorted(kept)
    numbers = [output.numbers[index] for index in order]
    return evolve(output, lines=[lines[index] for index in order], numbers=numbers, text=None)


def read_job(transcript: Transcript) -> Job | None:
    """`None` unless the output is a job's log in which some step reports an error."""
    return (
        _actions_job(transcript) or _gitlab_job(transcript.lines) or _jenkins_job(transcript.lines)
    )


def _actions_job(transcript: Transcript) -> Job | None:
    """GitHub Actions and Azure Pipelines."""
    lines, errors = transcript.lines, sorted(transcript.annotated)
    if not errors:
        return None
    starts = [i for i, line in enumerate(lines) if line.startswith((*_STEP_STARTS, *_CLEAN_UP))]
    if not starts:
        return None
    failed, others = [], []
    for start, stop in pairwise([*dict.fromkeys([0, *starts]), len(lines)]):
        if own := errors[bisect_left(errors, start) : bisect_left(errors, stop)]:
            failed.append(_step(lines, start, own[-1] + 1 if _EXIT.match(lines[own[-1]]) else stop))
        elif lines[start].startswith(_STEP_STARTS):
            others.append(_step(lines, start, stop))
    # `gh run view --log` puts the job's name and the step's before each line.
    for nth, step in enumerate(failed):
        named = _NAMED.match(transcript.output.lines[max(step.start, step.body.stop - 1)])
        if named and not step.title.startswith(named[1]):
            failed[nth] = evolve(step, name=named[1])
    return Job(failed, others, errors[-1], any(_STOPPED.search(lines[i]) for i in errors[-2:]))


def _step(lines: list[str], start: int, stop: int) -> Step:
    if not lines[start].startswith(_RUN):
        title = lines[start].partition("Starting: ")[2]
        return Step(title, start, range(0), range(start, stop))
    # The runner repeats the step's script and environment, in a group of their own.
    header = range(start + 1, min(stop, start + _MAX_HEADER_LINES))
    end = next((index for index in header if lines[index] == "##[endgroup]"), start)
    script_end = next((i for i in range(start, end) if lines[i].startswith(_SCRIPT_END)), start)
    title = lines[start].removeprefix("##[group]")
    if title.endswith("\\") or _PREAMBLE.match(title.removeprefix("Run ")):
        script = "\n".join(line.strip() for line in lines[start + 1 : script_end])
        commands = script.replace("\\\n", "").split("\n")
        title = next((f"Run {line}" for line in commands if not _PREAMBLE.match(line)), title)
    return Step(title, start, range(start + 1, script_end), range(end + 1, stop))


def _gitlab_job(lines: list[str]) -> Job | None:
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
        Step(lines[start][2:], start, range(0), range(start + 1, end))
        for start, end in zip(commands, [*commands[1:], stop], strict=True)
    ]
    return Job(steps[-1:], steps[:-1], verdicts[-1], bool(_STOPPED.search(lines[verdicts[-1]])))


def _jenkins_job(lines: list[str]) -> Job | None:
    """Only the first skipped stage shows which one failed, and only if they ran in turn."""
    if lines[-1:] != ["Finished: FAILURE"] or "[Pipeline] parallel" in lines:
        return None
    skip = next((i for i, line in enumerate(lines) if line.endswith(_JENKINS_SKIP)), 0)
    starts = [i for i in range(skip) if lines[i].startswith("[Pipeline] { (")]
    steps = [
        Step(
            lines[start].removeprefix("[Pipeline] { (")[:-1], start, range(0), range(start + 1, end)
        )
        for start, end in zip(starts, [*starts[1:], skip], strict=False)
    ]
    # A declarative pipeline opens a stage before it says that it is skipped.
    steps = [step for step in steps if step.body]
    return Job(steps[-1:], steps[:-1], len(lines) - 2, stopped=False) if steps else None
