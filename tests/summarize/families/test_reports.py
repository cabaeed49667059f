"""Each family's totals and findings. The captured cases show whole summaries."""

import pytest

from tests.cases import load_cases
from tests.summarize.runs import subject_of
from tests.support import format_output
from toolgist.summarize.choose import built_in

CAPTURED = {case.name: case for case in load_cases()}

# The case; its family, and the start of the test's name and the place of its first finding.
FIRST_FINDINGS = [
    ("pytest-short-tb-policy", "pytest", "tests/test_filters.py::", "tests/test_filters.py:117"),
    ("unittest-buffered", "unittest", "tests.test_func.LFU", "cachetools/__init__.py:195"),
    ("jest-each-table", "jest", "inc › 1.2.3", "__tests__/inc.test.js:26"),
    ("vitest-dot", "vitest", "Unhandled Rejection", "src/queue.js:5"),
    ("mocha-express-wrong", "mocha", "res .redirect(url) should", "lib/router/layer.js:59"),
    ("node-test-spec-timeout", "node-test", "coerces the submitted", "test/form.test.js:9"),
    ("cargo-test-backtrace", "cargo-test", "test_tilde", "tests/test_version_req.rs:191"),
    ("ci-nextest", "nextest", "regex-syntax ast::parse", "src/ast/parse.rs:4565"),
    ("ci-go-test-timeout", "go-test", "TestLRUContainsOrAdd", "lru.go:59"),
    ("go-test-nil-map", "go-test", "TestNoMatchMethod", "mux_test.go:2053"),
    ("ctest-cjson", "ctest", "print_string", "tests/print_string.c:38"),
    ("rspec-progress", "rspec", "Price in chf", "lib/price.rb:11"),
    ("clang-template", "cc", "", "index.cpp:10"),
    ("rustc-two-borrow", "rustc", "", "src/impls.rs:62"),
    ("go-build-renamed", "go", "", "readerc.go:124"),
    ("javac-renamed", "javac", "", "DigestUtils.java:414"),
    ("tsc-rxjs", "tsc", "", "src/internal/Notification.ts:6"),
    ("eslint-parse", "eslint", "", "internal/_curry2.js:18"),
    ("mypy-pretty", "mypy", "", "src/click/utils.py:279"),
    ("ruff-full", "ruff", "", "schedule/__init__.py:48"),
    ("cmake-configure", "cmake", "", "CMakeLists.txt:366"),
    ("webpack-unresolved", "webpack", "", "src/scene.js:3"),
]


@pytest.mark.parametrize(("start", "family", "name", "place"), FIRST_FINDINGS)
def test_a_real_failure_is_a_finding_with_its_place(engine, start, family, name, place):
    [case] = [case for key, case in CAPTURED.items() if key.startswith(start)]
    metadata = case.result(engine).metadata
    first = metadata.findings[0]
    assert metadata.summarizer == family and (first.name or "").startswith(name)
    assert f"{first.path}:{first.line}".endswith(place)


FAILURES = {
    "pytest --tb=no": (
        """
        === short test summary info ===
        FAILED t.py::test_a - KeyError: 'a'
        === 1 failed, 2 passed in 0.10s ===
        """,
        ("1 failed, 2 passed", "t.py::test_a", "KeyError: 'a'", "t.py", None),
    ),
    "pytest --tb=line": (
        """
        === FAILURES ===
        /p/t.py:9: KeyError: 'price'
        === short test summary info ===
        FAILED t.py::test_a - KeyError: 'pr...
        === 1 failed in 0.10s ===
        """,
        ("1 failed", "t.py::test_a", "KeyError: 'price'", "/p/t.py", 9),
    ),
    "node --test, a file that will not load": (
        """
        # Error: Cannot find module './cart'
        #     at Object.<anonymous> (/p/a.test.js:1:1)
        # Subtest: /p/a.test.js
        not ok 1 - /p/a.test.js
          ---
          error: 'test failed'
          ...
        # pass 0
        # fail 1
        # duration_ms 9
        """,
        ("1 failed", "/p/a.test.js", "# Error: Cannot find module './cart'", "/p/a.test.js", 1),
    ),
    "pytest, killed": (
        """
        === test session starts ===
        collected 9 items
        t.py::test_a FAILED [ 11%]
        t.py::test_b
        """,
        (
            "pytest gave no totals: 1 failed so far, of 9 collected",
            "t.py::test_a",
            "FAILED",
            "t.py",
            None,
        ),
    ),
    "node --test as TAP": (
        """
        not ok 1 - adds
          ---
          location: '/p/a.test.js:3:1'
          failureType: 'testCodeFailure'
          error: |-
            1 is not 2
          stack: |-
            TestContext.<anonymous> (/p/a.test.js:4:9)
          ...
        # pass 2
        # fail 1
        # duration_ms 9
        """,
        ("1 failed, 2 passed", "adds", "1 is not 2", "/p/a.test.js", 4),
    ),
    "go test with testify": (
        """
        --- FAIL: TestA (0.00s)
            a_test.go:9:
                \tError Trace:\t/p/a_test.go:9
                \tError:      \tShould be true
        FAIL
        FAIL\tshop\t0.1s
        ok  \tshop/cart\t0.1s
        """,
        (
            "1 failed; 1 of 2 packages failed",
            "TestA",
            "Error:      \tShould be true",
            "a_test.go",
            9,
        ),
    ),
    "maven": (
        """
        [ERROR] shop.CartTest.adds -- Time elapsed: 0.1 s <<< FAILURE!
        java.lang.AssertionError: expected:<1> but was:<2>
        \tat shop.CartTest.adds(CartTest.java:9)
        [ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 0
        """,
        (
            "1 failed, 2 passed",
            "shop.CartTest.adds",
            "java.lang.AssertionError: expected:<1> but was:<2>",
            "CartTest.java",
            9,
        ),
    ),
    "javac under maven": (
        """
        [ERROR] /p/A.java:[3,7] cannot find symbol
          symbol:   class Cart
        [ERROR] /p/A.java:[3,7] cannot find symbol
        """,
        ("javac: 1 error", None, "cannot find symbol: class Cart", "/p/A.java", 3),
    ),
    "gradle": (
        """
        CartTest > adds() FAILED
            java.lang.AssertionError at CartTest.java:9

        3 tests completed, 1 failed
        BUILD FAILED in 2s
        """,
        (
            "1 failed, 2 passed",
            "CartTest > adds()",
            "java.lang.AssertionError at CartTest.java:9",
            "CartTest.java",
            9,
        ),
    ),
    "junit 4": (
        """
        JUnit version 4.13
        1) adds(shop.CartTest)
        java.lang.AssertionError: no
        \tat shop.CartTest.adds(CartTest.java:9)
        FAILURES!!!
        Tests run: 3,  Failures: 1
        """,
        (
            "1 failed, 2 passed",
            "adds(shop.CartTest)",
            "java.lang.AssertionError: no",
            "CartTest.java",
            9,
        ),
    ),
    "phpunit": (
        """
        There was 1 failure:

        1) CartTest::testAdds
        Failed asserting that 2 is 1.

        /p/CartTest.php:9

        FAILURES!
        Tests: 3, Assertions: 3, Failures: 1.
        """,
        (
            "1 failed, 2 passed",
            "CartTest::testAdds",
            "Failed asserting that 2 is 1.",
            "/p/CartTest.php",
            9,
        ),
    ),
    "a linker": (
        """
        /usr/bin/ld: a.c:9: undefined reference to `total'
        collect2: error: ld returned 1 exit status
        """,
        ("1 error", None, "undefined reference to `total'", "a.c", 9),
    ),
    "shellcheck": (
        """
        In a.sh line 9:
        cp $a b
           ^-- SC2086 (info): Double quote it.
        """,
        ("shellcheck: 1 finding", None, "Double quote it.", "a.sh", 9),
    ),
    "vite": (
        """
        error during build:
        src/a.js (9:1): "b" is not exported
        """,
        ("vite: 1 error", None, 'src/a.js (9:1): "b" is not exported', "src/a.js", 9),
    ),
    "make": (
        """
        gen: error: no schema
        make: *** [Makefile:2: types] Error 1
        """,
        ("make: types failed", None, "gen: error: no schema", None, None),
    ),
}


@pytest.mark.parametrize(("output", "expected"), FAILURES.values(), ids=FAILURES)
def test_a_failure_has_a_true_headline_and_one_finding(output, expected):
    summary = built_in(subject_of(output))
    [found] = summary.findings
    assert (summary.headline, found.name, found.message, found.path, found.line) == expected


CARGO_OK = "test result: ok. 2 passed; 0 failed; 1 ignored; 0 measured; 0 filtered out\n"
PASSES = [
    ("...\n3 passed in 0.10s\n", "3 passed in 0.10s"),
    ("...\n---\nRan 3 tests in 0.1s\n\nOK (skipped=1)\n", "2 passed, 1 skipped (0.1s)"),
    ("Test Suites: 1 passed, 1 total\nTests:       3 passed, 3 total\n", "3 passed in 1 suite"),
    ("x\n Test Files  2 passed (2)\n      Tests  3 passed (3)\n", "3 passed in 2 files"),
    ("x\n  3 passing (9ms)\n", "3 passed (9ms)"),
    ("ℹ pass 3\nℹ fail 0\nℹ duration_ms 9\n", "3 passed"),
    (CARGO_OK * 2, "4 passed, 2 skipped"),
    ("ok  \tshop\t0.1s\nok  \tshop/cart\t(cached)\n", "2 packages ok"),
    ("[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0\n", "3 passed"),
    ("[   3 tests successful   ]\n[   0 tests failed   ]\n", "3 passed"),
    ("100% tests passed, 0 tests failed out of 3\n", "3 passed"),
    ("3 examples, 0 failures\n", "3 passed"),
    ("PHPUnit 10\nOK (3 tests, 4 assertions)\n", "3 passed"),
]


@pytest.mark.parametrize(("output", "headline"), PASSES)
def test_a_passing_run_is_its_counts_unless_the_command_failed(output, headline):
    assert built_in(subject_of(output, 0)).headline == headline
    assert built_in(subject_of(output, 1)).headline.startswith("The command failed")


@pytest.mark.parametrize(
    ("output", "headline"),
    [
        ("Collecting a\nSuccessfully installed a-1 b-2\n", "pip: installed 2 packages"),
        ("Installed 2 packages in 3ms\n + a==1\n + b==2\n", "uv: installed 2 packages"),
        ("added 9 packages, and audited 10 packages in 1s\n", "npm: installed 9 packages"),
        (
            "Success: no issues found in 3 source files\n",
            "Success: no issues found in 3 source files",
        ),
        ("a.c:1:1: warning: unused [-Wunused]\n", "1 warning"),
    ],
)
def test_a_successful_build_says_what_it_did(output, headline):
    assert built_in(subject_of(output, 0)).headline == headline


def test_a_diagnostic_that_a_failing_test_printed_is_not_a_build_error():
    output = """
        === FAILURES ===
        ___ test_compiles ___
        E   assert 1 == 0
        t.py:9: AssertionError
        --- Captured stderr call ---
        a.c:1:1: error: no
        === 1 failed in 0.10s ===
        """
    summary = built_in(subject_of(output))
    assert (summary.headline, len(summary.findings)) == ("1 failed", 1)


def test_a_second_ctest_run_has_its_own_output(engine):
    def run(error):
        printed = "".join(f"1: checking item {n}\n" for n in range(20))
        return (
            "Test project /b\nConstructing a list of tests\n"
            f"    Start 1: cart\n{printed}1: cart.c:7: error: {error}\n"
            "1/1 Test #1: cart .......***Failed    0.01 sec\n"
            "0% tests passed, 1 tests failed out of 1\n"
        )

    result = format_output(engine, run("no tax") + run("no price"), "./twice", exit_code=8)
    first, second = result.metadata.findings
    assert first.message.endswith("no tax") and second.message.endswith("no price")


def test_go_shows_the_coverage_that_was_asked_for_and_the_least_first(engine):
    line = "ok  \texample.com/app/p{}\t0.2s\tcoverage: {}% of statements\n"
    lines = [line.format(n, 3.1 if n == 77 else 80.0 + n % 15) for n in range(150)]
    text = format_output(engine, "".join(lines), "go test -cover ./...").llm_content
    assert text.startswith("150 packages ok\n") and "app/p77\t0.2s\tcoverage: 3.1%" in text
