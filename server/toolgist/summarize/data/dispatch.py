"""Picks the families worth trying, from the command and a few lines. It sees every output."""

import importlib
import re
from collections.abc import Iterator

from toolgist.core.subject import Subject
from toolgist.core.summary import Summary
from toolgist.text.shell import Command, parse

__all__ = ["last_program", "summarize"]

_SNIFFED_LINES = 12

# Compiled on first use, by the cache in `re`.
_FILTER = r"(?:head|tail|sort|uniq|cat|tee|cut|true)\b"
_SEARCHER = r"(?:[efz]?grep|rg|ag|ack|git (?:-C \S+ )?grep|find .*-exec [ef]?grep)\b"
_NAMES_ONLY = r".* (?:-[a-zA-Z]*[lL][a-zA-Z]*|--files[a-z-]*)(?: |$)"
_LISTER = r"(?:find|fd|fdfind|ls|tree|git (?:-C \S+ )?ls-(?:files|tree)|tar -?t\w*)\b"

_DIFF = r"(?m)^(?:diff -|Index: |Only in |--- .*\n\+\+\+ |From [0-9a-f]{40} )"
_COMMIT = r"(?m)^[*|\\/ ]*+(?:commit [0-9a-f]{7}|[0-9a-f]{7,40} )"
_STATUS = r"(?m)^(?:On branch |HEAD detached |(?:interactive )?rebase in progress|Not currently on)"
_SHORT_STATUS = r"(?:## |[ MADRCUT?!]{2} |[MADRCUT]\d{0,3}\t)\S"
_MERGE = (
    r"(?m)^(?:Auto-merging |CONFLICT \(|Merge made by |Fast-forward$|Updating [0-9a-f]+\.\."
    r"| \S.* \| +(?:\d+ [+-]*|Bin .*)$)"
)
_LS = r"(?m)^(?:total [\d.,]+[KMG]?|[-dl][-r][-w][-xsS][-r][-w][-xsS][-r][-w][-xtT]\S? .*)$"
_JSON = r"""(?m)^(?:\{\s*"|\[\s*["\[{\d-])"""
_TIME = r"""\d\d:\d\d:\d\d|"(?:level|severity|lvl|levelname)"|\b(?:INFO|DEBUG|level=)"""


def summarize(subject: Subject) -> Summary | None:
    for family in _candidates(subject):
        summary: Summary | None = importlib.import_module(f"{__package__}.{family}").summarize(
            subject
        )
        if summary:
            return summary
    return None


def last_program(line: str) -> Command:
    """The command whose output a command line shows, past what only trims or sorts that."""
    shown = Command(())
    for pipeline in parse(line):
        for stage, command in enumerate(pipeline):
            narrows = (
                stage and re.match(_SEARCHER, command.text) and "xargs" not in command.wrappers
            )
            if not (narrows or (shown.words and re.match(_FILTER + r"|echo\b", command.text))):
                shown = command
    return shown


def _candidates(subject: Subject) -> Iterator[str]:
    lines = subject.output.lines
    if len(lines) < 2 and not "".join(lines).startswith(("{", "[")):
        return
    start = "\n".join(line[:200] for line in lines[:_SNIFFED_LINES])
    program = last_program(subject.command).text
    if re.match(_SEARCHER, program):
        yield "grep"
    if re.search(_MERGE, start) or re.match(
        r"git .*\b(?:merge|pull|rebase|cherry-pick)\b", program
    ):
        yield "git_merge"
    if is_commit := re.search(_COMMIT, start):
        yield "git_log"
    is_status = re.search(_STATUS, start) or re.match(_SHORT_STATUS, start)
    if is_commit or is_status or re.search(_DIFF, start) or program.startswith("git "):
        yield "git_diff"
    if is_status or re.match(r"git .*\bstatus\b", program):
        yield "git_status"
    if re.search(_LS, start) or re.match(r"ls\b|tree\b", program):
        yield "ls"
    if re.match(f"{_LISTER}|{_SEARCHER}{_NAMES_ONLY}|git .*--name-only", program):
        yield "find"
    middle = lines[len(lines) // 2 :][:_SNIFFED_LINES]
    if re.search(_TIME, "\n".join([start, *(line[:200] for line in middle)])):
        yield "log"
    if re.search(_JSON, start) or start.startswith("HTTP/"):
        yield "json_document"
