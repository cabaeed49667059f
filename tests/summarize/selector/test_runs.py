"""What a run's summary keeps beyond the cause, and what it costs."""

import re

import pytest

from tests.summarize.runs import FILLER, buried, name_of, text_of
from tests.support import format_output
from toolgist.core.cancellation import Cancellation
from toolgist.summarize.runs import run
from toolgist_protocol import ExecuteToolParams

PASSES = "".join(f"t.py::test_ok[{n}] PASSED{' ' * 50}[ 50%]\n" for n in range(60))
SESSION = f"=== test session starts ===\ncollected 62 items\n\n{PASSES}\n"
BARS = "".join(f"Loading: {n}%|{'█' * (n // 9)}| {n}/99 [00:01<00:02, 9it/s]\n" for n in range(99))


def failure(name, message, printed=""):
    captured = printed and f"--- Captured stdout call ---\n{printed}"
    return (
        f"___ {name} ___\n>   assert f(x) == y\nE   {message}\n\nt.py:5: AssertionError\n{captured}"
    )


def failed(*failures):
    return f"{SESSION}=== FAILURES ===\n{''.join(failures)}=== {len(failures)} failed in 1.0s ===\n"


# The command's exit code and output; then what must be shown, and what must not.
RUNS = {
    "each pair of values": (
        1,
        failed(failure("test_a[1]", "assert 150 == 0"), failure("test_a[2]", "assert 18 == 54")),
        ["150 == 0", "test_a[2]", "18 == 54"],
        ["PASSED"],
    ),
    "what a failing test printed": (
        1,
        failed(failure("test_a", "assert 1 == 2", f"DEBUG state: 7\n{BARS}")),
        ["DEBUG state: 7"],
        ["█"],
    ),
    "what a passing test printed": (
        0,
        "=== RUN   TestA\nDEBUG state: 7\n--- PASS: TestA (0.00s)\n"
        + "=== RUN   TestB\n--- PASS: TestB (0.00s)\n" * 90
        + "PASS\nok  \tshop\t0.1s\n",
        ["91 passed", "DEBUG state: 7"],
        ["TestB"],
    ),
    "reports that flags asked for": (
        0,
        f"{SESSION}=== slowest 1 durations ===\n0.70s call     t.py::test_ok[3]\n"
        "=== short test summary info ===\nSKIPPED [2] t.py:9: needs Windows\n"
        "=== 60 passed, 2 skipped in 1.0s ===\n",
        ["0.70s call", "needs Windows"],
        ["PASSED"],
    ),
    "tests that were only collected": (
        0,
        "".join(f"t.py::test_number_{n}\n" for n in range(200)) + "\n200 tests collected in 0.1s\n",
        ["200 tests collected in 0.1s\nt.py::test_number_0\nt.py::test_number_1\n"],
        ["no totals"],
    ),
    "collected tests after one with many parameters": (
        0,
        "".join(f"t.py::test_a[{n}]\n" for n in range(300))
        + "t.py::test_b\n\n301 tests collected in 0.1s\n",
        ["t.py::test_a[0]", "t.py::test_b"],
        ["no totals"],
    ),
    "benchmarks": (
        0,
        FILLER
        + "\nrunning 20 tests\n"
        + "".join(f"test sort_{n} ... bench:  {n + 5} ns/iter (+/- 3)\n" for n in range(20))
        + "\ntest result: ok. 0 passed; 0 failed; 0 ignored; 20 measured; 0 filtered out\n",
        ["20 measured", "sort_0 ... bench:  5 ns", "sort_9 ... bench:  14 ns"],
        ["no tests ran"],
    ),
    "a name that holds a word of failure": (
        0,
        FILLER + "   41 src/exceptions.py\n  9  0.1 argparse.py:2629(error)\n" + FILLER,
        ["802 lines\n"],
        ["among them"],
    ),
    "a log with an unusual stamp": (
        0,
        "\n".join(
            f"260102 10{n:04} 14 {'ERROR store: disk lost' if n == 250 else 'INFO store: got'} b{n}"
            for n in range(500)
        ),
        ["1 error, 499 info", "ERROR store: disk lost"],
        [],
    ),
    "a chain of exceptions among progress bars in CI": (
        1,
        "".join(
            f"docs\tBuild the pages\t2030-01-02T03:04:05.1234567Z {line}\n"
            for line in (
                "##[group]Run make html\n##[endgroup]\n"
                + BARS[:-1]
                + 'Traceback (most recent call last):\n  File "a.py", line 3, in get\n'
                + "KeyError: 'weights'\n\nThe above exception was the direct cause of it:\n\n"
                + 'Traceback (most recent call last):\n  File "b.py", line 8, in load\n'
                + f"OSError: no model\n{BARS}##[error]Process completed with exit code 1."
            ).split("\n")
        ),
        ["Failed step: Build the pages: Run make html", "KeyError: 'weights'", "OSError: no model"],
        ["█"],
    ),
    "one error unlike thousands of others": (
        1,
        "".join(
            "z.c:4:1: error: expected ';' before '}'\n"
            if n == 4000
            else f"{name_of(n)}.c:1:1: error: 'v{n}' undeclared\n"
            for n in range(9000)
        ),
        ["at least", "expected ';' before"],
        [],
    ),
}


@pytest.mark.parametrize(("code", "output", "shown", "hidden"), RUNS.values(), ids=RUNS)
def test_a_run_keeps_what_is_not_noise(engine, code, output, shown, hidden):
    text = format_output(engine, output, "./run", exit_code=code).llm_content
    assert [part for part in shown if part not in text] == []
    assert [part for part in hidden if part in text] == []


@pytest.mark.parametrize("code", [0, 1])
def test_an_output_a_little_over_budget_loses_a_little(engine, code):
    lines = [f"the value of sample {n} came to {n * n} units" for n in range(55)]
    text = format_output(engine, "\n".join(lines), "./run", exit_code=code).llm_content
    assert 44 <= sum(line in text for line in lines) < 55


def test_source_in_a_trace_keeps_its_spacing(engine):
    statement = "                raise ValueError(y,   59)"
    trace = f'Traceback (most recent call last):\n  File "a.py", line 3, in f\n{statement}\n'
    assert f"\n{statement}\n" in buried(engine, text_of(f"{trace}ValueError: 59\n"))


def test_a_run_is_compared_with_the_latest_one_whatever_was_edited_beside_it(engine):
    def headline(command, *names):
        output = failed(*(failure(name, "assert 0") for name in names))
        return format_output(engine, output, command, exit_code=1).message.content

    headline("pytest", "test_a", "test_b", "test_c")
    edit = "cat > t.py <<E\n" + "x = 1\n" * 500 + "E\nsed -i s/a/b/ u.py && pytest"
    assert headline(edit, "test_a", "test_b").endswith("1 fixed, 2 still failing")
    assert headline("pytest", "test_a").endswith("1 fixed, 1 still failing")
    assert "since" not in headline("cd other && pytest", "test_a")


def test_errors_that_may_be_one_failure_are_compared_but_not_counted(engine):
    def headline(output, exit_code):
        return format_output(
            engine, FILLER + output, "./check", exit_code=exit_code
        ).message.content

    output = f"error: the lock is held\n{FILLER}fatal: could not migrate\n"
    headline(output, 1)
    assert headline(output, 1).endswith("since the last run: all still failing")
    other = output.replace("the lock is held", "the disk is full")
    assert headline(other, 1).endswith("some not seen, some new, some still failing")
    assert headline("done\n", 0).endswith("since the last run: all fixed")


def test_a_cancel_ends_a_summary_and_the_verdict_stands(engine, root, monkeypatch, caplog):
    (root / "log").write_text(FILLER * 10 + "error: it broke\n")
    cancellation, read_output = Cancellation(), run.read_output

    def cancel_then_read(*arguments, **options):
        cancellation.cancel()
        return read_output(*arguments, **options)

    monkeypatch.setattr(run, "read_output", cancel_then_read)
    params = ExecuteToolParams(tool="bash", arguments={"command": "sh -c 'tr a a < log; exit 3'"})
    result = engine.execute(params, cancellation)
    assert (result.status, result.metadata.summarizer) == ("failed", "ends")
    assert "error: it broke" in result.llm_content and not caplog.records


def test_failed_tests_of_one_cause_are_named_while_there_is_room(engine):
    names = [f"test_{name_of(n)}" for n in range(60)]
    listed = "".join(f"FAILED tests/shop/test_cart.py::TestCart::{name}\n" for name in names)
    output = f"{listed}60 failed, 3 passed in 1.00s\n"
    text = format_output(engine, output, "pytest | tail -61", exit_code=0).llm_content
    assert set(names) <= set(re.findall(r"\w+", text))


def test_even_noise_fills_the_room_of_an_output_that_nearly_fits(engine):
    lines = [f"Compiling module number {number} of many" for number in range(65)]
    text = format_output(engine, "\n".join([*lines, "error: no"]), "./run", exit_code=1).llm_content
    assert sum(line in text for line in lines) > 45


def test_a_tree_keeps_the_lines_that_it_holds_twice(engine):
    tree = [f"+- {name_of(n)}@1.0\n|  `- shared-helper-library@{n % 30}.0\n" for n in range(150)]
    assert "".join(tree[1:12]) in format_output(engine, "".join(tree), "npm ls").llm_content


def test_the_name_of_an_exception_in_a_document_is_no_alarm(engine):
    page = "".join(f"The method {name_of(n)} returns a value.\n" for n in range(200))
    page += "Methods inherited from builtins.ValueError:\n    except TypeError:\n"
    assert format_output(engine, page, "./docs", exit_code=0).message.content == "202 lines"


@pytest.mark.parametrize(("rows", "least"), [(150, 50), (3000, 3)], ids=["short", "long"])
def test_what_a_script_printed_before_it_crashed_is_shown(engine, rows, least):
    printed = [f"row {number} came to {number * 7} ms\n" for number in range(rows)]
    output = "".join(printed) + "TypeError: x is null\n    at f (a.js:3:1)\n"
    text = format_output(engine, output, "node a.js", exit_code=1).llm_content
    assert printed[-1] in text and sum(line in text for line in printed) >= least


def test_the_end_of_a_list_of_diagnostics_is_not_tallied_as_the_whole(engine):
    rows = [f"a.py:{n}: error: Name {name_of(n)} is odd  [rule-{'ab'[n % 2]}]\n" for n in range(80)]
    for total, is_tallied in ((80, True), (200, False)):
        output = "".join(rows) + f"Found {total} errors in 1 file (checked 1 source file)\n"
        assert ("By rule" in format_output(engine, output, exit_code=1).llm_content) == is_tallied
