"""The `apply_patch` tool."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from attrs import evolve, frozen

from toolgist.core.editor import Splice
from toolgist.core.errors import ToolError
from toolgist.core.facts import FileChange
from toolgist.core.outcome import Ending, Outcome
from toolgist.core.tool import Context, Tool
from toolgist.files.errors import FileError
from toolgist.files.hunks import apply_hunks
from toolgist.files.patch import FilePatch, parse_patch
from toolgist.files.replace import Source
from toolgist.files.splices import apply_splices, compose, rewrite
from toolgist.text.lines import count_of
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
    texts = [("", arguments.patch)]
    with hiding_secrets(texts):
        sections: dict[Path, list[FilePatch]] = {}
        moves: dict[Path, Path] = {}
        for patch in parse_patch(arguments.patch):
            path = _path(patch, context)
            sections.setdefault(path, []).append(patch)
            if patch.is_move and (new := resolve_name(context.roots, patch.new_name or "")) != path:
                if new in moves.values():
                    raise ToolError(f"two files cannot both move to {patch.new_name}")
                moves[path] = new
        with holding([*sections, *moves.values()], context):
            steps = []
            for path, patches in sections.items():
                name, to = Namer(context.roots)(path.as_posix()), moves.get(path)
                with named_errors(name, "write"):
                    target = load(path, context, force=arguments.force, encoding=arguments.encoding)
                    offered = [line for p in patches for h in p.hunks for line in h.old + h.new]
                    texts += (name, target.text or ""), (name, "".join(offered))
                    if to and (os.path.lexists(to) or to in sections):
                        raise FileError(f"cannot move to {context.roots.name(to)}, which exists")
                    steps.append(_step(target, patches, to, context, force=arguments.force))
            if not (steps := [step for step in steps if step.does_something]):
                raise ToolError("the patch would change nothing")
            yield steps


def _path(patch: FilePatch, context: Context) -> Path:
    old, new = patch.old_name, patch.new_name
    if (given := new or old or "").endswith(("/", os.sep)):
        raise ToolError(f"{given} is named as a folder, with a final slash")
    if old is None:
        return resolve_name(context.roots, given)
    if new is None or patch.is_move:
        # A resolved path is the link's target, which is not what was meant to go.
        if os.path.islink(context.roots.locate(os.path.dirname(old)) / os.path.basename(old)):
            raise ToolError(f"{old} is a symlink; move or delete it with a command")
        return find_file(old, context)
    # `diff -u a.orig a` names two files, and either may be the one that is here.
    path = find_file(new, context)
    return path if old == new or path.exists() else find_file(old, context)


def _step(
    target: Target, patches: list[FilePatch], to: Path | None, context: Context, *, force: bool
) -> FileStep:
    """A file may have several sections: updates, or a deletion and then its new text."""
    original = text = target.text or ""
    splices: list[Splice] = []
    notes: list[str] = []
    exists, is_executable, check = target.exists, None, context.cancellation.check
    for patch in patches:
        # `diff -N` marks a new file only by the range of its hunk.
        is_from_nothing = [(hunk.line, hunk.old) for hunk in patch.hunks] == [(0, [])]
        if patch.old_name is None or (is_from_nothing and not exists):
            if exists:
                raise FileError("already exists; update it, or replace it with file_write")
            new = "".join(line for hunk in patch.hunks for line in hunk.new)
            step = rewrite(text, 0, len(text), new, own_ends="\r\n" in new or not text)
        elif not exists:
            raise missing(target.path, context)
        elif patch.hunks:
            source = target.source(context) if target.exists else Source(target.name, "", check)
            source = evolve(source, text=text)
            step, more = apply_hunks(source, patch.hunks)
            notes += more
            if patch.new_name is None:
                if apply_splices(text, step):
                    raise FileError("was not deleted: it has lines that the patch does not remove")
                step = []
        else:
            step = []
        splices, text = compose(splices, step, text), apply_splices(text, step)
        exists = patch.new_name is not None
        is_executable = is_executable if patch.is_executable is None else patch.is_executable
    if not exists:
        splices = [Splice(0, len(original), "")] if original else []
    if (to or not exists) and target.is_unsaved:
        raise FileError("has unsaved changes in the editor. Ask the user to save or revert it")
    if target.disk and target.text is None and exists and splices:
        raise FileError(target.why_not_text)
    return FileStep(
        change=plan(target, splices, context, force=force or not exists, notes=notes),
        new_path=(to or target.path) if exists else None,
        new_name=Namer(context.roots)((to or target.path).as_posix()) if exists else None,
        is_executable=is_executable,
    )


TOOL = Tool(
    name="apply_patch",
    description="Add, update, move and delete files with one patch: all of it or none.",
    arguments=Arguments,
    run=run,
    permission="write",
    preview=preview,
)
