"""What each command of a command line is for, as far as its text says."""

import re
from itertools import pairwise
from typing import Literal, NamedTuple

from toolgist.text.shell import Command, Pipeline, parse

__all__ = ["Kind", "Step", "echoed", "is_view", "operands", "steps_of"]

Kind = Literal["view", "search", "listing", "diff", "commits", "status", "echo", "run"]

_END = 1 << 40
_GIT = r"git (?:-[Cc] \S+ |--?[\w-]+ )*"
_SEARCHER = rf"(?:[efz]?grep|rg|ag|ack|{_GIT}grep|find .*-exec [ef]?grep)"
# The first pattern that matches a command's text gives its kind.
_KINDS: dict[Kind, str] = {
    "listing": rf"{_SEARCHER}(?: .*)? (?:-[a-zA-Z]*l[a-zA-Z]*|--files[a-z-]*)|grep (?:.* )?-\w*L\w*"
    rf"|find(?! .*-exec)|fd|fdfind|ls|tree|{_GIT}(?:ls-files|ls-tree|diff .*--name-only)"
    r"|tar -?[a-z]*t[a-z]*",
    "search": _SEARCHER,
    "view": rf"cat|bat|nl|head|tail|less|more|sed|awk (?:-\S+ )*F?NR\b.*|{_GIT}show [^\s-]*:\S+",
    "diff": rf"diff|{_GIT}(?:diff|show)",
    "commits": rf"{_GIT}log",
    "status": rf"{_GIT}status",
    "echo": "echo|printf",
}
_SILENT = (
    r"|cd|export|unset|set|source|\.|true|false|:|\[\[?|test|read|exit|sleep|wait|mkdir|touch|cp|mv"
    rf"|rm|ln|chmod|sed (?:-\S+ )*(?:-[a-zA-Z]*i|--in-place)\S*|{_GIT}add"
)
_FILTERS = ("cat", "cut", "head", "less", "more", "nl", "sed", "sort", "tail", "tee", "tr", "uniq")
"""Programs that only trim or sort what is piped to them."""
_RANKS = (
    r"(?:ls|tree) (?:.* )?-[a-zA-Z]*[tSr][a-zA-Z]*|sort (?:.* )?-(?!u(?: |$))\S+"
    r"|(?:ls|tree|rg) (?:.* )?--(?:reverse|sortr\S*|sort[= ](?!path|name|none)\w+)"
)
"""Commands that put their lines in an order other than that of names."""
_WRITERS = (*_FILTERS, "echo", "printf")
_EXPANSION = r"\$\([^)]*\)|\$\{[^}]*\}|\$[\w?#@]+|`[^`]*`|%[-\d.]*[sd]"
_SED_RANGE = re.compile(r"(\d{1,9})(?:,(\+?\d{1,9}|\$))?p|\d+q")
_AWK_RANGE = re.compile(r"F?NR *(?:>=|==) *(\d{1,9}) *(?:&&|,) *F?NR *(?:<=|==) *(\d{1,9})[^;]*")
_COUNT = re.compile(r"(?:-n ?|--lines[= ]|-)(\+?\d{1,9})(?: |$)")


class Step(NamedTuple):
    """A pipeline that prints something."""

    kind: Kind
    command: Command
    """The one whose output is shown, past those that only trim or sort it."""
    lines: tuple[range, ...] | None = (range(1, _END),)
    """Which lines of the file, or of the command's output, are shown, if that is known."""
    max_lines: int | None = None
    path: str = ""
    """For a view of one file."""
    is_tail: bool = False
    """It shows the last lines, however many there are."""
    is_ranked: bool = False
    """The order of its lines was asked for, as by `ls -t`."""


def steps_of(line: str) -> list[Step]:
    steps, logs = [], set[str]()
    for pipeline in parse(line):
        if step := _step(pipeline):
            # `make > log; tail log` shows its own run.
            is_run = step.kind in ("view", "search") and not logs.isdisjoint(step.command.words)
            steps.append(step._replace(kind="run") if is_run else step)
        elif (log := pipeline[-1].stdout) and pipeline[0].program not in _WRITERS:
            logs.add(log)
    return steps


def is_view(line: str) -> bool:
    """Whether all that the line prints is files, and titles between them."""
    return {step.kind for step in steps_of(line)} - {"echo"} == {"view"}


def echoed(step: Step) -> tuple[str, ...]:
    """A pattern for each line that an `echo` prints, unless it could be any line."""
    if step.kind != "echo":
        return ()
    words = [word for word in step.command.words[1:] if word not in ("-e", "-n", "--")]
    text = words[0].removesuffix("\\n") if words and step.command.program == "printf" else None
    if text == "%s":
        text = "\n".join(words[1:])
    lines = re.split(r"\n|\\n", " ".join(words) if text is None else text)
    literals = [re.split(_EXPANSION, line, maxsplit=2) for line in lines]
    if not any(part.strip() for parts in literals for part in parts):
        return ()
    return tuple(
        ".*".join(map(re.escape, parts[:2])) + (".*" if parts[2:] else "") for parts in literals
    )


def operands(command: Command, with_values: str) -> list[str]:
    """Its words that are not options. `with_values` matches the options that take a value."""
    words = command.words[1:]
    return [
        word
        for before, word in zip(("", *words), words, strict=False)
        if before in ("-e", "--") or not (word.startswith("-") or re.fullmatch(with_values, before))
    ]


def _step(pipeline: Pipeline) -> Step | None:
    start = max(at for at, command in enumerate(pipeline) if not (at and _is_filter(command)))
    command, *filters = pipeline[start:]
    if pipeline[-1].stdout or _is(_SILENT, command):
        return None
    kind: Kind = next((kind for kind, pattern in _KINDS.items() if _is(pattern, command)), "run")
    step = Step(kind, command)
    if kind == "view":
        files = operands(command, "-[nc]" if command.program in ("head", "tail") else "-[vF]")
        has_script = command.program in ("sed", "awk", "git")
        files = (files[1:] if has_script else files) or list(command.inputs)
        is_one = len(files) == 1 and not re.search(r"[*?{$]", files[0]) and not command.wrappers
        step = _narrowed(step, command)
        step = step._replace(path=files[0]) if is_one else step
        if not (is_one or command.in_loop or command.program in ("head", "tail")):
            step = step._replace(lines=None, max_lines=None)
    for each in filters:
        if step.kind == "view" and _is(_SEARCHER, each):
            step = Step("search", each)
        else:
            step = _narrowed(step, each)
    return step._replace(is_ranked=any(_is(_RANKS, each) for each in (command, *filters)))


def _is(pattern: str, command: Command) -> bool:
    return bool(re.match(rf"(?s)(?:{pattern})(?: |$)", command.text))


def _is_filter(command: Command) -> bool:
    counts = _is(r"uniq -\w*c\w*", command)
    narrows = command.program in _FILTERS or _is(rf"{_SEARCHER}|awk F?NR\b.*", command)
    return narrows and not counts and "xargs" not in command.wrappers


def _narrowed(step: Step, command: Command) -> Step:
    """The step after its output has gone through `command`."""
    program, options = command.program, " ".join(command.words[1:])
    if program in ("nl", "tee", "cut", "git") or _is(r"cat(?! -\w*s)", command):
        return step
    count = found[1] if (found := _COUNT.search(options)) else ""
    if program in ("head", "tail") and not re.search(r"(?:^| )(?:-c|--bytes|-n ?-)", options):
        if program == "tail" and not count.startswith("+"):
            is_tail = step.lines == (range(1, _END),)
            return step._replace(lines=None, max_lines=int(count or 10), is_tail=is_tail)
        kept = [range(1, int(count or 10) + 1) if program == "head" else range(int(count), _END)]
    elif program == "awk" and (found := _AWK_RANGE.match(options)):
        kept = [range(int(found[1]), int(found[2]) + 1)]
    else:
        kept = _sed_ranges(command) if program == "sed" else []
    lines = None
    if kept and step.lines and len(step.lines) == 1:
        lines = tuple(step.lines[0][max(0, span.start - 1) : span.stop - 1] for span in kept)
    most = min(sum(map(len, kept)) or _END, step.max_lines or _END)
    return step._replace(lines=lines, max_lines=most if most < _END // 2 else None, is_tail=False)


def _sed_ranges(command: Command) -> list[range]:
    """Empty unless its script only prints ranges of lines that do not overlap."""
    words = command.words
    scripts = [word for before, word in pairwise(words) if before == "-e"]
    script = ";".join(scripts or operands(command, "-f")[:1]).replace(" ", "").strip(";")
    ranges = []
    for found in map(_SED_RANGE.fullmatch, script.split(";")):
        if not found or "-n" not in words:
            return []
        if found[1]:
            first, last = int(found[1]), found[2] or found[1]
            stop = _END if last == "$" else int(last) + (first if last[0] == "+" else 0) + 1
            ranges.append(range(first, max(stop, first + 1)))
    ranges.sort(key=lambda span: span.start)
    overlap = any(one.stop > other.start for one, other in pairwise(ranges))
    return [] if overlap else ranges
