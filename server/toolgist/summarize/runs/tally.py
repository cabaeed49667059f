"""The shape of a long list of diagnostics: which rules, and which files."""

from collections import Counter
from collections.abc import Iterator, Sequence

from toolgist.core.summary import Evidence, Row
from toolgist.summarize.problems.problem import Problem

__all__ = ["tally"]

_MIN_PROBLEMS = 12
_SECTION = -2
_KNOWN_SHARE = 0.9
_RULES = 6
_FILES = 3
_FLOOD = 50
_WARNING_RULES = 3


def tally(problems: Sequence[Problem], *, with_warnings: bool) -> Iterator[Evidence]:
    listed = [problem for problem in problems if problem.place and not problem.name]
    if not with_warnings and any(problem.severity == "error" for problem in problems):
        yield from _of_warnings(listed)
        listed = [problem for problem in listed if problem.severity == "error"]
    score = 1.15 if any(problem.severity == "error" for problem in listed) else 0.8
    if len(listed) < _MIN_PROBLEMS:
        return
    rules = Counter(problem.rule for problem in listed if problem.rule)
    files = Counter(problem.place.path for problem in listed if problem.place)
    if not with_warnings and not all(problem.verbatim for problem in listed):
        return
    if with_warnings and rules.total() < _KNOWN_SHARE * len(listed):
        return  # Counts of a part would pass for counts of the whole.
    if len(rules) > 1:
        yield Evidence([Row(f"By rule: {_most(rules, _RULES)}")], score, _SECTION)
    if len(files) > 1 and max(files.values()) * len(files) >= 2 * len(listed):
        yield Evidence([Row(f"Most in: {_most(files, _FILES)}")], score, _SECTION)


def _of_warnings(listed: Sequence[Problem]) -> Iterator[Evidence]:
    """Beside errors no warning is quoted, but a flood of them is named."""
    rules = Counter(p.rule for p in listed if p.rule and p.severity == "warning")
    if rules.total() >= _FLOOD:
        yield Evidence([Row(f"Warnings: {_most(rules, _WARNING_RULES)}")], 0.3, _SECTION)


def _most(counts: Counter[str], limit: int) -> str:
    named = [f"{name} ({count})" for name, count in counts.most_common(limit)]
    return ", ".join(named) + (f", {len(counts) - limit} more" if len(counts) > limit else "")
