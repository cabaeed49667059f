"""An editor's copy of a file, and whether it or the disk has the newer text."""

from pathlib import Path

from toolgist.files.disk import State, snapshot, state_of
from toolgist.files.errors import FileError
from toolgist.files.splices import with_lf
from toolgist.text.decode import decode_file

__all__ = ["Buffer", "shows"]

_MAX_BYTES = 64 << 20


def shows(text: str, data: bytes, fallback: str) -> bool:
    """Whether an editor that loaded `data` might hold `text`: each guesses at its own encoding."""
    wanted = with_lf(text)
    for codec in (None, "utf-8", "latin-1"):
        reading = data.decode(codec, "replace") if codec else decode_file(data, fallback)
        if reading is not None and wanted in (plain := with_lf(reading), plain + "\n"):
            return True
    return False


class Buffer:
    """LSP does not say whether a document has unsaved changes, so they are worked out.

    Differing from the disk is not enough: a buffer also falls behind when a command rewrites its
    file. So it remembers the last time that the two agreed.
    """

    def __init__(self, path: Path, text: str, fallback: str) -> None:
        self.text = text
        self.path = path
        self._fallback = fallback
        self._state: State | None = None
        self._disk = b""
        self._disk_text: str | None = ""
        self._agreed_text: str | None = None
        self.look_at_disk()
        self._agreed_disk = self._disk

    @property
    def is_unsaved(self) -> bool:
        return self.text != self._agreed_text

    @property
    def is_in_conflict(self) -> bool:
        """Both have changed, each in its own way."""
        return self.is_unsaved and self._disk != self._agreed_disk

    def change(self, text: str) -> None:
        # Before, for a save that was not announced; after, for a reload.
        self.look_at_disk()
        self.text = text
        is_reload = self._disk != self._agreed_disk and shows(text, self._disk, self._fallback)
        if is_reload or text == self._disk_text:
            self._agree()

    def mark_saved(self) -> None:
        self.look_at_disk()
        self._agree()

    def look_at_disk(self) -> None:
        """Costs one `stat`, unless the file has changed."""
        state = state_of(self.path)
        if state is None and not self.text.strip("\r\n"):
            self._agreed_text = self.text  # Nothing has been typed into a new file yet.
        if state == self._state:
            return
        try:
            found = snapshot(self.path, _MAX_BYTES)
        except (OSError, FileError):
            found = None
        self._state, self._disk = state, (found and found.data) or b""
        self._disk_text = decode_file(self._disk, self._fallback)
        if shows(self.text, self._disk, self._fallback):
            self._agree()

    def _agree(self) -> None:
        self._agreed_text, self._agreed_disk = self.text, self._disk
