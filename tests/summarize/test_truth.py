"""No summary breaks the rules of docs/summaries.md, on real outputs or on generated ones."""

import random

import pytest

from tests.cases import load_cases
from tests.summarize.truth import findings, generated
from tests.support import format_output, full_output

CASES = {case.name: case for case in load_cases()}
BUDGETS = (700, 2000, 8000)
SEEDS = range(12)
LINES = "".join(f"job {n} took {n % 7} ms\n" for n in range(1, 41))
SEARCH = "a.c:1:one\na.c-2-two\na.c-3-three\na.c:4:one\n"
DIFF = "diff --git a/a.c b/a.c\n--- a/a.c\n+++ b/a.c\n@@ -1 +1 @@\n-a\n+b\n@@ -9 +9 @@\n-c\n+d\n"
TABLE = "   land  qty\n" + "".join(f"{n:<2}   DE  {n % 2:3}\n" for n in range(10))
TURNS = "== db1\n  ok\n== db2\n  ok\n== db3\n  broken\n"
PATHS = "a.py\nsrc/b.py\nsrc/c.py\nsrc/d.md\nsrc/lib/e.py\n"
ERRORS = "write failed: EAGAIN\nwrite failed: EAGAIN\nwrite failed: EROFS\n"


def findings_of(engine, output, command, exit_code=0, budgets=BUDGETS):
    found = []
    for budget in budgets:
        result = format_output(engine, output, command, exit_code=exit_code, max_chars=budget)
        stored = full_output(engine, result.id, ansi=False)
        found += findings(stored, result.llm_content, result.metadata.summarizer)
    return found


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_real_outputs(engine, case):
    assert findings_of(engine, case.output, case.spec["command"], case.spec["exitCode"]) == []


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("make", generated.KINDS, ids=lambda make: make.__name__)
def test_generated_outputs(engine, make, seed):
    chance = random.Random(seed)
    command, output = make(chance)
    budgets = [chance.randrange(400, 1500), chance.randrange(1500, 6000)]
    assert findings_of(engine, output, command, budgets=budgets) == []


TRUE_SUMMARIES = {
    "general": (
        LINES,
        "40 lines\njob 1 took 1 ms\n[40 lines have `took`]\n[…2-39]\njob 40 took 5 ms",
    ),
    "log": (ERRORS, "3 lines\nwrite failed: EAGAIN [×2]\n[…]"),
    "search": (SEARCH, "Found 2 matches\na.c\n  1:one\n[…]\n  4:one"),
    "git-diff": (DIFF, "1 file changed, +2 -2\na.c +2 -2\n@@ -1 +1 @@\n-a\n+b\n[…]"),
    "ends": (TURNS, "6 lines\n== db1\n[…]\n== db3\n  broken"),
    "listing": (
        PATHS,
        "5 lines\n./: a.py\nsrc/ (4 files): b.py lib/ (1 file) +1 more .py +1 more other file",
    ),
    "table": (TABLE, "A table of 10 rows\nqty: 0 ×5, 1 ×5"),
}


@pytest.mark.parametrize(
    ("summarizer", "true", "false"),
    [
        ("general", "40 lines\n", "41 lines\n"),
        ("general", "took 1 ms", "took 2 ms"),
        ("general", "took 1 ms", "took"),
        ("general", "[…2-39]", "[…3-39]"),
        ("general", "[…2-39]", "[…]"),
        ("general", "[…2-39]\n", ""),
        ("general", "40 lines have", "39 lines have"),
        ("log", "×2", "×3"),
        ("search", "Found 2", "Found 4"),
        ("search", "[…]\n", ""),
        ("search", "4:one", "3:one"),
        ("git-diff", "\n[…]", ""),
        ("git-diff", "a.c +2", "a.c +1"),
        ("ends", "== db3\n", ""),
        ("listing", "(4 files)", "(3 files)"),
        ("listing", "(1 file)", "(2 files)"),
        ("listing", "b.py", "a.py"),
        ("listing", "+1 more .py", "+2 more .py"),
        ("listing", " +1 more other file", ""),
        ("table", "qty", "land"),
        ("table", "10 rows", "9 rows"),
    ],
)
def test_the_checker_tells_true_from_false(summarizer, true, false):
    output, summary = TRUE_SUMMARIES[summarizer]
    assert findings(output, summary, summarizer) == []
    assert findings(output, summary.replace(true, false), summarizer)
