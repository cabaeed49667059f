"""Makes a change on disk and, where the file is open, in the editor. Unsaved work is never lost.

| The editor has        | The change goes                                                    |
|-----------------------|--------------------------------------------------------------------|
| nothing, or old text  | to the disk                                                        |
| the disk's text       | to the editor if it will take it, and to the disk                  |
| unsaved text          | to the editor or nowhere; the whole buffer then goes to the disk   |
| a conflict            | nowhere                                                            |

An editor that saves before it answers is spared a write under its feet.
"""

from collections.abc import Sequence
from typing import NamedTuple

from toolgist.core.editor import Answer, Splice
from toolgist.core.tool import Context
from toolgist.files.atomic import replace_file
from toolgist.files.buffer import shows
from toolgist.files.disk import Snapshot, snapshot
from toolgist.files.encoding import splice_bytes
from toolgist.files.errors import FileError
from toolgist.files.ledger import Ledger, fingerprint
from toolgist.files.splices import rewrite
from toolgist.text.decode import FileText
from toolgist.tools.encodings import codec_of
from toolgist.tools.files.target import MAX_CHANGED_BYTES, Target

__all__ = ["Write", "commit", "prepare"]

_ASK_THE_USER = "nothing was changed. Ask the user to save or revert it"
_REFUSALS: dict[Answer, str] = {
    "declined": f"has unsaved changes, and the editor refused the edit; {_ASK_THE_USER}",
    "unsupported": f"has unsaved changes in an editor that takes no edits; {_ASK_THE_USER}",
    "unanswered": "has unsaved changes, and the editor did not confirm the edit; the disk is"
    " unchanged. Read the file again",
}


class Write(NamedTuple):
    target: Target
    splices: Sequence[Splice]
    text: str
    """What the splices make of the target's own text."""
    data: bytes


def prepare(target: Target, splices: Sequence[Splice], new: str, context: Context) -> Write:
    """`splices` turn the target's text into `new`. Changes nothing."""
    if target.buffer and target.buffer.is_in_conflict:
        raise FileError(f"has unsaved changes, and has changed on disk too; {_ASK_THE_USER}")
    if target.text != target.own_text and "\r" not in new:  # Its lines end in CR.
        splices = [splice._replace(text=splice.text.replace("\n", "\r")) for splice in splices]
        new = new.replace("\n", "\r")
    return Write(target, splices, new, _new_bytes(target, splices, new))


def commit(write: Write, context: Context) -> list[str]:
    """Returns notes for the model."""
    target, splices, new, data = write
    buffer = target.buffer
    context.cancellation.check()
    if buffer and splices and buffer.text == (target.own_text or ""):
        answer = context.editor.apply(target.path, buffer.text, splices, context.cancellation)
        if answer == "applied":
            return _save_buffer(target, data, new, context)
        if answer == "unanswered":
            context.cancellation.check()
        # It may have declined because the user has just typed something.
        if (now := context.editor.open_file(target.path)) and now.is_unsaved:
            raise FileError(_REFUSALS[answer])
    return _write(target, data, target.disk, context)


def _new_bytes(target: Target, splices: Sequence[Splice], new: str) -> bytes:
    old = target.decoded
    if old is None or not target.data:
        # The names that ask for a byte order mark are those that `codec_of` changes.
        codec = codec_of(target.encoding) or "utf-8"
        mark = "\ufeff".encode(codec) if target.encoding not in ("", codec) else b""
        return splice_bytes(mark, FileText("", codec, mark), [Splice(0, 0, new)])
    if target.is_unsaved:
        splices = rewrite(old.text, 0, len(old.text), new, own_ends="\r\n" in new)
    return splice_bytes(target.data, old, splices)


def _write(target: Target, data: bytes, old: Snapshot | None, context: Context) -> list[str]:
    notes: list[str] = []
    if old and old.data == data:
        state = old.state
    else:
        state, notes = replace_file(target.path, data, old)
    fallback = context.settings.fallback_encoding
    context.shared.get(Ledger).seen[target.path] = fingerprint(data, state, fallback)
    if target.is_unsaved:
        notes.append("the user's unsaved changes to this file were saved with this one")
    return notes


def _save_buffer(target: Target, data: bytes, new: str, context: Context) -> list[str]:
    """So that the next command sees the change."""
    fallback = context.settings.fallback_encoding
    try:
        disk = snapshot(target.path, MAX_CHANGED_BYTES)
        there = (disk and disk.data) or b""
        is_untouched = there == target.data
        if not is_untouched and shows(new, there, fallback):
            return _write(target, there, disk, context)
        if is_untouched or shows(target.own_text or "", there, fallback):
            return _write(target, data, disk, context)
    except (OSError, FileError) as error:
        reason = error.strerror if isinstance(error, OSError) else f"it {error}"
        raise FileError(f"was changed in the editor, but could not be saved: {reason}") from None
    return ["the editor changed the file further on saving it; read it again"]
