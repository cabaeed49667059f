"""`git merge`, `pull`, `rebase` and `cherry-pick`, and the diffstat that they and others print."""

import re
from collections import Counter
from collections.abc import Iterator

from toolgist.core.subject import Excerpt, Subject
from toolgist.core.summary import Evidence, Group, Row, Summary
from toolgist.summarize.data.folders import FILES
from toolgist.summarize.lines.intent import interest
from toolgist.summarize.renderings import items, quote
from toolgist.text.lines import count_of
from toolgist_protocol import Finding

__all__ = ["summarize"]

_CONFLICT = re.compile(
    r"CONFLICT \(([^)]+)\): (?:Merge conflict in (.+)|(?:directory in the way of )?(\S+))"
)
_STAT = re.compile(r" (\S.*?) +\| +(?:(\d{1,9}) ?[+-]*|Bin\b.*)$")
_TOTALS = re.compile(r" (\d+) files? changed\b")
_FATE = re.compile(r" (create|delete|rename|mode change|rewrite) (?:mode \d+ )?(.+)")
_ROUTINE = re.compile(
    r"Auto-merging |Removing |remote: (?:Enum|Count|Compress|Total)|(?:Unpacking|Receiving) objects"
    r"|Resolving deltas|Rebasing \(| [ *+-] \[?\S.* -> |hint: (?!.*--continue)|Recorded preimage|$"
)
_FATES = {"create": "created", "delete": "deleted", "rename": "renamed"}
_MAX_OTHER_LINES = 25
_FEW_CONFLICTS = 8
_MOST_CHANGED, _NAMED_A_FATE = 600, 5


def summarize(subject: Subject) -> Summary | None:
    output = subject.output
    conflicts: dict[int, re.Match[str]] = {}
    changed: dict[int, int] = {}
    fates: dict[str, list[str]] = {}
    others, totals = [], None
    for index, line in enumerate(output.lines):
        if conflict := _CONFLICT.match(line):
            conflicts[index] = conflict
        elif stat := " | " in line and _STAT.match(line):
            changed[index] = int(stat[2] or 0)
        elif _TOTALS.match(line):
            if totals:
                return None  # A log of several commits.
            totals = line.strip()
        elif fate := _FATE.match(line):
            fates.setdefault(_FATES.get(fate[1], fate[1]), []).append(fate[2])
        elif line.startswith("diff --git "):
            return None
        elif not _ROUTINE.match(line):
            others.append(index)
    is_explained = bool(conflicts) or (totals and not subject.failed)
    if not is_explained or len(others) > _MAX_OTHER_LINES or not output.complete:
        return None
    findings = [
        Finding(
            message=f"conflict: {found[1]}",
            path=found[2] or found[3],
            output_line=output.numbers[index],
        )
        for index, found in conflicts.items()
    ]
    kinds = Counter(found[1] for found in conflicts.values())
    told = ", ".join(f"{count} {kind}" for kind, count in kinds.items())
    top = None if conflicts else Group("", order=0, totals={FILES: len(changed)})
    return Summary(
        f"{count_of(len(conflicts), 'conflict')} ({told})" if conflicts else totals or "",
        [
            *_conflict_evidence(output, conflicts, kinds),
            *(Evidence([quote(output, i, top)], 3 if i == others[-1] else 1.5) for i in others),
            *_stat_evidence(subject, changed, fates, top),
        ],
        telling=[output.lines[index] for index in conflicts][:2],
        findings=findings,
        data={"conflicts": len(conflicts)} if conflicts else {"files": len(changed)},
        recognised=bool(conflicts),
        opening=None if conflicts else f"{totals}; the largest changes:",
        name="git-merge" if conflicts else "git-stat",
    )


def _conflict_evidence(
    output: Excerpt, conflicts: dict[int, re.Match[str]], kinds: Counter[str]
) -> Iterator[Evidence]:
    """A line each, but for a kind that has many: those are only named."""
    many: dict[str, list[str]] = {}
    for index, found in conflicts.items():
        if kinds[found[1]] > _FEW_CONFLICTS:
            many.setdefault(found[1], []).append(found[2] or found[3])
        else:
            yield Evidence([quote(output, index)], 2 + 1 / kinds[found[1]])
    for section, (kind, paths) in enumerate(many.items(), 1):
        group = Group(f"CONFLICT ({kind})", totals={"": len(paths)})
        for turn, row in enumerate(items(group, paths)):
            yield Evidence([row], 1 + 1 / (turn // _FEW_CONFLICTS + 1), section)


def _stat_evidence(
    subject: Subject, changed: dict[int, int], fates: dict[str, list[str]], top: Group | None
) -> Iterator[Evidence]:
    output = subject.output
    intended = interest(subject.intent, output.lines)
    ranked = sorted(changed, key=lambda index: (-intended.get(index, 0), -changed[index]))
    for turn, index in enumerate(ranked[:_MOST_CHANGED]):
        text = " ".join(output.lines[index].rstrip("+-").split())
        row = Row(text, output.numbers[index], parent=top, unit=FILES)
        yield Evidence([row], 0.4 + 1 / (turn + 1))
    for fate, paths in fates.items():
        rows = list(items(Group(fate, totals={"": len(paths)}), paths[:_NAMED_A_FATE]))
        yield Evidence(rows, 0.5 + 0.5 / len(paths), 100)
