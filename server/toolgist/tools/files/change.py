"""What `file_write` and `file_edit` do once they know the change: check it, make it, report it."""

from collections import Counter
from collections.abc import Sequence

from toolgist.core.editor import Splice
from toolgist.core.facts import FileChange
from toolgist.core.outcome import Ending, Outcome
from toolgist.core.tool import Context
from toolgist.files.diff import unified_diff
from toolgist.files.errors import FileError
from toolgist.files.splices import apply_splices, with_lf
from toolgist.files.syntax import syntax_warning
from toolgist.text.clip import clip
from toolgist.text.lines import count_of, line_count
from toolgist.text.notices import MARK, MASK
from toolgist.text.secrets import file_secrets
from toolgist.tools.files.commit import commit
from toolgist.tools.files.target import Target

__all__ = ["change"]

_QUOTED_CHARS = 120
_PICTURES = {"\r": "␍", "\0": "␀"}


def change(
    target: Target,
    splices: Sequence[Splice],
    context: Context,
    *,
    verb: str,
    force: bool,
    notes: Sequence[str] = (),
) -> Outcome:
    name, old = target.name, target.text or ""
    new = apply_splices(old, splices)
    if not force:
        _refuse_marks(old, new)
    # All that could fail or take long comes first: once the file has changed, the call succeeded.
    diff = unified_diff(name, old, splices) if old and splices else None
    warning = syntax_warning(name, old, new, diff.first_line if diff else 1) if splices else None
    secrets = [*file_secrets(name, old), *file_secrets(name, new)]
    size, commit_notes = commit(target, splices, new, context)

    if diff:
        facts = FileChange.of(f"{verb} {name}", diff.added, diff.removed)
    else:
        lines = line_count(new)
        unchanged = " (unchanged)" if target.text == new else ""
        size_text = f"{count_of(lines, 'line')}, {count_of(size, 'byte')}"
        facts = FileChange(f"{verb} {name}: {size_text}{unchanged}", lines if splices else 0, 0)
    context.output.write(diff.text if diff else facts.headline)
    return Outcome(
        ending=Ending(facts.headline if diff else None),
        fields={"bytes": size},
        notes=[*filter(None, [warning]), *notes, *commit_notes],
        files=[name],
        facts=facts,
        secrets=secrets,
    )


def _refuse_marks(old: str, new: str) -> None:
    """A model that writes back what it was shown would put a mark in place of what it stood for."""
    for hidden, picture in _PICTURES.items():
        if new.count(picture) > old.count(picture) and hidden in with_lf(old):
            raise FileError(
                f"was not changed: {picture} is only how its {hidden!r} is shown. Send that"
                " character, or use `force` to write the symbol"
            )
    marks = Counter(MARK.findall(new))
    if marks and (brought_in := marks - Counter(MARK.findall(old))):
        mark = next(iter(brought_in))
        kind, meaning = ("mask", "a secret") if mark == MASK else ("notice", "text left out")
        raise FileError(
            f"was not changed: the new text holds the toolgist {kind} {clip(mark, _QUOTED_CHARS)},"
            f" which stands for {meaning}. Change only the text round it, with file_edit, or use"
            " `force` to write it as it is"
        )
