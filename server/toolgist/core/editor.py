"""What tools may ask of the editor that started the daemon. This default has nothing open."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from toolgist.core.cancellation import Cancellation

__all__ = ["Answer", "Editor", "OpenFile", "Splice"]

Answer = Literal["applied", "declined", "unsupported", "unanswered"]


class Splice(NamedTuple):
    """Offsets count characters. A list of splices is in order, and none overlaps another."""

    start: int
    end: int
    text: str


class OpenFile(NamedTuple):
    text: str
    is_unsaved: bool
    """Otherwise the disk has the same text, or a newer one."""
    is_in_conflict: bool = False
    """It is unsaved, and the disk has changed too."""


class Editor:
    def open_texts(self) -> Mapping[Path, str]:
        """The text of each file that has unsaved changes, by its resolved path."""
        return {}

    def open_file(self, path: Path) -> OpenFile | None:
        return None

    def apply(
        self, path: Path, text: str, splices: Sequence[Splice], cancellation: Cancellation
    ) -> Answer:
        """Changes an open file as one step that can be undone, if it still has `text`."""
        return "unsupported"
