import pytest

from tests.code.samples import SAMPLES
from toolgist.code.syntax import error_lines


@pytest.mark.parametrize("path", SAMPLES)
def test_valid_source_has_no_errors(path):
    assert error_lines(path, SAMPLES[path]) == []


@pytest.mark.parametrize(
    ("path", "text", "lines"),
    [
        ("a.py", "a = 1\ndef f(:\n    pass\n", [2]),
        ("a.js", "let a = 1;\n\nlet b = (2 +;\n", [3]),
        ("a.c", "int f() {\n  return 1\n}\n", [2]),
        ("a.rs", "fn e() {}\nfn f() {\n    g();\n", [2]),
        ("a.lua", "function (", None),
    ],
)
def test_an_error_is_placed_on_its_line(path, text, lines):
    assert error_lines(path, text) == lines
