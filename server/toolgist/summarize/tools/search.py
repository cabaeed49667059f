"""Summarizes `grep`, ours or a host's."""

from attrs import evolve

from toolgist.core.facts import Matches
from toolgist.core.subject import Subject
from toolgist.core.summary import Summary
from toolgist.summarize.data.search import summarize_matches, summarize_text

__all__ = ["summarize"]


def summarize(subject: Subject) -> Summary | None:
    if isinstance(subject.facts, Matches):
        return summarize_matches(subject, subject.facts, is_whole=True)
    if subject.failed:
        return None
    pattern = subject.arguments.get("pattern")
    summary = summarize_text(subject, pattern if isinstance(pattern, str) else "")
    if summary and "matches" in summary.data:  # A host's search comes without a count.
        return evolve(summary, fields={"count": summary.data["matches"]})
    return summary
