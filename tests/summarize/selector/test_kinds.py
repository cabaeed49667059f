import pytest

from toolgist.summarize.lines.kinds import ALARMS, Kind, kind_of
from toolgist.summarize.lines.words import hinted_lines

LINES = {
    Kind.PROGRESS: [
        "  ✓ throws TypeError: on fatal input (2 ms)",
        "test fails_with_error ... ok",
        "tests/a.py::test_error[Error: bad] PASSED   [ 10%]",
        "ok 3 - reports a failure",
        "gcc -Werror -c error.c",
    ],
    Kind.NOISE: ["=========", "_ _ _ _", "      |     ^~~~", "make[1]: Leaving directory '/p'"],
    Kind.LIBRARY: ["    at f (/p/node_modules/a/b.js:1:2)", "main.run(0xc000012345)"],
    Kind.FRAME: ["\tat shop.Cart.add(Cart.java:9)", "/p/src/Cart.php:10", " --> src/a.rs:1:2"],
    Kind.SOURCE: ["  12 |   raise Failure()"],
    Kind.VALUE: ["  Expected: 3", "#   got: '4'", "+ added"],
    Kind.TOTAL: ["19 runs, 1 failures, 0 errors", "Tests: 5, Failures: 1", "3 tests failed"],
    Kind.ECHO: ["make: *** [Makefile:2: all] Error 1", "error Command failed with exit code 1."],
    Kind.TITLE: [
        "not ok 3 - rounds",
        "  1) Failure:",
        "--- FAIL: TestA (0.00s)",
        "2 tests failed:",
    ],
    Kind.ERROR: [
        "KeyError: 'a'",
        "a.c:1:2: fatal error: b.h: No such file or directory",
        "Segmentation fault (core dumped)",
        "2030-01-02 03:04:05 FATAL out of disk",
        "WARNING: DATA RACE",
        "Caused by: the disk is full",
    ],
    Kind.LOGGED: ["2030-01-02 03:04:05 ERROR rate lookup failed", "level=error lookup failed"],
    Kind.REMARK: ["a.py:1:1: F401 'os' imported but unused"],
    Kind.TROUBLE: ["Could not reach the server"],
    Kind.WARNING: ["a.c:1:2: warning: error is unused", "npm warn deprecated a@1"],
    Kind.TEXT: [
        "  reports an error when the file is missing",
        "batch done, errors=0 rows=9 in the warehouse of the northern region",
        "2030-01-02 03:04:05 INFO retrying after error: busy",
        'Given the text "FailedLogin"',
        "wrote src/error-handler.js",
    ],
}


@pytest.mark.parametrize(("kind", "text"), [(k, text) for k in LINES for text in LINES[k]])
def test_a_line_is_known_for_what_it_is(kind, text):
    assert kind_of(text) is kind


def test_the_cheap_test_lets_every_alarm_through():
    lines = [line for kind in ALARMS for text in LINES[kind] for line in (text, "é calm")]
    assert hinted_lines("\n".join(lines).encode()) == list(range(0, len(lines), 2))
