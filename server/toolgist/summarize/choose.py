"""The one place that picks a summarizer."""

import logging
import re
from collections.abc import Callable
from typing import NamedTuple

from attrs import evolve

from toolgist import extensions
from toolgist.core.cancellation import CancelledError
from toolgist.core.subject import Subject
from toolgist.core.summary import Summarizer, Summary
from toolgist.summarize import command
from toolgist.summarize.chain import summarize_chain
from toolgist.summarize.command import Printed
from toolgist.summarize.data import (
    git_diff,
    git_log,
    git_merge,
    git_status,
    json_document,
    listing,
    log,
    search,
    snapshot,
    table,
)
from toolgist.summarize.tools import edit, read, references, symbols, web
from toolgist.text.purpose import steps_of

__all__ = ["built_in", "summarize"]

logger = logging.getLogger(__name__)

ENTRY_POINT_GROUP = "toolgist.summarizers"

_MERGE = re.compile(
    r"(?m)^(?:Auto-merging |CONFLICT \(|Merge made by |Fast-forward$|Updating [0-9a-f]+\.\."
    r"| \S.* \| +(?:\d+ [+-]*|Bin .*)$)"
)
_COMMIT = re.compile(r"(?m)^[*|\\/ ]*+(?:commit [0-9a-f]{7}|[0-9a-f]{7,40} )")
_STATUS = re.compile(
    r"(?m)^(?:On branch |HEAD detached |(?:interactive )?rebase in progress|Not currently on)"
    r"|\A(?:## |[ MADRCUT?!]{2} |[MADRCUT]\d{0,3}\t)\S"
)
_DIFF = re.compile(
    r"(?m)^(?:diff -|Index: |Only in |--- .*\n\+\+\+ |From [0-9a-f]{40} )"
    rf"|{_COMMIT.pattern.removeprefix('(?m)')}|{_STATUS.pattern.removeprefix('(?m)')}"
)
_LS = re.compile(
    r"(?m)^(?:total [\d.,]+[KMG]?|[-dl][-r][-w][-xsS][-r][-w][-xsS][-r][-w][-xtT]\S? .*)$"
)
_JSON = re.compile(r"""(?m)^(?:\{\s*"|\[\s*["\[{\d-])|\AHTTP/""")


class _Entry(NamedTuple):
    name: str
    """The summary's, unless the summarizer gives it another."""
    applies: Callable[[Printed], object]
    """A quick test. The summarizer may still decline, by returning `None`."""
    summarize: Callable[[Printed], Summary | None]


def _tool(name: str, summarizer: Summarizer, *tools: str) -> _Entry:
    return _Entry(name, lambda p: p.subject.tool in tools, lambda p: summarizer(p.subject))


def _format(name: str, summarizer: Summarizer, applies: Callable[[Printed], object]) -> _Entry:
    """What git and `ls` print. In a view of a file, that is only text."""
    return _Entry(
        name,
        lambda p: not p.is_view and p.start and applies(p),
        lambda p: command.unless_a_failed_run(p, summarizer(p.subject)),
    )


def _records(name: str, summarizer: Summarizer, applies: Callable[[Printed], object]) -> _Entry:
    """What a test run or a CI job may print too, and a file may hold."""
    return _Entry(
        name,
        lambda p: p.start and applies(p),
        lambda p: command.unless_a_run(p, summarizer(p.subject)),
    )


_MERGING = r"git .*\b(?:merge|pull|rebase|cherry-pick)\b"
# The first that applies and does not decline is used. What all decline goes to the selector.
_SUMMARIZERS = (
    _tool("search", search.summarize_tool, "grep"),
    _tool("listing", listing.summarize_tool, "glob", "list_directory"),
    _tool("read", read.summarize, "file_read"),
    _tool("edit", edit.summarize, "file_write", "file_edit", "apply_patch"),
    _tool("symbols", symbols.summarize, "code_index"),
    _tool("references", references.summarize, "find_references"),
    _tool("web", web.summarize, "http_request", "web_search"),
    _Entry("chain", lambda p: p.steps, lambda p: summarize_chain(p, _from_the_table)),
    _Entry("view", lambda p: p.is_view, command.summarize_file),
    _Entry("general", lambda p: p.is_ranked, command.summarize_quoted),
    _Entry("search", lambda p: p.kind == "search", command.summarize_search),
    _format("git-merge", git_merge.summarize, lambda p: p.starts(_MERGE) or p.runs(_MERGING)),
    _format("git-log", git_log.summarize, lambda p: p.starts(_COMMIT)),
    _format("git-diff", git_diff.summarize, lambda p: p.starts(_DIFF) or p.runs("git ")),
    _format(
        "git-status",
        git_status.summarize,
        lambda p: p.starts(_STATUS) or p.runs(r"git .*\bstatus\b"),
    ),
    _format("listing", listing.summarize_ls, lambda p: p.starts(_LS) or p.runs(r"ls\b|tree\b")),
    _format("listing", listing.summarize_find, lambda p: p.kind == "listing"),
    _records("snapshot", snapshot.summarize, lambda p: True),
    _records("log", log.summarize, lambda p: p.has_times_or_levels),
    _records("json", json_document.summarize, lambda p: p.starts(_JSON)),
    _records("table", table.summarize, lambda p: p.may_be_a_table),
    _tool("web", web.summarize_text, "http_request", "web_search"),
    _Entry("general", lambda p: p.is_quoted, command.summarize_quoted),
    _Entry("general", lambda p: p.is_uneventful, command.summarize_uneventful),
)


def summarize(subject: Subject) -> Summary | None:
    """Returns `None` if the summarizer that was picked raised, or was cancelled."""
    try:
        return _from_another_package(subject) or built_in(subject)
    except CancelledError:
        return None
    except Exception:
        logger.warning("a summarizer failed on the output of %s", subject.tool, exc_info=True)
        return None


def built_in(subject: Subject) -> Summary:
    return _from_the_table(Printed(subject, steps_of(subject.command)))


def _from_the_table(printed: Printed) -> Summary:
    for entry in _SUMMARIZERS:
        if entry.applies(printed) and (summary := entry.summarize(printed)):
            return evolve(summary, name=summary.name or entry.name)
    return printed.as_run


def _from_another_package(subject: Subject) -> Summary | None:
    for name, summarizer in extensions.load(ENTRY_POINT_GROUP).items():
        try:
            if (summary := summarizer(subject)) is not None:
                return _checked(summary, name)
        except CancelledError:
            break
        except Exception:
            logger.warning("the %s summarizer failed", name, exc_info=True)
    return None


def _checked(summary: object, name: str) -> Summary:
    """Raises here, where the fault has a name, for what would otherwise fail in the packer."""
    if not isinstance(summary, Summary):
        raise TypeError(f"expected a Summary or None, not {type(summary).__name__}")
    evidence = list(summary.evidence)
    rows = [row for piece in evidence for row in piece.rows]
    texts = [summary.headline, *summary.telling, *summary.files, *(row.text for row in rows)]
    texts += [finding.message for finding in summary.findings]
    if not all(isinstance(text, str) for text in texts):
        raise TypeError("a headline, a row, a file, a message or a line of `telling` is not a str")
    return evolve(summary, evidence=evidence, name=summary.name or name)
