"""Which of a diff's changes to show: one of each that is repeated, and the ones like no other."""

import re
from collections import Counter
from collections.abc import Sequence

from attrs import frozen

from toolgist.core.subject import Excerpt
from toolgist.core.summary import Row
from toolgist.summarize.data.match_rows import DEFINITION
from toolgist.summarize.data.patch import Edit, FilePatch
from toolgist.text.clip import clip, shorten

__all__ = ["Shown", "best_changes", "change_rows"]

_GENERATED = re.compile(
    r"(?:\.lock|[-.]lock\.\w+|\.sum|\.min\.\w+|\.map|\.snap|\.svg|\.pb\.go|_pb2\.py)$"
    r"|(?:^|/)(?:vendor|dist|node_modules|generated)/"
)
_SECONDARY = re.compile(r"(?i)(?:^|/)(?:tests?|docs?|spec|fixtures)/|[._]test\.|\.(?:md|rst|txt)$")
_LEFT_BEHIND = re.compile(r"\+[+ ]?(?:<<<<<<< |>>>>>>> )|\bbreakpoint\(\)|\bdebugger;|\.only\(")
_TOKEN = re.compile(r"""\w+|[^\w\s'",;()\\]""")
_LAYOUT = "spacing, quotes, commas or parentheses"
"""What `_TOKEN` passes over, and a formatter changes."""
_IMPORT_OR_COMMENT = ("import ", "from ", "use ", "#", "//", "/*", "* ")
_MANY = 3
_LINE_CHARS = 140
_MAX_CHANGES = 300


@frozen
class Shown:
    file: FilePatch
    change: Edit
    remark: str
    """Where else the same change is made."""
    lines: Sequence[int]
    """Its lines, the most informative first."""


def best_changes(
    files: Sequence[FilePatch], lines: Sequence[str], intended: dict[int, float]
) -> list[Shown]:
    """`intended` scores the lines that the caller is looking for."""
    alike: dict[object, list[tuple[FilePatch, Edit]]] = {}
    for file in files:
        for change in file.changes:
            is_wanted = any(index in intended for index in (*change.removed, *change.added))
            if is_wanted or not (file.kind == "deleted" or _GENERATED.search(file.path)):
                alike.setdefault(_essence(change, lines), []).append((file, change))
    turns: Counter[FilePatch] = Counter()
    commonest = max(alike.values(), key=len, default=[])

    def order(group: list[tuple[FilePatch, Edit]]) -> tuple[float, bool, bool, int, int]:
        file, change = group[0]
        indexes = [*change.removed, *change.added]
        turns[file] += 1
        return (
            -max(intended.get(index, 0) for index in indexes),
            not any(_LEFT_BEHIND.search(lines[index]) for index in change.added),
            not (group is commonest and len(group) >= _MANY),
            turns[file] + 2 * bool(_SECONDARY.search(file.path)) + 2 * (len(group) >= _MANY),
            len(indexes),
        )

    def remark(group: list[tuple[FilePatch, Edit]]) -> str:
        if len(group) == 1:
            return ""
        what = f"only {_LAYOUT}" if group is alike.get(_LAYOUT) else "the same"
        return f" ({what} in {len(group)} places)"

    # Within a file, what is replaced says more than what is only added, imports least of all.
    groups = sorted(alike.values(), key=lambda group: _plainness(group[0][1], lines))
    return [
        Shown(*group[0], remark(group), _best_first(group[0][1], lines, intended))
        for group in sorted(groups, key=order)[:_MAX_CHANGES]
    ]


def change_rows(shown: Shown, output: Excerpt, max_lines: int) -> list[Row]:
    change, chosen = shown.change, sorted(shown.lines[:max_lines])
    heading = f"@{change.line} {clip(change.within.strip(), 40)}".rstrip()
    rows = [Row(f"  {heading}{shown.remark}")]
    texts = [output.lines[index][1:].expandtabs(2) for index in chosen]
    margin = min((len(text) - len(text.lstrip()) for text in texts), default=0)
    for index, text in zip(chosen, texts, strict=True):
        text = shorten(output.lines[index][0] + text[margin:], _LINE_CHARS)
        rows.append(Row("  " + text, output.numbers[index]))
    if more := len(shown.lines) - len(chosen):
        rows.append(Row(f"  … {more} more"))
    return rows


def _essence(change: Edit, lines: Sequence[str]) -> object:
    """The tokens that only one side has: the same for every place of a rename."""
    old, new = (
        _TOKEN.findall(" ".join(lines[index][1:] for index in side))
        for side in (change.removed, change.added)
    )
    if old == new:
        return _LAYOUT
    gone, come = frozenset(old).difference(new), frozenset(new).difference(old)
    # With neither, tokens only moved, as when two arguments are swapped.
    return (gone, come) if gone or come else (tuple(old), tuple(new))


def _plainness(change: Edit, lines: Sequence[str]) -> tuple[bool, bool]:
    first = lines[(change.added or change.removed)[0]][1:].lstrip()
    is_plain = not first or first.startswith(_IMPORT_OR_COMMENT)
    return is_plain, not (change.removed and change.added)


def _best_first(change: Edit, lines: Sequence[str], intended: dict[int, float]) -> list[int]:
    """From both sides in turn, and from a long side its definitions."""
    sides = [
        sorted(
            (index for index in side if lines[index][1:].strip()),
            key=lambda index: (
                -intended.get(index, 0),
                not _LEFT_BEHIND.search(lines[index]),
                not DEFINITION.match(lines[index], 1),
                lines[index][1:].lstrip().startswith(_IMPORT_OR_COMMENT),
            ),
        )
        for side in (change.added, change.removed)
    ]
    turns = sorted((turn, index) for side in sides for turn, index in enumerate(side))
    return [index for _, index in turns]
