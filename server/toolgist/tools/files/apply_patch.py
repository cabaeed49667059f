"""The `apply_patch` tool."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from attrs import define, evolve, field, frozen

from toolgist.core.editor import Splice
from toolgist.core.errors import ToolError
from toolgist.core.facts import FileChange
from toolgist.core.outcome import Ending, Outcome
from toolgist.core.tool import Context, Tool
from toolgist.files.errors import FileError
from toolgist.files.hunks import apply_hunks
from toolgist.files.patch import FilePatch
from toolgist.files.replace import Source
from toolgist.files.splices import apply_splices, compose, rewrite
from toolgist.files.unified import parse_patch
from toolgist.text.lines import count_of, first_of
from toolgist.tools.arguments import argument
from toolgist.tools.encodings import encoding_argument
from toolgist.tools.files.access import find_file, force_argument, missing, named_errors
from toolgist.tools.files.change import plan
from toolgist.tools.files.steps import FileStep, take_all
from toolgist.tools.files.target import Target, hiding_secrets, holding, load
from toolgist.tools.names import Namer, resolve_name

__all__ = ["TOOL"]


@frozen(kw_only=True)
class Arguments:
    patch: str = argument(
        "A unified diff, or the *** Begin Patch form", aliases=["input", "diff", "patch_text"]
    )
    encoding: str = encoding_argument()
    force: bool = force_argument()


def run(arguments: Arguments, context: Context) -> Outcome:
    with _planned(arguments, context) as steps:
        notes = take_all(steps, context)
    if absent := re.findall(r"(?m)^Only in (.*): (.*)", arguments.patch):
        listed = first_of([f"{folder}/{name}" for folder, name in absent], 5)
        notes.append(f"not added or deleted, since `diff` ran without -N: {listed}")
    diffs = [step.change.diff for step in steps]
    what = steps[0].summary if len(steps) == 1 else f"Patched {count_of(len(steps), 'file')}"
    facts = FileChange.of(what, sum(d.added for d in diffs), sum(d.removed for d in diffs))
    for step in steps:
        context.output.write(step.text)
    return Outcome(
        ending=Ending(facts.headline),
        notes=notes,
        files=[name for step in steps for name in step.names if name],
        facts=facts,
        secrets=[secret for step in steps for secret in step.change.secrets],
    )


def preview(arguments: Arguments, context: Context) -> str:
    with _planned(arguments, context) as steps:
        return "".join(step.text for step in steps)


@contextlib.contextmanager
def _planned(arguments: Arguments, context: Context) -> Iterator[list[FileStep]]:
    def exists(name: str) -> bool:
        return os.path.lexists(context.roots.locate(name))

    texts = [("", arguments.patch)]
    with hiding_secrets(texts):
        patches = parse_patch(arguments.patch, exists)
        paths = [_paths(patch, context) for patch in patches]
        with holding([path for pair in paths for path in pair], context):
            tree = _Tree(arguments, context, texts)
            for patch, (old, new) in zip(patches, paths, strict=True):
                with named_errors(Namer(context.roots)(old.as_posix()), "write"):
                    tree.apply(patch, old, new)
            if not (steps := [step for step in tree.steps() if step.does_something]):
                raise ToolError("the patch would change nothing")
            yield steps


def _paths(patch: FilePatch, context: Context) -> tuple[Path, Path]:
    """Where the file is, and where it goes."""
    old, new = patch.old_name, patch.new_name
    if (given := new or old or "").endswith(("/", os.sep)):
        raise ToolError(f"{given} is named as a folder, with a final slash")
    if old is None:
        return (resolve_name(context.roots, given),) * 2
    if new is None or patch.is_move:
        # A resolved path is the link's target, which is not what was meant to go.
        for name in filter(None, (old, new)):
            if os.path.islink(context.roots.locate(os.path.dirname(name)) / Path(name).name):
                raise ToolError(f"{name} is a symlink; move, delete or replace it with a command")
    path = find_file(old, context)
    return path, resolve_name(context.roots, given) if patch.is_move else path


@define(eq=False)
class _File:
    """One file, followed through the sections of a patch."""

    target: Target
    text: str
    path: Path | None
    """Where it is by now; `None` once it is deleted."""
    splices: list[Splice] = field(factory=list)
    notes: list[str] = field(factory=list)
    is_executable: bool | None = None
    last: FilePatch | None = None

    def change(self, splices: list[Splice]) -> None:
        self.splices = compose(self.splices, splices, self.text)
        self.text = apply_splices(self.text, splices)


class _Tree:
    """The workspace as a patch leaves it, section by section. Nothing is written."""

    def __init__(
        self, arguments: Arguments, context: Context, texts: list[tuple[str, str]]
    ) -> None:
        self._arguments, self._context, self._texts = arguments, context, texts
        self._name = Namer(context.roots)
        self._files: list[_File] = []
        self._at: dict[Path, _File | None] = {}
        self._deleted: dict[Path, _File] = {}
        self._waiting: dict[Path, _File] = {}
        """Files whose new name is still taken, as when two names are swapped."""

    def apply(self, patch: FilePatch, old: Path, new: Path) -> None:
        offered = "".join(line for hunk in patch.hunks for line in hunk.old + hunk.new)
        self._texts.append((old.name, offered))
        file = self._find(old)
        # Some programs mark a new file only by the range of its hunk.
        is_from_nothing = [(hunk.line, hunk.old) for hunk in patch.hunks] == [(0, [])]
        if patch.old_name is None or (is_from_nothing and not file and not patch.is_move):
            file = self._add(patch, new)
        elif file is None:
            raise FileError("is a folder") if old.is_dir() else missing(old, self._context)
        elif old in self._waiting and not (patch.is_move and new != old):
            raise self._taken(old)
        else:
            self._update(file, patch, old, new)
        file.last = patch
        if patch.is_executable is not None:
            file.is_executable = patch.is_executable

    def steps(self) -> Iterator[FileStep]:
        for path in self._waiting:
            raise self._taken(path)
        for file in self._files:
            if file.path or file.target.exists:
                with named_errors(file.target.name, "write"):
                    yield self._step(file)

    def _find(self, path: Path) -> _File | None:
        if path not in self._at:
            self._at[path] = None
            # A file may take the place of a folder that the patch empties, or the other way round.
            if not (path.is_dir() or any(map(os.path.isfile, path.parents))):
                force, encoding = self._arguments.force, self._arguments.encoding
                target = load(path, self._context, force=force, encoding=encoding)
                if target.exists:
                    self._texts.append((target.name, target.text or ""))
                    self._at[path] = file = _File(target, target.text or "", path)
                    self._files.append(file)
        return self._at[path]

    def _add(self, patch: FilePatch, path: Path) -> _File:
        if any(hunk.old and "".join(hunk.old).strip() for hunk in patch.hunks):
            raise FileError("is new, so each of its lines must start with `+`")
        text = "".join(line for hunk in patch.hunks for line in hunk.new)
        spelled = _as_spelled(path, patch.new_name or "")
        file = self._deleted.pop(path, None)
        if (
            file
            and patch.commit is None
            and file.target.text
            and spelled.name == file.target.path.name
        ):
            # A model deletes a file and adds it to replace its text, not its encoding or mode.
            file.change(rewrite(file.text, 0, len(file.text), text, own_ends="\r\n" in text))
        else:
            is_open = not os.path.lexists(path)
            target = Target(
                path=spelled,
                name=self._name(spelled.as_posix()),
                buffer=self._context.editor.open_file(path) if is_open and not file else None,
                encoding=self._arguments.encoding,
            )
            file = _File(target, text, None, [Splice(0, 0, text)] if text else [])
            self._files.append(file)
        self._arrive(file, path, spelled)
        return file

    def _update(self, file: _File, patch: FilePatch, old: Path, new: Path) -> None:
        last = file.last
        if patch.is_move and last and last.commit is not None and last.commit == patch.commit:
            # Git would move the text as it was before the commit, which may not be what is meant.
            raise FileError("is renamed after another section of the same diff has changed it")
        if patch.hunks:
            target, check = file.target, self._context.cancellation.check
            source = (
                target.source(self._context) if target.exists else Source(target.name, "", check)
            )
            has_mark = bool(target.decoded and target.decoded.mark)
            splices, notes = apply_hunks(
                evolve(source, text=file.text),
                patch.hunks,
                has_mark=has_mark,
                is_deletion=not patch.new_name,
            )
            file.notes += notes
            if patch.new_name:
                file.change(splices)
            elif apply_splices(file.text, splices):
                raise FileError("was not deleted: it has lines that the patch does not remove")
        if patch.new_name is None:
            file.path, self._at[old], self._deleted[old] = None, None, file
        elif patch.is_move:
            spelled = _as_spelled(new, patch.new_name)
            if str(spelled) == str(file.path) and patch.new_name != patch.old_name:
                raise FileError(
                    f"is the same file as {patch.new_name}; rename folders by a command"
                )
            self._at[old] = self._waiting.pop(old, None)
            self._arrive(file, new, spelled)

    def _arrive(self, file: _File, path: Path, spelled: Path) -> None:
        if path in self._waiting:
            raise self._taken(path)
        file.path = spelled
        if self._find(path):
            self._waiting[path] = file
        else:
            self._at[path] = file

    def _taken(self, path: Path) -> ToolError:
        name, comer = self._name(path.as_posix()), self._waiting[path].target
        if comer.exists:
            return ToolError(f"{comer.name} cannot move to {name}, which exists")
        return ToolError(f"{name} already exists; update it, or replace it with file_write")

    def _step(self, file: _File) -> FileStep:
        target, path = file.target, file.path
        splices = file.splices if path else [Splice(0, len(target.text or ""), "")]
        if str(path) != str(target.path) and target.is_unsaved:
            raise FileError("has unsaved changes in the editor. Ask the user to save or revert it")
        if target.disk and target.text is None and path and splices:
            raise FileError(target.why_not_text)
        name = self._name(path.as_posix()) if path else None
        if path and not target.exists:  # It may have been added under another name.
            target = evolve(target, path=path, name=name or "")
        force = self._arguments.force or not path
        splices = splices if target.text or path else []
        change = plan(target, splices, self._context, force=force, notes=file.notes)
        return FileStep(
            change=change,
            new_path=path,
            new_name=name,
            is_executable=file.is_executable,
            prunes=bool(file.last and file.last.commit is not None),
        )


def _as_spelled(path: Path, given: str) -> Path:
    """On a disk that ignores case, `path` has the case of the file that is there now."""
    name = Path(given).name
    return path.with_name(name) if name.casefold() == path.name.casefold() else path


TOOL = Tool(
    name="apply_patch",
    description="Add, update, move and delete files with one patch: all of it or none.",
    arguments=Arguments,
    run=run,
    permission="write",
    preview=preview,
)
