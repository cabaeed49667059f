"""Changes several files, and puts them all back if one of them fails."""

import os
import shutil
import stat
from collections.abc import Callable, Sequence
from pathlib import Path

from attrs import evolve, frozen

from toolgist.core.cancellation import Cancellation
from toolgist.core.errors import ToolError
from toolgist.core.tool import Context
from toolgist.files.diff import diff_header
from toolgist.files.disk import state_of
from toolgist.files.errors import FileError
from toolgist.files.ledger import Ledger
from toolgist.files.splices import rewrite
from toolgist.tools.files.access import named_errors
from toolgist.tools.files.change import Change
from toolgist.tools.files.commit import Write, commit, prepare
from toolgist.tools.files.target import Target, load

__all__ = ["FileStep", "take_all"]

_Undo = Callable[[], object]


@frozen(kw_only=True)
class FileStep:
    """All that happens to one file."""

    change: Change
    new_path: Path | None
    """`None` if the file is deleted."""
    new_name: str | None
    is_executable: bool | None

    @property
    def names(self) -> tuple[str | None, str | None]:
        target = self.change.target
        return target.name if target.exists else None, self.new_name

    @property
    def does_something(self) -> bool:
        old, new = self.names
        return old != new or bool(
            new and (self.change.diff.hunks or self.is_executable is not None)
        )

    @property
    def summary(self) -> str:
        old, new = self.names
        if old and new:
            return f"Patched {old}" if old == new else f"Moved {old} to {new}"
        return f"Deleted {old}" if old else f"Created {new}"

    @property
    def text(self) -> str:
        """The unified diff."""
        mode = {True: "new mode 100755\n", False: "new mode 100644\n", None: ""}[self.is_executable]
        return mode + diff_header(*self.names) + self.change.diff.hunks


def take_all(steps: Sequence[FileStep], context: Context) -> list[str]:
    """Returns notes for the model."""
    context.cancellation.check()
    context = evolve(context, cancellation=Cancellation())  # A cancel must not stop it halfway.
    undos: dict[str, list[_Undo]] = {}
    notes = []
    # An editor may refuse, so it is asked first. Deletions come last, so that a kill loses least.
    order = sorted(steps, key=lambda step: (not step.change.target.is_unsaved, not step.new_path))
    try:
        for step in order:
            name = step.change.target.name
            with named_errors(name, "write"):
                more = _take(step, context, undos.setdefault(name, []).append)
            notes += [f"{name}: {note}" for note in [*step.change.notes, *more]]
    except ToolError as error:
        stuck = [name for name in reversed(undos) if not _undo(undos[name])]
        left = f"{', '.join(stuck)} could not be put back"
        rest = left if stuck else "the rest of the patch was not applied either"
        raise ToolError(f"{error.message}; {rest}" if len(steps) > 1 else error.message) from None
    return notes


def _undo(undos: Sequence[_Undo]) -> bool:
    try:
        for undo in reversed(undos):
            undo()
    except (OSError, FileError):
        return False
    return True


def _take(step: FileStep, context: Context, on_failure: Callable[[_Undo], None]) -> list[str]:
    target, to, notes = step.change.target, step.new_path, []
    path = target.path
    for folder in reversed([folder for folder in (to or path).parents if not folder.exists()]):
        folder.mkdir()
        on_failure(folder.rmdir)
    if to is None:
        if state_of(path) != (target.disk and target.disk.state):
            raise FileError("was changed by another program during the patch; read it again")
        path.unlink()
        on_failure(lambda: _restore(target, context))
        return []
    if step.change.diff.hunks or not target.exists:
        notes = commit(step.change.write, context)
        on_failure(lambda: _restore(target, context))
    if step.is_executable is not None:
        mode = stat.S_IMODE(path.stat().st_mode)
        path.chmod(mode | (mode & 0o444) >> 2 if step.is_executable else mode & ~0o111)
        on_failure(lambda: path.chmod(mode))
    if to != path:
        if os.path.lexists(to):
            raise FileError(f"cannot move to {step.new_name}, which exists")
        shutil.move(path, to)
        on_failure(lambda: shutil.move(to, path))
        context.shared.get(Ledger).seen.pop(to, None)
    return notes


def _restore(old: Target, context: Context) -> None:
    """Gives the disk its old bytes, and an editor its old text."""
    if not old.exists:
        old.path.unlink()
        return
    now, text = load(old.path, context, force=True, encoding=old.encoding), old.own_text or ""
    current = now.own_text or ""
    data = text.encode() if old.disk is None else old.disk.data
    if data is None:
        raise FileError(old.why_not_text)
    splices = rewrite(current, 0, len(current), text, own_ends=True)
    write = (
        prepare(now, splices, text, context) if old.is_unsaved else Write(now, splices, text, data)
    )
    commit(write, context)
    if old.disk and not now.disk:
        old.path.chmod(stat.S_IMODE(old.disk.status.st_mode))
