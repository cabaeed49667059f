"""A result as one row of a terminal's list, and what its model got of it."""

import re
import time
from typing import NamedTuple

from toolgist.engine.results import Update
from toolgist.store.record import Record

__all__ = ["ListRow", "list_row", "printable"]

_UNPRINTABLE = re.compile(r"[\0-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
"""Controls, and the characters that would reorder or break a row."""
_COLOURS = {"ok": "green", "running": "cyan", "failed": "red", "timed_out": "red"}


class ListRow(NamedTuple):
    id: str
    started_at: float
    status: str
    agent: str
    title: str
    verdict: str
    headline: str
    """For a running call, its last line so far."""
    got: str
    """How much of the output the model got."""
    is_summarized: bool

    @property
    def has_failed(self) -> bool:
        return self.status not in ("ok", "running", "unknown")

    @property
    def colour(self) -> str:
        """The verdict's."""
        return _COLOURS.get(self.status, "yellow")

    @property
    def when(self) -> str:
        """The time of day, or the day if it is not today."""
        then = time.localtime(self.started_at)
        return time.strftime("%H:%M:%S" if then[:3] == time.localtime()[:3] else "%b %d", then)


def list_row(update: Update) -> ListRow:
    record, entry = update
    code = record.result["response"].get("exit_code") if record.result else None
    is_exit = entry.status == "failed" and code
    last_line = entry.tail.rpartition("\n")[2]
    return ListRow(
        id=entry.id,
        started_at=record.started_at,
        status=entry.status,
        agent=_cell(entry.source) or "-",
        title=_cell(entry.title),
        verdict=_cell(f"exit {code}" if is_exit else entry.status.replace("_", " ")),
        headline=_cell(last_line if record.status == "running" else entry.headline),
        got=_got(record),
        is_summarized=record.is_summarized,
    )


def printable(text: str) -> str:
    """`text` with one harmless character for each that a terminal would act on, but for tabs."""
    return _UNPRINTABLE.sub("\ufffd", text)


def _cell(text: str) -> str:
    return printable(" ".join(text.split()))


def _got(record: Record) -> str:
    if record.result is None:
        return "-"
    if record.is_cut_by_agent:
        return "as cut"
    if not record.is_summarized:
        return "all"
    tokens = record.result["metadata"]["tokens"]
    percent = 100 * tokens["llm"] // max(1, tokens["ui"])
    return f"{percent}%" if percent else "<1%"
