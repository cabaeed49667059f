"""Which later runs replace an earlier run's problems."""

import pytest

from tests.agent_results import agent_result, build_log
from tests.support import format_output
from toolgist.panel.problems import Problems

A, B = "tests/test_a.py::test_one", "tests/deep/test_b.py::test_two"


def pytest_output(passed, *failed):
    lines = ["=== test session starts ===", *["=== FAILURES ==="] * bool(failed)]
    for node in failed:
        lines += [f"___ {node.partition('::')[2]} ___", "", "E   assert 1 == 2", ""]
        lines += ["shop.py:1: AssertionError"]
    lines += ["=== short test summary info ==="] * bool(failed)
    lines += [f"FAILED {node} - assert 1 == 2" for node in failed]
    counts = f"{len(failed)} failed, " * bool(failed) + f"{passed} passed"
    return "\n".join([*lines, f"=== {counts} in 0.10s ==="]) + "\n"


@pytest.fixture
def left_after(engine, root):
    """From runs, each a command, its output and its exit code, to the problems that stand."""
    for name in ("shop.py", "a.ts", "lib/b.ts", A.split("::")[0], B.split("::")[0]):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("code\n")

    def left(*runs):
        problems = Problems(engine)
        for command, output, code in runs:
            result = format_output(engine, output, command, exit_code=code)
            problems.take(engine.results.record(result.id))
        files = problems.changes().values()
        findings = (one.problem.finding for placed in files for one in placed)
        return sorted(finding.name or finding.path for finding in findings)

    return left


@pytest.mark.parametrize(
    ("command", "passed", "left"),
    [
        ("pytest -q", 10, []),
        ("pytest -q", 7, []),
        ("python3 -m pytest -x --tb short -n 2 -p no:cacheprovider", 9, []),
        ("uv run --with rich pytest -q 2>&1 | tail -3", 9, []),
        ("CI=1 timeout 60 .venv/bin/pytest tests/", 9, []),
        ("pytest --lf", 2, []),
        ("pytest --unheard-of value", 10, []),
        ("make test", 10, []),
        (None, 10, []),
        ("pytest -k 'one or two'", 2, []),
        ("pytest tests/test_a.py", 4, [B]),
        ("pytest tests/test_*.py", 4, [B]),
        (f"pytest {A}", 1, [B]),
        ("pytest -k one", 1, [B]),
        ("pytest tests/deep", 4, [A]),
        ("cd tests/deep && pytest", 4, [A]),
        ("pytest tests/test_a.py::test_on", 1, [B, A]),
        ("pytest -k 'not one and not two'", 8, [B, A]),
        ("pytest -m fast", 3, [B, A]),
        ("pytest --ignore=tests/deep --deselect tests/test_a.py", 3, [B, A]),
        ("make test-fast", 3, [B, A]),
        ("cat old.log", 10, [B, A]),
    ],
)
def test_a_passing_run_clears_the_tests_that_it_ran(left_after, command, passed, left):
    first = ("pytest", pytest_output(8, A, B), 1)
    assert left_after(first, (command, pytest_output(passed), 0)) == left


@pytest.mark.parametrize(
    ("command", "output", "code", "left"),
    [
        ("pytest -q", pytest_output(9, B), 1, [B]),
        ("pytest -xq", pytest_output(2, B), 1, [B, A]),
        ("pytest > log", "", 0, []),
        ("pytest > log; echo done", "done\n", 0, [B, A]),
        ("pytest -q > log 2>&1; tail -1 log", "10 passed in 0.10s\n", 0, []),
        ("pytest -q | grep -E 'passed|failed'", "10 passed in 0.10s\n", 0, []),
        ("pytest -q | grep passed", "2 failed, 8 passed in 0.10s\n", 0, [B, A]),
        ("pytest -v | grep PASSED", "tests/test_a.py::test_x PASSED [ 10%]\n" * 8, 0, [B, A]),
        ("pytest > log; pytest -q -k other", "1 passed in 0.10s\n", 0, [B, A]),
        ("pytest | tail -1", "=== 2 failed, 8 passed in 0.10s ===\n", 0, [B, A]),
        ("pytest --collect-only", "10 tests collected in 0.01s\n", 0, [B, A]),
        ("pytest --version", "pytest 9.0.0\n", 0, [B, A]),
        ("pytest --oops", "pytest: error: unrecognized arguments: --oops\n", 4, [B, A]),
        ("pytest -k none", "=== 10 deselected in 0.01s ===\n", 5, [B, A]),
        ("ruff check", "All checks passed!\n", 0, [B, A]),
    ],
)
def test_other_endings_clear_only_what_they_show_to_pass(left_after, command, output, code, left):
    assert left_after(("pytest", pytest_output(8, A, B), 1), (command, output, code)) == left


@pytest.mark.parametrize(
    ("first", "later", "left"),
    [
        ("pytest -k one", "pytest", []),
        ("pytest -k one", "pytest -k two", [A]),
        ("pytest -m slow", "pytest -q -m slow", []),
        ("make test", "pytest tests/test_a.py", []),
        ("cat > t.py <<E\nx\nE\npytest", "pytest", []),
    ],
)
def test_the_first_run_may_be_the_narrower_one(left_after, first, later, left):
    assert left_after((first, pytest_output(0, A), 1), (later, pytest_output(1), 0)) == left


@pytest.mark.parametrize(
    ("first", "later", "left"),
    [
        ("tsc", "npx tsc --noEmit -p tsconfig.json 2>&1 | head -20", []),
        ("npm run build", "npm run build -- --pretty false", []),
        ("npm run build", "tsc", []),
        ("tsc", "tsc lib", ["a.ts"]),
        ("tsc a.ts", "tsc --strict a.ts", []),
        ("tsc", "tsc | wc -l", ["a.ts", "lib/b.ts"]),
        ("npm run build", "npm run lint", ["a.ts", "lib/b.ts"]),
        ("make types", "make", ["a.ts", "lib/b.ts"]),
        ("eslint . && tsc", "eslint .", ["a.ts", "lib/b.ts"]),
    ],
)
def test_a_silent_success_clears_the_files_that_it_checked(left_after, first, later, left):
    errors = "".join(f"{name}(1,1): error TS2304: No name.\n" for name in ("a.ts", "lib/b.ts"))
    assert left_after((first, errors, 2), (later, "", 0)) == left


def go_output(*lines):
    return "\n".join([*lines, "FAIL", "FAIL\tshop\t0.01s", ""])


def test_a_test_that_is_named_as_passed_is_cleared_in_any_runner(left_after, root):
    (root / "a_test.go").write_text("code\ncode\n")
    one, two = (
        (f"--- FAIL: Test{name} (0.00s)", f"    a_test.go:{line}: wrong")
        for line, name in enumerate(("One", "Two"), 1)
    )
    first = ("go test", go_output(*one, *two), 1)
    assert left_after(first, ("go test -failfast", go_output(*two), 1)) == ["TestOne", "TestTwo"]
    later = go_output("=== RUN   TestOne", "--- PASS: TestOne (0.00s)", *two)
    assert left_after(first, ("go test -v -failfast", later, 1)) == ["TestTwo"]


def test_another_mcp_servers_result_makes_no_problems(engine, root):
    (root / "app.c").write_text("code\n" * 3)
    problems = Problems(engine)
    for tool, command, count in (("mcp__ci__job_log", None, 0), ("bash", "make", 1)):
        result = agent_result(engine, command, build_log(500, 9), tool=tool, code=1)
        assert result.metadata.findings
        problems.take(engine.results.record(result.id))
        assert len(problems.changes()) == count
