"""A change that has been worked out and checked, and can be shown or made."""

import json
from collections import Counter
from collections.abc import Sequence

from attrs import frozen

from toolgist.core.editor import Splice
from toolgist.core.facts import FileChange
from toolgist.core.outcome import Ending, Outcome
from toolgist.core.tool import Context
from toolgist.files.diff import Diff, diff_header, unified_diff
from toolgist.files.elision import new_placeholder
from toolgist.files.encoding import legacy_codec
from toolgist.files.errors import FileError
from toolgist.files.splices import apply_splices, with_lf
from toolgist.files.syntax import syntax_warning
from toolgist.text.clip import clip
from toolgist.text.decode import DETECTED
from toolgist.text.lines import count_of, line_count
from toolgist.text.notices import MARK, MASK
from toolgist.text.secrets import file_secrets
from toolgist.text.terminal import PICTURES
from toolgist.tools.files.commit import Write, commit, prepare
from toolgist.tools.files.target import Target

__all__ = ["Change", "make", "plan"]

_QUOTED_CHARS = 120
_MIN_ELIDED_LINES = 3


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
        _refuse_marks(old, new)
        _refuse_losses(name, old, new, diff)
    write = prepare(target, splices, new, context)
    warning = syntax_warning(name, old, new, diff.first_line) if splices else None
    return Change(
        target=target,
        write=write,
        diff=diff,
        notes=[*filter(None, [warning, _encoding_note(target, splices, context)]), *notes],
        secrets=[*file_secrets(name, old), *file_secrets(name, new)],
    )


def make(change: Change, context: Context, verb: str) -> Outcome:
    target, diff = change.target, change.diff
    size, commit_notes = commit(change.write, context)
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


def _encoding_note(target: Target, splices: Sequence[Splice], context: Context) -> str | None:
    """Detection can be wrong, which matters once something other than ASCII is written."""
    data = target.disk and target.disk.data
    is_detected = context.settings.fallback_encoding == DETECTED
    if not (data and is_detected) or all(splice.text.isascii() for splice in splices):
        return None
    codec = legacy_codec(data, DETECTED)
    return codec and f"the file was taken to be in {codec}; the setting fallbackEncoding overrides"


def _refuse_losses(name: str, old: str, new: str, diff: Diff) -> None:
    if diff.removed >= _MIN_ELIDED_LINES and (placeholder := new_placeholder(old, diff.hunks)):
        raise FileError(
            f"was not changed: {placeholder!r} seems to stand for text that was left out, and"
            f" {diff.removed} lines would be lost. Send them all, change only a part with"
            " file_edit, or use `force`"
        )
    if name.lower().endswith(".ipynb") and _is_json(old) and not _is_json(new):
        raise FileError(
            "was not changed: a notebook is JSON, and this would not be. file_read with `offset`"
            " shows the JSON; `force` writes it all the same"
        )


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _refuse_marks(old: str, new: str) -> None:
    """A model that writes back what it was shown would put a mark in place of what it stood for."""
    for hidden, picture in PICTURES.items():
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
