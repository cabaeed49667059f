"""What a summarizer proposes. The packer decides how much of it fits."""

from collections.abc import Callable, Container, Mapping, Sequence
from typing import Any, NamedTuple

from attrs import field, frozen

from toolgist.core.subject import Excerpt, Subject
from toolgist_protocol import Finding

__all__ = ["Evidence", "Part", "Reason", "Render", "Row", "Summarizer", "Summary"]


@frozen
class Row:
    text: str
    line: int | None = None
    """The output line that it quotes. Without one, it follows the row before it."""
    focus: int = 0
    """The offset in `text` to keep in view if the row is shortened."""


@frozen(eq=False)
class Evidence:
    """Rows that are shown together or not at all, higher scores first while there is room."""

    rows: Sequence[Row]
    score: float = 1.0
    section: int = 0
    """Rows appear in the output's order within a section, and lower sections come first."""
    needs: "Evidence | None" = None
    """Evidence of a higher score without which these rows would make no sense."""


class Reason(NamedTuple):
    """What a summarizer made of one line, for `toolgist format --explain`."""

    kind: str
    block: str = ""
    """A title for the lines that it belongs with."""
    dropped: str = ""
    """The stage that decided not to show it, and why."""


Render = Callable[[int], Sequence[Row]]
"""Gives rows of about so many characters in all, in the order in which they are shown."""


@frozen
class Summary:
    headline: str
    evidence: Sequence[Evidence] = ()
    render: Render | None = field(default=None, kw_only=True)
    """For what can be said at any length. `evidence` is used where this gives no rows that fit."""
    noise: Container[int] | None = field(default=None, kw_only=True)
    """The output lines that are not worth showing. If it is given, all the others fill the room
    that the evidence leaves, verbatim, from the start and the end inwards."""
    minor: Container[int] = field(default=(), kw_only=True)
    """The output lines that fill the room only after all the others."""
    parts: Sequence["Part"] = field(default=(), kw_only=True)
    """For a chain of commands, in place of evidence. Each has a share of the room."""
    opening: str | None = field(default=None, kw_only=True)
    """Stands above the rows in place of a headline that would repeat them."""
    notes: Sequence[str] = field(default=(), kw_only=True)
    """What the model must be told even if it gets the whole output."""
    in_file: Callable[[int, int], tuple[str, str]] | None = field(default=None, kw_only=True)
    """For a view of a file, says which of its lines a first and a last output line stand for,
    and gives a row about them to go below the mark. Either may be empty."""
    telling: Sequence[str] = field(default=(), kw_only=True)
    """The lines for the inline view of a failure; by default, those of the best evidence."""
    findings: Sequence[Finding] = field(default=(), kw_only=True)
    files: Sequence[str] = field(default=(), kw_only=True)
    data: Mapping[str, Any] = field(factory=dict, kw_only=True)
    fields: Mapping[str, Any] = field(factory=dict, kw_only=True)
    """Added to `response`, where the tool itself did not give them."""
    recognised: bool = field(default=False, kw_only=True)
    """The headline says more than the first lines do, so it goes inline even when they fit."""
    marks_gaps: bool = field(default=False, kw_only=True)
    """The rows say by themselves what is missing between them."""
    then_start: bool = field(default=False, kw_only=True)
    """The start of the output, verbatim, fills the room that the evidence leaves."""
    reasons: Callable[[], Mapping[int, Reason]] = field(default=dict, kw_only=True)
    """By output line. Only `toolgist format --explain` calls it."""
    name: str = field(default="", kw_only=True)
    """The summarizer's, filled in by the chooser."""


@frozen
class Part:
    """What one command of a chain printed."""

    offset: int
    """The number of output lines before it. Its own lines are numbered from 1."""
    output: Excerpt
    summary: Summary


Summarizer = Callable[[Subject], Summary | None]
"""Returns `None` for an output that it does not recognise."""
