"""What a summarizer proposes. The packer decides how much of it fits."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from attrs import field, frozen

from toolgist.core.subject import Subject
from toolgist_protocol import Finding

__all__ = ["Evidence", "Row", "Summarizer", "Summary"]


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


@frozen
class Summary:
    headline: str
    evidence: Sequence[Evidence] = ()
    fuller: Iterable[Sequence[Evidence]] = field(default=(), kw_only=True)
    """Renderings to prefer to `evidence`, best first; one is used only if all of it fits."""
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
    name: str = field(default="", kw_only=True)
    """The summarizer's, filled in by the chooser."""


Summarizer = Callable[[Subject], Summary | None]
"""Returns `None` for an output that it does not recognise."""
