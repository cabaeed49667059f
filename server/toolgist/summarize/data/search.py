"""Summarizes a search's matches: from the `grep` tool, a host's, or a command."""

import contextlib
import heapq
import itertools
from collections.abc import Callable, Sequence

from attrs import evolve

from toolgist.core.facts import FileMatches, Matches
from toolgist.core.subject import Excerpt, Subject
from toolgist.core.summary import Render, Row, Summary
from toolgist.summarize.data.match_rows import DEFINITION, MatchRows
from toolgist.summarize.data.matches import hits_of, read_matches
from toolgist.summarize.data.strays import stray_rows
from toolgist.summarize.renderings import lazily, listed, size_of
from toolgist.text.lines import count_of
from toolgist.text.patterns import PatternError, compile_pattern

__all__ = ["summarize_matches", "summarize_text"]

_MAX_KEY_FILES = _MAX_SYMBOLS = 5
_HEADLINE_BYTES = 320
"""100 tokens, with room to spare for names that tokenize badly."""
_MAX_NAMED_FILES = 200
_LINES_FOR_SYMBOLS = 50


def summarize_text(subject: Subject, pattern: str) -> Summary | None:
    """`pattern` is what was searched for, if that is known."""
    output = subject.output
    matches = read_matches(output)
    if matches is None:
        return None
    matches = evolve(
        matches, symbols=_defined(matches.files, output), first_match=_finder_of(pattern)
    )
    return summarize_matches(subject, matches, is_whole=output.complete)


def summarize_matches(subject: Subject, matches: Matches, *, is_whole: bool) -> Summary:
    output, files = subject.output, matches.files

    def prepare() -> Render:
        rows = MatchRows(matches, output, subject.intent).rows
        remarks = stray_rows(output, matches.others)
        if not is_whole:
            remarks.append(Row("From the start, the end and a few lines between:"))
        return lambda size: [*remarks, *rows(size - size_of(remarks))]

    total = sum(file.matches for file in files)
    counts = {"matches": total, "files": len(files)}
    return Summary(
        _headline(matches, total) if is_whole else _partial_headline(matches, output),
        render=lazily(prepare),
        files=[file.path for file in files[:_MAX_NAMED_FILES] if file.path],
        data=counts if is_whole else {},
        marks_gaps=True,
        name="search",
    )


def _headline(matches: Matches, total: int) -> str:
    found = f"Found {count_of(total, 'match', 'matches')}"
    if matches.files[0].path or len(matches.files) > 1:
        found += f" in {count_of(len(matches.files), 'file')}"
    busiest = heapq.nlargest(_MAX_KEY_FILES, matches.files, key=lambda file: file.matches)
    files = [f"{file.path} ({file.matches})" for file in busiest if file.path]
    symbols = list(matches.symbols[:_MAX_SYMBOLS])
    while True:
        parts = found, listed("Key files", files, len(files)), listed("In", symbols, len(symbols))
        headline = ". ".join(filter(None, parts))
        if len(headline.encode(errors="replace")) <= _HEADLINE_BYTES:
            return headline
        (symbols if len(symbols) >= len(files) else files).pop()


def _partial_headline(matches: Matches, output: Excerpt) -> str:
    """Only a part of the output was seen, so only its number of lines is a total."""
    has_only_matches = sum(file.matches for file in matches.files) == len(output.lines)
    lines = f"{output.total_lines} {'matches' if has_only_matches else 'lines'}"
    named = sum(bool(file.path) for file in matches.files)
    return f"Found {lines}" + (f" in at least {count_of(named, 'file')}" if named else "")


def _defined(files: Sequence[FileMatches], output: Excerpt) -> list[str]:
    """With no source to outline, the definitions that the matching lines themselves show."""
    busiest = heapq.nlargest(_MAX_KEY_FILES, files, key=lambda file: file.matches)
    hits = itertools.chain(*(hits_of(f, output, f.lines[:_LINES_FOR_SYMBOLS]) for f in busiest))
    found = filter(None, (DEFINITION.match(hit.text) for hit in hits if hit.is_match))
    return list(dict.fromkeys(f"{m['name']}()" if m["callable"] else m["name"] for m in found))


def _finder_of(pattern: str) -> Callable[[str], int]:
    def first_match(text: str) -> int:
        data = text.encode(errors="replace")
        with contextlib.suppress(PatternError):
            if match := compile_pattern(pattern, ignore_case=True).search(data):
                return len(data[: match.start()].decode(errors="replace"))
        return max(0, text.find(pattern))

    return first_match
