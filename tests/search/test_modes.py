"""`grep`'s `output_mode` and `multiline`."""

import pytest

from tests.search.workspace import grep, write
from tests.support import execute

SOURCE = "def f(\n    a,\n):\n    pass\ndef g(): pass\n"


@pytest.mark.parametrize(
    ("mode", "lines"), [("files_with_matches", ["a", "s/b"]), ("count", ["a:2", "s/b:1"])]
)
def test_a_mode_gives_a_line_for_each_file(engine, root, mode, lines):
    write(root, {"a": "x x\ny\nx\n", "s/b": "é x".encode("utf-16"), "c": "y\n", "d": b"x\0" * 99})
    assert grep(engine, "x", output_mode=mode, context=3) == lines
    result = execute(engine, "grep", pattern="x", output_mode=mode)
    *rows, note = result.llm_content.split("\n")
    assert (rows, result.response["count"]) == (lines, 3)
    assert "binary files that match" in note


@pytest.mark.parametrize("mode", ["files_with_matches", "count"])
def test_too_many_files_are_summarized_with_true_totals(engine, root, mode):
    write(root, {f"part_{n % 3}/module_{n}.py": "x\n" for n in range(300)} | {"busy": "x\n" * 9})
    text = execute(engine, "grep", pattern="x", output_mode=mode).llm_content
    assert "309 matches in 301 files" in text and "busy (9)" in text and "part_2/" in text


def test_an_unknown_mode_is_refused_with_the_known_ones(engine):
    error = execute(engine, "grep", pattern="x", output_mode="names").error
    assert "content, files_with_matches, count" in error


@pytest.mark.parametrize("saved", [SOURCE, SOURCE.replace("\n", "\r\n").encode("utf-16")])
@pytest.mark.parametrize(
    ("pattern", "numbers"),
    [
        (r"f\(.*?\):", [1, 2, 3]),
        (r"\(\s+a,\n", [1, 2]),
        (r"^def \w\([^)]*\):$", [1, 2, 3]),
        (r"\):\s+pass", [3, 4, 5]),
        (r"\bdef g\b", [5]),
        (r"a\nb", []),
    ],
)
def test_a_multiline_match_gives_each_of_its_lines(engine, root, saved, pattern, numbers):
    write(root, {"a": saved})
    expected = [f"a:{n}:{SOURCE.splitlines()[n - 1]}" for n in numbers]
    assert grep(engine, pattern, multiline=True) == expected


def test_multiline_goes_with_literal_context_and_count(engine, root):
    write(root, {"a": SOURCE})
    arguments = {"multiline": True, "literal": True}
    assert grep(engine, "(\n    a", context=1, **arguments) == [
        "a:1:def f(",
        "a:2:    a,",
        "a-3-):",
    ]
    assert grep(engine, "(\n    a", output_mode="count", **arguments) == ["a:2"]


def test_a_newline_without_multiline_is_refused_with_the_remedy(engine):
    assert "multiline=true" in execute(engine, "grep", pattern=r"a\nb").error
