"""The general selector, on formats that no family knows."""

import pytest

from tests.summarize.runs import buried, subject_of, text_of
from toolgist.summarize.choose import built_in

# What is printed; then what must be shown, and what must not.
REPORTS = {
    "a verdict below its test's name": (
        """
        Case: rounds a half up
            FAILED
        expected:<3> but was:<2>
        """,
        ["rounds a half up", "expected:<3> but was:<2>"],
        [],
    ),
    "the root of a chain and the user's frames": (
        """
        shop.JobException: the job stopped
        \tat java.base/java.lang.Thread.run(Thread.java:840)
        Caused by: java.lang.NumberFormatException: For input string: "x"
        \tat java.base/java.lang.Integer.parseInt(Integer.java:668)
        \tat shop.Row.parse(Row.java:8)
        """,
        ["the job stopped", 'input string: "x"', "Row.java:8"],
        ["Integer.java", "Thread.java"],
    ),
    "the user's frame in the middle of a chain": (
        """
        Traceback (most recent call last):
          File "tables/index.pyx", line 7, in find
        KeyError: 'price'

        The above exception was the direct cause of the following exception:

        Traceback (most recent call last):
          File "/shop/total.py", line 17, in total
            return row["price"]
        LookupError: 'price'

        The above exception was the direct cause of the following exception:

        Traceback (most recent call last):
          File "/shop/main.py", line 3, in main
            raise RuntimeError("no total")
        RuntimeError: no total
        """,
        ['total.py", line 17', "RuntimeError: no total"],
        ["index.pyx"],
    ),
    "every name in a list of failures": (
        "\n6 suites failed:\n" + "".join(f"    suite_{name}\n" for name in "abcdef"),
        ["suite_a", "suite_f"],
        [],
    ),
    "a diagnostic that is marked with a letter": (
        """
          x Duplicate key 'a'
            ,-[lib/a.js:7:5]
          7 |   a: 1,
            :   ^
        """,
        ["Duplicate key 'a'", "lib/a.js:7:5"],
        [],
    ),
    "a few titles of one cause": (
        "".join(
            f"not ok {n} - {name} works\n  Error: it is false\n" for n, name in enumerate("xyz")
        ),
        ["x works", "y works", "z works"],
        [],
    ),
    "a place above its message": (
        """
        a.f:10:1:

           10 | x = y
              | 1
        Error: Symbol has no type
        a.f:20:1:

           20 | z = 1
              | 1
        Warning: Unused variable
        """,
        ["a.f:10:1:\n\n   10 | x = y"],
        [],
    ),
    "values below their labels": (
        """
        not ok 1 parses
          ---
            expected: |-
              [ 1 ]
            actual: |-
              [ 2 ]
        """,
        ["[ 1 ]", "[ 2 ]"],
        [],
    ),
    "a report under the bare name of its test": (
        """
        ✘ cart › adds an item
        ✔ cart › is empty at first

          cart › adds an item

          The basket had two apples
        """,
        ["The basket had two apples"],
        [],
    ),
    "a dump of threads": (
        """
        Current thread 0x7f (most recent call first):
          File "/p/loop.py", line 9 in spin
          File "/usr/lib/python3.11/runpy.py", line 88 in _run_code
        """,
        ["line 9 in spin"],
        ["runpy"],
    ),
    "spaces within a value": (
        "error: got 'a     b'          here\n",
        ["error: got 'a     b'  here"],
        [],
    ),
}


@pytest.mark.parametrize(("output", "shown", "hidden"), REPORTS.values(), ids=REPORTS)
def test_a_report_is_reduced_to_what_explains_it(engine, output, shown, hidden):
    text = buried(engine, output)
    assert [part for part in shown if part not in text] == []
    assert [part for part in hidden if part in text] == []


def test_one_cause_is_shown_once_with_its_count(engine):
    alike = "".join(f"FAIL case_{n}\n  TimeoutError: no reply in {n} ms\n\n" for n in range(60))
    text = buried(engine, alike + "FAIL case_odd\n  KeyError: 'sku'\n\n" + alike, max_chars=600)
    assert text.count("\n  TimeoutError") == 1 and "[120 times]" in text
    assert "FAIL case_odd\n  KeyError: 'sku'" in text


def test_a_grave_finding_outranks_a_flood_of_cosmetic_ones(engine):
    flood = "".join(f"a.py:{n}:1: C{n + 100} name {n} is not to our taste\n" for n in range(1, 99))
    text = buried(engine, flood + "a.py:7:1: E0602 no variable 'totl'\n" + flood, max_chars=500)
    assert "a.py:7:1: E0602 no variable 'totl'" in text


@pytest.mark.parametrize(
    ("output", "column"),
    [
        ("src/a.x\n  3:1  ⚠  Vague name\n  9:5  ✖  Unknown property\n", 5),
        ("src/a.x:\n  3:1 warning Vague name\n  9:5 F821 Undefined name\n", 5),
        ("FILE: src/a.x\nFOUND 1 ERROR\n  9 | ERROR   | No visibility\n", None),
        ("linting\n== [src/a.x]\nL:   9 | P:   5 |  PRS | Not understood\n", 5),
    ],
)
def test_rows_listed_under_a_file_are_findings_in_that_file(output, column):
    finding = built_in(subject_of(output)).findings[0]
    assert (finding.path, finding.line, finding.column) == ("src/a.x", 9, column)
    assert finding.output_line == 3


def test_a_line_unlike_the_rest_is_shown_when_no_word_gives_it_away(engine):
    assert "the moon is in the way" in buried(engine, text_of("the moon is in the way\n"))


def test_a_diagnostic_that_is_listed_again_counts_once():
    warnings = "".join(f"C{n}.cs(1,2): warning CS0168: 'v{n}' is never used\n" for n in range(20))
    listing = warnings + "Cart.cs(4,9): error CS0103: 'Price' does not exist\n"
    summary = built_in(subject_of(listing + "\nBuild FAILED.\n\n" + listing))
    assert summary.headline == "21 findings in 21 files (1 error), not counting repeats"
    assert len(summary.findings) == 21


def test_a_traceback_wholly_in_libraries_shows_where_it_was_raised(engine):
    output = """
        Traceback (most recent call last):
          File "/venv/lib/site-packages/tool/cli.py", line 9, in main
            load()
          File "/venv/lib/site-packages/tool/config.py", line 31, in load
            return table[key]
        KeyError: 'theme'
        """
    text = buried(engine, output)
    assert 'config.py", line 31' in text and "cli.py" not in text


def test_messages_that_differ_in_one_word_do_not_hide_another(engine):
    users = [first + second for first in "abcdefgh" for second in "stuvwxyz"]
    flood = "".join(f"error: the request of user {user} was lost\n" for user in users)
    text = buried(engine, flood + "error: the disk is full\n" + flood)
    assert "the disk is full" in text and "[128 lines have `" in text
