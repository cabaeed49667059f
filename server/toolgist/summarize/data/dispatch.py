"""Picks the families worth trying, from the command and a few lines. It sees every output."""

import importlib
import re
from collections.abc import Iterator

from attrs import evolve

from toolgist.core.subject import Subject
from toolgist.core.summary import Summary
from toolgist.text.purpose import Step

__all__ = ["summarize", "summarize_quoted"]

_SNIFFED_LINES = 12

# Compiled on first use, by the cache in `re`.
_MIN_TABLE_LINES = 10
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


def summarize(subject: Subject, step: Step | None = None) -> Summary | None:
    """`step` is the command that printed the output, if that is known."""
    if step and step.kind == "search" and subject.output.total_lines > 1:
        from toolgist.summarize.data.search import summarize_command

        if found := summarize_command(subject, step.command):
            return found
    for family in _candidates(subject, step):
        summary: Summary | None = importlib.import_module(f"{__package__}.{family}").summarize(
            subject
        )
        if summary:
            return summary
    return None


def summarize_quoted(subject: Subject, step: Step | None) -> Summary:
    """For a search, listing or diff in a form that no family reads. It is only cut."""
    from toolgist.summarize.data.search import matches_in_context
    from toolgist.summarize.data.view import summarize_view

    summary = summarize_view(subject, None)
    found = matches_in_context(subject, step.command) if step and step.kind == "search" else []
    return evolve(summary, evidence=[*summary.evidence, *found], name="general")


def _candidates(subject: Subject, step: Step | None) -> Iterator[str]:
    lines = subject.output.lines
    if len(lines) < 2 and not "".join(lines).startswith(("{", "[")):
        return
    start = "\n".join(line[:200] for line in lines[:_SNIFFED_LINES])
    program = step.command.text if step else ""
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
    if step and step.kind == "listing":
        yield "find"
    middle = lines[len(lines) // 2 :][:_SNIFFED_LINES]
    if re.search(_TIME, "\n".join([start, *(line[:200] for line in middle)])):
        yield "log"
    if re.search(_JSON, start) or start.startswith("HTTP/"):
        yield "json_document"
    if len(lines) >= _MIN_TABLE_LINES and not subject.failed:
        yield "table"
