"""A change that has been worked out and checked, and can be shown or made."""

from collections.abc import Sequence

from attrs import frozen

from toolgist.core.editor import Splice
from toolgist.core.facts import FileChange
from toolgist.core.outcome import Ending, Outcome
from toolgist.core.tool import Context
from toolgist.files.checks import refuse_losses, syntax_warning
from toolgist.files.diff import Diff, diff_header, unified_diff
from toolgist.files.disk import state_of
from toolgist.files.splices import apply_splices
from toolgist.text.lines import count_of, line_count
from toolgist.text.secrets import file_secrets
from toolgist.tools.files.commit import Write, commit, prepare
from toolgist.tools.files.target import Target

__all__ = ["Change", "make", "plan"]


@frozen(kw_only=True)
class Change:
    target: Target
    write: Write
    diff: Diff
    notes: Sequence[str]
    secrets: Sequence[str]

    @property
    def text(self) -> str:
        """The unified diff."""
        name = self.target.name
        return diff_header(name if self.target.exists else None, name) + self.diff.hunks


def plan(
    target: Target,
    splices: Sequence[Splice],
    context: Context,
    *,
    force: bool,
    notes: Sequence[str] = (),
) -> Change:
    """Does all that could fail or take long: once the file has changed, the call succeeded."""
    name, old = target.name, target.text or ""
    new = apply_splices(old, splices)
    diff = unified_diff(old, splices)
    if not force:
        refuse_losses(name, old, new, diff)
    write = prepare(target, splices, new, context)
    warning = syntax_warning(name, old, new, diff.first_line) if splices else None
    return Change(
        target=target,
        write=write,
        diff=diff,
        notes=[*filter(None, [warning, target.encoding_note]), *notes],
        secrets=[*file_secrets(name, old), *file_secrets(name, new)],
    )


def make(change: Change, context: Context, verb: str) -> Outcome:
    target, diff = change.target, change.diff
    commit_notes = commit(change.write, context)
    # An editor may have formatted the file as it saved it.
    size = state.size if (state := state_of(target.path)) else len(change.write.data)
    shows_diff = bool(target.text and diff.hunks)
    if shows_diff:
        facts = FileChange.of(f"{verb} {target.name}", diff.added, diff.removed)
    else:
        unchanged = " (unchanged)" if target.text is not None and not diff.hunks else ""
        lines = diff.added or line_count(target.text or "")
        size_text = f"{count_of(lines, 'line')}, {count_of(size, 'byte')}"
        facts = FileChange(f"{verb} {target.name}: {size_text}{unchanged}", diff.added, 0)
    context.output.write(change.text if shows_diff else facts.headline)
    return Outcome(
        ending=Ending(facts.headline if shows_diff else None),
        fields={"bytes": size},
        notes=[*change.notes, *commit_notes],
        files=[target.name],
        facts=facts,
        secrets=change.secrets,
    )
