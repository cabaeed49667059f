"""A command's outcome, with notes on what its exit code alone would hide."""

import os
import re
import signal
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import evolve

from toolgist.core.outcome import Outcome, exited
from toolgist.core.tool import Context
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
_CAUSE = "the sandbox is the likely cause:"
_WRITE_REFUSED = r"(?i)read-only file system|\bEROFS\b|readonly database"
_MAYBE_REFUSED = r"(?i)permission denied|\bEACCES\b"
_NOT_MADE = r"(?i)(?=.*(?:\bENOENT\b|no such file)).*(?:mkdir|creat)"
"""A program that makes folders one by one may report only that the last one's parent is missing."""
_IN_RUN = r"(?<![\w./])(?:/var)?/run/\w"
_PATH = r"""(?<![\w./])/[^\s'"`:,;()‘’]+"""
_NETWORK_REFUSED = (
    r"(?i)network is unreachable|connection refused|(?:resolve|to connect to) \w|name resolution"
    r"|name or service not known|\bE(?:NETUNREACH|CONNREFUSED|NOTFOUND|AI_AGAIN)\b"
)


def ended(
    command: str,
    code: int,
    stages: Sequence[int],
    tail: str,
    context: Context,
    *,
    had_input: bool,
) -> Outcome:
    """`stages` are the exit codes in the last pipeline, and `tail` is the end of the output."""
    number = code - _SIGNAL_BASE
    if 0 < number < signal.NSIG and (signal.strsignal(number) or "\0").partition(":")[0] in tail:
        code = -number  # The shell has said that a signal ended its child.
    notes = [*_stage_notes(command, code, stages, tail), *_sandbox_notes(code, tail, context)]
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


def _sandbox_notes(code: int, tail: str, context: Context) -> Iterator[str]:
    """A refusal is noted after exit code 0 too, as a later step may have hidden the failure."""
    settings = context.settings
    if settings.sandbox == "off":
        return
    lines = tail.split("\n")
    refused = [
        line
        for line in lines
        if re.search(_WRITE_REFUSED, line) or (code and re.search(_MAYBE_REFUSED, line))
    ]
    not_made = [line for line in lines if code and re.match(_NOT_MADE, line)]
    named = [line for line in lines if refused and " path /" in line]  # As Node reports one.
    paths = [
        Path(os.path.normpath(path))
        for line in (*refused, *not_made, *named)
        for path in re.findall(_PATH, line)
    ]
    outside = [
        path for path in paths if not context.roots.contains(path) and not os.path.isfile(path)
    ]
    if refused or outside:
        yield f"{_CAUSE} it lets commands write only to {_cure(outside, context)}"
    elif code and re.search(_IN_RUN, tail):
        yield f"{_CAUSE} it hides /run, but for folders in PATH or extraRoots"
    if code and not settings.sandbox_network and re.search(_NETWORK_REFUSED, tail):
        yield f"{_CAUSE} it has no network, as sandboxNetwork is false"


def _cure(refused: Sequence[Path], context: Context) -> str:
    if context.settings.sandbox != "workspace":
        return '$TMPDIR; the user can set sandbox to "workspace"'
    folder = "a folder"
    if refused:
        # A commit also writes objects and branches, which a linked worktree shares with the rest.
        repositories = (path for path in refused[0].parents if path.name.endswith(".git"))
        folder = str(next(repositories, refused[0]))
        if not os.path.isdir(folder):
            folder = f"a folder that exists and holds {folder}"
    return f"the workspace and $TMPDIR; the user can add {folder} to the setting extraRoots"
