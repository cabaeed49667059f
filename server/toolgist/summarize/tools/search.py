"""Summarizes `grep`, ours or a host's."""

from attrs import evolve

from toolgist.core.facts import Matches
from toolgist.core.subject import Subject
from toolgist.core.summary import Summary
from toolgist.summarize.data.search import summarize_matches, summarize_text

__all__ = ["summarize"]


def summarize(subject: Subject) -> Summary | None:
    pattern = given if isinstance(given := subject.arguments.get("pattern"), str) else ""
    if isinstance(subject.facts, Matches):
        return summarize_matches(subject, subject.facts, pattern, is_whole=True)
    summary = None if subject.failed else summarize_text(subject, pattern)
    if summary and "matches" in summary.data:  # A host's search comes without a count.
        return evolve(summary, fields={"count": summary.data["matches"]})
    return summary
