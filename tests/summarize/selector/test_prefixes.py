import pytest

from toolgist.summarize.lines.prefixes import peel


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("2030-01-02T03:04:05.1234567Z   at f", "  at f"),
        ("build\tRun tests\t2030-01-02T03:04:05.1234567Z error: no", "error: no"),
        ("[2030-01-02T03:04:05.123Z] error: no", "error: no"),
        ("^[[31mFAILED^[[0m a", "FAILED a"),
        ("##[error]a.c:1: no", "a.c:1: no"),
        ("#12 0.345 error: no", "error: no"),
        ("    [junit] \tFAILED", "\tFAILED"),
        ("db-1  | FATAL: no", "FATAL: no"),
        ("@shop/web:build: error: no", "error: no"),
        ('{"level":50,"msg":"no","id":7}', "level=error no id=7"),
        ('{"Action":"output","Package":"p","Output":"--- FAIL: A\\n"}', "--- FAIL: A"),
        ('{"id":7}', '{"id":7}'),
        ("[ERROR] no", "[ERROR] no"),
        ("[union-attr]", "[union-attr]"),
    ],
)
def test_what_a_wrapper_put_before_each_line_is_peeled_off(line, text):
    assert peel([line] * 4)[0] == [text] * 4


def test_one_line_is_no_proof_of_a_wrapper():
    assert peel(["[note] once", "plain"]) == (["[note] once", "plain"], {})


@pytest.mark.parametrize(
    "label",
    ["@shop/web: ", "apps/api ci: ", "[1] ", "[13:24:48] ", "2030/01/02 03:04:05 ", "db | "],
)
def test_any_wrapper_is_known_by_its_label_on_an_empty_line(label):
    lines = ["FAIL a", "  one", "", "  two", "  at f"]
    assert peel([label + line for line in lines])[0] == lines


@pytest.mark.parametrize("start", ["error: ", "12 | ", "12: ", "a.go:12: "])
def test_a_level_a_gutter_and_a_place_are_no_labels(start):
    lines = [(start + line).rstrip() for line in ["one", "two", "", "three", "four"]]
    assert peel(lines)[0] == lines


def test_a_wrapper_is_known_by_the_places_that_follow_its_label():
    lines = [f"src/a.py:{number}:1: E501 too long" for number in range(1, 7)]
    assert peel([f"@shop/web:ci: {line}" for line in lines])[0] == lines
