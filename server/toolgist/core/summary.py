"""What a summarizer proposes. The packer decides how much of it fits."""

from collections.abc import Callable, Container, Generator, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from attrs import field, frozen

from toolgist.core.subject import Excerpt, Subject
from toolgist_protocol import Finding

__all__ = [
    "ALL_NAMED",
    "DescribeGap",
    "Evidence",
    "Gap",
    "Group",
    "Part",
    "Reason",
    "Room",
    "Row",
    "Summarizer",
    "Summary",
]


class Gap(NamedTuple):
    """What there is to say of output lines that are left out."""

    about: str = ""
    """Goes in the mark, after their numbers."""
    below: str = ""
    """A row to go below the mark."""


DescribeGap = Callable[[int, int], Gap | None]
"""Takes a gap's first and last line. Returns `None` if the rows shown say all that it holds."""


@frozen
class Row:
    text: str
    line: int | None = None
    """The output line that it quotes. With neither this nor `order`, it follows the row before."""
    focus: int = 0
    """The offset in `text` to keep in view if the row is shortened."""
    parent: "Group | None" = field(default=None, kw_only=True, eq=False, repr=False)
    """The heading that it stands under, which is shown with it."""
    order: Any = field(default=None, kw_only=True)
    """Sorts it under its parent, in place of `line`. It replaces a shown row of the same order,
    which is how a shorter form gives way to a longer one."""
    is_item: bool = field(default=False, kw_only=True)
    """It is listed on its parent's own row, and never replaces another."""
    unit: str = field(default="", kw_only=True)
    count: int = field(default=1, kw_only=True)
    """It stands for `count` of the nearest total of `unit` above it."""
    width: int | None = field(default=None, kw_only=True)
    """It gets more characters than this only from the room that is left in the end."""


@frozen(kw_only=True, eq=False)
class Group(Row):
    """A heading, such as a file or a folder. Without `text`, it only holds rows together."""

    totals: Mapping[str, int] = field(factory=dict)
    """What it holds, by unit, so that the packer can say `+3 more files`. In a unit, `{s}` is the
    plural's ending. The empty unit is the one that the headline counts, and is written `(52)`."""
    lines: range | None = None
    """The output lines that it stands for."""
    describe: DescribeGap | None = None
    """If it is given, the gaps within `lines` are marked."""
    separator: str = ", "


@frozen(eq=False)
class Evidence:
    """Rows that are shown together or not at all, higher scores first while there is room."""

    rows: Sequence[Row]
    score: float = 1.0
    section: int = 0
    """Rows appear in the output's order within a section, and lower sections come first."""
    needs: "Evidence | None" = None
    """Evidence of a higher score without which these rows would make no sense."""


ALL_NAMED = Evidence([])
"""A search or a listing yields this once it can stand for its output: every path and line number
is shown."""


class Reason(NamedTuple):
    """What a summarizer made of one line, for `toolgist format --explain`."""

    kind: str
    block: str = ""
    """A title for the lines that it belongs with."""
    dropped: str = ""
    """The stage that decided not to show it, and why."""


class Room(Protocol):
    """What a summarizer may ask of the packer between one piece of evidence and the next."""

    size: int
    """In characters."""

    @property
    def free(self) -> float:
        """The share of the room that is still unused."""

    def shows(self, what: Evidence | Group) -> bool: ...

    def within(self, share: float, pieces: Iterable[Evidence]) -> Generator[Evidence, None, bool]:
        """Passes on `pieces` while they fit in that share of the room. Returns whether all did."""


@frozen
class Summary:
    headline: str
    evidence: Sequence[Evidence] = ()
    ranked: Callable[[Room], Iterable[Evidence]] | None = field(default=None, kw_only=True)
    """Yields more evidence, best first. It runs only for an output that is over budget, and only
    until the room is full."""
    noise: Container[int] | None = field(default=None, kw_only=True)
    """The output lines that are not worth showing. If it is given, all the others fill the room
    that the evidence leaves, verbatim, from the start and the end inwards."""
    minor: Container[int] = field(default=(), kw_only=True)
    """The output lines that fill the room only after all the others."""
    dispensable: Container[int] | None = field(default=None, kw_only=True)
    """For a test run, build or install, the output lines whose loss is known to lose nothing."""
    parts: Sequence["Part"] = field(default=(), kw_only=True)
    """For a chain of commands, in place of evidence. Each has a share of the room."""
    opening: str | None = field(default=None, kw_only=True)
    """Stands above the rows in place of a headline that would repeat them."""
    notes: Sequence[str] = field(default=(), kw_only=True)
    """What the model must be told even if it gets the whole output."""
    in_file: DescribeGap | None = field(default=None, kw_only=True)
    """For a view of a file, says which of its lines a gap stands for."""
    telling: Sequence[str] = field(default=(), kw_only=True)
    """The lines for the inline view of a failure; by default, those of the best evidence."""
    findings: Sequence[Finding] = field(default=(), kw_only=True)
    files: Sequence[str] = field(default=(), kw_only=True)
    data: Mapping[str, Any] = field(factory=dict, kw_only=True)
    fields: Mapping[str, Any] = field(factory=dict, kw_only=True)
    """Added to `response`, where the tool itself did not give them."""
    recognised: bool = field(default=False, kw_only=True)
    """The headline says more than the first lines do, so it goes inline even when they fit."""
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
