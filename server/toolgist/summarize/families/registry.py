"""Which families to try on an output. Each is a module here with a `read` function."""

import importlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # `may_have_a_family` is asked before the selector is imported.
    from toolgist.summarize.families.report import Report
    from toolgist.summarize.lines.transcript import Transcript

__all__ = ["may_have_a_family", "read_reports"]

# A family is imported only for an output that holds one of its marks. Test runners come first,
# since what a test prints may look like a compiler's diagnostic.
_MARKS = {
    "pytest": ("test session starts", " passed", " failed", "no tests ran", " error", "%]"),
    "unittest": ("\nRan ",),
    "jest": ("Test Suites: ",),
    "vitest": (" Test Files ",),
    "mocha": (" passing (",),
    "node_test": ("# duration_ms ", "ℹ duration_ms "),
    "nextest": (" Summary [",),
    "cargo_test": ("\ntest result: ",),
    "go_test": ("\nok  \t", "\nFAIL\t", "--- FAIL: ", "--- PASS: "),
    "maven": ("Tests run: ",),
    "gradle": (" actionable task", "\nBUILD FAILED in "),
    "junit": (" tests successful ", "\nJUnit version "),
    "ctest": ("% tests passed",),
    "rspec": (" example, ", " examples, "),
    "phpunit": ("\nPHPUnit ", ", Assertions: "),
    "gcc": (": error: ", ": warning: ", ": fatal error: "),
    "rustc": (".rs:", "    Finished "),
    "go_build": (".go:",),
    "javac": (".java:",),
    "tsc": ("error TS",),
    "eslint": (" problem (", " problems ("),
    "mypy": (" source file", "errors prevented further checking"),
    "ruff": ("\nFound ", "\nAll checks passed!"),
    "shellcheck": ("^ SC", "- SC"),
    "cmake": ("\nCMake Error", "\nCMake Warning", "-- Build files have been written"),
    "bundlers": (" compiled ", "✘ [ERROR]", "error during build:", "✓ built in "),
    "installers": (
        "Successfully installed ",
        " package",
        "npm e",
        "npm ERR!",
        "\nERROR: ",
        "Failed to ",
        "No solution found",
    ),
    "make": (": *** ",),
}


def may_have_a_family(text: str) -> bool:
    text = "\n" + text
    return any(mark in text for marks in _MARKS.values() for mark in marks)


def read_reports(transcript: "Transcript", part: range) -> Iterator["Report"]:
    text = "\n" + "\n".join(transcript.lines[part.start : part.stop])
    for family, marks in _MARKS.items():
        if any(mark in text for mark in marks):
            module = importlib.import_module(f"{__package__}.{family}")
            if report := module.read(transcript, part):
                yield report
