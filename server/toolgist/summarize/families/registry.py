"""Which families to try on an output. Each is a function in a module here."""

import functools
from collections.abc import Callable, Iterator
from itertools import islice

from toolgist.summarize.families import (
    c,
    go,
    installers,
    javascript,
    jvm,
    linters,
    pytest,
    rust,
    xunit,
)
from toolgist.summarize.families.report import Report
from toolgist.summarize.lines.transcript import Transcript
from toolgist.text.patterns import Pattern, compile_pattern, matching_lines

__all__ = ["may_have_a_family", "read_reports"]

# A family is tried only on an output that holds one of its marks. Test runners come first,
# since what a test prints may look like a compiler's diagnostic.
_MARKS: dict[Callable[[Transcript, range], Report | None], tuple[str, ...]] = {
    pytest.read_pytest: (
        *("test session starts", " passed", " failed", "no tests ran", "%]", " collected"),
        *(" error in ", " errors in ", "= ERRORS =", "= FAILURES ="),
    ),
    xunit.read_unittest: ("\nRan ",),
    javascript.read_jest: ("Test Suites: ",),
    javascript.read_vitest: (" Test Files ",),
    javascript.read_mocha: (" passing (",),
    javascript.read_node_test: ("# duration_ms ", "ℹ duration_ms "),
    rust.read_nextest: (" Summary [",),
    rust.read_cargo_test: ("\ntest result: ",),
    go.read_go_test: ("\nok  \t", "\nFAIL\t", "--- FAIL: ", "--- PASS: "),
    jvm.read_maven: ("Tests run: ",),
    jvm.read_gradle: (" actionable task", "\nBUILD FAILED in "),
    jvm.read_junit: (" tests successful ", "\nJUnit version "),
    c.read_ctest: ("% tests passed",),
    xunit.read_rspec: (" example, ", " examples, "),
    xunit.read_phpunit: ("\nPHPUnit ", ", Assertions: "),
    c.read_gcc: (": error: ", ": warning: ", ": fatal error: "),
    rust.read_rustc: (".rs:", "    Finished "),
    go.read_go_build: (".go:",),
    jvm.read_javac: (".java:",),
    linters.read_tsc: ("error TS",),
    linters.read_eslint: (" problem (", " problems ("),
    linters.read_mypy: (" source file", "errors prevented further checking"),
    linters.read_ruff: ("\nFound ", "\nAll checks passed!"),
    linters.read_shellcheck: ("^ SC", "- SC"),
    c.read_cmake: ("\nCMake Error", "\nCMake Warning", "-- Build files have been written"),
    javascript.read_bundlers: (" compiled ", "✘ [ERROR]", "error during build:", "✓ built in "),
    installers.read_installers: (
        *("Successfully installed ", " package", "npm e", "npm ERR!"),
        *("\nERROR: ", "Failed to ", "No solution found"),
    ),
    c.read_make: (": *** ",),
}
_BARE_MARKS = [mark.lstrip("\n") for marks in _MARKS.values() for mark in marks]
_SIFTED_CHARS = 300_000
_MAX_MARKED_LINES = 2000


@functools.cache
def _any_mark() -> Pattern:
    return compile_pattern("|".join(rf"\Q{mark}\E" for mark in _BARE_MARKS))


def may_have_a_family(text: str) -> bool:
    """A mark counts anywhere in a line, since a wrapper's prefix may stand before it."""
    if len(text) > _SIFTED_CHARS:
        return bool(_any_mark().search(text.encode(errors="replace")))
    return any(mark in text for mark in _BARE_MARKS)


def read_reports(transcript: Transcript, part: range) -> Iterator[Report]:
    text = "\n" + "\n".join(transcript.lines[part.start : part.stop])
    if len(text) > _SIFTED_CHARS:  # One pass finds the few lines that hold any mark.
        data = text.encode(errors="replace")
        found = list(islice(matching_lines(_any_mark(), data), _MAX_MARKED_LINES))
        if len(found) < _MAX_MARKED_LINES:
            text = "".join(f"\n{data[start:end].decode()}" for start, _, end in found)
    for read, marks in _MARKS.items():
        if any(mark in text for mark in marks) and (report := read(transcript, part)):
            yield report
