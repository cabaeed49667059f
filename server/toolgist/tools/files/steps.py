"""Changes several files, and puts them all back if one of them fails."""

import contextlib
import itertools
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
from toolgist.system.paths import fold_case
from toolgist.tools.files.access import named_errors
from toolgist.tools.files.change import Change
from toolgist.tools.files.commit import Write, commit, prepare
from toolgist.tools.files.target import Target, load

__all__ = ["FileStep", "take_all"]


@frozen(kw_only=True)
class FileStep:
    """All that happens to one file."""

    change: Change
    new_path: Path | None
    """`None` if the file is deleted."""
    new_name: str | None
    is_executable: bool | None
    prunes: bool
    """Folders that it leaves empty are removed, as git and `patch` remove them."""

    @property
    def names(self) -> tuple[str | None, str | None]:
        target = self.change.target
        return target.name if target.exists else None, self.new_name

    @property
    def is_leaving(self) -> bool:
        # Windows' paths are equal in any case, and their texts are not.
        return self.change.target.exists and str(self.new_path) != str(self.change.target.path)

    @property
    def is_arriving(self) -> bool:
        return self.new_path is not None and (self.is_leaving or not self.change.target.exists)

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
    work = _Work(steps, context)
    # An editor may refuse, so it is asked first. Deletions come last, so that a kill loses least.
    order = sorted(steps, key=lambda step: (not step.change.target.is_unsaved, not step.new_path))
    try:
        for stage, step in itertools.product((work.edit, work.make_way, work.place), order):
            with named_errors(step.change.target.name, "write"):
                stage(step)
    except ToolError as error:
        stuck = work.undo()
        rest = "the rest of the patch was not applied either"
        rest = f"{', '.join(stuck)} could not be put back" if stuck else rest
        raise ToolError(f"{error.message}; {rest}" if len(steps) > 1 else error.message) from None
    for step in steps:
        work.tidy(step)
    return work.notes


class _Work:
    def __init__(self, steps: Sequence[FileStep], context: Context) -> None:
        self.notes: list[str] = []
        self._context = context
        new_paths = [step.new_path for step in steps if step.new_path and step.is_arriving]
        self._new_files = set(map(fold_case, new_paths))
        self._new_folders = {fold_case(folder) for path in new_paths for folder in path.parents}
        self._undos: list[tuple[str, Callable[[], object]]] = []
        self._aside: dict[Path, Path] = {}
        """Where a file waits whose place another takes."""

    def edit(self, step: FileStep) -> None:
        """Changes the text of a file that exists, under its old name."""
        self.notes += (f"{step.change.target.name}: {note}" for note in step.change.notes)
        if step.change.target.exists and step.new_path and step.change.diff.hunks:
            self._write(step, step.change.target)

    def make_way(self, step: FileStep) -> None:
        path = step.change.target.path
        if not step.is_leaving:
            return
        needed = [place for place in (path, *path.parents) if fold_case(place) in self._new_files]
        if needed or fold_case(path) in self._new_folders:
            aside = _temporary((needed or [path])[-1], path.name)
            self._move(step, path, aside)
            self._aside[path] = aside

    def place(self, step: FileStep) -> None:
        target, to = step.change.target, step.new_path
        if to is None:
            if target.path not in self._aside:
                if state_of(target.path) != (target.disk and target.disk.state):
                    raise FileError(
                        "was changed by another program during the patch; read it again"
                    )
                target.path.unlink()
                self._on_failure(step, lambda: _restore(target, self._context))
            return
        if step.is_arriving:
            self._clear(step, to)
        if not target.exists and os.path.lexists(to):  # `_rename` finds out if it really does.
            draft = evolve(target, path=_temporary(to, to.name))
            self._write(step, draft)
            self._move(step, draft.path, to)
        elif not target.exists:
            self._write(step, target)
        elif step.is_leaving:
            self._move(step, self._aside.get(target.path, target.path), to)
            self._context.shared.get(Ledger).seen.pop(to, None)
        if step.is_executable is not None:
            mode = stat.S_IMODE(to.stat().st_mode)
            to.chmod(mode | (mode & 0o444) >> 2 if step.is_executable else mode & ~0o111)
            self._on_failure(step, lambda: to.chmod(mode))

    def tidy(self, step: FileStep) -> None:
        """Removes a file that was set aside and the folders that are left empty."""
        path, roots = step.change.target.path, self._context.roots
        with contextlib.suppress(OSError):
            if not step.new_path and path in self._aside:
                self._aside[path].unlink()
            for folder in path.parents if step.is_leaving and step.prunes else []:
                if folder in (*roots.folders, *roots.extra):
                    break
                folder.rmdir()

    def undo(self) -> list[str]:
        """Returns the names of the files that could not be put back."""
        stuck: list[str] = []
        for name, undo in reversed(self._undos):
            try:
                if name not in stuck:
                    undo()
            except (OSError, FileError):
                stuck.append(name)
        return stuck

    def _clear(self, step: FileStep, to: Path) -> None:
        """Makes the folders above `to`, and removes those that the patch has emptied at it."""
        for folder in reversed([folder for folder in to.parents if not folder.is_dir()]):
            folder.mkdir()
            self._on_failure(step, folder.rmdir)
        left = self._aside if to.is_dir() else []
        emptied = {folder for path in left for folder in path.parents if folder.is_relative_to(to)}
        for folder in sorted(emptied, reverse=True):
            folder.rmdir()
            self._on_failure(step, folder.mkdir)
        if to.is_dir():
            raise FileError(f"cannot take the place of the folder {step.new_name}")

    def _write(self, step: FileStep, target: Target) -> None:
        notes = commit(step.change.write._replace(target=target), self._context)
        self.notes += (f"{target.name}: {note}" for note in notes)
        self._on_failure(step, lambda: _restore(target, self._context))

    def _move(self, step: FileStep, path: Path, to: Path) -> None:
        _rename(path, to)
        self._on_failure(step, lambda: _rename(to, path))

    def _on_failure(self, step: FileStep, undo: Callable[[], object]) -> None:
        self._undos.append((step.change.target.name, undo))


def _temporary(beside: Path, name: str) -> Path:
    """It keeps the file's name, for whoever finds it after a kill."""
    return beside.with_name(f".toolgist-{os.urandom(4).hex()}-{name[:50]}")


def _rename(path: Path, to: Path) -> None:
    # The folder is asked too, since FUSE remembers for a while that another spelling existed.
    if os.path.lexists(to) and to.name.casefold() in map(str.casefold, os.listdir(to.parent)):
        raise FileError(f"cannot move to {to.name}, which exists")
    shutil.move(path, to)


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
