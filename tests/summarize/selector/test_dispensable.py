"""Which lines of a run may go where an agent would have shown them all."""

import pytest

from tests.summarize.runs import subject_of
from toolgist.summarize.choose import built_in

PASSES = "".join(f"tests/test_a.py::test_{n} PASSED [{n:3}%]\n" for n in range(90))
OPENING = "=== test session starts ===\n"
RUN = f"{OPENING}{PASSES}=== 90 passed in 1.00s ===\n"


def kept(output, command="pytest -v", exit_code=0):
    dispensable = built_in(subject_of(output, exit_code, command=command)).dispensable
    if dispensable is None:
        return None
    return [line for n, line in enumerate(output.splitlines(), 1) if n not in dispensable]


@pytest.mark.parametrize(
    "line",
    [
        "Checking balance: ok",
        "tests/test_a.py::test_x [1, 2]",
        "tests/test_a.py::test_x total=3 PASSED",
        "tests/test_a.py::test_x SKIPPED (no database) [ 91%]",
        "Downloading prices.csv (3 kB)",
        "✓ migrated",
        "a.py:3: DeprecationWarning: use b",
    ],
)
def test_only_the_runners_own_progress_may_go(line):
    totals = "=== 90 passed in 1.00s ==="
    assert kept(OPENING + PASSES + f"{line}\n" * 20 + totals) == [
        OPENING.strip(),
        *[line] * 20,
        totals,
    ]


def test_a_further_failure_of_one_cause_keeps_what_is_new_in_it():
    reports = "".join(
        f"____ test_{name} ____\n    user = {name}\n    connect()\nE   OSError: refused\n"
        "db.py:3: OSError\n"
        for name in "ab"
    )
    output = f"{OPENING}=== FAILURES ===\n{reports}=== 2 failed in 1.00s ===\n"
    lines = kept(output, exit_code=1)
    assert set(lines) == set(output.splitlines()) and lines.count("    connect()") == 1


@pytest.mark.parametrize(
    "command",
    [
        "cat run.log",
        "gh api repos/a/b/issues/1/comments --jq '.[].body'",
        "pytest -v; ./report.sh",
        "pytest -v; cat a.py",
        "pytest -v && git diff",
    ],
)
def test_nothing_may_go_from_a_quoted_run_or_a_chain_with_other_things(command):
    assert kept(RUN, "cd app && pytest -v | tail -n 200") is not None
    assert kept(RUN, command) is None


def test_nothing_may_go_from_an_unknown_program():
    assert kept("".join(f"Compiling part{n} v1.0.0\n" for n in range(300)), "./build") is None
