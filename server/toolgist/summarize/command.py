"""Summarizes what a command printed, or any tool that has no summarizer of its own."""

import re

from toolgist.core.subject import Subject
from toolgist.core.summary import Summary
from toolgist.summarize import data
from toolgist.summarize.data.dispatch import last_program
from toolgist.summarize.families.registry import may_have_a_family
from toolgist.summarize.lines.words import ALARM_WORDS
from toolgist.text.lines import count_of
from toolgist.text.shell import commands_of

__all__ = ["summarize"]

_SHORT_CHARS = 2000
_RECORDS = ("log", "json")
"""Kinds of data that a test run or a CI job may print too."""
_VIEWER = re.compile(
    r"(?:cat|bat|sed|head|tail|nl|awk|less|man|jq|diff|[ef]?grep|rg"
    r"|git (?:-C \S+ |--no-pager )*(?:diff|show|log|blame|grep|cat-file))(?:\s|$)"
)
_ASKS_FOR_HELP = re.compile(r"\s(?:--help|help)(?:\s|$)")


def summarize(subject: Subject) -> Summary:
    as_data = data.summarize(subject)
    if as_data and not subject.failed and as_data.name not in _RECORDS:
        return as_data
    if not as_data and _is_uneventful(subject):
        return Summary(count_of(subject.output.total_lines, "line"), name="general")
    from toolgist.summarize.runs.run import summarize_run  # Its patterns are slow to compile.

    as_run = summarize_run(subject, shows_file=not subject.failed and _shows_file(subject.command))
    # A program that logs and then fails is a run, whose end matters more than its log.
    if not as_data or as_run.recognised or (subject.failed and as_data.name == "log"):
        return as_run
    return as_data


def _is_uneventful(subject: Subject) -> bool:
    """A short success with nothing in it to find, as most commands are."""
    text = subject.output.text
    if text is None or len(text) > _SHORT_CHARS or subject.failed or subject.intent:
        return False
    alarming = re.search(f"{ALARM_WORDS}|warn", text.lower())
    mended = subject.earlier and subject.earlier.last_failed
    return not (alarming or mended or may_have_a_family(text))


def _shows_file(command: str) -> bool:
    """Its output may quote a test run or an error, but is neither."""
    program = last_program(command).text
    # `make > log; tail log` shows its own run.
    redirected = any(one.stdout for one in commands_of(command))
    return bool(_ASKS_FOR_HELP.search(program) or (_VIEWER.match(program) and not redirected))
