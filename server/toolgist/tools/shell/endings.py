"""A command's outcome, with notes on what its exit code alone would hide."""

import re
import signal
from collections.abc import Iterator, Sequence

from attrs import evolve

from toolgist.core.outcome import Outcome, exited
from toolgist.settings import Settings
from toolgist.text.shell import parse

__all__ = ["ended"]

_SIGNAL_BASE = 128
_BROKEN_PIPE = 141
"""As `head` ends what it reads from, which is no failure."""
_SEARCHERS = r"(?:[efzp]?grep|rg|ag|ack|git grep)(?: |$)"
_MAY_STOP_EARLY = r"&&|\b(?:exit|set|if|source)\b|[<>][^;\n]*\Z"
"""What can end a command with code 1 before its last program runs, as a bad redirection does."""
_INTERPRETERS = r"python[\d.]*|ipython|node|irb|ghci|lua|bash|sh|sqlite3(?: \S+)?|psql(?: \S+)?"
_WANTED_INPUT = (
    r"(?i)EOFError|EOF when reading|end of (?:file|input) (?:on|from) st|is not a (?:tty|terminal)"
    r"|not (?:from|to|connected to) a terminal|(?:tty|terminal) is required|/dev/tty: No such dev"
    r"|(?:\((?:gdb|lldb|Pdb)\) |>>> |\[[\w,/?]*y[\w,/?]*\][?:]? ?|\(y/n\)[?:]? ?)(?:quit)?\s*\Z"
)
_WRITE_REFUSED = r"(?i)read-only file system|\bEROFS\b|readonly database"
_MAYBE_REFUSED = r"(?i)permission denied|\bEACCES\b"
_NETWORK_REFUSED = (
    r"(?i)network is unreachable|connection refused|(?:resolve|to connect to) \w|name resolution"
    r"|name or service not known|\bE(?:NETUNREACH|CONNREFUSED|NOTFOUND|AI_AGAIN)\b"
)


def ended(
    command: str,
    code: int,
    stages: Sequence[int],
    tail: str,
    settings: Settings,
    *,
    had_input: bool,
) -> Outcome:
    """`stages` are the exit codes in the last pipeline, and `tail` is the end of the output."""
    number = code - _SIGNAL_BASE
    if 0 < number < signal.NSIG and (signal.strsignal(number) or "\0").partition(":")[0] in tail:
        code = -number  # The shell has said that a signal ended its child.
    notes = [*_stage_notes(command, code, stages, tail), *_sandbox_notes(code, tail, settings)]
    is_bare_interpreter = not tail and re.fullmatch(_INTERPRETERS, command.strip())
    if not had_input and (is_bare_interpreter or re.search(_WANTED_INPUT, tail[-400:])):
        notes.append("it seems to have wanted input, and had none: run it with terminal=true")
    return evolve(exited(code), notes=notes) if notes else exited(code)


def _stage_notes(command: str, code: int, stages: Sequence[int], tail: str) -> Iterator[str]:
    failed = [index for index, one in enumerate(stages[:-1]) if one not in (0, _BROKEN_PIPE)]
    if not failed and code != 1:
        return
    pipelines = parse(command)
    last = pipelines[-1] if pipelines else ()
    for index in failed:
        stage = last[index] if len(last) == len(stages) else None
        name = f"an earlier stage of the pipeline ({index + 1} of {len(stages)})"
        if stage and stages[index] == 1 and re.match(_SEARCHERS, stage.text):
            yield f"{name} matched nothing"
        elif stages[index] != code:
            yield f"{name} exited with code {stages[index]}"
    only_moved = not tail and all(pipeline[0].program in ("cd", "") for pipeline in pipelines[:-1])
    surely_ran = only_moved or not re.search(_MAY_STOP_EARLY, command)
    if code == 1 and last and surely_ran and re.match(_SEARCHERS, last[-1].text):
        yield f"nothing matched: that is what {last[-1].program}'s exit code 1 means"


def _sandbox_notes(code: int, tail: str, settings: Settings) -> Iterator[str]:
    """A refusal is noted after exit code 0 too, as a later step may have hidden the failure."""
    if settings.sandbox == "off":
        return
    if re.search(_WRITE_REFUSED, tail) or (code and re.search(_MAYBE_REFUSED, tail)):
        where = "the workspace and $TMPDIR" if settings.sandbox == "workspace" else "$TMPDIR"
        yield f"the sandbox is the likely cause: it lets commands write only to {where}"
    if code and not settings.sandbox_network and re.search(_NETWORK_REFUSED, tail):
        yield "the sandbox is the likely cause: it has no network, as sandboxNetwork is false"
