"""What a test run's output shows of the tests that did not fail."""

import itertools
import re
from typing import NamedTuple

from toolgist.store.reader import Reader

__all__ = ["Progress", "read_progress"]

_MAX_LINES = 50_000
_MAX_LINE_CHARS = 500
_PASSED = re.compile(
    r"""\s*+(?: (?:\[gw\d+\]\ \[[\ \d]+%\]\ )?PASSED\ (.+)  # pytest, in parallel or with -rA
              | (\S.*?)\ PASSED(?:\ +\[[\ \d]+%\])?        # pytest -v, Gradle
              | ---\ PASS:\ (\S+)\ \(.*                    # Go
              | (?:test\ )?(\S.*?)\ \.\.\.\ ok             # Cargo, unittest
              | [✓✔√]\ (.+?)(?:\ \(?[\d.]+\ ?ms\)?)?       # Vitest, Jest, Node
              | ok\ \d+\ -\ ([^\#]+)                       # TAP
    )""",
    re.VERBOSE,
)
_DOTS = re.compile(r"(?:\S+\.py )?([.FEsxX]+)(?: +\[ *\d+%\])?")
_VERBOSE = re.compile(r"\S+::.*? (PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)\b")
_MARKS = {"PASSED": ".", "FAILED": "F", "ERROR": "E"}
_REPORTS = re.compile(r"=+(?: (?:FAILURES|ERRORS|short test summary info) =+)?")


class Progress(NamedTuple):
    passed: frozenset[str] = frozenset()
    """The names of the tests that it says have passed."""
    marks: str = ""
    """One for each test in the order run, as pytest prints them: `..F.s`."""
    has_stopped: bool = False
    """It gave up at a failure, as a configuration file can ask."""


def read_progress(reader: Reader) -> Progress:
    every_line = (line for piece in reader.pieces() for line in piece.text.split("\n"))
    lines = [line[:_MAX_LINE_CHARS].rstrip() for line in itertools.islice(every_line, _MAX_LINES)]
    passes = filter(None, map(_PASSED.fullmatch, lines))
    return Progress(
        passed=frozenset(match[match.lastindex or 0] for match in passes),
        marks="".join(map(_marks, itertools.takewhile(_precedes_reports, lines))),
        has_stopped=b"!!! stopping after " in reader.output.last_lines(),
    )


def _precedes_reports(line: str) -> bool:
    return not _REPORTS.fullmatch(line)


def _marks(line: str) -> str:
    if dots := _DOTS.fullmatch(line):
        return dots[1]
    return _MARKS.get(result[1], "s") if (result := _VERBOSE.match(line)) else ""
