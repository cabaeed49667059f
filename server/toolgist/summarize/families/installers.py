"""pip, uv and npm: what was installed, or at which stage it went wrong."""

from attrs import evolve

from toolgist.summarize.families.report import Report
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.extract import digest
from toolgist.summarize.problems.problem import RunProblem
from toolgist.summarize.problems.weights import W
from toolgist.text.lines import count_of

__all__ = ["read_installers"]

_FAILED = (
    r"ERROR: (?P<pip>No matching distribution found for .+|Cannot install .+"
    r"|Failed building wheel.+"
    r"|Could not install packages.+)"
    r"|(?:  × |error: )(?P<uv>No solution found .+|Failed to (?:build|download|fetch)\b.+)"
    r"|npm (?:error|ERR!) (?P<npm>code E(?!LIFECYCLE)[A-Z\d]+|command (?!failed).+)"
)
_INSTALLED = (
    r"Successfully installed (?P<pip>.+)|Installed (?P<uv>\d{1,9}) packages? in "
    r"|added (?P<npm>\d{1,9}) packages?\b.* in \d"
)
_EXPLANATION = (
    r"The conflict is caused by:|npm (?:error|ERR!) (?:Found:"
    r"|Could not resolve dep|While resolving)"
    r"| *(?:╰─▶|cause:) Because "
)
_EXPLANATION_LINES = 6
_END_LINES = 12


def read_installers(transcript: Transcript, part: range) -> Report | None:
    if failures := transcript.matches(_FAILED, part):
        index, match = failures[0]
        name = match.lastgroup or ""
        headline = f"{name}: {match[name].rstrip(':')}"
        if " command " in match[0]:
            headline += " failed"
        problems = [
            _conflict(transcript, at, part) for at, _ in transcript.matches(_EXPLANATION, part)[:4]
        ]
        if not problems and name == "npm" and " code " in match[0]:
            problems = [_npm_message(transcript, index, part)]
        return Report(
            name=name,
            headline=headline,
            failing=True,
            problems=problems,
            quotes=[index],
            accounted=match[0].endswith("EUSAGE"),
        )
    # uv lists the packages below its count.
    closing = [index for index in part if not transcript.lines[index].startswith((" + ", " - "))]
    if installs := transcript.matches(_INSTALLED, closing[-_END_LINES:]):
        match = installs[-1][1]
        name = match.lastgroup or ""
        count = len(match[name].split()) if name == "pip" else int(match[name])
        headline = f"{name}: installed {count_of(count, 'package')}"
        return Report(name=name, headline=headline, failing=False, data={"installed": count})
    return None


def _conflict(transcript: Transcript, head: int, part: range) -> RunProblem:
    """A resolver's account of which requirements clash, which has no alarming word in it."""
    lines = transcript.lines
    below = range(head + 1, min(part.stop, head + 1 + _EXPLANATION_LINES))
    stop = next((i for i in below if lines[i] in ("", "npm error", "npm ERR!")), below.stop)
    problem = digest(transcript, range(head, stop), cause=head)
    return evolve(
        problem,
        core=range(head, stop)[:2],
        support=range(head, stop)[2:],
        factors=(W.FAMILY_CAUSE,),
    )


def _npm_message(transcript: Transcript, code: int, part: range) -> RunProblem:
    """The lines below the code. A long text of usage or advice may follow them."""
    below = range(code + 1, part.stop)[: 2 * _EXPLANATION_LINES]
    said = [i for i in transcript.meaningful(below) if transcript.lines[i].startswith("npm ")]
    cause, *rest = said[:4] or [code]
    stop = max([cause, *rest]) + 1
    if transcript.lines[code].endswith("EUSAGE"):
        while stop < part.stop and transcript.lines[stop].startswith("npm "):
            stop += 1
    return RunProblem(
        message=transcript.lines[cause].split(" ", 2)[-1],
        span=range(code, stop),
        core=sorted({code, cause}),
        support=rest,
        factors=(W.FAMILY_CAUSE,),
    )
