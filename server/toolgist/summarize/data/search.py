"""Summarizes a search's matches: from the `grep` tool, a host's, or a command."""

import functools
import heapq
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import evolve

from toolgist.core.facts import FileMatches, Matches
from toolgist.core.subject import Excerpt, Subject
from toolgist.core.summary import Evidence, Group, Room, Row, Summary
from toolgist.summarize.data.folders import FILES, shared_folder
from toolgist.summarize.data.match_rows import MatchRows
from toolgist.summarize.data.matches import hits_of, read_matches
from toolgist.summarize.data.view import around
from toolgist.summarize.lines.source import DEFINITION
from toolgist.summarize.renderings import listed, singly, strays
from toolgist.text.lines import count_of
from toolgist.text.purpose import operands
from toolgist.text.shell import Command

__all__ = ["matches_in_context", "summarize_command", "summarize_tool"]

_MAX_KEY_FILES = _MAX_SYMBOLS = 5
_HEADLINE_BYTES = 320
"""100 tokens, with room to spare for names that tokenize badly."""
_MAX_NAMED_FILES = 200
_LINES_FOR_SYMBOLS = 50
_MAX_TERMS = 20
_MIN_SAVED_CHARS = 40

_COUNTS = re.compile(r"-[a-zA-Z]*c[a-zA-Z]*|--count.*")
_COUNTED = re.compile(r"(.+):(\d{1,12})")
_USUAL_NAMED = 3
_MAX_STRAY_RATIO = 4
_NO_PATHS = re.compile(r"-[a-zA-Z]*h[a-zA-Z]*|--no-filename")
_WITH_CONTEXT = re.compile(r"-[a-z]*[ABC]\d*|-\d+|--\S*context.*")
_TAKES_A_VALUE = r"-[ABCmgtT]|--(?:glob|type|include|exclude|exclude-dir|context)"
_NOT_LITERAL = re.compile(r"\\[a-zA-Z<>]|\[[^\]]*\]|(?<!\\)(?:\.[*+?]|[*+?^$()])|\{[\d,]+\}")
_SOME_FILES_UNREADABLE = 2


def summarize_tool(subject: Subject) -> Summary | None:
    pattern = given if isinstance(given := subject.arguments.get("pattern"), str) else ""
    if isinstance(subject.facts, Matches):
        return _summarize_matches(subject, subject.facts, pattern, is_whole=True)
    summary = None if subject.failed else _summarize_text(subject, pattern)
    if summary and "matches" in summary.data:  # A host's search comes without a count.
        return evolve(summary, fields={"count": summary.data["matches"]})
    return summary


def summarize_command(subject: Subject, command: Command) -> Summary | None:
    """For grep, ripgrep and the like."""
    if subject.failed and subject.exit_code != _SOME_FILES_UNREADABLE:
        return None
    is_given_paths = command.program != "grep" or bool(command.wrappers)
    command = _searcher(command)
    if any(map(_COUNTS.fullmatch, command.words)):
        return _summarize_counts(subject)
    if "--json" in command.words:
        return None
    pattern, *paths = _operands(command)
    # In one file's lines, a colon is only a colon.
    is_one_file = len(paths) == 1 and re.fullmatch(r"[^*?{]*\w\.\w+", paths[0])
    reads_input = not paths and not is_given_paths
    reads_input = reads_input and not any(re.match(r"-\w*[rR]|--rec", w) for w in command.words)
    has_paths = not (is_one_file or reads_input or any(map(_NO_PATHS.fullmatch, command.words)))
    if not has_paths and not re.match(r"\d+[:-](?!\d\d[:-])", subject.output.lines[0]):
        return None
    summary = _summarize_text(subject, pattern)
    if summary and is_one_file and not summary.files:  # Nothing else says whose lines these are.
        return evolve(summary, opening=f"{summary.opening} in {paths[0]}")
    return summary


def matches_in_context(subject: Subject, command: Command) -> list[Evidence]:
    """Where nothing marks the matches among their context, they are found again by their words."""
    if not any(map(_WITH_CONTEXT.fullmatch, command.words)):
        return []
    terms, lines = _terms(_operands(_searcher(command))[0]), subject.output.lines
    found = (i for i, line in enumerate(lines) if any(term in line.lower() for term in terms))
    return around(subject.output, found)


def _summarize_counts(subject: Subject) -> Summary | None:
    """For `path:count` on each line. The unusual counts come first, from the largest down."""
    output = subject.output
    found = {at: m for at, line in enumerate(output.lines) if (m := _COUNTED.fullmatch(line))}
    others = [at for at, line in enumerate(output.lines) if line and at not in found]
    if not output.complete or len(others) * _MAX_STRAY_RATIO >= len(found):
        return None
    counts = {at: int(match[2]) for at, match in found.items()}
    [(commonest, times)] = Counter(counts.values()).most_common(1)
    usual = [at for at in counts if counts[at] == commonest] if times * 2 > len(counts) else []

    def ranked(room: Room) -> Iterator[Evidence]:
        yield from strays(room, output, others)
        odd = sorted(counts.keys() - set(usual), key=lambda at: (-counts[at], at))
        top = Group("", order=0, totals={FILES: len(odd)})
        rest = Group(f"{len(usual)} files have {commonest}", order=1, totals={FILES: len(usual)})
        names = [
            Row(found[at][1], parent=rest, order=at, is_item=True, unit=FILES)
            for at in usual[:_USUAL_NAMED]
        ]
        yield Evidence(names)
        rows = (Row(output.lines[at], output.numbers[at], parent=top, unit=FILES) for at in odd)
        yield from room.within(1, singly(rows))

    headline = f"{count_of(len(counts), 'file')}, whose counts add up to {sum(counts.values())}"
    return Summary(headline, ranked=ranked, name="search")


def _summarize_text(subject: Subject, pattern: str) -> Summary | None:
    """`pattern` is what was searched for, if that is known."""
    output = subject.output
    matches = read_matches(output)
    if matches is None:
        return None
    first_match = functools.partial(_first_match, _terms(pattern))
    matches = evolve(matches, symbols=_defined(matches.files, output), first_match=first_match)
    return _summarize_matches(subject, matches, pattern, is_whole=output.complete)


def _summarize_matches(
    subject: Subject, matches: Matches, pattern: str, *, is_whole: bool
) -> Summary:
    output, files = subject.output, matches.files
    root = shared_folder([file.path for file in files])
    folders = {file.path.rpartition("/")[0] for file in files}
    root = root if len(root) * (len(folders) - 1) >= _MIN_SAVED_CHARS else ""

    def ranked(room: Room) -> Iterator[Evidence]:
        has_strays = yield from strays(room, output, matches.others)
        if not is_whole:
            yield Evidence([Group("From the start, the end and a few lines between:", order=-0.5)])
        rows = MatchRows(matches, output, subject.intent, _terms(pattern), root)
        yield from rows.evidence(room, has_all_else=has_strays)

    total = sum(file.matches for file in files)
    counts = {"matches": total, "files": len(files)}
    headline = _headline(matches, total) if is_whole else _partial_headline(matches, output)
    return Summary(
        headline,
        opening=headline.partition(". ")[0],
        ranked=ranked,
        files=[file.path for file in files[:_MAX_NAMED_FILES] if file.path],
        data=counts if is_whole else {},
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


def _searcher(command: Command) -> Command:
    """Without the words of a `find` or `git` that runs it, whose options are not its own."""
    start = next((at for at, word in enumerate(command.words) if word.endswith("grep")), 0)
    return command._replace(words=command.words[start:])


def _operands(command: Command) -> list[str]:
    """The pattern, and then the paths."""
    given = operands(command, _TAKES_A_VALUE) or [""]
    count = max(1, command.words.count("-e"))
    return ["|".join(given[:count]), *given[count:]]


def _terms(pattern: str) -> list[str]:
    """The longest literal text of each of the pattern's alternatives, in lower case."""
    pieces = (_NOT_LITERAL.split(each) for each in re.split(r"\\?\|", pattern)[:_MAX_TERMS])
    terms = (max(each, key=len).replace("\\", "").lower() for each in pieces)
    return [*dict.fromkeys(filter(None, terms))]


def _first_match(terms: Sequence[str], text: str) -> int:
    lowered = text.lower()
    return min((at for term in terms if (at := lowered.find(term)) >= 0), default=0)
