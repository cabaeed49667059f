"""One row of the index."""

import functools
import json
import sys
import time
from array import array
from collections.abc import Callable, Sequence
from typing import Any

import attrs
import orjson
from attrs import field, frozen

from toolgist.text.clip import clip
from toolgist.text.lines import one_line
from toolgist.text.shell import without_edits
from toolgist_protocol import Json

__all__ = [
    "FRONT_ENDS",
    "RECORD_COLUMNS",
    "Details",
    "Record",
    "dump",
    "dump_marks",
    "load_marks",
    "title_of",
]

RECORD_COLUMNS = "id, tool, status, started_at, owner, command, details, result"
FRONT_ENDS = ("", "editor", "format", "mcp", "run")
"""The sources that are not agents."""
_TITLE_CHARS = 200
_MASKED_CHARS = 8192
"""A title is masked before it is clipped, and this much covers any secret in view."""


@frozen(kw_only=True)
class Details:
    """The `details` column, as JSON. Keys that a reader does not know are ignored."""

    called_as: str = ""
    tool_call_id: str = ""
    call: str = ""
    title: str = ""
    source: str = ""
    conversation: str = ""
    """The agent's own id for the conversation that made the call."""
    agent_chars: int | None = None
    """For an agent's result, how many characters the agent alone would have shown its model."""
    agent_cuts: bool = False
    """That would have been less than the whole output."""
    passed: bool = False
    """The model got the agent's own result, and not our text."""
    rescued: bool = False
    """Our text holds a failure that the agent's own cut would have lost."""
    redraws: bool = True
    background: bool = False
    cwd: str | None = None
    secrets: Sequence[str] = field(default=(), repr=False)
    first_line: int | None = None
    """For a range of a file, the number there of the output's first line."""
    unseen: Sequence[Sequence[int]] = ()
    """Ranges of the lines of which the model got nothing."""
    anchors: Sequence[Sequence[int] | None] = ()
    """For each finding, the checksums by which its line is found again after edits."""
    duration_ms: int | None = None
    """For an interrupted run, which has no result to say so."""
    counts: Json | None = None
    """The output's size, newlines and characters, once it is complete."""

    def dump(self) -> str:
        return dump(attrs.asdict(self, recurse=False))


@frozen(kw_only=True)
class Record:
    id: str
    tool: str
    status: str
    started_at: float
    owner: str = ""
    command: str | None = None
    details: Details = field(factory=Details)
    result_json: str | None = None

    @classmethod
    def of_row(cls, row: Sequence[Any]) -> "Record":
        result_id, tool, status, started_at, owner, command, details, result = row
        known = attrs.fields_dict(Details)
        given = {key: item for key, item in json.loads(details or "{}").items() if key in known}
        return cls(
            id=result_id,
            tool=tool,
            status=status,
            started_at=started_at,
            owner=owner,
            command=command,
            details=Details(**given),
            result_json=result,
        )

    @property
    def run_key(self) -> str | None:
        """The same for each run of one command in one folder that one conversation has seen.

        An agent that names no conversation has none. An MCP server has one client, so its
        process stands for the conversation.
        """
        source = self.details.source
        conversation = self.owner if source == "mcp" else self.details.conversation
        if not self.command or not (conversation or source in FRONT_ENDS):
            return None
        return f"{without_edits(self.command)}\n{(self.details.cwd, source, conversation)!a}"

    @property
    def is_summarized(self) -> bool:
        """The model got our text, and that leaves some of the output out."""
        return bool(not self.details.passed and self.result and self.result["omitted"])

    @property
    def is_cut_by_agent(self) -> bool:
        """The model got the agent's own result, which was less than the output."""
        return self.details.passed and self.details.agent_cuts

    @property
    def is_cut_short(self) -> bool:
        """The run ended, but the disk did not keep all of its output."""
        return bool(self.result_json) and self.details.counts is None

    @property
    def duration_ms(self) -> int:
        """So far, for a run that is going on."""
        if self.result:
            return int(self.result["metadata"]["durationMs"])
        if self.status == "running":
            return max(0, round((time.time() - self.started_at) * 1000))
        return self.details.duration_ms or 0

    @property
    def ended_at(self) -> float:
        return self.started_at + self.duration_ms / 1000

    @functools.cached_property
    def result(self) -> Json | None:
        """The `ToolResult` in its wire form, once the run has ended."""
        result: Json | None = json.loads(self.result_json) if self.result_json else None
        return result


def title_of(text: str, safe: Callable[[str], str]) -> str:
    return clip(one_line(safe(text[:_MASKED_CHARS])), _TITLE_CHARS)


def dump(value: Any) -> str:
    try:
        return orjson.dumps(value).decode()
    except TypeError:  # Lone surrogates and very large integers.
        return json.dumps(value, default=str)


def dump_marks(marks: "array[int]") -> bytes:
    return _little_endian(marks[:]).tobytes()


def load_marks(data: bytes) -> "array[int]":
    return _little_endian(array("q", data))


def _little_endian(marks: "array[int]") -> "array[int]":
    if sys.byteorder == "big":
        marks.byteswap()
    return marks
