"""Summarizes `glob` and `list_directory`, ours or a host's."""

from toolgist.core.facts import Listing
from toolgist.core.subject import Subject
from toolgist.core.summary import Summary
from toolgist.summarize.data import ls
from toolgist.summarize.data.paths import summarize_paths
from toolgist.text.lines import count_of

__all__ = ["summarize"]


def summarize(subject: Subject) -> Summary | None:
    if isinstance(subject.facts, Listing):
        return summarize_paths(subject.facts.paths, subject.intent)
    if subject.failed:
        return None
    if summary := ls.summarize(subject):
        return summary
    output = subject.output
    paths = [line.strip() for line in output.lines if line.strip()]
    if all(path.startswith(("{", "[")) and path.endswith(("}", "]")) for path in paths):
        return None  # Records, which are better read as JSON.
    if output.complete and any(path.count(" ") <= 2 for path in paths):
        return summarize_paths(paths, subject.intent)
    # These lines are not paths, or too many to count by folder.
    headline = f"Listed {count_of(output.total_lines, 'item')}"
    return Summary(headline, noise=(), name="listing") if output.total_lines > 1 else None
