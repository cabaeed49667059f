import pytest

from toolgist.text.patterns import matching_indexes


@pytest.mark.parametrize(
    ("pattern", "lines", "indexes"),
    [
        ("x", [], []),
        ("x", ["x x", "", "é", "ax"], [0, 3]),
        ("^b$", ["ab", "b", "bc", "b"], [1, 3]),
        (r"a\s+b", ["a", "b", "a b"], [2]),
        ("x", ["\udcff", "x"], [1]),
    ],
)
def test_each_line_is_matched_on_its_own_and_once(pattern, lines, indexes):
    assert list(matching_indexes(pattern, lines)) == indexes
