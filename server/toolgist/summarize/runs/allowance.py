"""How much each problem may show. Room that is left over is no reason to show more."""

import re
from collections.abc import Iterator, Sequence, Set

from attrs import evolve

from toolgist.core.summary import Evidence
from toolgist.summarize.lines.transcript import Transcript
from toolgist.summarize.problems.problem import Problem
from toolgist.summarize.problems.surroundings import with_its_file
from toolgist.summarize.runs.folds import few_titles, fold_notes, other_titles
from toolgist.summarize.runs.reading import Reading
from toolgist.summarize.runs.score import Ranked, evidence_for, naming_row, rest_of_report
from toolgist.summarize.runs.tally import tally

__all__ = ["problem_evidence", "worth_showing"]

_NEW_SECTION = -1
_ASIDES = 2
"""Warnings that are shown when they are not why the command failed."""
_RARE_PROBLEMS, _RARE_RULES = 2, 4
_MAX_DIAGNOSTICS = 10
_ERRORS_IN_A_SUCCESS = 6
_FEW_CAUSES = 4
_SUPPORT_AMONG_MANY = 3
_NAMED_CAUSES = 10
_NAME_SHARE = 0.82
_GUESS_SHARE = 0.45
"""A guess is left out below this share of a sure problem's score."""
_LONG_LIST_CHARS, _SHORT_LIST_CHARS = 110, 50
_QUOTED_NAME = re.compile(r"[`'‘](\w{3,80})['’(]")


def worth_showing(reading: Reading, ranked: Sequence[Ranked]) -> list[Ranked]:
    errors = [entry for entry in ranked if entry.problem.severity == "error"]
    warnings = [entry for entry in ranked if entry.problem.severity == "warning"]
    if not reading.troubled:
        if tests := [report for report in reading.reports if report.run]:
            return [e for e in warnings if any(e.problem in r.problems for r in tests)][:1]
        sure = [entry for entry in errors if entry.score >= _GUESS_SHARE]
        return [*sure[:_ERRORS_IN_A_SUCCESS], *warnings[:_ASIDES]]
    if not reading.has_strong_problem or (reading.job and not reading.explained):
        return list(ranked)

    known, best = set(reading.known), min(1, ranked[0].score)
    floor = _GUESS_SHARE * best / (3 if reading.job else 1)
    errors = [entry for entry in errors if entry.score >= floor or entry.problem in known]
    if reading.job:
        return [*errors, *warnings[:_ASIDES]]
    surplus = [entry for entry in errors if entry.problem.verbatim][_MAX_DIAGNOSTICS:]
    errors = [entry for entry in errors if entry not in surplus]
    # A linter's warnings fail the run too; a compiler's only stand beside its errors.
    if reading.explained and not any(report.warnings_fail for report in reading.reports):
        return [*errors, *_foretelling(warnings, errors)[:_ASIDES]]
    return [*errors, *warnings[:_ASIDES], *(_rare(warnings[_ASIDES:]) if reading.is_lint else ())]


def _rare(warnings: Sequence[Ranked]) -> list[Ranked]:
    """A rule that is seldom broken is likelier a slip than a habit."""
    rare = (e for e in warnings if max(len(e.cause.problems), e.cause.kin_size) <= _RARE_PROBLEMS)
    return [entry for entry in rare if entry.problem.rule][:_RARE_RULES]


def _foretelling(warnings: Sequence[Ranked], errors: Sequence[Ranked]) -> list[Ranked]:
    """Warnings about a name that an error has no source line for, as before a linker's."""
    placeless = (e.problem for e in errors if not (e.problem.place and e.problem.place.line))
    names = {name for problem in placeless for name in _QUOTED_NAME.findall(problem.message)}
    return [e for e in warnings if names.intersection(_QUOTED_NAME.findall(e.problem.message))]


def problem_evidence(
    transcript: Transcript, reading: Reading, ranked: Sequence[Ranked], new: Set[Problem]
) -> Iterator[Evidence]:
    warnings_are_asides = reading.has_strong_problem or not reading.troubled
    shown: set[str] = set()
    for nth, entry in enumerate(ranked):
        problem, list_chars = with_its_file(transcript, entry.problem), _LONG_LIST_CHARS
        if problem.severity == "warning" and warnings_are_asides:
            problem, list_chars = evolve(problem, support=(), detail=()), 0
        elif len(ranked) > _FEW_CAUSES and not problem.name:
            list_chars = _SHORT_LIST_CHARS
        if not reading.job:
            problem = _trimmed(problem, nth, len(ranked), reading.troubled)
        section = _NEW_SECTION if entry.problem in new else 0
        core, *extra = evidence_for(transcript, problem, entry.score, section, shown)
        yield from (core, *extra)
        if problem.name and 0 < nth < _NAMED_CAUSES:
            # Which tests failed is worth more than the details of any one.
            score = max(entry.score, ranked[0].score * _NAME_SHARE)
            yield Evidence([naming_row(transcript, problem)], score * 0.99**nth, section)
        yield from fold_notes(transcript, entry.cause, problem, core, list_chars=list_chars)
        yield from few_titles(transcript, entry.cause, core)
        if reading.job:
            yield from other_titles(transcript, entry.cause, core)
        if reading.job and problem.name and nth < _FEW_CAUSES:
            yield from rest_of_report(transcript, problem, core, shown)
    if reading.troubled:
        yield from tally(reading.known or reading.suspected, with_warnings=not reading.known)


def _trimmed(problem: Problem, nth: int, causes: int, troubled: bool) -> Problem:
    """The more causes there are, the less of each."""
    if causes > _FEW_CAUSES and problem.name:
        problem = evolve(problem, support=problem.support[:_SUPPORT_AMONG_MANY])
    if nth >= _FEW_CAUSES:
        return evolve(problem, support=() if problem.rule else problem.support, detail=())
    detail_lines = 0 if not troubled else 2 if causes > 2 else 4
    if problem.titled and troubled:  # With no family to pick out its values, any line may be one.
        detail_lines += 3
    return evolve(problem, detail=problem.detail[:detail_lines])
