"""Says how often a cause recurs, and where."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from toolgist.core.summary import Evidence, Row
from toolgist.summarize.lines.kinds import Kind
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.find import MAX_ALIKE
from toolgist.summarize.problems.problem import Problem
from toolgist.summarize.problems.segment import is_bare
from toolgist.summarize.runs.group import Cause
from toolgist.summarize.runs.score import naming_row
from toolgist.text.clip import clip

__all__ = ["few_titles", "fold_notes", "other_titles"]

_NOTE_SHARE = 0.8
_TITLE_SHARE = 0.4
_LABEL_CHARS = 110
_QUOTED = re.compile(r"[`'‘][^'’]{1,80}['’]")
_OWNER = re.compile(r"[^\[]*::(?=[^\[])|(?:\w+\.)+[A-Z]\w*\.(?=test)")
_FOLDER = re.compile(r"\S*/(?=[^/\s]+:\d+$)")
_MAX_LISTED = 200
_FEW_TITLES = 4
_MAX_TITLES = 10


def fold_notes(
    transcript: Transcript, cause: Cause, shown: Problem, core: Evidence, *, list_chars: int
) -> Iterator[Evidence]:
    """Below `shown`, how many it stands for, and about `list_chars` of their names or places."""
    at_least = "" if transcript.output.complete else "at least "
    others, notes = cause.problems[1:], []
    if (listed := _listed(shown, others, list_chars)) or len(others) > 1:
        notes.append(f"[{at_least}{len(cause.problems)} times{listed}]")
    if cause.unshown:
        at_least = "at least " if cause.kin_size >= MAX_ALIKE and not shown.verbatim else at_least
        listed = _listed(shown, cause.unshown, list_chars)
        notes = notes if len(others) > 1 and shown.severity == "error" else []
        notes.append(f"[{at_least}{cause.kin_size} of this kind{listed}]")
    last = transcript.row(max([*shown.core, *shown.support]), labelled=False)
    for note in notes:
        yield Evidence([last, Row(note)], core.score * _NOTE_SHARE, core.section, core)


def other_titles(transcript: Transcript, cause: Cause, core: Evidence) -> Iterator[Evidence]:
    """A line each for other tests with this cause. Those that errored and failed take turns."""
    named = [problem for problem in (*cause.problems[1:], *cause.unshown) if problem.name]
    turns: Counter[str] = Counter()
    for problem in _varied(cause.problems[0], named):
        row = naming_row(transcript, problem)
        turns[row.text[:3]] += 1
        if (turn := turns[row.text[:3]]) <= _MAX_TITLES:
            yield Evidence([row], core.score * _TITLE_SHARE * 0.95**turn, core.section, core)


def few_titles(transcript: Transcript, cause: Cause, core: Evidence) -> Iterator[Evidence]:
    """Without a family there are no names to list, so the titles of a few are quoted."""
    heads = [problem.span.start for problem in cause.problems if not problem.name]
    titled = {transcript.lines[i]: i for i in heads[::-1] if transcript.kind(i) is Kind.TITLE}
    telling = [index for text, index in titled.items() if not is_bare(text)]
    for index in telling if len(telling) <= _FEW_TITLES else ():
        yield Evidence([transcript.row(index)], core.score * _NOTE_SHARE, core.section, core)


def _varied(first: Problem, others: Sequence[Problem]) -> list[Problem]:
    """Each name or place once, and other tests before other parameters of the same test."""
    by_label = {_label(problem): problem for problem in others[:_MAX_LISTED][::-1]}
    seen, fresh, repeats = {_label(first).partition("[")[0]}, list[Problem](), list[Problem]()
    for problem in others[:_MAX_LISTED]:
        label = _label(problem)
        if label and label != _label(first) and by_label[label] is problem:
            (repeats if label.partition("[")[0] in seen else fresh).append(problem)
            seen.add(label.partition("[")[0])
    return fresh + repeats


def _listed(first: Problem, others: Sequence[Problem], limit: int) -> str:
    listed: list[str] = []
    before = _label(first)
    for label in map(_label, _varied(first, others) if limit else ()):
        short = _shortened(label, before)
        if listed and sum(map(len, listed)) + 2 * len(listed) + len(short) > limit:
            listed.append("…")
            break
        listed.append(clip(short, _LABEL_CHARS))
        before = label
    return "; also " + ", ".join(listed) if listed else ""


def _shortened(label: str, before: str) -> str:
    """Less the folder, file or class that the label before it named."""
    owner = _OWNER.match(label) or _FOLDER.match(label)
    return label[owner.end() :] if owner and before.startswith(owner[0]) else label


def _label(problem: Problem) -> str:
    if problem.name or problem.place:
        return problem.name or str(problem.place)
    quoted = _QUOTED.search(problem.message) if problem.verbatim else None
    return quoted[0] if quoted else ""
